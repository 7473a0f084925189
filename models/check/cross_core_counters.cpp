#include "models/check/cross_core_counters.h"

#include "models/isa/families/sync.h"
#include "models/isa/sync_caller.h"

namespace ascsim::check {

void CrossCoreCounters::released(const isa::SyncRecord& sync, isa::SyncPoint point) {
    if (sync.opcode == isa::kCrossCoreSet) {
        sets_.resize(std::max<std::size_t>(sets_.size(), point + 1));
        sets_[point] = {sync.issuer, sync.site};
    }
}

void CrossCoreCounters::acquired(const isa::SyncRecord& sync, isa::SyncPoint point) {
    if (sync.opcode != isa::kCrossCoreWait) {
        return;
    }
    constexpr std::uint8_t kPairMode = 4;
    const isa::SyncParams& p = sync.params;
    const std::uint32_t core = sync.issuer.core;
    const std::uint64_t limit = spec_.sync.cross_core_limit;
    Fifo<Wait>& waits = waits_[core][{p.mode == kPairMode && spec_.has(Feature::CrossCorePairs), p.id}];
    // Whatever the scalar unit issues after its own wait comes after that.
    waits.push_back({sync.issuer.serial, sync.pipe == Pipe::S ? kIssueLane : index_of(sync.pipe)});
    if (waits.size() <= limit) {
        return;
    }
    const Wait needed = waits.pop_front();
    if (order_.released_after(point, order_.run_of(core), needed.lane, needed.serial)) {
        return;
    }
    const std::string caller = isa::sync_caller(sets_[point].site);
    faults_.report(
        {isa::Rule::Event,
         sets_[point].issuer,
         (caller.empty() ? "CrossCoreSetFlag may raise counter " + std::to_string(p.id % 16)
                         : caller + " may raise a cross-core counter") +
             " of " + spec_.core_name(core) + " beyond " + std::to_string(limit) + ", if that core falls behind",
         caller.empty() ? "let the receiver answer with a flag of its own, and wait for that at least every " +
                              std::to_string(limit) + " sets"
                        : "wait for its results at least every " + std::to_string(limit) + " calls",
         {{sync.issuer.source, "the receiver waits here"}},
         isa::Severity::Warning});
}

}  // namespace ascsim::check
