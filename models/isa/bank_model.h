// How many cycles the banks of a local memory need for an access pattern.
#pragma once

#include <array>
#include <vector>

#include "models/isa/description.h"
#include "models/spec/divisor.h"

namespace ascsim::isa {

class BankModel {
public:
    explicit BankModel(const MemorySpec& spec)
        : spec_(spec),
          row_(spec.row_bytes),
          interleave_(spec.bank_interleave_bytes),
          banks_(spec.banks_per_group),
          groups_(spec.bank_groups),
          read_rows_(spec.bank_groups * spec.read_ports) {}

    const MemorySpec& spec() const { return spec_; }
    // Within its group.
    std::uint64_t bank_of(std::uint64_t address) const { return banks_.remainder(interleave_.quotient(address)); }

    // One transfer: the busiest bank group decides.
    Cycle cycles_for(const Region& region, bool writes) const;
    // A vector instruction: a repeat's reads go together with the writes of an earlier repeat.
    Cycle cycles_for(const std::vector<Stream>& streams, std::uint64_t repeats);

private:
    Cycle repeat_cycles(const std::vector<Stream>& streams, std::uint64_t repeat, std::uint64_t lag) const;

    // Kernels repeat a few patterns many times.
    struct Memo {
        std::uint64_t key = 0;
        Cycle cycles = 0;
    };

    const MemorySpec spec_;
    const Divisor row_;
    const Divisor interleave_;
    const Divisor banks_;
    const Divisor groups_;
    const Divisor read_rows_;  // in one cycle
    std::array<Memo, 256> memos_{};
};

}  // namespace ascsim::isa
