// tikicpulib.h's calls.
#include <algorithm>
#include <cstdlib>
#include <optional>

#include "acl/acl.h"
#include "tikicpulib.h"

namespace {

std::optional<KernelMode> kernel_mode;

// These calls return no status, and the runtime has printed the reason.
void require(int status) {
    if (status != ACL_SUCCESS) {
        std::exit(2);
    }
}

}  // namespace

void ascsim::api::run_staged_kernel(std::uint64_t blocks) {
    if (kernel_mode) {
        port::reshape_staged(kernel_mode == KernelMode::AIV_MODE ? 0 : 1, kernel_mode == KernelMode::AIC_MODE   ? 0
                                                                          : kernel_mode == KernelMode::AIV_MODE ? 1
                                                                                                                : 2);
    }
    require(port::launch(blocks, 0, nullptr));
}

void* AscendC::GmAlloc(std::size_t bytes) {
    void* pointer = nullptr;
    require(aclrtMalloc(&pointer, std::max<std::size_t>(bytes, 1), ACL_MEM_MALLOC_HUGE_FIRST));
    require(aclrtMemset(pointer, bytes, 0, bytes));
    return pointer;
}

void AscendC::GmFree(void* pointer) { require(aclrtFree(pointer)); }

void AscendC::SetKernelMode(KernelMode mode) { kernel_mode = mode; }
