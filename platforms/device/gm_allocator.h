// Hands out ranges of global memory, best fit, in logarithmic time.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "models/isa/region.h"

namespace ascsim {

class GmAllocator {
public:
    struct Allocation {
        isa::Interval bytes;
        std::uint64_t padded_end = 0;  // the host's copies may reach this far
    };

    explicit GmAllocator(std::uint64_t size_bytes);

    // `padding` is at most a few dozen bytes.
    std::optional<isa::Interval> allocate(std::uint64_t bytes, std::uint64_t padding = 0);
    // Ends the allocation that begins there. Its range is not used again before `release`.
    std::optional<isa::Interval> free(std::uint64_t address);
    void release(isa::Interval bytes);

    std::optional<Allocation> containing(std::uint64_t address) const;
    std::uint64_t used_bytes() const { return used_; }

private:
    void add_gap(isa::Interval gap);
    void remove_gap(isa::Interval gap);

    std::uint64_t size_;
    std::uint64_t used_ = 0;
    std::map<std::uint64_t, Allocation> live_;                   // by beginning
    std::map<std::uint64_t, std::uint64_t> gaps_;                // the ends, by beginning
    std::set<std::pair<std::uint64_t, std::uint64_t>> by_size_;  // the gaps' sizes and beginnings
};

}  // namespace ascsim
