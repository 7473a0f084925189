// Device memory and pinned host memory.
#include <fmt/format.h>

#include "kernels/acl/session.h"
#include "kernels/runtime/windows.h"
#include "models/isa/capabilities/support.h"

namespace ascsim::acl {
namespace {

constexpr std::uint64_t kGranule = 32;

aclError check_request(const char* call, void** pointer, std::size_t bytes) {
    return pointer != nullptr && bytes != 0
               ? ACL_SUCCESS
               : fail(ACL_ERROR_INVALID_PARAM, std::string(call) + ": it needs a result pointer and a size above 0");
}

// The runtime rounds a size up to 32 bytes. Where `spare`, most products add some more.
aclError allocate(const char* call, void** pointer, std::size_t bytes, bool spare) {
    const auto held = lock();
    if (const aclError status = check_request(call, pointer, bytes)) {
        return status;
    }
    Simulation& simulation = process::simulation();
    *pointer = nullptr;
    if (const aclError status = need_context(call)) {
        return status;
    }
    runtime::open_gm_window(simulation.gm().data(), simulation.gm().size());
    const std::uint64_t padding =
        (0 - bytes) % kGranule + (spare ? isa::instruction_set(process::platform()).malloc_padding_bytes : 0);
    *pointer = simulation.memory().allocate_gm(bytes, padding);
    if (*pointer == nullptr && !simulation.streams().idle()) {
        // Queued tasks may keep freed memory from being used again.
        process::run([](Simulation& busy) { busy.drain(); });
        *pointer = simulation.memory().allocate_gm(bytes, padding);
    }
    return *pointer != nullptr ? ACL_SUCCESS
                               : fail(ACL_ERROR_RT_MEMORY_ALLOCATION,
                                      fmt::format("{}: {} bytes do not fit in hbm.size_bytes", call, bytes));
}

using Free = bool (HostMemory::*)(const void*, const char*, isa::SourceId);

aclError release(const char* call, void* pointer, Free free, const char* allocator) {
    if (pointer == nullptr) {
        return fail(ACL_ERROR_INVALID_PARAM, std::string(call) + ": the pointer is null");
    }
    bool found = false;
    process::run([&](Simulation& simulation) { found = (simulation.memory().*free)(pointer, call, host_line()); });
    return found ? ACL_SUCCESS
                 : fail(ACL_ERROR_RT_PARAM_INVALID,
                        fmt::format("{}: the pointer is not from {}, or is already freed", call, allocator));
}

}  // namespace
}  // namespace ascsim::acl

using namespace ascsim;
using namespace ascsim::acl;

aclError aclrtMalloc(void** pointer, size_t bytes, aclrtMemMallocPolicy policy) {
    return allocate(__func__, pointer, bytes,
                    policy != ACL_MEM_MALLOC_HUGE1G_ONLY && policy != ACL_MEM_MALLOC_HUGE1G_ONLY_P2P);
}

aclError aclrtMallocAlign32(void** pointer, size_t bytes, aclrtMemMallocPolicy /*policy*/) {
    return allocate(__func__, pointer, std::max(bytes, round_up(bytes, kGranule)), false);
}

aclError aclrtFree(void* pointer) { return release(__func__, pointer, &HostMemory::free_gm, "aclrtMalloc"); }

aclError aclrtFreeWithDevSync(void* pointer) {
    const aclError status = aclrtSynchronizeDevice();
    return status != ACL_SUCCESS ? status : release(__func__, pointer, &HostMemory::free_gm, "aclrtMalloc");
}

aclError aclrtMallocHost(void** pointer, size_t bytes) {
    const auto held = lock();
    if (const aclError status = check_request(__func__, pointer, bytes)) {
        return status;
    }
    *pointer = process::simulation().memory().pinned().allocate(bytes);
    return *pointer != nullptr
               ? ACL_SUCCESS
               : fail(ACL_ERROR_RT_MEMORY_ALLOCATION, fmt::format("aclrtMallocHost: the host has no {} bytes", bytes));
}

aclError aclrtFreeHost(void* pointer) {
    return release(__func__, pointer, &HostMemory::free_pinned, "aclrtMallocHost");
}

aclError aclrtFreeHostWithDevSync(void* pointer) {
    const aclError status = aclrtSynchronizeDevice();
    return status != ACL_SUCCESS ? status : release(__func__, pointer, &HostMemory::free_pinned, "aclrtMallocHost");
}

aclError aclrtGetMemInfo(aclrtMemAttr /*attribute*/, size_t* free_bytes, size_t* total_bytes) {
    const auto held = lock();
    if (free_bytes == nullptr || total_bytes == nullptr) {
        return need_result(__func__, nullptr);
    }
    if (const aclError status = need_context(__func__)) {
        return status;
    }
    *total_bytes = process::platform().hbm.size_bytes;
    *free_bytes = *total_bytes - process::simulation().memory().allocations().used_bytes();
    return ACL_SUCCESS;
}
