// The bounded issue queue of one pipe. It starts instructions in order, does the flags and barriers itself,
// and hands data instructions to its unit. A unit therefore needs to know nothing of synchronisation.
#pragma once

#include "models/core/sync/flags.h"
#include "models/spec/fifo.h"

namespace ascsim::core {

class PipeQueue : public sc_core::sc_module, public CommandTarget, public CommandInitiator {
public:
    PipeQueue(const sc_core::sc_module_name& name, Environment& environment, Flags& flags, std::uint32_t core,
              Pipe pipe);

    // What keeps the pipe from going on: its oldest unfinished instruction, else the wait at its head.
    const isa::Ticket* obstacle() const;

private:
    tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    void end_of_elaboration() override;

    void answer(Command& command, tlm::tlm_phase phase);
    void released(Command& command, Cycle when);
    void advance();
    bool can_start(Command& command, Cycle now);
    void start(Command& command, Cycle now);
    [[gnu::cold]] void report_refusals(Command& command);
    void finish(Command& command, Cycle now);

    Environment& environment_;
    Flags& flags_;
    const std::size_t depth_;
    Fifo<Command*> waiting_;
    Fifo<Command*> running_;      // started data instructions, and the sets behind them
    Command* refused_ = nullptr;  // arrived while the queue was full
    Command* in_unit_ = nullptr;  // handed over, with no END_REQ yet
    Cycle free_at_ = 0;
    bool head_blocked_ = false;
    Agenda::Alarm wake_;
    tlm::tlm_bw_transport_if<CommandProtocol>* scalar_ = nullptr;  // what the sockets are bound to
    tlm::tlm_fw_transport_if<CommandProtocol>* unit_ = nullptr;

public:
    // After the state, which then lies in the same lines of the host's cache as the interfaces.
    CommandTargetSocket in{"in"};
    CommandInitiatorSocket out{"out"};
};

}  // namespace ascsim::core
