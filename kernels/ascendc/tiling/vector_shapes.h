// Reads the shapes that host tiling functions are given.
#pragma once

#include <cstdio>
#include <cstdlib>

#include "graph/tensor.h"
#include "tiling/platform/platform_ascendc.h"
#include "tiling/vector_sizes.h"

#pragma ascsim on_demand elements_of axis_of

namespace ascsim::vector_data {

// Ends the program unless the shape has a rank within the range, and a size that a tensor in UB could have.
inline std::uint32_t elements_of(const char* call, const ge::Shape& shape, std::size_t least_rank = 1,
                                 std::size_t most_rank = 9) {
    constexpr std::int64_t kMostElements = std::int64_t{1} << 26;
    std::int64_t elements = 1;
    for (const std::int64_t size : shape.GetDims()) {
        elements = size < 0 || size > kMostElements || elements > kMostElements ? kMostElements + 1 : elements * size;
    }
    if (shape.GetDimNum() < least_rank || shape.GetDimNum() > most_rank || elements > kMostElements) {
        std::fprintf(stderr,
                     "ascsim: error: %s is given a shape of %zu axes; pass the shape of one tile, with %zu to %zu axes "
                     "and no negative size\n",
                     call, shape.GetDimNum(), least_rank, most_rank);
        std::exit(2);
    }
    return static_cast<std::uint32_t>(elements);
}

inline std::uint32_t axis_of(const ge::Shape& shape, std::size_t index) {
    return static_cast<std::uint32_t>(shape.GetDim(index));
}

}  // namespace ascsim::vector_data
