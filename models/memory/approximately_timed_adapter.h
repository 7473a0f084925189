// Connects a GM socket to an approximately timed memory of the TLM-2.0 base protocol, such as a DRAM controller.
#pragma once

#include <map>

#include "models/memory/base_protocol_adapter.h"
#include "models/memory/four_phase_initiator.h"
#include "models/memory/late_answer.h"

namespace ascsim::memory {

// The part of the adapter that does not depend on the bus width.
// A burst's bytes move at once, as those of an L2 hit do behind a BaseProtocolBridge. Its time comes from non-blocking
// transactions, which are sent in the order of their arrival and as fast as the target accepts them.
class ApproximatelyTimedBridge : public BaseProtocolBridge {
public:
    struct Config {
        std::uint64_t base = 0;        // the target's address of GM address 0
        std::uint64_t max_bytes = 64;  // no transaction crosses a multiple of this
        std::uint64_t min_bytes = 1;   // timed transactions are widened to multiples of this
    };

protected:
    SC_HAS_PROCESS(ApproximatelyTimedBridge);
    // GM has the platform's hbm.size_bytes. Throws UsageError.
    ApproximatelyTimedBridge(const sc_core::sc_module_name& name, const ChipSpec& spec, const Config& config);

private:
    // Contiguous bytes of a burst.
    struct Run {
        isa::Interval bytes;
        bool writes = false;
        std::uint64_t unanswered = 0;  // bytes
        tlm::tlm_response_status status = tlm::TLM_OK_RESPONSE;
        std::vector<std::shared_ptr<Answer>> answers;  // its own burst's, and those of hits on the line that it fills
    };

    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
    tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override {
        return initiator_.receive(payload, phase, delay);
    }

    void enqueue(const Burst::Request& request, bool writes, const sc_core::sc_time& arrival,
                 std::shared_ptr<Answer>& answer);
    void join_fills(const Burst::Request& request, std::shared_ptr<Answer>& answer);
    void send_runs();
    void send_run(const std::shared_ptr<Run>& run);
    void conclude(const Run& run);

    const std::uint64_t min_bytes_;
    const std::uint64_t line_bytes_;
    FourPhaseInitiator initiator_;
    std::multimap<sc_core::sc_time, std::shared_ptr<Run>> unsent_;  // by arrival
    std::map<std::uint64_t, Run*> fills_;                           // unanswered, by the number of L2's line
    sc_core::sc_event enqueued_;
    Walk old_bytes_;
};

template <unsigned kBusWidth = 32>
class ApproximatelyTimedAdapter : public ApproximatelyTimedBridge {
public:
    tlm::tlm_initiator_socket<kBusWidth> out{"out"};

    ApproximatelyTimedAdapter(const sc_core::sc_module_name& name, const ChipSpec& spec, const Config& config = {})
        : ApproximatelyTimedBridge(name, spec, config) {
        out.bind(*this);
    }

private:
    tlm::tlm_fw_transport_if<>& target() override { return *out[0]; }
};

}  // namespace ascsim::memory
