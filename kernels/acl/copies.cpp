// Copies and fills, blocking or as tasks of a stream.
#include <fmt/format.h>

#include <utility>

#include "kernels/acl/streams.h"

namespace ascsim::acl {
namespace {

constexpr std::uint64_t kMaxAsyncWidth = 5000000;
constexpr std::uint64_t kMaxAsyncHeight = 5U << 20U;

HostMemory& memory() { return process::simulation().memory(); }
bool in_gm(const void* pointer) { return memory().gm_address(pointer).has_value(); }

aclError check_end(const Transfer& transfer, const char* role, const void* pointer, std::uint64_t pitch) {
    if (pointer == nullptr) {
        return fail(ACL_ERROR_INVALID_PARAM, fmt::format("{}: the {} is null", transfer.call, role));
    }
    std::uint64_t size = 0;
    std::uint64_t room = 0;
    if (const std::optional<std::uint64_t> address = memory().gm_address(pointer)) {
        const std::optional<GmAllocator::Allocation> block = memory().allocations().containing(*address);
        if (!block) {
            return fail(ACL_ERROR_RT_PARAM_INVALID,
                        fmt::format("{}: the {} lies in no live aclrtMalloc allocation", transfer.call, role));
        }
        size = std::max(block->bytes.end, *address) - *address;
        room = block->padded_end - *address;
    } else if (const std::optional<isa::Interval> block = memory().pinned().containing(pointer)) {
        size = block->end - reinterpret_cast<std::uintptr_t>(pointer);
        room = round_up(block->end, 64) - reinterpret_cast<std::uintptr_t>(pointer);
    } else {
        return ACL_SUCCESS;
    }
    if (transfer.width > room || (transfer.height > 1 && transfer.height - 1 > (room - transfer.width) / pitch)) {
        return fail(ACL_ERROR_RT_PARAM_INVALID,
                    fmt::format("{}: {} bytes overrun the {}, which has {}", transfer.call,
                                (transfer.height - 1) * pitch + transfer.width, role, size));
    }
    return ACL_SUCCESS;
}

aclError check_ends(const Transfer& transfer, bool fills) {
    const aclError status = check_end(transfer, "destination", transfer.to, transfer.to_pitch);
    return status != ACL_SUCCESS || fills ? status : check_end(transfer, "source", transfer.from, transfer.from_pitch);
}

aclError check_count(const Transfer& transfer, std::size_t room) {
    return transfer.width <= room
               ? ACL_SUCCESS
               : fail(ACL_ERROR_INVALID_PARAM, fmt::format("{}: count {} exceeds the destination's size {}",
                                                           transfer.call, transfer.width, room));
}

aclError check_pitches(const Transfer& transfer) {
    return transfer.width <= std::min(transfer.to_pitch, transfer.from_pitch)
               ? ACL_SUCCESS
               : fail(ACL_ERROR_INVALID_PARAM,
                      fmt::format("{}: rows of {} bytes are wider than a pitch; give pitches of at least the width",
                                  transfer.call, transfer.width));
}

// Only aclrtMemcpy goes by its pointers alone.
aclError check_kind(const Transfer& transfer, aclrtMemcpyKind kind) {
    if (static_cast<unsigned>(kind) >= ACL_MEMCPY_INTER_DEVICE_TO_DEVICE) {
        return fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                    fmt::format("{}: kind {} is no copy that one device can make; several devices are not modelled",
                                transfer.call, static_cast<int>(kind)));
    }
    const bool within = kind == ACL_MEMCPY_DEVICE_TO_DEVICE || kind == ACL_MEMCPY_INNER_DEVICE_TO_DEVICE;
    const bool to_device = within || kind == ACL_MEMCPY_HOST_TO_DEVICE || kind == ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE;
    const bool from_device = within || kind == ACL_MEMCPY_DEVICE_TO_HOST;
    for (const auto& [role, pointer, expected] :
         {std::tuple<const char*, const void*, bool>{"destination", transfer.to, to_device},
          {"source", transfer.from, from_device}}) {
        if (kind != ACL_MEMCPY_DEFAULT && pointer != nullptr && in_gm(pointer) != expected) {
            return fail(
                ACL_ERROR_RT_PARAM_INVALID,
                fmt::format("{}: the {} is {} memory, against the kind; change the kind, or give ACL_MEMCPY_DEFAULT",
                            transfer.call, role, expected ? "host" : "device"));
        }
    }
    return ACL_SUCCESS;
}

bool is_empty(const Transfer& transfer) { return transfer.width == 0 || transfer.height == 0; }

aclError transfer_now(const Transfer& transfer, bool fills) {
    if (const aclError status = check_outside_capture(transfer.call, Forbidden::BlockingCopy)) {
        return status;
    }
    if (is_empty(transfer)) {
        return ACL_SUCCESS;
    }
    if (const aclError status = check_ends(transfer, fills)) {
        return status;
    }
    process::run([&](Simulation& simulation) {
        // A host that reads one place of GM again and again waits for a task to write it.
        static const void* last_read = nullptr;
        if (in_gm(transfer.from) && std::exchange(last_read, transfer.from) == transfer.from) {
            simulation.let_time_pass();
        }
        simulation.memory().transfer(transfer);
    });
    return ACL_SUCCESS;
}

// With host memory that is not pinned, the call returns only when the copy is done.
aclError transfer_later(const Transfer& transfer, bool fills, aclrtStream stream, std::shared_ptr<void> owner = {}) {
    aclError status = ACL_SUCCESS;
    const std::optional<isa::StreamId> id = find_stream(transfer.call, stream, status);
    if (!id || is_empty(transfer)) {
        return status;
    }
    if (const aclError error = check_ends(transfer, fills)) {
        return error;
    }
    const auto is_pageable = [](const void* pointer) {
        return pointer != nullptr && !in_gm(pointer) && !memory().pinned().containing(pointer);
    };
    const bool blocks = is_pageable(transfer.to) || (!owner && is_pageable(transfer.from));
    if (Capture* capture = capture_of(*id); blocks && capture != nullptr) {
        return capture->spoil(ACL_ERROR_RT_CAPTURE_MODE_NOT_SUPPORT,
                              std::string(transfer.call) + ": a captured copy needs host memory from aclrtMallocHost");
    }
    if (const aclError error = blocks ? check_outside_capture(transfer.call, Forbidden::BlockingCopy) : ACL_SUCCESS) {
        return error;
    }
    const bool was_pinned = !blocks && !owner;
    return submit(transfer.call, stream, [=, owner = std::move(owner)](isa::StreamId target) -> aclError {
        // A captured model may outlive its memory.
        if (was_pinned && (is_pageable(transfer.to) || is_pageable(transfer.from))) {
            return fail(ACL_ERROR_RT_PARAM_INVALID,
                        std::string(transfer.call) + ": its host memory has been freed; keep it until aclmdlRIDestroy");
        }
        if (const aclError error = check_ends(transfer, fills)) {
            return error;
        }
        process::run([&](Simulation& simulation) {
            const isa::TaskId task = simulation.memory().queue(transfer, target, owner);
            if (blocks) {
                simulation.wait(target, task);
            }
        });
        return ACL_SUCCESS;
    });
}

Transfer fill(const char* call, void* to, std::int32_t value, std::size_t bytes) {
    return {call, host_line(), to, nullptr, bytes, 1, 0, 0, static_cast<std::uint8_t>(value)};
}

}  // namespace
}  // namespace ascsim::acl

using namespace ascsim;
using namespace ascsim::acl;

aclError aclrtMemcpy(void* to, size_t room, const void* from, size_t bytes, aclrtMemcpyKind /*kind*/) {
    const auto held = lock();
    const Transfer transfer{__func__, host_line(), to, from, bytes};
    const aclError status = check_count(transfer, room);
    return status != ACL_SUCCESS ? status : transfer_now(transfer, false);
}

aclError aclrtMemcpyAsync(void* to, size_t room, const void* from, size_t bytes, aclrtMemcpyKind kind,
                          aclrtStream stream) {
    const auto held = lock();
    Transfer transfer{__func__, host_line(), to, from, bytes};
    if (kind == ACL_MEMCPY_HOST_TO_HOST || (kind == ACL_MEMCPY_DEFAULT && !in_gm(to) && !in_gm(from))) {
        return fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                    "aclrtMemcpyAsync: it cannot copy within the host; use aclrtMemcpy");
    }
    aclError status = check_count(transfer, room);
    status = status != ACL_SUCCESS ? status : check_kind(transfer, kind);
    if (status != ACL_SUCCESS || kind != ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE || bytes == 0) {
        return status != ACL_SUCCESS ? status : transfer_later(transfer, false, stream);
    }
    if (const aclError error = check_ends(transfer, false)) {
        return error;
    }
    const auto buffer = std::make_shared<std::string>(static_cast<const char*>(from), bytes);
    transfer.from = buffer->data();
    return transfer_later(transfer, false, stream, buffer);
}

aclError aclrtMemcpy2d(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                       aclrtMemcpyKind kind) {
    const auto held = lock();
    const Transfer transfer{__func__, host_line(), to, from, width, height, to_pitch, from_pitch};
    if (kind != ACL_MEMCPY_HOST_TO_DEVICE && kind != ACL_MEMCPY_DEVICE_TO_HOST) {
        return fail(ACL_ERROR_INVALID_PARAM,
                    "aclrtMemcpy2d: it copies only to or from the host; within the device use aclrtMemcpy2dAsync");
    }
    aclError status = check_pitches(transfer);
    status = status != ACL_SUCCESS ? status : check_kind(transfer, kind);
    return status != ACL_SUCCESS ? status : transfer_now(transfer, false);
}

aclError aclrtMemcpy2dAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                            aclrtMemcpyKind kind, aclrtStream stream) {
    const auto held = lock();
    const Transfer transfer{__func__, host_line(), to, from, width, height, to_pitch, from_pitch};
    const ChipSpec& spec = process::platform();
    if (kind != ACL_MEMCPY_HOST_TO_DEVICE && kind != ACL_MEMCPY_DEVICE_TO_HOST &&
        (kind != ACL_MEMCPY_DEVICE_TO_DEVICE || !spec.is_split())) {
        return fail(
            ACL_ERROR_INVALID_PARAM,
            fmt::format("aclrtMemcpy2dAsync: {} has no 2-D copy of kind {}; copy each row with aclrtMemcpyAsync",
                        spec.name, static_cast<int>(kind)));
    }
    if (width > kMaxAsyncWidth || height > kMaxAsyncHeight) {
        return fail(ACL_ERROR_INVALID_PARAM,
                    fmt::format("aclrtMemcpy2dAsync: it is given {} rows of {} bytes; the limits are {} and {}", height,
                                width, kMaxAsyncHeight, kMaxAsyncWidth));
    }
    aclError status = check_pitches(transfer);
    status = status != ACL_SUCCESS ? status : check_kind(transfer, kind);
    return status != ACL_SUCCESS ? status : transfer_later(transfer, false, stream);
}

aclError aclrtMemset(void* to, size_t room, int32_t value, size_t bytes) {
    const auto held = lock();
    const Transfer transfer = fill(__func__, to, value, bytes);
    const aclError status = check_count(transfer, room);
    return status != ACL_SUCCESS ? status : transfer_now(transfer, true);
}

aclError aclrtMemsetAsync(void* to, size_t room, int32_t value, size_t bytes, aclrtStream stream) {
    const auto held = lock();
    const Transfer transfer = fill(__func__, to, value, bytes);
    const aclError status = check_count(transfer, room);
    return status != ACL_SUCCESS ? status : transfer_later(transfer, true, stream);
}
