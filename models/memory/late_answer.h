// Lets a memory that learns a burst's time only later return from b_transport at once, so that the initiator can send
// the next burst. A target may ignore the extension, and one that does not find it waits.
#pragma once

#include <functional>
#include <memory>
#include <systemc>
#include <tlm>

#include "models/spec/names.h"

namespace ascsim::memory {

// What is still to be learnt about one burst, whose bytes have already moved.
class Answer {
public:
    void expect_part() { ++open_; }
    void give_part(tlm::tlm_response_status part) {
        status_ = status_ == tlm::TLM_OK_RESPONSE ? part : status_;
        if (--open_ == 0 && on_complete) {
            on_complete();
        }
    }

    bool is_complete() const { return open_ == 0; }
    tlm::tlm_response_status status() const { return status_; }

    // Runs in a process of the target, and must not wait.
    std::function<void()> on_complete;

private:
    std::uint64_t open_ = 0;
    tlm::tlm_response_status status_ = tlm::TLM_OK_RESPONSE;
};

// The burst is done at its annotated time, or `return_cycles` after the answer is complete, whichever is later.
struct LateAnswer : tlm::tlm_extension<LateAnswer> {
    std::shared_ptr<Answer> answer;  // null unless a target has put the answer off
    Cycle return_cycles = 0;         // added up by what lies between the two

    tlm::tlm_extension_base* clone() const override { return new LateAnswer(*this); }
    void copy_from(const tlm::tlm_extension_base& other) override { *this = static_cast<const LateAnswer&>(other); }
};

}  // namespace ascsim::memory
