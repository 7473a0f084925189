#include "models/analysis/pipe_states.h"

#include <algorithm>

#include "models/isa/families/sync.h"

namespace ascsim::analysis {
namespace {

State reason_of(const isa::Ticket& wait) {
    switch (wait.instruction.opcode) {
        case isa::kWaitFlag:
            return flag_from(wait.instruction.params<isa::SyncParams>().pipe);
        case isa::kLock:
            return State::Mutex;
        case isa::kCrossCoreWait:
            return State::CrossCore;
        default:
            return State::Barrier;
    }
}

// With nothing to do for it, a pipe starves. The scalar unit runs the kernel's own code instead.
State between_instructions(Pipe pipe) { return pipe == Pipe::S ? State::Work : State::Starved; }

}  // namespace

Cycle own_cycles(const isa::Ticket& ticket, const ChipSpec& spec) {
    if (ticket.definition->engine == isa::Engine::Scalar) {
        return spec.scalar.cache_hit_cycles;
    }
    const isa::Work& work = ticket.description.work;
    const PathSpec& path = spec.path(work.from, work.to);
    return static_cast<Cycle>(path.startup_cycles + static_cast<double>(work.bytes) / path.bytes_per_cycle);
}

const char* key_of(State state) {
    static constexpr const char* kKeys[kStates] = {"idle",      "starved",   "work",    "bank_conflict", "memory",
                                                   "unit_flag", "barrier",   "mutex",   "cross_core",    "queue_full",
                                                   "drain",     "flag_S",    "flag_V",  "flag_M",        "flag_MTE1",
                                                   "flag_MTE2", "flag_MTE3", "flag_FIX"};
    return kKeys[index_of(state)];
}

PipeStates::PipeStates(const ChipSpec& spec) : spec_(spec), cores_(spec.core_count()) {
    for (std::uint32_t core = 0; core < cores_.size(); ++core) {
        for (std::size_t pipe = 0; pipe < kPipes; ++pipe) {
            cores_[core].pipes[pipe].present = spec.has_pipe(spec.kind_of(core), static_cast<Pipe>(pipe));
        }
    }
}

inline void PipeStates::extend(std::uint32_t core, Pipe pipe, State state, Cycle end, isa::SourceId source,
                               const isa::Ticket* ticket) {
    Cycle& until = cores_[core].pipes[index_of(pipe)].until;
    if (end > until) {
        span({core, pipe, state, until, end, source, ticket});
        until = end;
    }
}

inline void PipeStates::wait_until(const isa::Ticket& ticket, Cycle end) {
    const Pipe pipe = ticket.pipe();
    extend(ticket.issuer.core, pipe, between_instructions(pipe), std::min(ticket.times.reached, end));
    if (end > ticket.times.reached) {
        extend(ticket.issuer.core, pipe, reason_of(ticket), end, ticket.issuer.source, &ticket);
    }
}

void PipeStates::launch_began(const isa::Launch& launch) {
    if (launches_++ != 0) {
        return;
    }
    for (CoreCursor& core : cores_) {
        for (PipeCursor& pipe : core.pipes) {
            pipe = {launch.begin, nullptr, 0, 0, pipe.present};
        }
        core = {core.pipes};
    }
}

void PipeStates::launch_ended(const isa::Launch& launch) {
    launch_end_ = launch.end;
    if (--launches_ != 0) {
        return;
    }
    for (const CoreCursor& core : cores_) {
        launch_end_ = std::max(launch_end_, core.pipes[index_of(Pipe::S)].until);
    }
    for (std::uint32_t core = 0; core < cores_.size(); ++core) {
        for (std::size_t pipe = 0; pipe < kPipes; ++pipe) {
            settle(core, static_cast<Pipe>(pipe), launch_end_, true);
        }
    }
}

void PipeStates::block_began(std::uint32_t core, const isa::Block& /*block*/, Cycle now) {
    for (std::size_t pipe = 0; pipe < kPipes; ++pipe) {
        settle(core, static_cast<Pipe>(pipe), now, true);
    }
    cores_[core].in_block = true;
    // The vendor's profiler counts the block's start as scalar time. It belongs to no line.
    extend(core, Pipe::S, State::Work, now + spec_.scalar.start_cycles);
}

void PipeStates::block_ended(std::uint32_t core, Cycle now) {
    extend(core, Pipe::S, State::Drain, cores_[core].last_finish);
    for (std::size_t pipe = 0; pipe < kPipes; ++pipe) {
        settle(core, static_cast<Pipe>(pipe), now, true);
    }
    cores_[core].in_block = false;
}

void PipeStates::issued(const isa::Ticket& ticket) {
    CoreCursor& core = cores_[ticket.issuer.core];
    extend(ticket.issuer.core, Pipe::S, State::Work, ticket.times.requested, ticket.issuer.source);
    ++core.unfinished;
    core.last_source = ticket.issuer.source;
    const std::size_t pipe = index_of(ticket.pipe());
    if (++core.pipes[pipe].queued > spec_.queue_depth[pipe]) {
        core.full = ticket.pipe();
    }
}

void PipeStates::blocked(const isa::Ticket& ticket) {
    cores_[ticket.issuer.core].pipes[index_of(ticket.pipe())].head = &ticket;
}

void PipeStates::started(const isa::Ticket& ticket) {
    CoreCursor& core = cores_[ticket.issuer.core];
    PipeCursor& pipe = core.pipes[index_of(ticket.pipe())];
    pipe.head = nullptr;
    --pipe.queued;
    if (core.full == ticket.pipe()) {
        core.full = Pipe::None;
        extend(ticket.issuer.core, Pipe::S, State::QueueFull, ticket.times.started, core.last_source);
    }
    if (pipe.running == 0) {
        wait_until(ticket, ticket.times.started);
    }
    pipe.running += ticket.definition->engine != isa::Engine::Sync ? 1 : 0;
}

void PipeStates::finished(const isa::Ticket& ticket) {
    CoreCursor& core = cores_[ticket.issuer.core];
    const isa::Times& times = ticket.times;
    --core.unfinished;
    core.last_finish = std::max(core.last_finish, times.finished);
    if (ticket.definition->engine == isa::Engine::Sync) {
        return;
    }
    PipeCursor& pipe = core.pipes[index_of(ticket.pipe())];
    --pipe.running;
    if (ticket.stalls.unit_flag != 0) {
        extend(ticket.issuer.core, ticket.pipe(), State::UnitFlag, times.started + ticket.stalls.unit_flag,
               ticket.issuer.source, &ticket);
    }
    // Instructions overlap in a pipe, so each is charged from the end of the one before it.
    Span busy{ticket.issuer.core, ticket.pipe(),        State::Work, pipe.until,
              times.finished,     ticket.issuer.source, &ticket};
    if (busy.end <= busy.begin) {
        return;
    }
    busy.bank = std::min(ticket.stalls.bank, busy.cycles());
    if (ticket.definition->engine == isa::Engine::Scalar ? ticket.instruction.operands[0].space == Space::GM
                                                         : reaches_gm(ticket.description.work)) {
        const Cycle rest = busy.cycles() - busy.bank;
        busy.memory = rest - std::min(rest, own_cycles(ticket, spec_));
    }
    span(busy);
    pipe.until = busy.end;
}

// Without `guess`, time whose state depends on what happens next stays open.
void PipeStates::settle(std::uint32_t core, Pipe pipe, Cycle now, bool guess) {
    const CoreCursor& owner = cores_[core];
    const PipeCursor& cursor = owner.pipes[index_of(pipe)];
    if (!cursor.present) {
        return;
    }
    if (!owner.in_block) {
        extend(core, pipe, State::Idle, now);
    } else if (cursor.running != 0) {
        extend(core, pipe, State::Work, guess ? now : 0);
    } else if (cursor.head != nullptr) {
        wait_until(*cursor.head, now);
    } else if (pipe != Pipe::S) {
        extend(core, pipe, State::Starved, now);
    } else if (owner.full != Pipe::None) {
        extend(core, pipe, State::QueueFull, now, owner.last_source);
    } else if (guess) {
        extend(core, pipe, owner.unfinished != 0 ? State::Drain : State::Work, now);
    } else if (owner.unfinished == 0 && cursor.until >= owner.last_finish) {
        extend(core, pipe, State::Work, now);
    }
}

Cycle PipeStates::settle(Cycle now) {
    Cycle known = now;
    for (std::uint32_t core = 0; core < cores_.size(); ++core) {
        for (std::size_t pipe = 0; pipe < kPipes; ++pipe) {
            settle(core, static_cast<Pipe>(pipe), now, false);
            const PipeCursor& cursor = cores_[core].pipes[pipe];
            known = cursor.present ? std::min(known, cursor.until) : known;
        }
    }
    return known;
}

}  // namespace ascsim::analysis
