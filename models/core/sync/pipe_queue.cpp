#include "models/core/sync/pipe_queue.h"

#include <utility>

#include "models/execute/prefetch.h"

namespace ascsim::core {

PipeQueue::PipeQueue(const sc_core::sc_module_name& name, Environment& environment, Flags& flags, IssueWindow& window,
                     std::uint32_t core, Pipe pipe)
    : sc_module(name),
      environment_(environment),
      flags_(flags),
      window_(window),
      // The scalar unit's own flags are part of its instruction stream, so it waits until each has passed.
      depth_(pipe == Pipe::S ? 0 : environment.spec.queue_depth[index_of(pipe)]),
      wake_(environment.agenda, rank_of(core, pipe), Agenda::Step::Advance, [this] {
          advance(true);
          window_.go_on();
      }) {
    in.bind(*this);
    out.bind(*this);
}

void PipeQueue::end_of_elaboration() {
    scalar_ = in.size() != 0 ? in[0] : nullptr;
    unit_ = out.size() != 0 ? out[0] : nullptr;
}

const QueueEntry* PipeQueue::obstacle() const {
    return !running_.empty() ? &running_.front() : !waiting_.empty() ? &waiting_.front() : nullptr;
}

// Returns whether the newest entry has a place.
inline bool PipeQueue::admit() {
    if (waiting_.size() == 1) {
        advance(false);
    }
    overfull_ = waiting_.size() > depth_;
    return !overfull_;
}

bool PipeQueue::push(const isa::SyncRecord& sync, Cycle requested) {
    QueueEntry& entry = waiting_.append();
    entry = {nullptr, sync};
    entry.sync.requested = requested;
    if (sync.opcode == isa::kLock) {
        entry.sync.turn = flags_.take_turn(sync);
    }
    return admit();
}

tlm::tlm_sync_enum PipeQueue::nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                              sc_core::sc_time& delay) {
    QueueEntry& entry = waiting_.append();
    entry.command = &Command::of(payload);
    isa::Times& times = entry.command->ticket.times;
    times.requested = times.issued = entry.sync.requested = environment_.clock.cycle_of(delay);
    if (!admit()) {
        return tlm::TLM_ACCEPTED;
    }
    phase = tlm::END_REQ;
    return tlm::TLM_UPDATED;
}

// The head stays valid until the next entry comes.
inline void PipeQueue::leave_queue(Cycle cycle) {
    if (std::exchange(overfull_, false)) {
        const QueueEntry& late = waiting_.back();
        const Cycle issued = std::max(late.sync.requested, cycle);
        if (late.command == nullptr) {
            window_.accept(issued);
        } else {
            late.command->ticket.times.issued = issued;
            tlm::tlm_phase phase = tlm::END_REQ;
            sc_core::sc_time delay = environment_.clock.delay_to(issued);
            scalar_->nb_transport_bw(late.command->payload, phase, delay);
        }
    }
    waiting_.drop_front();
    head_blocked_ = false;
    free_at_ = cycle;
}

// Returns false.
inline bool PipeQueue::hold(const isa::SyncRecord& sync, Cycle reached) {
    if (!std::exchange(head_blocked_, true)) {
        environment_.observers.publish<&isa::Observer::sync_blocked>(sync, reached);
    }
    return false;
}

// Returns whether the record has left the queue.
inline bool PipeQueue::pass(const isa::SyncRecord& sync, Cycle reached, bool on_time) {
    const Cycle now = environment_.clock.now();
    isa::Passage passage{reached, std::max(reached, now)};
    const bool signals = isa::is_signal(sync.opcode);
    Tokens* tokens = nullptr;
    if (sync.opcode == isa::kPipeBarrier) {
        if (!running_.empty()) {
            return hold(sync, reached);
        }
    } else if (!signals) {
        if (tokens = flags_.find(sync, *this); tokens == nullptr) {
            return hold(sync, reached);
        }
        passage.passed = std::max(passage.passed, tokens->empty() ? 0 : tokens->front().ready);
    }
    // How much of a stall lies behind the pipe's own work is known only when that has finished.
    const bool is_foreseen = passage.passed <= window_.horizon() && !isa::is_cross_core(sync.opcode) &&
                             (!passage.stalled() || running_.empty());
    if (!is_foreseen && !(on_time && passage.passed == now)) {
        wake_.set(passage.passed);
        return passage.stalled() && hold(sync, reached);
    }
    if (tokens != nullptr) {
        passage.acquired = flags_.take(sync, *tokens, passage.passed);
    }
    leave_queue(passage.passed);
    environment_.observers.publish<&isa::Observer::sync_passed>(sync, passage);
    if (signals && !running_.empty()) {
        QueueEntry& behind = running_.append();
        behind = {nullptr, sync};
        behind.sync.requested = passage.passed;
        return true;
    }
    if (signals) {
        flags_.signal(sync, passage.passed);
    }
    window_.leave();
    return true;
}

inline void PipeQueue::start(Command& command, Cycle now) {
    isa::Ticket& ticket = command.ticket;
    execute::prefetch(&ticket.description);
    leave_queue(now);
    ticket.times.started = ticket.times.released = now;
    environment_.observers.publish<&isa::Observer::started>(ticket);
    execute::prefetch(ticket.description.accesses.data(), ticket.description.accesses.size());
    running_.append().command = in_unit_ = &command;
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    sc_core::sc_time delay;
    if (unit_->nb_transport_fw(command.payload, phase, delay) == tlm::TLM_UPDATED) {
        hear_unit(command, phase, delay);
    }
}

// `on_time`: this is the queue's own instant of the cycle.
void PipeQueue::advance(bool on_time) {
    while (!waiting_.empty() && in_unit_ == nullptr) {
        QueueEntry& head = waiting_.front();
        const Cycle reached = std::max(head.sync.requested, free_at_);
        if (head.command == nullptr) {
            if (!pass(head.sync, reached, on_time)) {
                return;
            }
        } else if (const Cycle now = environment_.clock.now(); on_time && reached <= now) {
            start(*head.command, now);
        } else {
            return wake_.set(reached);
        }
    }
}

void PipeQueue::retry() { advance(false); }

// Data can make an instruction break a rule while it executes, as an index does that leaves its memory.
void PipeQueue::report_refusals(Command& command) {
    const isa::Ticket& ticket = command.ticket;
    for (const isa::Finding& finding : ticket.description.findings) {
        if (finding.refuses) {
            environment_.faults.report({finding.rule, ticket.issuer,
                                        std::string(ticket.definition->name) + " " + finding.message, finding.fix});
        }
    }
    if (command.body) {
        command.body = nullptr;
        isa::Fault fault{isa::Rule::Unsupported, ticket.issuer,
                         "the unit in the vector unit's place finished a vector function without running it",
                         "build that unit with Takes::PlainInstructions, or run the command with core::FunctionEngine"};
        fault.fatal = true;
        environment_.faults.report(std::move(fault));
    }
}

inline void PipeQueue::retire(Command& command, Cycle now) {
    if (!command.ticket.description.findings.empty() || command.body) {
        report_refusals(command);
    }
    running_.drop_front();
    command.ticket.times.finished = now;
    environment_.observers.publish<&isa::Observer::finished>(command.ticket);
    tlm::tlm_phase phase = tlm::BEGIN_RESP;
    sc_core::sc_time delay;
    scalar_->nb_transport_bw(command.payload, phase, delay);
    while (!running_.empty() && running_.front().command == nullptr) {
        // A copy, since the signal may let this very queue go on.
        const isa::SyncRecord sync = running_.pop_front().sync;
        flags_.signal(sync, std::max(now, sync.requested));
        window_.leave();
    }
}

// BEGIN_RESP implies END_REQ.
inline void PipeQueue::hear_unit(Command& command, tlm::tlm_phase phase, const sc_core::sc_time& delay) {
    const Cycle when = environment_.clock.cycle_of(delay);
    if (in_unit_ == &command) {
        in_unit_ = nullptr;
        command.ticket.times.released = free_at_ = when;
    }
    if (phase != tlm::END_REQ) {
        retire(*running_.front().command, when);
    }
}

tlm::tlm_sync_enum PipeQueue::nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                              sc_core::sc_time& delay) {
    Command& command = Command::of(payload);
    const bool frees_unit = in_unit_ == &command;
    hear_unit(command, phase, delay);
    if (frees_unit || (head_blocked_ && running_.empty())) {
        advance(false);
    }
    window_.go_on();
    return phase == tlm::END_REQ ? tlm::TLM_ACCEPTED : tlm::TLM_COMPLETED;
}

}  // namespace ascsim::core
