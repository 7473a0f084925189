// Where an address of a local memory lies. Consecutive rows take the bank groups in turn, and within a group the
// bank changes every bank_interleave_bytes.
#pragma once

#include "models/spec/chip_spec.h"

namespace ascsim {

struct BankAddress {
    std::uint64_t row = 0;  // counted over the whole memory
    std::uint64_t group = 0;
    std::uint64_t bank = 0;  // within its group
};

inline BankAddress bank_address(const MemorySpec& memory, std::uint64_t address) {
    const std::uint64_t row = address / memory.row_bytes;
    return {row, row % memory.bank_groups, address / memory.bank_interleave_bytes % memory.banks_per_group};
}

}  // namespace ascsim
