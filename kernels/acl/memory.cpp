// Device and host memory.
#include <cstring>
#include <set>

#include "kernels/acl/capture.h"
#include "kernels/acl/errors.h"
#include "kernels/runtime/windows.h"
#include "platforms/device/process.h"

namespace ascsim::acl {
namespace {

std::set<void*>& host_blocks() {
    static auto* blocks = new std::set<void*>;
    return *blocks;
}

enum class Side : std::uint8_t { Device, Either };

aclError check_range(const std::string& call, const char* role, const void* pointer, std::size_t bytes, Side side) {
    if (pointer == nullptr) {
        return fail(ACL_ERROR_INVALID_PARAM, call + ": the " + role + " is null");
    }
    const isa::Operand place = runtime::locate(pointer);
    if (place.space != Space::GM) {
        return side != Side::Device
                   ? ACL_SUCCESS
                   : fail(ACL_ERROR_RT_PARAM_INVALID,
                          call + ": the " + role + " is host memory; pass memory from aclrtMalloc, or change the kind");
    }
    const std::optional<isa::Interval> block = process::simulation().allocations().containing(place.address);
    if (!block) {
        return fail(ACL_ERROR_RT_PARAM_INVALID, call + ": the " + role + " lies in no live aclrtMalloc allocation");
    }
    // The runtime rounds allocations up and pads them, and programs rely on it.
    const std::uint64_t room = round_up(block->end, 32) + 32 - place.address;
    if (bytes > room) {
        return fail(ACL_ERROR_RT_PARAM_INVALID, call + ": " + std::to_string(bytes) + " bytes overrun the " + role +
                                                    ", which has " + std::to_string(block->end - place.address));
    }
    return ACL_SUCCESS;
}

aclError check_destination(const std::string& call, const void* to, std::size_t room, std::size_t bytes, Side side) {
    if (bytes > room) {
        return fail(ACL_ERROR_INVALID_PARAM, call + ": count " + std::to_string(bytes) +
                                                 " exceeds the destination's size " + std::to_string(room));
    }
    return check_range(call, "destination", to, bytes, side);
}

std::optional<isa::Interval> gm_bytes(const void* pointer, std::size_t bytes) {
    const isa::Operand place = runtime::locate(pointer);
    return place.space == Space::GM ? std::optional(isa::Interval{place.address, place.address + bytes}) : std::nullopt;
}

// `from` is null for a fill.
void publish_copy(const void* to, const void* from, std::size_t bytes) {
    const isa::Observers& observers = process::simulation().environment().observers;
    const std::optional<isa::Interval> written = gm_bytes(to, bytes);
    const std::optional<isa::Interval> read = gm_bytes(from, bytes);
    if (written && read) {
        observers.publish(&isa::Observer::host_copied, *read, *written);
    } else if (written) {
        observers.publish(&isa::Observer::host_wrote, *written);
    } else if (read) {
        observers.publish(&isa::Observer::host_read, *read, isa::Issuer{0, 0, isa::kHost});
    }
}

}  // namespace
}  // namespace ascsim::acl

using namespace ascsim;
using namespace ascsim::acl;

aclError aclrtMalloc(void** pointer, size_t bytes, aclrtMemMallocPolicy /*policy*/) {
    const auto held = lock();
    if (pointer == nullptr || bytes == 0) {
        return fail(ACL_ERROR_INVALID_PARAM, "aclrtMalloc: it needs a result pointer and a size above 0");
    }
    Simulation& simulation = process::simulation();
    runtime::open_gm_window(simulation.gm().data(), simulation.gm().size());
    const std::optional<isa::Interval> block = simulation.allocate(bytes);
    *pointer = block ? simulation.gm().data() + block->begin : nullptr;
    return block ? ACL_SUCCESS
                 : fail(ACL_ERROR_RT_MEMORY_ALLOCATION,
                        "aclrtMalloc: " + std::to_string(bytes) + " bytes do not fit in hbm.size_bytes");
}

aclError aclrtMallocAlign32(void** pointer, size_t bytes, aclrtMemMallocPolicy policy) {
    return aclrtMalloc(pointer, round_up(bytes, 32), policy);
}

aclError aclrtFree(void* pointer) {
    const auto held = lock();
    if (pointer == nullptr) {
        return fail(ACL_ERROR_INVALID_PARAM, "aclrtFree: the pointer is null");
    }
    const isa::Operand place = runtime::locate(pointer);
    return place.space == Space::GM && process::simulation().free(place.address)
               ? ACL_SUCCESS
               : fail(ACL_ERROR_RT_PARAM_INVALID,
                      "aclrtFree: the pointer is not from aclrtMalloc, or is already freed");
}

aclError aclrtMallocHost(void** pointer, size_t bytes) {
    const auto held = lock();
    if (pointer == nullptr || bytes == 0) {
        return fail(ACL_ERROR_INVALID_PARAM, "aclrtMallocHost: it needs a result pointer and a size above 0");
    }
    *pointer = std::calloc(bytes, 1);
    if (*pointer == nullptr) {
        return fail(ACL_ERROR_RT_MEMORY_ALLOCATION,
                    "aclrtMallocHost: the host has no " + std::to_string(bytes) + " bytes");
    }
    host_blocks().insert(*pointer);
    return ACL_SUCCESS;
}

aclError aclrtFreeHost(void* pointer) {
    const auto held = lock();
    if (host_blocks().erase(pointer) == 0) {
        return fail(pointer == nullptr ? ACL_ERROR_INVALID_PARAM : ACL_ERROR_RT_PARAM_INVALID,
                    "aclrtFreeHost: the pointer is not from aclrtMallocHost, or is already freed");
    }
    std::free(pointer);
    return ACL_SUCCESS;
}

aclError aclrtGetMemInfo(aclrtMemAttr /*attribute*/, size_t* free_bytes, size_t* total_bytes) {
    const auto held = lock();
    if (free_bytes == nullptr || total_bytes == nullptr) {
        return fail(ACL_ERROR_INVALID_PARAM, "aclrtGetMemInfo: a result pointer is null");
    }
    *total_bytes = process::platform().hbm.size_bytes;
    *free_bytes = *total_bytes - process::simulation().allocations().used_bytes();
    return ACL_SUCCESS;
}

aclError aclrtMemcpy(void* to, size_t room, const void* from, size_t bytes, aclrtMemcpyKind kind) {
    const auto held = lock();
    if (bytes == 0) {
        return ACL_SUCCESS;
    }
    const bool on_device = kind == ACL_MEMCPY_DEVICE_TO_DEVICE || kind >= ACL_MEMCPY_INNER_DEVICE_TO_DEVICE;
    const bool to_device = on_device || kind == ACL_MEMCPY_HOST_TO_DEVICE || kind == ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE;
    const bool from_device = on_device || kind == ACL_MEMCPY_DEVICE_TO_HOST;
    if (const aclError status = check_destination(__func__, to, room, bytes, to_device ? Side::Device : Side::Either)) {
        return status;
    }
    if (const aclError status =
            check_range(__func__, "source", from, bytes, from_device ? Side::Device : Side::Either)) {
        return status;
    }
    std::memmove(to, from, bytes);
    publish_copy(to, from, bytes);
    return ACL_SUCCESS;
}

aclError aclrtMemcpyAsync(void* to, size_t room, const void* from, size_t bytes, aclrtMemcpyKind kind,
                          aclrtStream stream) {
    return submit(stream, __func__, [=] { return aclrtMemcpy(to, room, from, bytes, kind); });
}

aclError aclrtMemcpy2d(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                       aclrtMemcpyKind kind) {
    if (width > to_pitch || width > from_pitch) {
        return fail(ACL_ERROR_INVALID_PARAM, "aclrtMemcpy2d: rows of " + std::to_string(width) +
                                                 " bytes are wider than a pitch; give pitches of at least the width");
    }
    for (std::size_t row = 0; row < height; ++row) {
        if (const aclError status = aclrtMemcpy(static_cast<char*>(to) + row * to_pitch, width,
                                                static_cast<const char*>(from) + row * from_pitch, width, kind)) {
            return status;
        }
    }
    return ACL_SUCCESS;
}

aclError aclrtMemcpy2dAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                            aclrtMemcpyKind kind, aclrtStream stream) {
    return submit(stream, __func__, [=] { return aclrtMemcpy2d(to, to_pitch, from, from_pitch, width, height, kind); });
}

aclError aclrtMemset(void* to, size_t room, int32_t value, size_t bytes) {
    const auto held = lock();
    const aclError status = check_destination(__func__, to, room, bytes, Side::Either);
    if (status == ACL_SUCCESS) {
        std::memset(to, value, bytes);
        publish_copy(to, nullptr, bytes);
    }
    return status;
}

aclError aclrtMemsetAsync(void* to, size_t room, int32_t value, size_t bytes, aclrtStream stream) {
    return submit(stream, __func__, [=] { return aclrtMemset(to, room, value, bytes); });
}
