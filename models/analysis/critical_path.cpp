#include "models/analysis/critical_path.h"

#include <algorithm>
#include <map>

namespace ascsim::analysis {
namespace {

using Kind = PathStep::Kind;

constexpr std::size_t kBatch = 8192;

constexpr std::uint32_t key_for(isa::SourceId source, Pipe pipe, Kind kind) {
    return static_cast<std::uint32_t>(source << 5U | index_of(pipe) << 2U | index_of(kind));
}
constexpr std::uint32_t kLaunchKey = key_for(0, Pipe::S, Kind::Launch);

std::uint32_t key_for(const isa::Ticket& ticket) {
    return key_for(ticket.issuer.source, ticket.pipe(), Kind::Instruction);
}

template <typename Tip>
const Tip& later(const Tip& a, const Tip& b) {
    return b.time > a.time ? b : a;
}

}  // namespace

[[gnu::cold]] void CriticalPath::grow() {
    room_ = std::max(2 * room_, 2U);
    nodes_.resize(room_);
}

inline CriticalPath::Tip CriticalPath::extend(const Tip& from, Cycle to, Key key, Cycle held) {
    if (to <= from.time && held == 0) {
        return from;
    }
    to = std::max(to, from.time);
    if (size_ == room_) {
        grow();
    }
    nodes_[size_] = {from.node, key, to - from.time, held};
    return {size_++, to};
}

template <typename Visit>
void CriticalPath::for_each_tip(Visit visit) {
    for (CoreTips& core : cores_) {
        visit(core.scalar);
        visit(core.finish);
        for (PipeTips& pipe : core.pipes) {
            visit(pipe.start);
            visit(pipe.finish);
            visit(pipe.handover);
            pipe.queued.for_each(visit);
            pipe.running.for_each(visit);
        }
    }
    std::for_each(sets_.begin(), sets_.end(), visit);
}

void CriticalPath::launch_began(const isa::Launch& launch) {
    mixed_ = launch.shape.mixed();
    if (room_ == 0) {
        grow();
    }
    size_ = 1;
    compact_at_ = kBatch;
    sets_.clear();
    for_each_tip([&](Tip& tip) { tip = {0, launch.begin}; });
}

void CriticalPath::block_began(std::uint32_t core, Cycle now) {
    // The cores of a mixed block are given their next one together.
    const std::uint32_t members = mixed_ ? spec_.cores_per_group() : 1;
    const std::uint32_t first = core - core % members;
    Tip free = cores_[core].finish;
    for (std::uint32_t other = first; other < first + members; ++other) {
        free = cores_[other].finish.time <= now ? later(free, cores_[other].finish) : free;
    }
    cores_[core].scalar = extend(free, now + spec_.scalar.start_cycles, kLaunchKey);
}

void CriticalPath::block_ended(std::uint32_t core, Cycle now) {
    CoreTips& tips = cores_[core];
    tips.finish = extend(later(tips.scalar, tips.finish), now, key_for(0, Pipe::S, Kind::Scalar));
    if (size_ >= compact_at_) {
        compact();
    }
}

void CriticalPath::requested(const isa::Issuer& issuer, Pipe pipe, Cycle cycle) {
    if (size_ >= compact_at_) {
        compact();
    }
    CoreTips& core = cores_[issuer.core];
    const Tip tip = extend(core.scalar, cycle, key_for(issuer.source, Pipe::S, Kind::Scalar));
    Fifo<Tip>& queued = core.pipes[index_of(pipe)].queued;
    queued.append() = core.scalar = tip;
    if (queued.size() > spec_.queue_depth[index_of(pipe)]) {
        core.full = pipe;
    }
}

// Where the instruction's own work began. Under unit flags it follows the instruction that hands L0C over.
inline CriticalPath::Tip CriticalPath::pass_unit_flags(const isa::Ticket& ticket, const Tip& start) {
    return ticket.stalls.unit_flag == 0 ? start : follow_handover(ticket, start);
}

[[gnu::noinline]] CriticalPath::Tip CriticalPath::follow_handover(const isa::Ticket& ticket, const Tip& start) {
    const Cycle passed = ticket.times.started + ticket.stalls.unit_flag;
    const PipeTips& other = cores_[ticket.issuer.core].pipes[index_of(ticket.pipe() == Pipe::M ? Pipe::FIX : Pipe::M)];
    return other.handover.node != 0 && other.handover.time <= passed
               ? extend(other.handover, passed, other.handover_key)
               : extend(start, passed, key_for(ticket.issuer.source, ticket.pipe(), Kind::Sync));
}

inline CriticalPath::Tip CriticalPath::reach_head(PipeTips& pipe, Cycle cycle) {
    const Tip issue = pipe.queued.pop_front();
    if (cycle <= issue.time) {
        return issue;
    }
    // The instruction before it kept the unit.
    return extend(pipe.in_unit != nullptr ? pass_unit_flags(*pipe.in_unit, pipe.start) : pipe.start, cycle,
                  pipe.start_key);
}

inline void CriticalPath::leave_queue(CoreTips& core, Pipe pipe, const Tip& tip, Key key, const isa::Ticket* ticket) {
    PipeTips& tips = core.pipes[index_of(pipe)];
    tips.start = tip;
    tips.start_key = key;
    tips.in_unit = ticket;
    if (core.full == pipe) {
        core.full = Pipe::None;
        core.scalar = later(core.scalar, tip);
    }
}

inline void CriticalPath::finish(CoreTips& core, Pipe pipe, const Tip& tip) {
    if (tip.time > core.finish.time) {
        core.finish = tip;
    }
    if (pipe == Pipe::S) {
        core.scalar = tip;
    }
}

void CriticalPath::started(const isa::Ticket& ticket) {
    CoreTips& core = cores_[ticket.issuer.core];
    PipeTips& pipe = core.pipes[index_of(ticket.pipe())];
    const Tip tip = reach_head(pipe, ticket.times.started);
    leave_queue(core, ticket.pipe(), tip, key_for(ticket), &ticket);
    pipe.running.append() = tip;
}

void CriticalPath::sync_passed(const isa::SyncRecord& sync, const isa::Passage& passage) {
    CoreTips& core = cores_[sync.issuer.core];
    PipeTips& pipe = core.pipes[index_of(sync.pipe)];
    const Key key = key_for(sync.issuer.source, sync.pipe, Kind::Sync);
    Tip tip;
    if (passage.stalled()) {
        const Tip& cause = passage.acquired < sets_.size()   ? sets_[passage.acquired]
                           : sync.opcode == isa::kBarrierAll ? core.finish
                                                             : pipe.finish;
        pipe.queued.drop_front();
        tip = extend(cause, passage.passed, key, passage.passed - passage.reached);
    } else {
        tip = reach_head(pipe, passage.passed);
    }
    leave_queue(core, sync.pipe, tip, key, nullptr);
    if (isa::is_signal(sync.opcode)) {
        pipe.running.append() = tip;
    } else {
        finish(core, sync.pipe, tip);
    }
}

void CriticalPath::sync_released(const isa::SyncRecord& signal, isa::SyncPoint point) {
    CoreTips& core = cores_[signal.issuer.core];
    PipeTips& pipe = core.pipes[index_of(signal.pipe)];
    const Tip tip = pipe.running.pop_front();
    if (point != isa::kNoPoint) {
        if (point >= sets_.size()) {
            sets_.resize(point + 1, pipe.start);
        }
        sets_[point] = later(tip, pipe.finish);
    }
    finish(core, signal.pipe, tip);
}

void CriticalPath::finished(const isa::Ticket& ticket) {
    CoreTips& core = cores_[ticket.issuer.core];
    PipeTips& pipe = core.pipes[index_of(ticket.pipe())];
    Tip tip = pass_unit_flags(ticket, pipe.running.pop_front());
    if (pipe.in_unit == &ticket) {
        pipe.in_unit = nullptr;
        pipe.start = tip;
    }
    const std::vector<isa::Access>& accesses = ticket.description.accesses;
    if ((ticket.pipe() == Pipe::M || ticket.pipe() == Pipe::FIX) &&
        std::any_of(accesses.begin(), accesses.end(),
                    [](const isa::Access& access) { return (access.flags & isa::Access::kUnitFlagFlip) != 0; })) {
        pipe.handover = tip;
        pipe.handover_key = key_for(ticket);
    }
    // Transfers queue for their link: one that ends right behind the one before could not have gained by starting
    // sooner.
    if (pipe.finish.time > tip.time && reaches_gm(ticket.description.work) &&
        ticket.times.finished - pipe.finish.time <= own_cycles(ticket, spec_) + 1) {
        tip = pipe.finish;
    }
    pipe.finish = tip = extend(tip, ticket.times.finished, key_for(ticket));
    finish(core, ticket.pipe(), tip);
}

[[gnu::noinline]] void CriticalPath::compact() {
    // A node with two users is a tip or a fork, and stays. One with a single user is summed into its chain.
    users_.assign(size_, 0);
    for_each_tip([&](const Tip& tip) { users_[tip.node] = 2; });
    for (std::size_t node = size_ - 1; node != 0; --node) {
        std::uint8_t& users = users_[nodes_[node].parent];
        users += users_[node] != 0 && users < 2 ? 1 : 0;
    }
    users_[0] = 2;
    moved_.resize(size_);
    kept_.assign(1, {});
    for (std::uint32_t end = 1; end < size_; ++end) {
        if (users_[end] != 2) {
            continue;
        }
        const auto first = static_cast<std::uint32_t>(kept_.size());
        std::uint32_t at = end;
        do {
            const Node& node = nodes_[at];
            if (node.key >= node_of_key_.size()) {
                node_of_key_.resize(node.key + 1);
            }
            std::uint32_t& sum = node_of_key_[node.key];
            if (sum < first || sum >= kept_.size() || kept_[sum].key != node.key) {
                sum = static_cast<std::uint32_t>(kept_.size());
                kept_.push_back({sum - 1, node.key, 0, 0});
            }
            kept_[sum].cycles += node.cycles;
            kept_[sum].held += node.held;
            at = node.parent;
        } while (users_[at] != 2);
        kept_[first].parent = moved_[at];
        moved_[end] = static_cast<std::uint32_t>(kept_.size() - 1);
    }
    for_each_tip([&](Tip& tip) { tip.node = moved_[tip.node]; });
    std::copy(kept_.begin(), kept_.end(), nodes_.begin());
    size_ = static_cast<std::uint32_t>(kept_.size());
    compact_at_ = 6 * kept_.size() + kBatch;
}

std::vector<PathStep> CriticalPath::launch_ended(Cycle end) {
    Tip last = cores_[0].finish;
    for (const CoreTips& core : cores_) {
        last = later(last, later(core.finish, core.scalar));
    }
    std::map<Key, PathStep> sums;
    for (std::uint32_t at = extend(last, end, kLaunchKey).node; at != 0; at = nodes_[at].parent) {
        const Node& node = nodes_[at];
        const PathStep none{node.key >> 5U, static_cast<Pipe>((node.key >> 2U) & 7U), static_cast<Kind>(node.key & 3U)};
        PathStep& step = sums.try_emplace(node.key, none).first->second;
        step.cycles += node.cycles;
        step.held += node.held;
    }
    std::vector<PathStep> path;
    path.reserve(sums.size());
    for (const auto& entry : sums) {
        path.push_back(entry.second);
    }
    std::stable_sort(path.begin(), path.end(),
                     [](const PathStep& a, const PathStep& b) { return a.cycles > b.cycles; });
    return path;
}

}  // namespace ascsim::analysis
