// Stands between a pipe's queue and two units: one takes the plain instructions, and the other the rest.
// An instruction waits until the other unit has finished all of its own, so they still finish in order.
#pragma once

#include "models/core/command.h"

namespace ascsim::core {

class Dispatcher : public sc_core::sc_module, public CommandTarget, public CommandInitiator {
public:
    CommandTargetSocket in{"in"};
    CommandInitiatorSocket plain{"plain"};
    CommandInitiatorSocket rest{"rest"};

    SC_HAS_PROCESS(Dispatcher);
    explicit Dispatcher(const sc_core::sc_module_name& name);

private:
    tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    void pass_held();

    CommandInitiatorSocket* active_ = nullptr;
    std::size_t unfinished_ = 0;  // in the active unit
    tlm::tlm_generic_payload* held_ = nullptr;
    sc_core::sc_event drained_;
};

}  // namespace ascsim::core
