// The temporary memory of the quantisation calls. All of them work in slices of the same shape.
#pragma once

#include "tiling/vector_shapes.h"

#pragma ascsim on_demand GetAscendQuant* GetAscendDequant* GetAscendAntiQuant* GetQuantize* GetDequantize* GetAntiQuantize*

namespace AscendC {

#define ASCSIM_QUANT_SIZES(Name)                                                                                       \
    inline void Name(const TensorShape& src, std::uint32_t /*type_size*/, std::uint32_t& most, std::uint32_t& least) { \
        namespace data = ascsim::vector_data;                                                                          \
        least = data::sliced_bytes(data::kAffineBytes);                                                                \
        most = data::sliced_bytes(data::kAffineBytes, data::elements_of(#Name, src));                                  \
    }
ASCSIM_QUANT_SIZES(GetAscendQuantMaxMinTmpSize)
ASCSIM_QUANT_SIZES(GetQuantizeMaxMinTmpSize)
ASCSIM_QUANT_SIZES(GetAscendDequantMaxMinTmpSize)
ASCSIM_QUANT_SIZES(GetDequantizeMaxMinTmpSize)
#undef ASCSIM_QUANT_SIZES

inline void GetAscendAntiQuantMaxMinTmpSize(const TensorShape& src, const TensorShape& /*scale*/, bool /*transposed*/,
                                            TensorDataType /*from*/, TensorDataType /*to*/, std::uint32_t& most,
                                            std::uint32_t& least) {
    GetAscendQuantMaxMinTmpSize(src, 1, most, least);
}

inline void GetAntiQuantizeMaxMinTmpSize(const TensorShape& src, const TensorShape& /*scale*/, bool /*transposed*/,
                                         TensorDataType /*from*/, TensorDataType /*to*/, std::uint32_t& most,
                                         std::uint32_t& least) {
    GetAscendQuantMaxMinTmpSize(src, 1, most, least);
}

inline std::uint32_t GetAscendAntiQuantMaxTmpSize(const TensorShape& src, const TensorShape& /*scale*/,
                                                  bool /*transposed*/, TensorDataType /*from*/, TensorDataType /*to*/) {
    namespace data = ascsim::vector_data;
    return data::sliced_bytes(data::kAffineBytes, data::elements_of("GetAscendAntiQuantMaxTmpSize", src));
}

inline std::uint32_t GetAscendAntiQuantMinTmpSize(const TensorShape& /*src*/, const TensorShape& /*scale*/,
                                                  bool /*transposed*/, TensorDataType /*from*/, TensorDataType /*to*/) {
    return ascsim::vector_data::sliced_bytes(ascsim::vector_data::kAffineBytes);
}

// The factors are in sizes of a source element: two bytes when quantising, four for sums and one for weights.
#define ASCSIM_QUANT_FACTORS(Name, source_bytes, ...)                                       \
    inline void Name(__VA_ARGS__ std::uint32_t& live_nodes, std::uint32_t& extra_bytes) {   \
        live_nodes = ascsim::vector_data::kAffineBytes / (source_bytes);                    \
        extra_bytes = ascsim::vector_data::sliced_bytes(ascsim::vector_data::kAffineBytes); \
    }
ASCSIM_QUANT_FACTORS(GetAscendQuantTmpBufferFactorSize, 2, )
ASCSIM_QUANT_FACTORS(GetQuantizeTmpBufferFactorSize, 2, )
ASCSIM_QUANT_FACTORS(GetAscendDequantTmpBufferFactorSize, 4, const TensorShape&, )
ASCSIM_QUANT_FACTORS(GetDequantizeTmpBufferFactorSize, 4, const TensorShape&, )
ASCSIM_QUANT_FACTORS(GetAscendAntiQuantTmpBufferFactorSize, 1, const TensorShape&, const TensorShape&, bool,
                     TensorDataType, TensorDataType, )
ASCSIM_QUANT_FACTORS(GetAntiQuantizeTmpBufferFactorSize, 1, const TensorShape&, const TensorShape&, TensorDataType,
                     TensorDataType, )
#undef ASCSIM_QUANT_FACTORS

}  // namespace AscendC
