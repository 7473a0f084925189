// A shared link that serves requests in their order of arrival, at a fixed rate.
#pragma once

#include <algorithm>

#include "models/spec/names.h"

namespace ascsim::memory {

class Channel {
public:
    explicit Channel(double bytes_per_cycle) : cycles_per_byte_(1 / bytes_per_cycle) {}

    // Returns the cycle in which the last byte passes. Initiators call a little ahead of `arrival`; the bytes
    // queue from `now`, or the gap would be lost to everyone else.
    Cycle reserve(Cycle now, Cycle arrival, double bytes) {
        free_at_ = std::max(free_at_, static_cast<double>(now)) + bytes * cycles_per_byte_;
        return std::max(static_cast<Cycle>(free_at_), arrival + static_cast<Cycle>(bytes * cycles_per_byte_));
    }

private:
    double cycles_per_byte_;
    double free_at_ = 0;
};

}  // namespace ascsim::memory
