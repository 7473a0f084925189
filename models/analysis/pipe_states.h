// Gives every cycle of every pipe exactly one state. All outputs build on this, so their times agree.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "models/analysis/span.h"

namespace ascsim::analysis {

// Where launches overlap, it follows the cores from the beginning of the first to the end of the last.
// The subclass gets each piece of time through `span(const Span&)`. If it overrides an event, it calls this class's
// too.
template <typename Subclass>
class PipeStates : public isa::Observer {
public:
    explicit PipeStates(const ChipSpec& spec);

    void launch_began(const isa::Launch& launch) override;
    void launch_ended(const isa::Launch& launch) override;
    void block_began(std::uint32_t core, const isa::Block& block, Cycle now) override;
    void block_ended(std::uint32_t core, Cycle now) override;
    void requested(const isa::Issuer& issuer, Pipe pipe, Cycle cycle) override;
    void started(const isa::Ticket& ticket) override;
    void finished(const isa::Ticket& ticket) override;
    void sync_blocked(const isa::SyncRecord& sync, Cycle reached) override;
    void sync_passed(const isa::SyncRecord& sync, const isa::Passage& passage) override;
    void sync_released(const isa::SyncRecord& signal, const isa::Release& release) override;

protected:
    // Emits what is known of the time before `now`, and returns the cycle before which no span is still to come.
    Cycle settle(Cycle now);
    // After launch_ended. It is later than the launch's own end if a fault stopped a scalar unit that ran ahead.
    Cycle launch_end() const { return launch_end_; }
    bool any_launch() const { return launches_ != 0; }
    bool has_pipe(std::uint32_t core, Pipe pipe) const { return cores_[core].pipes[index_of(pipe)].present; }
    bool in_block(std::uint32_t core) const { return cores_[core].in_block; }

    const ChipSpec& spec_;

private:
    struct PipeCursor {
        Cycle until = 0;
        std::uint32_t queued = 0;
        std::uint32_t running = 0;
        bool present = false;
        bool blocked = false;
    };
    struct Head {
        isa::SyncRecord wait;
        Cycle reached = 0;
    };
    struct CoreCursor {
        std::array<PipeCursor, kPipes> pipes;
        Cycle last_finish = 0;
        std::uint32_t unfinished = 0;
        isa::SourceId last_source = 0;
        Pipe full = Pipe::None;  // the queue that the scalar unit waits for
        bool in_block = false;
        std::array<Head, kPipes> heads;  // of the pipes that are blocked
    };

    // With nothing to do for it, a pipe starves. The scalar unit runs the kernel's own code instead.
    static State between_instructions(Pipe pipe) { return pipe == Pipe::S ? State::Work : State::Starved; }

    void extend(std::uint32_t core, Pipe pipe, State state, Cycle end, isa::SourceId source = 0,
                const isa::Ticket* ticket = nullptr, const isa::SyncRecord* wait = nullptr);
    void wait_until(const isa::SyncRecord& wait, Cycle reached, Cycle end);
    PipeCursor& leave_queue(std::uint32_t core, Pipe pipe, Cycle cycle);
    void finish(std::uint32_t core, Cycle cycle);
    void settle(std::uint32_t core, Pipe pipe, Cycle now, bool guess);

    std::vector<CoreCursor> cores_;
    Cycle launch_end_ = 0;
    unsigned launches_ = 0;  // that are running
};

template <typename Subclass>
PipeStates<Subclass>::PipeStates(const ChipSpec& spec) : spec_(spec), cores_(spec.core_count()) {
    for (std::uint32_t core = 0; core < cores_.size(); ++core) {
        for (std::size_t pipe = 0; pipe < kPipes; ++pipe) {
            cores_[core].pipes[pipe].present = spec.has_pipe(spec.kind_of(core), static_cast<Pipe>(pipe));
        }
    }
}

template <typename Subclass>
inline void PipeStates<Subclass>::extend(std::uint32_t core, Pipe pipe, State state, Cycle end, isa::SourceId source,
                                         const isa::Ticket* ticket, const isa::SyncRecord* wait) {
    Cycle& until = cores_[core].pipes[index_of(pipe)].until;
    if (end > until) {
        static_cast<Subclass*>(this)->span({core, pipe, state, until, end, source, ticket, wait});
        until = end;
    }
}

template <typename Subclass>
inline void PipeStates<Subclass>::wait_until(const isa::SyncRecord& wait, Cycle reached, Cycle end) {
    extend(wait.issuer.core, wait.pipe, between_instructions(wait.pipe), std::min(reached, end));
    if (end > reached) {
        extend(wait.issuer.core, wait.pipe, reason_of(wait), end, wait.issuer.source, nullptr, &wait);
    }
}

template <typename Subclass>
void PipeStates<Subclass>::launch_began(const isa::Launch& launch) {
    if (launches_++ != 0) {
        return;
    }
    for (CoreCursor& core : cores_) {
        for (PipeCursor& pipe : core.pipes) {
            pipe = {launch.begin, 0, 0, pipe.present};
        }
        core = {core.pipes};
    }
}

template <typename Subclass>
void PipeStates<Subclass>::launch_ended(const isa::Launch& launch) {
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

template <typename Subclass>
void PipeStates<Subclass>::block_began(std::uint32_t core, const isa::Block& /*block*/, Cycle now) {
    for (std::size_t pipe = 0; pipe < kPipes; ++pipe) {
        settle(core, static_cast<Pipe>(pipe), now, true);
    }
    cores_[core].in_block = true;
    // The vendor's profiler counts the block's start as scalar time. It belongs to no line.
    extend(core, Pipe::S, State::Work, now + spec_.scalar.start_cycles);
}

template <typename Subclass>
void PipeStates<Subclass>::block_ended(std::uint32_t core, Cycle now) {
    extend(core, Pipe::S, State::Drain, cores_[core].last_finish);
    for (std::size_t pipe = 0; pipe < kPipes; ++pipe) {
        settle(core, static_cast<Pipe>(pipe), now, true);
    }
    cores_[core].in_block = false;
}

template <typename Subclass>
inline void PipeStates<Subclass>::requested(const isa::Issuer& issuer, Pipe pipe, Cycle cycle) {
    CoreCursor& core = cores_[issuer.core];
    ++core.unfinished;
    core.last_source = issuer.source;
    if (++core.pipes[index_of(pipe)].queued > spec_.queue_depth[index_of(pipe)]) {
        core.full = pipe;
    }
    extend(issuer.core, Pipe::S, State::Work, cycle, issuer.source);
}

template <typename Subclass>
inline auto PipeStates<Subclass>::leave_queue(std::uint32_t core, Pipe pipe, Cycle cycle) -> PipeCursor& {
    CoreCursor& owner = cores_[core];
    PipeCursor& cursor = owner.pipes[index_of(pipe)];
    cursor.blocked = false;
    --cursor.queued;
    if (owner.full == pipe) {
        owner.full = Pipe::None;
        extend(core, Pipe::S, State::QueueFull, cycle, owner.last_source);
    }
    return cursor;
}

template <typename Subclass>
inline void PipeStates<Subclass>::finish(std::uint32_t core, Cycle cycle) {
    CoreCursor& owner = cores_[core];
    --owner.unfinished;
    owner.last_finish = std::max(owner.last_finish, cycle);
}

template <typename Subclass>
inline void PipeStates<Subclass>::sync_blocked(const isa::SyncRecord& sync, Cycle reached) {
    CoreCursor& core = cores_[sync.issuer.core];
    core.pipes[index_of(sync.pipe)].blocked = true;
    core.heads[index_of(sync.pipe)] = {sync, reached};
}

template <typename Subclass>
inline void PipeStates<Subclass>::sync_passed(const isa::SyncRecord& sync, const isa::Passage& passage) {
    if (leave_queue(sync.issuer.core, sync.pipe, passage.passed).running == 0) {
        wait_until(sync, passage.reached, passage.passed);
    }
    if (!isa::is_signal(sync.opcode)) {
        finish(sync.issuer.core, passage.passed);
    }
}

template <typename Subclass>
inline void PipeStates<Subclass>::sync_released(const isa::SyncRecord& signal, const isa::Release& release) {
    finish(signal.issuer.core, release.cycle);
}

template <typename Subclass>
inline void PipeStates<Subclass>::started(const isa::Ticket& ticket) {
    if (leave_queue(ticket.issuer.core, ticket.pipe(), ticket.times.started).running++ == 0) {
        extend(ticket.issuer.core, ticket.pipe(), between_instructions(ticket.pipe()), ticket.times.started);
    }
}

template <typename Subclass>
inline void PipeStates<Subclass>::finished(const isa::Ticket& ticket) {
    const isa::Times& times = ticket.times;
    finish(ticket.issuer.core, times.finished);
    PipeCursor& pipe = cores_[ticket.issuer.core].pipes[index_of(ticket.pipe())];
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
    static_cast<Subclass*>(this)->span(busy);
    pipe.until = busy.end;
}

// Without `guess`, time whose state depends on what happens next stays open.
template <typename Subclass>
void PipeStates<Subclass>::settle(std::uint32_t core, Pipe pipe, Cycle now, bool guess) {
    const CoreCursor& owner = cores_[core];
    const PipeCursor& cursor = owner.pipes[index_of(pipe)];
    if (!cursor.present) {
        return;
    }
    if (!owner.in_block) {
        extend(core, pipe, State::Idle, now);
    } else if (cursor.running != 0) {
        extend(core, pipe, State::Work, guess ? now : 0);
    } else if (cursor.blocked) {
        const Head& head = owner.heads[index_of(pipe)];
        wait_until(head.wait, head.reached, now);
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

template <typename Subclass>
Cycle PipeStates<Subclass>::settle(Cycle now) {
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
