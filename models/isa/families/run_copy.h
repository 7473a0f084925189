// A copy between GM and a local memory whose runs of bytes may lie anywhere: closer than a block, or on each other.
#pragma once

#include "models/isa/families/nd_copy.h"

namespace ascsim::isa {

constexpr unsigned kRunAxes = 3;

// All in bytes, and the innermost axis first. Strides go from the start of one padded run to the start of the next.
struct RunParams {
    std::uint64_t source_stride[kRunAxes] = {};
    std::uint64_t destination_stride[kRunAxes] = {};
    std::uint64_t pattern = 0;  // the padding: these 8 bytes, repeated
    std::uint32_t count[kRunAxes] = {1, 1, 1};
    std::uint32_t bytes = 0;
    std::uint8_t left_padding = 0;
    std::uint8_t right_padding = 0;
    bool repeats_first = false;  // pad with the run's first element instead
};

}  // namespace ascsim::isa
