// The translation of GM addresses, which all cores share. The first access to a page waits for a walk of the table, and
// so do those that come during the walk. A translation then stays, also for later launches.
#pragma once

#include <algorithm>
#include <unordered_map>

#include "models/spec/chip_spec.h"
#include "models/spec/divisor.h"

namespace ascsim::memory {

class PageTable {
public:
    explicit PageTable(const ChipSpec& spec)
        : page_bytes_(spec.tlb.page_bytes), walk_cycles_(spec.from_memory_clock(spec.tlb.miss_cycles)) {}

    // Returns when an access that arrives then can go on.
    Cycle translate(std::uint64_t address, Cycle arrival) {
        const std::uint64_t page = page_bytes_.quotient(address);
        return std::max(arrival, known_from_.try_emplace(page, arrival + walk_cycles_).first->second);
    }
    void learn(std::uint64_t address) { known_from_[page_bytes_.quotient(address)] = 0; }
    void forget() { known_from_.clear(); }

private:
    const Divisor page_bytes_;
    const Cycle walk_cycles_;
    std::unordered_map<std::uint64_t, Cycle> known_from_;
};

}  // namespace ascsim::memory
