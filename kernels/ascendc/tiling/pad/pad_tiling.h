// The tiling and temporary memory of Pad and UnPad.
#pragma once

#include "tiling/host_records.h"
#include "tiling/vector_shapes.h"

#pragma ascsim on_demand GetPadMaxMinTmpSize PadTilingFunc GetUnPadMaxMinTmpSize UnPadTilingFunc

namespace AscendC {

inline void GetPadMaxMinTmpSize(const TensorShape& src, std::uint32_t /*type_size*/, std::uint32_t& most,
                                std::uint32_t& least) {
    namespace data = ascsim::vector_data;
    least = data::sliced_bytes(data::kPermuteBytes);
    most = data::sliced_bytes(data::kPermuteBytes, data::elements_of("GetPadMaxMinTmpSize", src, 2, 2));
}

inline void PadTilingFunc(const TensorShape& src, const TensorShape& original, std::uint32_t /*scratch_bytes*/,
                          std::uint32_t /*type_size*/, PadTiling& tiling) {
    namespace data = ascsim::vector_data;
    data::elements_of("PadTilingFunc", src, 2, 2);
    data::elements_of("PadTilingFunc", original, 2, 2);
    tiling = {data::axis_of(src, 0), data::axis_of(src, 1), data::axis_of(original, 1)};
}

inline void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, const TensorShape& src,
                                  std::uint32_t type_size, std::uint32_t& most, std::uint32_t& least) {
    GetPadMaxMinTmpSize(src, type_size, most, least);
    if (platform.GetCurNpuArch() >= NpuArch::DAV_2201) {
        most = least = 0;
    }
}

inline void UnPadTilingFunc(const TensorShape& src, std::uint32_t /*scratch_bytes*/, std::uint32_t /*type_size*/,
                            UnPadTiling& tiling) {
    namespace data = ascsim::vector_data;
    data::elements_of("UnPadTilingFunc", src, 2, 2);
    tiling = {data::axis_of(src, 0), data::axis_of(src, 1)};
}

}  // namespace AscendC
