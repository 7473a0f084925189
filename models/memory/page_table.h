// The translation of GM addresses, which all cores share. The first access to a page waits for a walk of the table, and
// so do those that come during the walk. A translation then stays, also for later launches.
#pragma once

#include <algorithm>
#include <array>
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
        Recent& recent = recent_[page % recent_.size()];
        if (recent.page != page) {
            recent = {page, known_from_.try_emplace(page, arrival + walk_cycles_).first->second};
        }
        return std::max(arrival, recent.known_from);
    }
    void learn(std::uint64_t address) {
        const std::uint64_t page = page_bytes_.quotient(address);
        known_from_[page] = 0;
        recent_[page % recent_.size()] = {};
    }
    void forget() {
        known_from_.clear();
        recent_ = {};
    }

private:
    struct Recent {
        std::uint64_t page = UINT64_MAX;
        Cycle known_from = 0;
    };

    const Divisor page_bytes_;
    const Cycle walk_cycles_;
    std::unordered_map<std::uint64_t, Cycle> known_from_;
    std::array<Recent, 128> recent_;  // entries of that map, which takes a division to search
};

}  // namespace ascsim::memory
