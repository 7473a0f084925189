// Temporary sizes of the element-wise activations.
#pragma once

#include "tiling/math/function_space.h"

#pragma ascsim on_demand GetSigmoid* GetGeGLU* GetReGlu* GetSwiGLU* GetGelu* GetSiluTmpSize GetSwishTmpSize

namespace AscendC {

ASCSIM_FUNCTION_SIZES(Sigmoid, 1)
ASCSIM_FUNCTION_SIZES(GeGLU, 3)
ASCSIM_FUNCTION_SIZES(ReGlu, 2)

inline void GetSwiGLUMaxMinTmpSize(const TensorShape& shape, std::uint32_t type_size, std::uint32_t& most,
                                   std::uint32_t& least, bool /*reuse_source*/ = false) {
    ascsim::function_space::elementwise(2, ascsim::function_space::elements(shape), type_size, most, least);
}
inline void GetSwiGLUTmpBufferFactorSize(std::uint32_t type_size, std::uint32_t& tensors, std::uint32_t& extra) {
    ascsim::function_space::factors(2, type_size, tensors, extra);
}

// These also serve FasterGelu and FasterGeluV2.
inline void GetGeluMaxMinTmpSize(const TensorShape& shape, std::uint32_t type_size, std::uint32_t& most,
                                 std::uint32_t& least) {
    ascsim::function_space::elementwise(2, ascsim::function_space::elements(shape), type_size, most, least);
}
inline std::uint32_t GetGeluMaxTmpSize(const TensorShape& shape, std::uint32_t type_size) {
    std::uint32_t most = 0, least = 0;
    GetGeluMaxMinTmpSize(shape, type_size, most, least);
    return most;
}
inline std::uint32_t GetGeluMinTmpSize(const TensorShape& /*shape*/, std::uint32_t type_size) {
    return GetGeluMaxTmpSize(TensorShape(), type_size);
}

inline void GetSiluTmpSize(const TensorShape& /*shape*/, std::uint32_t /*type_size*/, bool /*reuse_source*/,
                           std::uint32_t& most, std::uint32_t& least) {
    most = least = 0;
}
inline void GetSwishTmpSize(const TensorShape& shape, std::uint32_t type_size, bool reuse_source, std::uint32_t& most,
                            std::uint32_t& least) {
    GetSiluTmpSize(shape, type_size, reuse_source, most, least);
}

}  // namespace AscendC
