// The vendor's CPU debugging calls. Here they launch on the simulated chip, like <<<>>>.
#pragma once

// Tests use the C library with no header of their own, as the vendor's brings it along.
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "kernel_prelude.h"

enum class KernelMode : std::uint8_t { MIX_MODE, AIC_MODE, AIV_MODE };

namespace ascsim::api {

void run_staged_kernel(std::uint64_t blocks);

}  // namespace ascsim::api

namespace AscendC {

using ::KernelMode;

// Device memory that the host may also read and write.
void* GmAlloc(std::size_t bytes);
void GmFree(void* pointer);
// The cores that ICPU_RUN_KF starts, in place of the kernel's own type.
void SetKernelMode(KernelMode mode);

}  // namespace AscendC

#define ICPU_SET_TILING_KEY(key) void(::ascsim::api::tiling_key() = (key))
#define ICPU_RUN_KF(kernel, blocks, ...) (kernel(__VA_ARGS__), ::ascsim::api::run_staged_kernel(blocks))
