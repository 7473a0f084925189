// A unit's side of its command socket. It starts one instruction at a time; their latencies overlap, and they retire
// in order.
#pragma once

#include "models/core/operand_port.h"
#include "models/spec/fifo.h"

namespace ascsim::core {

class Sequencer : public sc_core::sc_module, public CommandTarget {
public:
    // Runs in the sequencer's thread, unless the port knows that the instruction will not have to wait.
    using Perform = std::function<Timing(Command&)>;

    SC_HAS_PROCESS(Sequencer);
    Sequencer(const sc_core::sc_module_name& name, const UnitSlot& slot, CommandTargetSocket& socket, OperandPort& port,
              Perform perform);

private:
    tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    Cycle start(Command& command);
    void run();
    void retire();

    const memory::Clock& clock_;
    const unsigned rank_;
    CommandTargetSocket& socket_;
    OperandPort& port_;
    const Perform perform_;
    Command* next_ = nullptr;
    Fifo<std::pair<Command*, Cycle>> finishing_;
    sc_core::sc_event arrived_;
    sc_core::sc_event due_;
};

}  // namespace ascsim::core
