#include "models/analysis/mark_times.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace ascsim::analysis {

MarkTimes::MarkTimes(const ChipSpec& spec, std::function<void(const TimedMark&)> reached)
    : reached_(std::move(reached)), cores_(spec.core_count()) {}

void MarkTimes::block_began(std::uint32_t core) { cores_[core] = {}; }

void MarkTimes::marked(const isa::Issuer& issuer, const isa::Mark& mark, Cycle now) {
    CoreMarks& core = cores_[issuer.core];
    Pending pending{{issuer, mark, now}, 0, core.last_serial};
    pending.unfinished = mark.pipe == Pipe::None ? std::accumulate(core.unfinished.begin(), core.unfinished.end(), 0ULL)
                                                 : core.unfinished[index_of(mark.pipe)];
    // A range without a pipe covers what is issued within it, whatever earlier work still runs.
    if (mark.kind == isa::Mark::Kind::TraceStart) {
        pending.timed.range = ++ranges_;
        pending.unfinished = mark.pipe == Pipe::None ? 0 : pending.unfinished;
        core.ranges[mark.id] = {ranges_, core.last_serial};
    } else if (mark.kind == isa::Mark::Kind::TraceStop) {
        const OpenRange range = std::exchange(core.ranges[mark.id], {});
        pending.timed.range = range.number;
        if (mark.pipe == Pipe::None) {
            pending.after = range.after;
            pending.unfinished = range.unfinished;
        }
    } else if (mark.kind != isa::Mark::Kind::Stamp) {
        return;
    }
    if (pending.unfinished == 0) {
        reached_(pending.timed);
    } else {
        core.pending.push_back(pending);
    }
}

void MarkTimes::issued(const isa::Issuer& issuer, Pipe pipe) {
    CoreMarks& core = cores_[issuer.core];
    ++core.unfinished[index_of(pipe)];
    core.last_serial = issuer.serial;
    for (std::size_t id = 0; ranges_ != 0 && id < core.ranges.size(); ++id) {
        ++core.ranges[id].unfinished;
    }
}

void MarkTimes::finished(const isa::Issuer& issuer, Pipe pipe, Cycle cycle) {
    CoreMarks& core = cores_[issuer.core];
    const std::uint64_t serial = issuer.serial;
    --core.unfinished[index_of(pipe)];
    for (std::size_t id = 0; ranges_ != 0 && id < core.ranges.size(); ++id) {
        core.ranges[id].unfinished -= serial > core.ranges[id].after ? 1 : 0;
    }
    for (Pending& pending : core.pending) {
        const Pipe marked = pending.timed.mark.pipe;
        if (serial > pending.after && serial <= pending.last && (marked == Pipe::None || marked == pipe)) {
            pending.timed.cycle = std::max(pending.timed.cycle, cycle);
            if (--pending.unfinished == 0) {
                reached_(pending.timed);
            }
        }
    }
    const auto is_reached = [](const Pending& pending) { return pending.unfinished == 0; };
    core.pending.erase(std::remove_if(core.pending.begin(), core.pending.end(), is_reached), core.pending.end());
}

}  // namespace ascsim::analysis
