// The area of the compute die, from the platform's area keys. It is a rough model, for comparing designs.
#pragma once

#include "models/spec/chip_spec.h"

namespace ascsim::analysis {

// In mm², each for the whole chip.
struct Area {
    double cube = 0;
    double vector = 0;
    double control = 0;  // scalar units, transfer engines and the network
    double local_memories = 0;
    double l2 = 0;
    double hbm_interface = 0;
    double other = 0;

    double total() const { return cube + vector + control + local_memories + l2 + hbm_interface + other; }
};

inline std::uint64_t banks_of(const MemorySpec& memory) { return memory.bank_groups * memory.banks_per_group; }

Area area_of(const ChipSpec& spec);

}  // namespace ascsim::analysis
