// Cube calls that ascsim refuses: the compressed format is not published, and Gemm and Conv2D are withdrawn.
#pragma once

#include "kernel_tensor.h"
#pragma ascsim on_demand LoadDataUnzip LoadUnzipIndex Gemm Conv2D GetGemmTiling GetConv2dTiling

namespace AscendC {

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
