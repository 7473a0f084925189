// Sizes that operators' kernels share, in bytes.
#pragma once

#include "kernel_operator.h"

namespace Ops::Base {

constexpr std::uint32_t GetUbBlockSize() { return 32; }
constexpr std::uint32_t GetVRegSize() { return 256; }

}  // namespace Ops::Base
