// tikicpulib.h's calls.
#include <algorithm>
#include <cstdlib>
#include <map>
#include <optional>

#include "acl/acl.h"
#include "kernels/ascendc/runtime/cpu_debug.h"
#include "tikicpulib.h"

namespace {

std::optional<KernelMode> kernel_mode;
std::map<std::uint64_t, std::size_t> allocated_bytes;

// A kernel's pointer differs from the host's by its tag.
std::uint64_t gm_address(const void* pointer) {
    return ascsim::port::operand_at(pointer, ascsim::DataType::None).address;
}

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
    require(aclrtSynchronizeStream(nullptr));
}

bool ascsim::api::has_kernel_mode() { return kernel_mode.has_value(); }

std::string ascsim::api::function_name(const std::string& spelling) {
    const std::size_t first = spelling.find_first_not_of("(&: ");
    return spelling.substr(first, spelling.find_first_of("<)", first) - first);
}

void* AscendC::GmAlloc(std::size_t bytes) {
    void* pointer = nullptr;
    require(aclrtMalloc(&pointer, std::max<std::size_t>(bytes, 1), ACL_MEM_MALLOC_HUGE_FIRST));
    require(aclrtMemset(pointer, bytes, 0, bytes));
    allocated_bytes[gm_address(pointer)] = bytes;
    return pointer;
}

void AscendC::GmFree(void* pointer) {
    allocated_bytes.erase(gm_address(pointer));
    require(aclrtFree(pointer));
}

bool ascsim::api::is_test_buffer_within(const void* pointer, std::uint64_t bytes) {
    const auto found = allocated_bytes.find(gm_address(pointer));
    return found != allocated_bytes.end() && found->second <= bytes;
}

void AscendC::SetKernelMode(KernelMode mode) { kernel_mode = mode; }
