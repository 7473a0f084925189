// The temporary memory of DropOut, and of Select by bytes.
#pragma once

#include "tiling/vector_shapes.h"

#pragma ascsim on_demand GetDropOut* GetSelect*

namespace AscendC {

inline std::uint32_t GetDropOutMinTmpSize(const TensorShape& /*src*/, std::uint32_t /*type_size*/,
                                          bool /*reuse_source*/) {
    return ascsim::vector_data::byte_mask_bytes(1);
}

inline std::uint32_t GetDropOutMaxTmpSize(const TensorShape& src, std::uint32_t /*type_size*/, bool /*reuse_source*/) {
    return ascsim::vector_data::byte_mask_bytes(1, ascsim::vector_data::elements_of("GetDropOutMaxTmpSize", src));
}

inline void GetDropOutMaxMinTmpSize(const TensorShape& src, std::uint32_t type_size, bool reuse_source,
                                    std::uint32_t& most, std::uint32_t& least) {
    most = GetDropOutMaxTmpSize(src, type_size, reuse_source);
    least = GetDropOutMinTmpSize(src, type_size, reuse_source);
}

#define ASCSIM_SELECT_SIZES(Name)                                                                                    \
    inline std::uint32_t Name##MinTmpSize(const TensorShape&, const TensorShape&, std::uint32_t, const TensorShape&, \
                                          std::uint32_t mask_size, bool) {                                           \
        return ascsim::vector_data::byte_mask_bytes(mask_size);                                                      \
    }                                                                                                                \
    inline std::uint32_t Name##MaxTmpSize(const TensorShape&, const TensorShape&, std::uint32_t,                     \
                                          const TensorShape& mask, std::uint32_t mask_size, bool) {                  \
        return ascsim::vector_data::byte_mask_bytes(mask_size,                                                       \
                                                    ascsim::vector_data::elements_of(#Name "MaxTmpSize", mask));     \
    }                                                                                                                \
    inline void Name##MaxMinTmpSize(const TensorShape& src0, const TensorShape& src1, std::uint32_t type_size,       \
                                    const TensorShape& mask, std::uint32_t mask_size, bool reuse_mask,               \
                                    std::uint32_t& most, std::uint32_t& least) {                                     \
        most = Name##MaxTmpSize(src0, src1, type_size, mask, mask_size, reuse_mask);                                 \
        least = Name##MinTmpSize(src0, src1, type_size, mask, mask_size, reuse_mask);                                \
    }
ASCSIM_SELECT_SIZES(GetSelect)
ASCSIM_SELECT_SIZES(GetSelectWithBytesMask)
#undef ASCSIM_SELECT_SIZES

}  // namespace AscendC
