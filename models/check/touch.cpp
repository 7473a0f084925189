#include "models/check/touch.h"

#include <algorithm>

#include "models/spec/text.h"

namespace ascsim::check {

using isa::Access;

bool is_ordered_by_hardware(const ChipSpec& spec, const Stamp& earlier, const Stamp& later) {
    if (earlier.run != later.run) {
        return false;
    }
    if (earlier.pipe != later.pipe) {
        return (earlier.flags & Access::kUnitFlag) != 0 && (later.flags & Access::kUnitFlag) != 0;
    }
    const bool both_gated = (earlier.flags & Access::kUnitFlagFlip) != 0 && (later.flags & Access::kUnitFlag) != 0;
    return earlier.issuer.serial == later.issuer.serial || later.pipe == Pipe::S || later.pipe == Pipe::MTE1 ||
           (later.pipe == Pipe::V && spec.vector.ordered) || (earlier.flags & Access::kOrderedInPipe) != 0 ||
           both_gated;
}

std::vector<std::array<int, kSpaces>> owners_of_memories(const ChipSpec& spec) {
    std::vector<std::array<int, kSpaces>> owners(spec.core_count());
    for (std::uint32_t core = 0; core < owners.size(); ++core) {
        for (std::size_t space = 0; space < kSpaces; ++space) {
            owners[core][space] = spec.owner_of(core, static_cast<Space>(space));
        }
    }
    return owners;
}

bool TouchLog::extend(const Touch& touch, std::uint64_t since) {
    if (touches_.empty()) {
        return false;
    }
    Touch& last = touches_.back();
    if (last.stamp.issuer.serial <= since || last.hull().end != touch.hull().begin ||
        last.region.rank() + touch.region.rank() != 0 || last.stamp.issuer.source != touch.stamp.issuer.source ||
        !last.stamp.same_actor(touch.stamp)) {
        return false;
    }
    last = {touch.stamp, {last.hull().begin, touch.hull().end - last.hull().begin}};
    newest_ = touch.stamp.issuer.serial;
    hull_.include(touch.hull());
    return true;
}

void TouchLog::drop_superseded() {
    // From the newest back, packing the kept ones at the end; an open-addressed table finds them again.
    thread_local std::vector<std::uint32_t> table;
    const auto bits = static_cast<unsigned>(65 - __builtin_clzll(touches_.size()));
    table.assign(std::size_t{1} << bits, 0);
    std::size_t kept = touches_.size();
    for (std::size_t i = touches_.size(); i-- > 0;) {
        const Touch& touch = touches_[i];
        std::size_t slot = ((touch.hull().begin * 31 + touch.hull().end + (std::uint64_t{touch.stamp.run} << 40U)) *
                            0x9e3779b97f4a7c15ULL) >>
                           (64 - bits);
        const auto supersedes = [&](const Touch& newer) {
            return newer.region == touch.region && newer.stamp.same_actor(touch.stamp);
        };
        while (table[slot] != 0 && !supersedes(touches_[table[slot] - 1])) {
            slot = (slot + 1) & (table.size() - 1);
        }
        if (table[slot] == 0) {
            table[slot] = static_cast<std::uint32_t>(kept);
            touches_[--kept] = touch;
        }
    }
    touches_.erase(touches_.begin(), touches_.begin() + static_cast<std::ptrdiff_t>(kept));
    limit_ = std::max(kLeastLimit, 3 * touches_.size());
}

std::string describe_actor(const char* name, Pipe pipe) { return std::string(name) + " (" + name_of(pipe) + ")"; }

}  // namespace ascsim::check
