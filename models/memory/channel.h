// A shared link that serves requests in their order of arrival, at a fixed rate.
#pragma once

#include <algorithm>

#include "models/spec/names.h"

namespace ascsim::memory {

class Channel {
public:
    explicit Channel(double bytes_per_cycle) : cycles_per_byte_(1 / bytes_per_cycle) {}

    // Returns the cycle in which the last byte passes.
    Cycle reserve(Cycle arrival, std::uint64_t bytes) {
        free_at_ = std::max(free_at_, static_cast<double>(arrival)) + static_cast<double>(bytes) * cycles_per_byte_;
        return static_cast<Cycle>(free_at_);
    }

private:
    double cycles_per_byte_;
    double free_at_ = 0;
};

}  // namespace ascsim::memory
