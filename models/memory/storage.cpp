#include "models/memory/storage.h"

#include <sys/mman.h>

#include "models/spec/text.h"

namespace ascsim::memory {
namespace {

constexpr std::uintptr_t kHugePage = 2U << 20U;

std::uint8_t* map_zeros(std::uint64_t bytes) {
    void* mapping = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED) {
        throw UsageError(
            "cannot reserve " + std::to_string(bytes >> 20U) +
            " MiB of address space for a simulated memory; raise `ulimit -v`, or --set hbm.size_bytes lower");
    }
    return static_cast<std::uint8_t*>(mapping);
}

}  // namespace

Storage::Storage(std::uint64_t size_bytes) : size_(size_bytes), data_(map_zeros(size_bytes)) {
    // Local memories are mapped one after the other, so they can share huge pages.
    if (size_bytes < kHugePage) {
        madvise(data_, size_, MADV_HUGEPAGE);
    }
}

Storage::~Storage() { munmap(data_, size_); }

void Storage::will_fill(isa::Interval bytes) {
    const auto own = reinterpret_cast<std::uintptr_t>(data_);
    const std::uintptr_t begin = round_up(own + bytes.begin, kHugePage);
    if (const std::uintptr_t end = (own + bytes.end) / kHugePage * kHugePage; begin < end) {
        madvise(reinterpret_cast<void*>(begin), end - begin, MADV_HUGEPAGE);
    }
}

void Storage::move_bytes(const tlm::tlm_generic_payload& payload, const Burst::Request& request) {
    const isa::Region& region = request.region;
    leases_.settle(region.hull());
    const auto own = reinterpret_cast<std::uintptr_t>(data_);
    const std::uintptr_t image = reinterpret_cast<std::uintptr_t>(payload.get_data_ptr()) - region.base();
    if (payload.is_write()) {
        leases_.before_write(region);
        copy_region(own, image, region, request.mode);
    } else {
        copy_region(image, own, region);
    }
}

bool Storage::grant(tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi) {
    dmi.set_dmi_ptr(data_);
    dmi.set_start_address(0);
    dmi.set_end_address(size_ - 1);
    dmi.set_granted_access(allows_dmi ? tlm::tlm_dmi::DMI_ACCESS_READ_WRITE : tlm::tlm_dmi::DMI_ACCESS_NONE);
    if (auto* burst = payload.get_extension<Burst>()) {
        burst->response.leases = &leases_;
    }
    return allows_dmi;
}

}  // namespace ascsim::memory
