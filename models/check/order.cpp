#include "models/check/order.h"

#include <algorithm>

#include "models/isa/families/scalar.h"

namespace ascsim::check {
namespace {

void raise_to(Serials& serials, const Serials& other) {
    for (std::size_t i = 0; i < serials.size(); ++i) {
        serials[i] = std::max(serials[i], other[i]);
    }
}

}  // namespace

Clock::Remote Clock::merged(const Remote& a, const Remote& b) {
    if (a == b || !b) {
        return a;
    }
    if (!a) {
        return b;
    }
    thread_local std::vector<Entry> all;
    all.clear();
    bool a_adds = false;
    bool b_adds = false;
    auto x = a->begin();
    auto y = b->begin();
    while (x != a->end() || y != b->end()) {
        const bool from_a = x != a->end() && (y == b->end() || x->run <= y->run);
        const bool from_b = y != b->end() && (x == a->end() || y->run <= x->run);
        Entry& entry = all.emplace_back(from_a ? *x : *y);
        if (from_a && from_b) {
            raise_to(entry.serials, y->serials);
        }
        a_adds = a_adds || !from_b || entry.serials != y->serials;
        b_adds = b_adds || !from_a || entry.serials != x->serials;
        x += from_a ? 1 : 0;
        y += from_b ? 1 : 0;
    }
    return !a_adds ? b : !b_adds ? a : std::make_shared<const std::vector<Entry>>(all);
}

std::uint64_t Clock::known_remote(RunId run, std::size_t lane) const {
    if (!remote_) {
        return 0;
    }
    const auto entry =
        std::lower_bound(remote_->begin(), remote_->end(), run, [](const Entry& e, RunId id) { return e.run < id; });
    return entry != remote_->end() && entry->run == run ? entry->serials[lane] : 0;
}

void Clock::join_foreign(RunId self, const Clock& other, RunId theirs) {
    remote_ = merged(remote_, other.remote_);
    if (theirs != kNoRun) {
        remote_ = merged(remote_, std::make_shared<const std::vector<Entry>>(1, Entry{theirs, other.own}));
    }
    // What others know of this run may have come full circle.
    for (std::size_t lane = 0; lane < own.size(); ++lane) {
        own[lane] = std::max(own[lane], known_remote(self, lane));
    }
}

void Order::block_began(std::uint32_t core, std::uint64_t launch) {
    CoreState& state = cores_[core];
    state.run = next_run_++;
    state.launch = launch;
    for (PipeState& pipe : state.pipes) {
        pipe.clock = {};
        pipe.inherited_version = state.scalar_version;
    }
}

// What the scalar unit knows comes before all that it issues from now on.
inline void Order::hand_down(CoreState& core, Pipe pipe, std::uint64_t serial) {
    PipeState& state = core.pipes[index_of(pipe)];
    if (state.inherited_version != core.scalar_version && pipe != Pipe::S) {
        state.inherited_version = core.scalar_version;
        state.inherited.push_back({serial, core.pipes[index_of(Pipe::S)].clock});
    }
}

void Order::issued(const isa::SyncRecord& sync) {
    CoreState& core = cores_[sync.issuer.core];
    core.last_uncached_issue = sync.issuer.serial;
    hand_down(core, sync.pipe, sync.issuer.serial);
}

void Order::issued(const isa::Ticket& ticket) {
    CoreState& core = cores_[ticket.issuer.core];
    const isa::Opcode opcode = ticket.instruction.opcode;
    // A store to the SSBuffer may be a flag.
    if (!isa::is_cached(opcode) || ticket.instruction.operands[0].space == Space::SSBuffer) {
        core.last_uncached_issue = ticket.issuer.serial;
    }
    // A write-back may raise a flag in memory.
    if (isa::is_cache_control(opcode)) {
        core.last_scalar_release = ticket.issuer.serial;
    }
    hand_down(core, ticket.pipe(), ticket.issuer.serial);
}

[[gnu::noinline]] void Order::inherit(PipeState& pipe, std::uint64_t serial) {
    for (; !pipe.inherited.empty() && pipe.inherited.front().first <= serial; pipe.inherited.pop_front()) {
        pipe.clock.join(pipe.inherited.front().second);
    }
}

inline void Order::catch_up(PipeState& pipe, std::uint64_t serial) {
    if (!pipe.inherited.empty()) {
        inherit(pipe, serial);
    }
    pipe.clock.own[kIssueLane] = std::max(pipe.clock.own[kIssueLane], serial);
}

// The scalar unit's own instructions finish as they start.
void Order::started(const isa::Ticket& ticket) {
    PipeState& pipe = cores_[ticket.issuer.core].pipes[index_of(ticket.pipe())];
    catch_up(pipe, ticket.issuer.serial);
    if (ticket.pipe() != Pipe::S) {
        pipe.unfinished.append() = pipe.clock;
    }
}

void Order::finished(const isa::Ticket& ticket) {
    if (ticket.pipe() != Pipe::S) {
        cores_[ticket.issuer.core].pipes[index_of(ticket.pipe())].unfinished.drop_front();
    }
}

[[gnu::noinline]] void Order::pass_full_barrier(CoreState& core, std::uint64_t serial) {
    Clock& clock = core.pipes[index_of(Pipe::S)].clock;
    for (const PipeState& pipe : core.pipes) {
        clock.join(pipe.clock);
    }
    clock.own.fill(serial);
    core.last_scalar_release = serial;
    ++core.scalar_version;
}

inline void Order::acquire(CoreState& core, Pipe pipe, isa::SyncPoint point) {
    const std::size_t lane = index_of(pipe);
    Clock& clock = core.pipes[lane].clock;
    const Point& source = points_[point];
    const std::uint64_t before = clock.own[lane];
    if (source.run == core.run) {
        clock.join(source.clock);
    } else {
        clock.join_foreign(core.run, source.clock, source.run);
    }
    // Locking a mutex again on the pipe that unlocked it is no barrier.
    clock.own[lane] = source.pipe == pipe ? before : clock.own[lane];
    core.scalar_version += pipe == Pipe::S ? 1 : 0;
}

void Order::passed(const isa::SyncRecord& sync, isa::SyncPoint acquired) {
    CoreState& core = cores_[sync.issuer.core];
    PipeState& pipe = core.pipes[index_of(sync.pipe)];
    catch_up(pipe, sync.issuer.serial);
    if (acquired != isa::kNoPoint) {
        acquire(core, sync.pipe, acquired);
    } else if (isa::is_signal(sync.opcode) && sync.pipe != Pipe::S) {
        pipe.unfinished.append() = pipe.clock;
    } else if (sync.opcode == isa::kPipeBarrier) {
        pipe.clock.own[index_of(sync.pipe)] = sync.issuer.serial;
    } else if (sync.opcode == isa::kBarrierAll) {
        pass_full_barrier(core, sync.issuer.serial);
    }
}

[[gnu::noinline]] void Order::release_to_cores(const CoreState& core, const isa::SyncRecord& set, Point& target,
                                               bool first) {
    Clock clock = core.pipes[index_of(set.pipe)].oldest();
    clock.own[index_of(set.pipe)] = set.issuer.serial;
    if (first) {
        target = {};
    }
    target.clock.join_foreign(Clock::kNoRun, clock, core.run);
}

void Order::released(const isa::SyncRecord& signal, const isa::Release& release) {
    CoreState& core = cores_[signal.issuer.core];
    PipeState& pipe = core.pipes[index_of(signal.pipe)];
    if (release.point != isa::kNoPoint) {
        if (release.point >= points_.size()) {
            points_.resize(release.point + 1);
        }
        Point& target = points_[release.point];
        if (signal.opcode == isa::kCrossCoreSet) {
            release_to_cores(core, signal, target, release.first);
        } else {
            target.clock = pipe.oldest();
            target.clock.own[index_of(signal.pipe)] = signal.issuer.serial;
            target.run = core.run;
            target.pipe = signal.pipe;
        }
    }
    if (signal.pipe == Pipe::S) {
        core.last_scalar_release = signal.issuer.serial;
    } else {
        pipe.unfinished.drop_front();
    }
}

Clock Order::scalar_clock(std::uint32_t core, std::uint64_t serial) const {
    Clock clock = cores_[core].pipes[index_of(Pipe::S)].clock;
    clock.own[kIssueLane] = clock.own[index_of(Pipe::S)] = serial;
    return clock;
}

std::shared_ptr<const Clock> Order::publish(const isa::Ticket& ticket) {
    auto clock = std::make_shared<Clock>(clock_of(ticket));
    // A pipe's earlier writes may still be on their way, so a flag written by DMA vouches only for what it waited for.
    if (ticket.pipe() == Pipe::S) {
        clock->own[index_of(Pipe::S)] = cores_[ticket.issuer.core].last_scalar_release = ticket.issuer.serial;
    }
    return clock;
}

void Order::observe(const isa::Ticket& ticket, const Clock& published, RunId writer) {
    CoreState& core = cores_[ticket.issuer.core];
    PipeState& pipe = core.pipes[index_of(ticket.pipe())];
    pipe.clock.join_foreign(core.run, published, writer);
    pipe.unfinished.for_each([&](Clock& clock) { clock.join_foreign(core.run, published, writer); });
    core.scalar_version += ticket.pipe() == Pipe::S ? 1 : 0;
}

}  // namespace ascsim::check
