// The tiling and temporary memory of Sort and TopK.
#pragma once

#include "tiling/host_records.h"
#include "tiling/vector_shapes.h"

#pragma ascsim on_demand GetConcatTmpSize GetSortTmpSize GetSortMaxMinTmpSize GetTopKMaxMinTmpSize TopKTilingFunc

namespace ascsim::vector_data {

inline bool sorts_proposals(const platform_ascendc::PlatformAscendC& platform) {
    return platform.GetCurNpuArch() < NpuArch::DAV_2201;
}

inline bool top_k_sizes(std::int32_t inner, std::int32_t outer, AscendC::TopKMode mode, std::uint32_t record,
                        std::uint32_t& most, std::uint32_t& least) {
    const bool all_at_once = mode == AscendC::TopKMode::TOPK_NSMALL;
    if (inner <= 0 || inner % 32 != 0 || outer <= 0 || (all_at_once && inner != 32)) {
        return false;
    }
    most = least = sort_bytes(inner * (all_at_once ? outer : 1), record);
    return true;
}

}  // namespace ascsim::vector_data

namespace AscendC {

inline std::uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC& platform, std::uint32_t count,
                                      std::uint32_t type_size) {
    return ascsim::vector_data::sorts_proposals(platform) ? 8 * count * type_size : 0;
}

inline std::uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& platform, std::uint32_t count,
                                    std::uint32_t type_size) {
    return 8 * count * (ascsim::vector_data::sorts_proposals(platform) ? type_size : 1);
}

inline void GetSortMaxMinTmpSize(const TensorShape& src, TensorDataType /*value_type*/, TensorDataType /*index_type*/,
                                 bool /*reuse_source*/, const SortConfig& /*config*/, std::uint32_t& most,
                                 std::uint32_t& least) {
    most = least = ascsim::vector_data::sort_bytes(ascsim::vector_data::elements_of("GetSortMaxMinTmpSize", src), 8);
}

inline bool GetTopKMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, std::int32_t inner,
                                 std::int32_t outer, bool /*reuse_source*/, bool /*has_indices*/, TopKMode mode,
                                 bool /*largest*/, std::uint32_t /*type_size*/, std::uint32_t& most,
                                 std::uint32_t& least) {
    return ascsim::vector_data::top_k_sizes(inner, outer, mode, ascsim::vector_data::sorts_proposals(platform) ? 32 : 8,
                                            most, least);
}

inline bool GetTopKMaxMinTmpSize(std::int32_t inner, std::int32_t outer, std::int32_t k, bool /*reuse_source*/,
                                 bool /*has_indices*/, TopKMode mode, bool /*largest*/, TensorDataType /*type*/,
                                 const TopKConfig& /*config*/, std::uint32_t& most, std::uint32_t& least) {
    return k >= 1 && k <= inner && ascsim::vector_data::top_k_sizes(inner, outer, mode, 8, most, least);
}

inline bool TopKTilingFunc(const platform_ascendc::PlatformAscendC& platform, std::int32_t inner, std::int32_t outer,
                           std::int32_t k, std::uint32_t type_size, bool has_indices, TopKMode mode, bool largest,
                           TopkTiling& tiling) {
    std::uint32_t most = 0;
    std::uint32_t least = 0;
    if (type_size == 0 || k < 1 || k > inner ||
        !GetTopKMaxMinTmpSize(platform, inner, outer, false, has_indices, mode, largest, type_size, most, least)) {
        return false;
    }
    tiling = {static_cast<std::int32_t>(least / type_size), inner * outer, inner};
    tiling.kAlignFourBytes = ascsim::lib::pad_to(k, 8);
    tiling.kAlignTwoBytes = ascsim::lib::pad_to(k, 16);
    return true;
}

}  // namespace AscendC
