#include "models/check/order.h"

#include <algorithm>

#include "models/isa/families/scalar.h"
#include "models/isa/families/sync.h"

namespace ascsim::check {
namespace {

void raise_to(Serials& serials, const Serials& other) {
    for (std::size_t i = 0; i < serials.size(); ++i) {
        serials[i] = std::max(serials[i], other[i]);
    }
}

// Waits and barriers finish as they start. The scalar unit's own instructions do too.
bool stays_unfinished(const isa::Ticket& ticket) {
    return ticket.pipe() != Pipe::S &&
           (ticket.definition->engine != isa::Engine::Sync || isa::is_signal(ticket.instruction.opcode));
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

void Order::issued(const isa::Ticket& ticket) {
    CoreState& core = cores_[ticket.issuer.core];
    PipeState& pipe = core.pipes[index_of(ticket.pipe())];
    const isa::Opcode opcode = ticket.instruction.opcode;
    // A store to the SSBuffer may be a flag.
    if (!isa::is_cached(opcode) || ticket.instruction.operands[0].space == Space::SSBuffer) {
        core.last_uncached_issue = ticket.issuer.serial;
    }
    // A write-back may raise a flag in memory.
    if (isa::is_cache_control(opcode)) {
        core.last_scalar_release = ticket.issuer.serial;
    }
    if (pipe.inherited_version != core.scalar_version && ticket.pipe() != Pipe::S) {
        pipe.inherited_version = core.scalar_version;
        pipe.inherited.push_back({ticket.issuer.serial, core.pipes[index_of(Pipe::S)].clock});
    }
}

[[gnu::noinline]] void Order::inherit(PipeState& pipe, std::uint64_t serial) {
    for (; !pipe.inherited.empty() && pipe.inherited.front().first <= serial; pipe.inherited.pop_front()) {
        pipe.clock.join(pipe.inherited.front().second);
    }
}

inline Clock& Order::catch_up(const isa::Ticket& ticket) {
    PipeState& pipe = cores_[ticket.issuer.core].pipes[index_of(ticket.pipe())];
    if (!pipe.inherited.empty()) {
        inherit(pipe, ticket.issuer.serial);
    }
    pipe.clock.own[kIssueLane] = std::max(pipe.clock.own[kIssueLane], ticket.issuer.serial);
    return pipe.clock;
}

[[gnu::noinline]] void Order::pass_full_barrier(const isa::Ticket& ticket) {
    CoreState& core = cores_[ticket.issuer.core];
    Clock& clock = core.pipes[index_of(ticket.pipe())].clock;
    for (const PipeState& pipe : core.pipes) {
        clock.join(pipe.clock);
    }
    clock.own.fill(ticket.issuer.serial);
    core.last_scalar_release = ticket.issuer.serial;
    ++core.scalar_version;
}

void Order::started(const isa::Ticket& ticket) {
    Clock& clock = catch_up(ticket);
    if (stays_unfinished(ticket)) {
        cores_[ticket.issuer.core].pipes[index_of(ticket.pipe())].unfinished.append() = clock;
    } else if (ticket.instruction.opcode == isa::kPipeBarrier) {
        clock.own[index_of(ticket.pipe())] = ticket.issuer.serial;
    } else if (ticket.instruction.opcode == isa::kBarrierAll) {
        pass_full_barrier(ticket);
    }
}

void Order::finished(const isa::Ticket& ticket) {
    if (stays_unfinished(ticket)) {
        cores_[ticket.issuer.core].pipes[index_of(ticket.pipe())].unfinished.drop_front();
    }
}

[[gnu::noinline]] void Order::release_to_cores(const isa::Ticket& ticket, Point& target, bool first) {
    Clock clock = clock_of(ticket);
    clock.own[index_of(ticket.pipe())] = ticket.issuer.serial;
    if (first) {
        target = {};
    }
    target.clock.join_foreign(Clock::kNoRun, clock, run_of(ticket.issuer.core));
}

void Order::released(const isa::Ticket& ticket, isa::SyncPoint point, bool first) {
    CoreState& core = cores_[ticket.issuer.core];
    if (point >= points_.size()) {
        points_.resize(point + 1);
    }
    Point& target = points_[point];
    if (ticket.pipe() == Pipe::S) {
        core.last_scalar_release = ticket.issuer.serial;
    }
    if (ticket.instruction.opcode == isa::kCrossCoreSet) {
        return release_to_cores(ticket, target, first);
    }
    target.clock = clock_of(ticket);
    target.clock.own[index_of(ticket.pipe())] = ticket.issuer.serial;
    target.run = core.run;
    target.pipe = ticket.pipe();
}

void Order::acquired(const isa::Ticket& ticket, isa::SyncPoint point) {
    CoreState& core = cores_[ticket.issuer.core];
    Clock& clock = catch_up(ticket);
    const Point& source = points_[point];
    const std::size_t lane = index_of(ticket.pipe());
    const std::uint64_t before = clock.own[lane];
    if (source.run == core.run) {
        clock.join(source.clock);
    } else {
        clock.join_foreign(core.run, source.clock, source.run);
    }
    // Locking a mutex again on the pipe that unlocked it is no barrier.
    clock.own[lane] = source.pipe == ticket.pipe() ? before : clock.own[lane];
    core.scalar_version += ticket.pipe() == Pipe::S ? 1 : 0;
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
