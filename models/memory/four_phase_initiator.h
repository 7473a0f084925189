// The initiator's side of the base protocol's four phases: BEGIN_REQ, END_REQ, BEGIN_RESP and END_RESP.
#pragma once

#include <tlm_utils/peq_with_get.h>

#include <functional>
#include <memory>
#include <systemc>
#include <tlm>
#include <vector>

namespace ascsim::memory {

// Any number of transactions may be under way, and responses may come in any order. A response is taken at once.
class FourPhaseInitiator : public sc_core::sc_module, private tlm::tlm_mm_interface {
public:
    using Link = std::function<tlm::tlm_fw_transport_if<>&()>;
    using Done = std::function<void(tlm::tlm_response_status)>;

    SC_HAS_PROCESS(FourPhaseInitiator);
    FourPhaseInitiator(const sc_core::sc_module_name& name, Link target);

    // For one thread. It writes `data`, or reads and drops the bytes if that is null, and returns once the target can
    // take another request.
    void request(std::uint64_t address, unsigned length, const std::uint8_t* data, Done done);
    // Takes the calls of nb_transport_bw.
    tlm::tlm_sync_enum receive(tlm::tlm_generic_payload& payload, const tlm::tlm_phase& phase,
                               const sc_core::sc_time& delay);

private:
    struct Request : tlm::tlm_generic_payload {
        using tlm_generic_payload::tlm_generic_payload;

        std::vector<std::uint8_t> bytes;
        Done done;
        bool completed = false;  // by the target, so that no END_RESP follows
    };

    void free(tlm::tlm_generic_payload* payload) override;
    void finish();

    const Link target_;
    std::vector<std::unique_ptr<Request>> requests_;
    std::vector<Request*> spare_;
    const tlm::tlm_generic_payload* unaccepted_ = nullptr;
    sc_core::sc_event accepted_;
    tlm_utils::peq_with_get<Request> responses_{"responses"};
};

}  // namespace ascsim::memory
