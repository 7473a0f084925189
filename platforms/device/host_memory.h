// The memory that the host allocates, and its copies and fills. Observers hear of each.
#pragma once

#include "models/memory/hbm.h"
#include "platforms/device/device.h"
#include "platforms/device/gm_allocator.h"
#include "platforms/device/pinned_memory.h"

namespace ascsim {

// Rows of `width` bytes. Each end lies in GM or in the host's memory, and the caller has checked its bounds.
struct Transfer {
    const char* call = "";
    isa::SourceId source = 0;  // the host's line
    void* to = nullptr;
    const void* from = nullptr;  // null for a fill
    std::uint64_t width = 0;
    std::uint64_t height = 1;
    std::uint64_t to_pitch = 0;
    std::uint64_t from_pitch = 0;
    std::uint8_t value = 0;  // of a fill
};

class HostMemory {
public:
    HostMemory(core::Environment& environment, const Device& device, memory::Storage& gm,
               chip::StreamScheduler& streams);

    // The address in GM that the pointer stands for, if it lies there.
    std::optional<std::uint64_t> gm_address(const void* pointer) const;
    const GmAllocator& allocations() const { return allocator_; }
    PinnedMemory& pinned() { return pinned_; }

    void* allocate_gm(std::uint64_t bytes, std::uint64_t padding);  // null if there is no room
    // Both return whether an allocation begins there. Tasks that are queued still find it, so that a race is told as
    // one.
    bool free_gm(const void* pointer, const char* call, isa::SourceId source);
    bool free_pinned(const void* pointer, const char* call, isa::SourceId source);

    void transfer(const Transfer& transfer);
    // `owner` keeps the source alive.
    isa::TaskId queue(const Transfer& transfer, isa::StreamId stream, std::shared_ptr<void> owner = {});
    // Stops watching the pinned memory of the copies that the host has waited for.
    void settle();

private:
    // One end of a transfer: addresses in GM, or the host's own.
    struct End {
        isa::Region region;
        std::uint64_t pitch = 0;
        bool in_gm = false;
    };

    End end_of(const void* pointer, std::uint64_t pitch, const Transfer& transfer) const;
    void move(const Transfer& transfer, isa::TaskId task, bool pinned);
    void announce(const Transfer& transfer, const End& to, const End& from, const isa::Issuer& issuer);
    void announce_free(isa::Interval bytes, bool in_gm, const char* call, isa::SourceId source);

    core::Environment& environment_;
    const Device& device_;
    memory::Storage& gm_;
    memory::Leases& leases_;
    chip::StreamScheduler& streams_;
    GmAllocator allocator_;
    PinnedMemory pinned_;
};

}  // namespace ascsim
