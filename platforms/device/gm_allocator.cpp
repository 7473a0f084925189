#include "platforms/device/gm_allocator.h"

#include "models/spec/names.h"

namespace ascsim {
namespace {

// Allocations start on a page and have an unused one between them, so an overrun lands in no neighbour.
constexpr std::uint64_t kPage = 4096;

}  // namespace

std::optional<isa::Interval> GmAllocator::allocate(std::uint64_t bytes) {
    if (bytes == 0 || bytes > size_) {
        return std::nullopt;
    }
    std::uint64_t at = kPage;
    for (const auto& [begin, end] : ends_) {
        if (at + bytes + kPage <= begin) {
            break;
        }
        at = round_up(end, kPage) + kPage;
    }
    if (at + bytes > size_) {
        return std::nullopt;
    }
    ends_[at] = at + bytes;
    return isa::Interval{at, at + bytes};
}

std::optional<isa::Interval> GmAllocator::free(std::uint64_t address) {
    const auto node = ends_.extract(address);
    return node.empty() ? std::nullopt : std::optional(isa::Interval{address, node.mapped()});
}

std::optional<isa::Interval> GmAllocator::containing(std::uint64_t address) const {
    auto entry = ends_.upper_bound(address);
    if (entry == ends_.begin() || address >= (--entry)->second) {
        return std::nullopt;
    }
    return isa::Interval{entry->first, entry->second};
}

std::uint64_t GmAllocator::used_bytes() const {
    std::uint64_t used = 0;
    for (const auto& [begin, end] : ends_) {
        used += end - begin;
    }
    return used;
}

}  // namespace ascsim
