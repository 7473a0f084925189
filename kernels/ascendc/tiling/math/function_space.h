// Temporary sizes of library functions. The least makes a call work, and the most lets it finish in one round.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "graph/tensor.h"
#include "lib/common/counts.h"
#include "lib/common/row_space.h"

#pragma ascsim on_demand function_space

namespace ascsim::function_space {

// The product of the dimensions from `first` up to `end`. It stops growing far beyond any buffer.
inline std::uint32_t extent(const ge::Shape& shape, std::size_t first, std::size_t end) {
    constexpr std::int64_t kLimit = 1 << 24;
    std::int64_t product = 1;
    for (std::size_t i = first; i < end; ++i) {
        const std::int64_t size = shape.GetDim(i);
        if (size < 0) {
            std::fprintf(stderr,
                         "ascsim: error: dimension %zu of a shape given to a tiling function is %lld; give its size\n",
                         i, static_cast<long long>(size));
            std::exit(2);
        }
        product *= size < kLimit ? size : kLimit;
        product = product < kLimit ? product : kLimit;
    }
    return static_cast<std::uint32_t>(product);
}
inline std::uint32_t elements(const ge::Shape& shape) { return extent(shape, 0, shape.GetDimNum()); }
inline std::uint32_t rows(const ge::Shape& shape) {
    return shape.GetDimNum() == 0 ? 1 : extent(shape, 0, shape.GetDimNum() - 1);
}
inline std::uint32_t width(const ge::Shape& shape) {
    return shape.GetDimNum() == 0 ? 1 : extent(shape, shape.GetDimNum() - 1, shape.GetDimNum());
}
// `count` elements, padded to whole blocks.
inline std::uint32_t padded(std::uint32_t count, std::uint32_t type_size) {
    return lib::pad_to(count, type_size == 2 ? 16 : 8);
}

// Per element: float temporaries, another for a narrower type's result, and a byte for comparisons.
constexpr std::uint32_t element_bytes(std::uint32_t pieces, std::uint32_t type_size) {
    return 4 * (pieces + (type_size < 4 ? 1 : 0)) + 1;
}
inline void elementwise(std::uint32_t pieces, std::uint32_t count, std::uint32_t type_size, std::uint32_t& most,
                        std::uint32_t& least) {
    least = 64 * element_bytes(pieces, type_size);
    most = lib::larger(1, lib::divide_up(count, 64)) * least;
}
// The most is within `tensors` times the size of the source, plus `extra`.
inline void factors(std::uint32_t pieces, std::uint32_t type_size, std::uint32_t& tensors, std::uint32_t& extra) {
    tensors = element_bytes(pieces, type_size) / (type_size == 0 ? 1 : type_size) + 1;
    extra = 64 * element_bytes(pieces, type_size);
}

inline void by_rows(const lib::RowSpace& space, std::uint32_t count, std::uint32_t& most, std::uint32_t& least) {
    least = space.bytes(1);
    most = space.bytes(lib::larger(1, lib::smaller(count, lib::kRowBatch)));
}

}  // namespace ascsim::function_space

// Get<Name>MaxMinTmpSize and Get<Name>TmpBufferFactorSize. Leading parameters follow, each with its comma.
#define ASCSIM_FUNCTION_SIZES(Name, kPieces, ...)                                                                      \
    inline void Get##Name##MaxMinTmpSize(__VA_ARGS__ const TensorShape& shape, std::uint32_t type_size,                \
                                         bool /*reuse_source*/, std::uint32_t& most, std::uint32_t& least) {           \
        ascsim::function_space::elementwise(kPieces, ascsim::function_space::elements(shape), type_size, most, least); \
    }                                                                                                                  \
    inline void Get##Name##TmpBufferFactorSize(__VA_ARGS__ std::uint32_t type_size, std::uint32_t& tensors,            \
                                               std::uint32_t& extra) {                                                 \
        ascsim::function_space::factors(kPieces, type_size, tensors, extra);                                           \
    }
