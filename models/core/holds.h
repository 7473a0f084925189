// The instructions of a unit that cannot retire before a memory has given its late answers.
#pragma once

#include <algorithm>
#include <optional>
#include <systemc>

#include "models/isa/ticket.h"
#include "models/spec/fifo.h"

namespace ascsim::core {

// Instructions are held, and retire, in their order.
class Holds {
public:
    void add(const isa::Ticket& ticket) {
        if (holds_.empty() || holds_.back().ticket != &ticket) {
            holds_.append() = {&ticket};
        }
        ++holds_.back().open;
    }
    // Undoes one add(). The instruction does not finish before `finished`.
    void release(const isa::Ticket& ticket, Cycle finished) {
        std::size_t index = 0;
        while (holds_[index].ticket != &ticket) {
            ++index;
        }
        Hold& hold = holds_[index];
        hold.finished = std::max(hold.finished, finished);
        --hold.open;
        released_.notify(sc_core::SC_ZERO_TIME);
    }
    const sc_core::sc_event& released() const { return released_; }

    // For the oldest instruction: the cycle until which it is held, or nothing if that is not yet known.
    std::optional<Cycle> until(const isa::Ticket& ticket) const {
        return !is_held(ticket) ? 0 : holds_.front().open == 0 ? std::optional(holds_.front().finished) : std::nullopt;
    }
    void retire(const isa::Ticket& ticket) {
        if (is_held(ticket)) {
            holds_.pop_front();
        }
    }

private:
    struct Hold {
        const isa::Ticket* ticket = nullptr;
        std::uint64_t open = 0;
        Cycle finished = 0;
    };

    bool is_held(const isa::Ticket& ticket) const { return !holds_.empty() && holds_.front().ticket == &ticket; }

    Fifo<Hold> holds_;
    sc_core::sc_event released_;
};

}  // namespace ascsim::core
