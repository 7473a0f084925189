// A unit's side of its command socket. It starts one instruction at a time; their latencies overlap, and they retire
// in order.
#pragma once

#include "models/core/dma_engine.h"
#include "models/spec/fifo.h"

namespace ascsim::core {

class Sequencer : public sc_core::sc_module, public CommandTarget {
public:
    // Runs in the sequencer's thread, unless the port knows that the instruction will not have to wait. It gives
    // nothing if the DMA engine has paused, and the sequencer then resumes that.
    using Perform = std::function<std::optional<Timing>(Command&)>;

    SC_HAS_PROCESS(Sequencer);
    // `dma` may be null.
    Sequencer(const sc_core::sc_module_name& name, const UnitSlot& slot, CommandTargetSocket& socket, OperandPort& port,
              DmaEngine* dma, Perform perform);

private:
    tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    void end_of_elaboration() override;
    void answer(Command& command, tlm::tlm_phase phase, sc_core::sc_time delay);
    void started(Command& command, const Timing& timing);
    void release(Command& command, const Timing& timing);
    void resume();
    void run();
    void retire();

    const memory::Clock& clock_;
    tlm::tlm_bw_transport_if<CommandProtocol>* queue_ = nullptr;  // what the socket is bound to
    OperandPort& port_;
    DmaEngine* const dma_;
    const Perform perform_;
    Command* next_ = nullptr;
    Fifo<std::pair<Command*, Cycle>> finishing_;
    Agenda::Alarm due_;
    Agenda::Alarm pause_over_;
    CommandTargetSocket& socket_;
    sc_core::sc_event arrived_;
};

}  // namespace ascsim::core
