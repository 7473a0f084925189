#include "platforms/device/gm_allocator.h"

#include "models/spec/names.h"

namespace ascsim {
namespace {

constexpr std::uint64_t kPage = 4096;

// Allocations start on a page and have an unused one after them, so a short overrun lands in no neighbour.
std::uint64_t room_for(std::uint64_t bytes) { return round_up(bytes, kPage) + kPage; }

}  // namespace

// The last allocation's unused page may lie beyond the memory.
GmAllocator::GmAllocator(std::uint64_t size_bytes) : size_(size_bytes) {
    add_gap({kPage, size_ / kPage * kPage + kPage});
}

void GmAllocator::add_gap(isa::Interval gap) {
    if (!gap.empty()) {
        gaps_.emplace(gap.begin, gap.end);
        by_size_.emplace(gap.end - gap.begin, gap.begin);
    }
}

void GmAllocator::remove_gap(isa::Interval gap) {
    gaps_.erase(gap.begin);
    by_size_.erase({gap.end - gap.begin, gap.begin});
}

std::optional<isa::Interval> GmAllocator::allocate(std::uint64_t bytes, std::uint64_t padding) {
    const auto fit = bytes == 0 || bytes > size_ ? by_size_.end() : by_size_.lower_bound({room_for(bytes), 0});
    if (fit == by_size_.end()) {
        return std::nullopt;
    }
    const isa::Interval gap{fit->second, fit->second + fit->first};
    remove_gap(gap);
    add_gap({gap.begin + room_for(bytes), gap.end});
    const isa::Interval range{gap.begin, gap.begin + bytes};
    live_[range.begin] = {range, std::min(range.end + padding, size_)};
    used_ += bytes;
    return range;
}

std::optional<isa::Interval> GmAllocator::free(std::uint64_t address) {
    const auto node = live_.extract(address);
    if (node.empty()) {
        return std::nullopt;
    }
    used_ -= node.mapped().bytes.end - address;
    return node.mapped().bytes;
}

void GmAllocator::release(isa::Interval bytes) {
    isa::Interval gap{bytes.begin, bytes.begin + room_for(bytes.end - bytes.begin)};
    if (const auto after = gaps_.find(gap.end); after != gaps_.end()) {
        gap.end = after->second;
        remove_gap({after->first, after->second});
    }
    if (auto before = gaps_.lower_bound(gap.begin); before != gaps_.begin() && (--before)->second == gap.begin) {
        gap.begin = before->first;
        remove_gap({before->first, before->second});
    }
    add_gap(gap);
}

std::optional<GmAllocator::Allocation> GmAllocator::containing(std::uint64_t address) const {
    auto entry = live_.upper_bound(address);
    if (entry == live_.begin() || address >= (--entry)->second.padded_end) {
        return std::nullopt;
    }
    return entry->second;
}

}  // namespace ascsim
