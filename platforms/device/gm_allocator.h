// Hands out ranges of global memory, first fit.
#pragma once

#include <map>
#include <optional>

#include "models/isa/region.h"

namespace ascsim {

class GmAllocator {
public:
    explicit GmAllocator(std::uint64_t size_bytes) : size_(size_bytes) {}

    std::optional<isa::Interval> allocate(std::uint64_t bytes);
    std::optional<isa::Interval> free(std::uint64_t address);
    std::optional<isa::Interval> containing(std::uint64_t address) const;
    std::uint64_t used_bytes() const;

private:
    std::uint64_t size_;
    std::map<std::uint64_t, std::uint64_t> ends_;  // by beginning
};

}  // namespace ascsim
