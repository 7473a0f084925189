#include "models/core/environment.h"

namespace ascsim::core {

isa::SyncPoint SyncPoints::open(std::uint32_t acquirers) {
    if (free_.empty()) {
        free_.push_back(static_cast<isa::SyncPoint>(remaining_.size()));
        remaining_.push_back(0);
    }
    const isa::SyncPoint point = free_.back();
    free_.pop_back();
    remaining_[point] = acquirers;
    return point;
}

void SyncPoints::acquired(isa::SyncPoint point) {
    if (--remaining_[point] == 0) {
        free_.push_back(point);
    }
}

}  // namespace ascsim::core
