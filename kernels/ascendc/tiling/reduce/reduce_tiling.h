// The temporary memory of the high-level reductions.
#pragma once

#include "lib/common/reduce_pattern.h"
#include "tiling/vector_shapes.h"

#pragma ascsim on_demand GetReduceSum* GetReduceMaxMaxMinTmpSize GetReduceMin* GetReduceMean* GetReduceProd*
#pragma ascsim on_demand GetReduceAny* GetReduceAll* GetReduceXorSum* GetSumMaxMinTmpSize GetMean*

namespace ascsim::vector_data {

inline void reduction_sizes(const char* call, bool multiplies, const ge::Shape& src, ge::DataType type,
                            AscendC::ReducePattern pattern, bool padded, bool reuse, std::uint32_t& most,
                            std::uint32_t& least) {
    // Operators ask so about one row, though the reference lists only AR and RA.
    if (pattern == AscendC::ReducePattern::R && src.GetDimNum() == 1) {
        const ge::Shape row({1, src.GetDim(0)});
        return reduction_sizes(call, multiplies, row, type, AscendC::ReducePattern::AR, padded, reuse, most, least);
    }
    elements_of(call, src, 2, 2);
    if (pattern != AscendC::ReducePattern::AR && pattern != AscendC::ReducePattern::RA) {
        std::fprintf(stderr, "ascsim: error: %s has pattern %d; use ReducePattern::AR or RA\n", call,
                     static_cast<int>(pattern));
        std::exit(2);
    }
    const auto size = static_cast<std::uint32_t>(ge::GetSizeByDataType(type));
    const std::uint32_t rows = axis_of(src, 0);
    const std::uint32_t row_bytes = whole_blocks(axis_of(src, 1) * size);
    if (pattern == AscendC::ReducePattern::RA) {
        least = kBlock;
        most = reuse ? least : larger(least, divide_up(rows, 2) * row_bytes);
    } else {
        const bool widens = size == 1 || type == ge::DT_BF16;
        const std::uint32_t results = multiplies ? rows * kBlock + whole_blocks(rows * kBlock / 2)
                                      : widens   ? whole_blocks(rows * 2 * size)
                                                 : 0;
        const std::uint32_t per_row = widens ? 2 * kRepeat : kRepeat;
        const std::uint32_t half_row = divide_up(row_bytes * (widens ? 2 : 1), 2 * kRepeat);
        const bool in_place = reuse && !widens && !multiplies;
        least = in_place ? kBlock : results + per_row;
        most = in_place ? least : results + per_row * larger(1, smaller(rows, kMostRepeats) * half_row);
    }
    if (!padded && row_bytes != axis_of(src, 1) * size) {
        least = rows * row_bytes + larger(least, sliced_bytes(kPermuteBytes));
        most = larger(least, rows * row_bytes + most);
    }
}

}  // namespace ascsim::vector_data

namespace AscendC {

#define ASCSIM_REDUCTION_SIZES(Name, multiplies)                                                                \
    inline void Name(const TensorShape& src, TensorDataType type, ReducePattern pattern, bool padded,           \
                     bool reuse_source, std::uint32_t& most, std::uint32_t& least) {                            \
        ascsim::vector_data::reduction_sizes(#Name, multiplies, src, type, pattern, padded, reuse_source, most, \
                                             least);                                                            \
    }
ASCSIM_REDUCTION_SIZES(GetReduceSumMaxMinTmpSize, false)
ASCSIM_REDUCTION_SIZES(GetReduceMeanMaxMinTmpSize, false)
ASCSIM_REDUCTION_SIZES(GetReduceMaxMaxMinTmpSize, false)
ASCSIM_REDUCTION_SIZES(GetReduceMinMaxMinTmpSize, false)
ASCSIM_REDUCTION_SIZES(GetReduceAnyMaxMinTmpSize, false)
ASCSIM_REDUCTION_SIZES(GetReduceAllMaxMinTmpSize, false)
ASCSIM_REDUCTION_SIZES(GetReduceProdMaxMinTmpSize, true)
#undef ASCSIM_REDUCTION_SIZES

inline void GetSumMaxMinTmpSize(std::uint32_t count, std::uint32_t type_size, bool /*reuse_source*/,
                                std::uint32_t& most, std::uint32_t& least) {
    most = least = ascsim::vector_data::row_sums_bytes(count, type_size);
}

inline void GetMeanMaxMinTmpSize(std::uint32_t count, std::uint32_t type_size, std::uint32_t sum_size,
                                 bool /*reuse_source*/, std::uint32_t& most, std::uint32_t& least) {
    namespace data = ascsim::vector_data;
    const std::uint32_t widened = sum_size > type_size ? 2 * (data::whole_blocks(count * type_size) + data::kBlock) : 0;
    most = least = widened + data::row_sums_bytes(count, sum_size);
}

// For the worst case: halves that are added as floats.
inline void GetMeanTmpBufferFactorSize(std::uint32_t type_size, std::uint32_t& live_nodes, std::uint32_t& extra_bytes) {
    live_nodes = type_size == 2 ? 3 : 1;
    extra_bytes = 5 * ascsim::vector_data::kBlock;
}

inline void GetReduceXorSumMaxMinTmpSize(const TensorShape& src, std::uint32_t type_size, bool reuse_source,
                                         std::uint32_t& most, std::uint32_t& least) {
    namespace data = ascsim::vector_data;
    most = least =
        data::whole_blocks(data::elements_of("GetReduceXorSumMaxMinTmpSize", src) * type_size) * (reuse_source ? 2 : 3);
}

}  // namespace AscendC
