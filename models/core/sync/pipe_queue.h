// The bounded issue queue of one pipe. It starts instructions in order, does the flags and barriers itself,
// and hands data instructions to its unit. A unit therefore needs to know nothing of synchronisation.
//
// A data instruction starts when simulated time comes to it. A flag, a barrier or a lock is resolved by time stamps as
// soon as its causes are known, with no step of simulated time. That goes only as far as the scalar unit has come, so
// the place that it leaves early is none that the unit could have had to wait for. Cross-core flags keep to simulated
// time, since the cores must meet in its order.
#pragma once

#include "models/core/sync/flags.h"
#include "models/core/sync/issue_window.h"

namespace ascsim::core {

class PipeQueue final : public sc_core::sc_module, public CommandTarget, public CommandInitiator, Flags::Waiter {
public:
    PipeQueue(const sc_core::sc_module_name& name, Environment& environment, Flags& flags, IssueWindow& window,
              std::uint32_t core, Pipe pipe);

    // Returns whether there is room. If not, the window hears when there is.
    bool push(const isa::SyncRecord& sync, Cycle requested);

    // What keeps the pipe from going on: its oldest unfinished instruction, else the wait at its head.
    const QueueEntry* obstacle() const;

private:
    tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    void end_of_elaboration() override;
    void retry() override;

    bool admit();
    void leave_queue(Cycle cycle);
    void advance(bool on_time);
    bool pass(const isa::SyncRecord& sync, Cycle reached, bool on_time);
    bool hold(const isa::SyncRecord& sync, Cycle reached);
    void start(Command& command, Cycle now);
    void hear_unit(Command& command, tlm::tlm_phase phase, const sc_core::sc_time& delay);
    void retire(Command& command, Cycle now);
    [[gnu::cold]] void report_refusals(Command& command);

    Environment& environment_;
    Flags& flags_;
    IssueWindow& window_;
    const std::size_t depth_;
    Fifo<QueueEntry> waiting_;
    // Started data instructions and the signals behind them. Here a signal's `requested` is when it passed.
    Fifo<QueueEntry> running_;
    Command* in_unit_ = nullptr;  // handed over, with no END_REQ yet
    Cycle free_at_ = 0;
    bool overfull_ = false;  // the last of waiting_ has no place yet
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
