// The loads of compressed weights, which ascsim refuses because their format is unpublished.
#pragma once

#include "kernel_tensor.h"
#pragma ascsim on_demand LoadDataUnzip LoadUnzipIndex

namespace AscendC {

template <typename T>
void LoadDataUnzip(const LocalTensor<T>& /*dst*/, const GlobalTensor<T>& /*src*/) {
    ascsim::port::not_modelled("LoadDataUnzip");
}
template <typename T>
void LoadUnzipIndex(const GlobalTensor<T>& /*src*/, std::uint32_t /*entries*/) {
    ascsim::port::not_modelled("LoadUnzipIndex");
}

}  // namespace AscendC
