// The vendor's CPU debugging calls. Here they launch on the simulated chip, like <<<>>>.
#pragma once

// Tests use these with no header of their own, as the vendor's brings them along.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <limits>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "kernel_cpu_debug.h"
#include "kernel_prelude.h"
#include "securec.h"

enum class KernelMode : std::uint8_t { MIX_MODE, AIC_MODE, AIV_MODE };

namespace ascsim::api {

void run_staged_kernel(std::uint64_t blocks);
bool has_kernel_mode();
// The function's own name in `spelling`, such as "(::add<half>)".
std::string function_name(const std::string& spelling);

// Tests also run plain functions and lambdas. These state no type of kernel, so they need SetKernelMode.
template <typename Call, typename... Arguments>
void run_in_cpu_mode([[maybe_unused]] const char* spelling, std::uint64_t blocks, Call call, Arguments... arguments) {
#ifdef ASCSIM_PRODUCT
    if (has_kernel_mode()) {
        stage(function_name(spelling).c_str(), shape_of(1, 2), [=] { call(arguments...); });
        run_staged_kernel(blocks);
        return;
    }
#endif
    call(arguments...);
    run_staged_kernel(blocks);
}

}  // namespace ascsim::api

namespace AscendC {

using ::KernelMode;

// Device memory that the host may also read and write.
void* GmAlloc(std::size_t bytes);
void GmFree(void* pointer);
// The cores that ICPU_RUN_KF starts, in place of the kernel's own type.
void SetKernelMode(KernelMode mode);
// The same by the value of g_coreType: MIX, AIC or AIV.
inline void SetGCoreType(int type) { SetKernelMode(static_cast<KernelMode>(type)); }

}  // namespace AscendC

#define ICPU_SET_TILING_KEY(key) void(::ascsim::api::tiling_key() = (key))
#define ICPU_RUN_KF(kernel, blocks, ...) \
    ::ascsim::api::run_in_cpu_mode(      \
        #kernel, blocks, [&](auto... ascsim_arguments) { kernel(ascsim_arguments...); }, ##__VA_ARGS__)
