#include "models/memory/unit_flag_table.h"

namespace ascsim::memory {
namespace {

constexpr std::uint64_t kBlockBytes = 512;

template <typename Visit>
void for_each_block(const isa::Region& region, Visit visit) {
    region.for_each_run([&](isa::Interval run) {
        for (std::uint64_t block = run.begin / kBlockBytes; block * kBlockBytes < run.end; ++block) {
            visit(block);
        }
    });
}

}  // namespace

Cycle UnitFlagTable::pass(const isa::Region& region, bool produces, const UnitFlags& request, Cycle arrival) {
    flags_.resize(ceil_div(size_, kBlockBytes));
    if (request.action == UnitFlags::Action::ClearAll) {
        std::fill(flags_.begin(), flags_.end(), Flag{false, arrival});
        changed_.notify(sc_core::SC_ZERO_TIME);
        return arrival;
    }
    std::uint64_t count = 0;
    for (bool ready = false; !ready;) {
        ready = true;
        count = 0;
        for_each_block(region, [&](std::uint64_t block) {
            ready = ready && flags_[block].full != produces;
            ++count;
        });
        if (!ready) {
            sc_core::wait(changed_);
        }
    }
    Cycle start = std::max(arrival, clock_.now());
    const double step = static_cast<double>(request.duration) / static_cast<double>(count);
    double offset = 0;
    for_each_block(region, [&](std::uint64_t block) {
        const auto reached = static_cast<Cycle>(offset);
        start = std::max(start + reached, flags_[block].since) - reached;
        offset += step;
    });
    if (request.action == UnitFlags::Action::Flip) {
        offset = 0;
        for_each_block(region, [&](std::uint64_t block) {
            offset += step;
            flags_[block] = {produces, start + static_cast<Cycle>(offset) + request.latency + 1};
        });
        changed_.notify(sc_core::SC_ZERO_TIME);
    }
    return start;
}

}  // namespace ascsim::memory
