// Happens-before order between instructions, from the synchronisation that a kernel really does.
#pragma once

#include <algorithm>
#include <array>
#include <memory>

#include "models/isa/observer.h"
#include "models/spec/fifo.h"

namespace ascsim::check {

// One block on one core. Blocks that follow each other on a core do so by luck, so each is a run of its own.
using RunId = std::uint32_t;

// A lane per pipe, and one for scalar accesses that have completed before the next instruction issues.
constexpr std::size_t kIssueLane = kPipes;
using Serials = std::array<std::uint64_t, kPipes + 1>;

// For each lane, the serial up to which its instructions are known to have finished.
class Clock {
public:
    Serials own{};

    std::uint64_t known(RunId self, RunId run, std::size_t lane) const {
        return run == self ? own[lane] : known_remote(run, lane);
    }
    // `other` belongs to the same run.
    void join(const Clock& other) {
        for (std::size_t lane = 0; lane < own.size(); ++lane) {
            own[lane] = std::max(own[lane], other.own[lane]);
        }
        if (other.remote_ != remote_) {
            remote_ = merged(remote_, other.remote_);
        }
    }
    // `other` belongs to run `theirs`, or is of no run if that is kNoRun.
    void join_foreign(RunId self, const Clock& other, RunId theirs);

    static constexpr RunId kNoRun = UINT32_MAX;

private:
    struct Entry {
        RunId run;
        Serials serials;
    };
    // Sorted by run, immutable and shared: it changes only when cores synchronise.
    using Remote = std::shared_ptr<const std::vector<Entry>>;

    static Remote merged(const Remote& a, const Remote& b);
    std::uint64_t known_remote(RunId run, std::size_t lane) const;

    Remote remote_;
};

class Order {
public:
    explicit Order(std::uint32_t cores) : cores_(cores) {}

    void block_began(std::uint32_t core, std::uint64_t launch);
    void issued(const isa::Ticket& ticket);
    void started(const isa::Ticket& ticket);
    void finished(const isa::Ticket& ticket);
    void issued(const isa::SyncRecord& sync);
    void passed(const isa::SyncRecord& sync, isa::SyncPoint acquired);
    void released(const isa::SyncRecord& signal, const isa::Release& release);

    RunId run_of(std::uint32_t core) const { return cores_[core].run; }
    std::uint64_t launch_of(std::uint32_t core) const { return cores_[core].launch; }
    // What was known when this instruction, the oldest unfinished one of its pipe, started.
    const Clock& clock_of(const isa::Ticket& ticket) const {
        return cores_[ticket.issuer.core].pipes[index_of(ticket.pipe())].oldest();
    }
    // The serial of the scalar unit's last set: no other pipe can tell its later accesses apart.
    std::uint64_t last_scalar_release(std::uint32_t core) const { return cores_[core].last_scalar_release; }
    // The serial of the core's last instruction that was no cached load or store of the scalar unit.
    std::uint64_t last_uncached_issue(std::uint32_t core) const { return cores_[core].last_uncached_issue; }
    // What the scalar unit knows now, with its own accesses to GM up to `serial`.
    Clock scalar_clock(std::uint32_t core, std::uint64_t serial) const;
    // Whether one of the sets into a cross-core point came after this instruction.
    bool released_after(isa::SyncPoint point, RunId run, std::size_t lane, std::uint64_t serial) const {
        return points_[point].clock.known(Clock::kNoRun, run, lane) >= serial;
    }

    // Order through memory: what the instruction's write carries, and what its read has seen.
    std::shared_ptr<const Clock> publish(const isa::Ticket& ticket);
    void observe(const isa::Ticket& ticket, const Clock& published, RunId writer);

private:
    struct PipeState {
        Clock clock;
        Fifo<Clock> unfinished;
        std::uint64_t inherited_version = 0;
        // What the scalar unit knew when it issued each serial on.
        Fifo<std::pair<std::uint64_t, Clock>> inherited;

        const Clock& oldest() const { return unfinished.empty() ? clock : unfinished.front(); }
    };
    struct CoreState {
        RunId run = 0;
        std::uint64_t launch = 0;
        std::uint64_t scalar_version = 0;
        std::uint64_t last_scalar_release = 0;
        std::uint64_t last_uncached_issue = 0;
        std::array<PipeState, kPipes> pipes;
    };
    struct Point {
        Clock clock;
        RunId run = Clock::kNoRun;
        Pipe pipe = Pipe::None;
    };

    static void hand_down(CoreState& core, Pipe pipe, std::uint64_t serial);
    static void inherit(PipeState& pipe, std::uint64_t serial);
    static void catch_up(PipeState& pipe, std::uint64_t serial);
    static void pass_full_barrier(CoreState& core, std::uint64_t serial);
    static void release_to_cores(const CoreState& core, const isa::SyncRecord& set, Point& target, bool first);
    void acquire(CoreState& core, Pipe pipe, isa::SyncPoint point);

    std::vector<CoreState> cores_;
    std::vector<Point> points_;
    RunId next_run_ = 0;
};

}  // namespace ascsim::check
