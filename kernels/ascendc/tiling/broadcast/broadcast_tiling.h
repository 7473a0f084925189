// The temporary memory of Broadcast.
#pragma once

#include "tiling/vector_shapes.h"

#pragma ascsim on_demand GetBroadCastMaxMinTmpSize

namespace AscendC {

inline void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/, const TensorShape& src,
                                      const TensorShape& dst, std::uint32_t type_size, bool /*reuse_source*/,
                                      std::uint32_t& most, std::uint32_t& least) {
    namespace data = ascsim::vector_data;
    const std::uint32_t elements = data::elements_of("GetBroadCastMaxMinTmpSize", src);
    const std::uint32_t widened = type_size == 1 ? data::whole_blocks(2 * elements) : 0;
    least = widened + data::sliced_bytes(data::kPermuteBytes);
    most = widened + data::sliced_bytes(data::kPermuteBytes, data::elements_of("GetBroadCastMaxMinTmpSize", dst));
}

}  // namespace AscendC
