#include "models/core/sync/pipe_queue.h"

#include <utility>

#include "models/core/prefetch.h"
#include "models/isa/families/sync.h"

namespace ascsim::core {
namespace {

// Commands leave the host's cache while they queue. This asks for all that a flag needs.
void prefetch_head(const Command& command) {
    const isa::Ticket& ticket = command.ticket;
    __builtin_prefetch(&ticket.description.pipe);
    __builtin_prefetch(&ticket.instruction.opcode);
    __builtin_prefetch(ticket.instruction.param_bytes);
    __builtin_prefetch(&command.payload);
}

}  // namespace

PipeQueue::PipeQueue(const sc_core::sc_module_name& name, Environment& environment, Flags& flags, std::uint32_t core,
                     Pipe pipe)
    : sc_module(name),
      environment_(environment),
      flags_(flags),
      depth_(environment.spec.queue_depth[index_of(pipe)]),
      wake_(environment.agenda, rank_of(core, pipe), Agenda::Step::Advance, [this] { advance(); }) {
    in.bind(*this);
    out.bind(*this);
}

void PipeQueue::end_of_elaboration() {
    scalar_ = in.size() != 0 ? in[0] : nullptr;
    unit_ = out.size() != 0 ? out[0] : nullptr;
}

inline void PipeQueue::answer(Command& command, tlm::tlm_phase phase) {
    sc_core::sc_time delay;
    scalar_->nb_transport_bw(command.payload, phase, delay);
}

const isa::Ticket* PipeQueue::obstacle() const {
    return !running_.empty() ? &running_.front()->ticket : !waiting_.empty() ? &waiting_.front()->ticket : nullptr;
}

tlm::tlm_sync_enum PipeQueue::nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                              sc_core::sc_time& delay) {
    Command& command = Command::of(payload);
    isa::Times& times = command.ticket.times;
    times.requested = times.issued = environment_.clock.cycle_of(delay);
    flags_.admit(command);
    if (waiting_.size() == depth_) {
        refused_ = &command;
        return tlm::TLM_ACCEPTED;
    }
    waiting_.push_back(&command);
    if (waiting_.size() == 1 && in_unit_ == nullptr) {
        wake_.set(std::max(times.issued, free_at_));
    }
    phase = tlm::END_REQ;
    return tlm::TLM_UPDATED;
}

inline void PipeQueue::released(Command& command, Cycle when) {
    if (in_unit_ == &command) {
        in_unit_ = nullptr;
        command.ticket.times.released = free_at_ = when;
        if (!waiting_.empty()) {
            wake_.set(when);
        }
    }
}

tlm::tlm_sync_enum PipeQueue::nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                              sc_core::sc_time& delay) {
    Command& command = Command::of(payload);
    const Cycle when = environment_.clock.cycle_of(delay);
    released(command, when);
    if (phase == tlm::END_REQ) {
        return tlm::TLM_ACCEPTED;
    }
    if (!command.ticket.description.findings.empty() || command.body) {
        report_refusals(command);
    }
    if (running_.size() > 1) {
        prefetch_head(*running_[1]);
    }
    do {
        Command& oldest = *running_.front();
        running_.pop_front();
        finish(oldest, when);
    } while (!running_.empty() && isa::is_signal(running_.front()->ticket.instruction.opcode));
    if (running_.empty() && head_blocked_ && waiting_.front()->ticket.instruction.opcode == isa::kPipeBarrier) {
        wake_.set(when);
    }
    return tlm::TLM_COMPLETED;
}

inline bool PipeQueue::can_start(Command& command, Cycle now) {
    const isa::Opcode opcode = command.ticket.instruction.opcode;
    if (command.ticket.definition->engine != isa::Engine::Sync || isa::is_signal(opcode)) {
        return true;
    }
    return opcode == isa::kPipeBarrier ? running_.empty() : flags_.try_pass(command, now, wake_);
}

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

inline void PipeQueue::finish(Command& command, Cycle now) {
    isa::Ticket& ticket = command.ticket;
    ticket.times.finished = now;
    if (isa::is_signal(ticket.instruction.opcode)) {
        flags_.signal(ticket, now);
    }
    environment_.observers.publish<&isa::Observer::finished>(ticket);
    answer(command, tlm::BEGIN_RESP);
}

inline void PipeQueue::start(Command& command, Cycle now) {
    isa::Ticket& ticket = command.ticket;
    if (ticket.definition->engine != isa::Engine::Sync) {
        prefetch(&ticket.description);
    }
    ticket.times.started = ticket.times.released = free_at_ = now;
    environment_.observers.publish<&isa::Observer::started>(ticket);
    if (ticket.definition->engine != isa::Engine::Sync) {
        prefetch(ticket.description.accesses.data(), ticket.description.accesses.size());
        running_.push_back(&command);
        in_unit_ = &command;
        tlm::tlm_phase phase = tlm::BEGIN_REQ;
        sc_core::sc_time delay;
        if (unit_->nb_transport_fw(command.payload, phase, delay) == tlm::TLM_UPDATED) {
            nb_transport_bw(command.payload, phase, delay);
        }
    } else if (isa::is_signal(ticket.instruction.opcode) && !running_.empty()) {
        running_.push_back(&command);
    } else {
        finish(command, now);
    }
}

void PipeQueue::advance() {
    const Cycle now = environment_.clock.now();
    while (!waiting_.empty() && in_unit_ == nullptr) {
        Command& command = *waiting_.front();
        isa::Times& times = command.ticket.times;
        times.reached = std::max(times.issued, free_at_);
        if (times.reached > now) {
            wake_.set(times.reached);
            return;
        }
        if (!can_start(command, now)) {
            if (!std::exchange(head_blocked_, true)) {
                environment_.observers.publish<&isa::Observer::blocked>(command.ticket);
            }
            return;
        }
        head_blocked_ = false;
        waiting_.pop_front();
        if (waiting_.size() > 1) {
            prefetch_head(*waiting_[1]);
        }
        if (Command* late = std::exchange(refused_, nullptr)) {
            late->ticket.times.issued = std::max(late->ticket.times.requested, now);
            waiting_.push_back(late);
            answer(*late, tlm::END_REQ);
        }
        start(command, now);
    }
}

}  // namespace ascsim::core
