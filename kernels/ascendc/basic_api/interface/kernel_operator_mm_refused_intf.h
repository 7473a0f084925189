// Cube calls that ascsim refuses: image pre-processing, the unpublished compressed format, and withdrawn calls.
#pragma once

#include <initializer_list>

#include "kernel_tensor.h"
#pragma ascsim on_demand LoadDataUnzip LoadUnzipIndex Gemm Conv2D GetGemmTiling GetConv2dTiling
#pragma ascsim on_demand AippParams SetAippFunctions LoadImageToLocal

namespace AscendC {

template <typename T>
struct AippParams {
    static_assert(sizeof(T) == 0,
                  "[unsupported] AIPP is not modelled; prepare the image on the host or the vector unit");
};
template <typename T, typename... Rest>
void SetAippFunctions(const GlobalTensor<T>& /*image*/, const Rest&... /*rest*/) {
    ascsim::port::not_modelled("SetAippFunctions");
}
template <typename T, typename Params = std::initializer_list<int>>
void LoadImageToLocal(const LocalTensor<T>& /*dst*/, const Params& /*params*/) {
    ascsim::port::not_modelled("LoadImageToLocal");
}

template <typename T>
void LoadDataUnzip(const LocalTensor<T>& /*dst*/, const GlobalTensor<T>& /*src*/) {
    ascsim::port::not_modelled("LoadDataUnzip");
}
template <typename T>
void LoadUnzipIndex(const GlobalTensor<T>& /*src*/, std::uint32_t /*entries*/) {
    ascsim::port::not_modelled("LoadUnzipIndex");
}

template <typename T>
auto GetGemmTiling(std::uint32_t /*m*/, std::uint32_t /*k*/, std::uint32_t /*n*/) {
    static_assert(sizeof(T) == 0, "[unsupported] the withdrawn Gemm is not modelled; use LoadData and Mmad, or Matmul");
}
template <typename T, typename Params>
auto GetConv2dTiling(Params& /*params*/) {
    static_assert(sizeof(T) == 0,
                  "[unsupported] the withdrawn Conv2D is not modelled; use LoadData3DParamsV2 and Mmad");
}
template <typename T, typename... Rest>
void Gemm(const LocalTensor<T>& /*dst*/, const Rest&... /*rest*/) {
    ascsim::port::not_modelled("Gemm");
}
template <typename T, typename... Rest>
void Conv2D(const LocalTensor<T>& /*dst*/, const Rest&... /*rest*/) {
    ascsim::port::not_modelled("Conv2D");
}

}  // namespace AscendC
