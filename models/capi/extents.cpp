#include "models/capi/extents.h"

#include <algorithm>

namespace ascsim::capi {

std::vector<Extent> extents_of(const isa::Description& description,
                               const std::function<bool(const isa::Access&)>& wanted) {
    std::vector<Extent> runs;
    for (const isa::Access& access : description.accesses) {
        if (wanted(access)) {
            access.region.for_each_run(
                [&](isa::Interval run) { runs.push_back({access.space, run.begin, run.end - run.begin}); });
        }
    }
    std::sort(runs.begin(), runs.end());
    std::vector<Extent> merged;
    for (const Extent& run : runs) {
        if (!merged.empty() && merged.back().space == run.space && run.address <= merged.back().end()) {
            merged.back().bytes = std::max(merged.back().end(), run.end()) - merged.back().address;
        } else {
            merged.push_back(run);
        }
    }
    return merged;
}

}  // namespace ascsim::capi
