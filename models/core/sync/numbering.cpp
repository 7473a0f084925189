#include "models/core/sync/numbering.h"

namespace ascsim::core {

isa::SyncPoint Numbering::open(std::uint32_t acquirers) {
    if (free_.empty()) {
        free_.push_back(static_cast<isa::SyncPoint>(remaining_.size()));
        remaining_.push_back(0);
    }
    const isa::SyncPoint point = free_.back();
    free_.pop_back();
    remaining_[point] = acquirers;
    return point;
}

void Numbering::acquired(isa::SyncPoint point) {
    if (--remaining_[point] == 0) {
        free_.push_back(point);
    }
}

}  // namespace ascsim::core
