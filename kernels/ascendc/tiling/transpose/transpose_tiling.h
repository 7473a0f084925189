// The tiling and temporary memory of Transpose and TransData.
#pragma once

#include "tiling/host_records.h"
#include "tiling/vector_shapes.h"

#pragma ascsim on_demand GetTranspose* GetConfusionTranspose* GetTransDataMaxMinTmpSize

namespace AscendC {

// Scenes 1 to 6 change the layout of heads; the later ones transpose plain tensors.
#define ASCSIM_TRANSPOSE_TILING(Name)                                                                                  \
    inline void Name##MaxMinTmpSize(const TensorShape& src, std::uint32_t /*type_size*/, std::uint32_t scene,          \
                                    std::uint32_t& most, std::uint32_t& least) {                                       \
        namespace data = ascsim::vector_data;                                                                          \
        const std::uint32_t elements = data::elements_of(#Name "MaxMinTmpSize", src, 2, 4);                            \
        least = scene < 7 ? 2 * data::kBlock : data::sliced_bytes(data::kPermuteBytes);                                \
        most = scene < 7 ? least : data::sliced_bytes(data::kPermuteBytes, elements);                                  \
    }                                                                                                                  \
    inline void Name##TilingInfo(const TensorShape& src, std::uint32_t /*scratch_bytes*/, std::uint32_t /*type_size*/, \
                                 std::uint32_t scene, ConfusionTransposeTiling& tiling) {                              \
        ascsim::vector_data::elements_of(#Name "TilingInfo", src, scene < 7 ? 4 : 2, scene < 7 ? 4 : 3);               \
        const std::size_t missing = 4 - src.GetDimNum();                                                               \
        for (std::size_t i = 0; i < 4; ++i) {                                                                          \
            tiling.shape[i] = i < missing ? 1 : ascsim::vector_data::axis_of(src, i - missing);                        \
        }                                                                                                              \
    }
ASCSIM_TRANSPOSE_TILING(GetTranspose)
ASCSIM_TRANSPOSE_TILING(GetConfusionTranspose)
#undef ASCSIM_TRANSPOSE_TILING

inline void GetConfusionTransposeOnlyTilingInfo(const TensorShape& src, std::uint32_t scratch_bytes,
                                                std::uint32_t type_size, ConfusionTransposeTiling& tiling) {
    GetTransposeTilingInfo(src, scratch_bytes, type_size, 7, tiling);
}

inline bool GetTransDataMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/, const TensorShape& src,
                                      const TensorShape& dst, TensorDataType type, const TransDataConfig& config,
                                      std::uint32_t& most, std::uint32_t& least) {
    namespace data = ascsim::vector_data;
    const bool from_planar = config.srcFormat == DataFormat::NCDHW;
    const TensorShape& planar = from_planar ? src : dst;
    const DataFormat blocked = from_planar ? config.dstFormat : config.srcFormat;
    if (ge::GetSizeByDataType(type) != 2 || planar.GetDimNum() != 5 ||
        (!from_planar && config.dstFormat != DataFormat::NCDHW) ||
        (blocked != DataFormat::NDC1HWC0 && blocked != DataFormat::FRACTAL_Z_3D)) {
        return false;
    }
    most = least = data::whole_blocks(2 * data::axis_of(planar, 3) * data::axis_of(planar, 4)) + data::kBlock;
    return true;
}

}  // namespace AscendC
