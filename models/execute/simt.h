// What the atomics and the reductions of SIMT threads compute. A value travels as its bits, zero-extended.
#pragma once

#include "models/isa/simt_program.h"

namespace ascsim::execute {

// What an atomic leaves in memory.
std::uint64_t apply_atomic(isa::SimtOperation operation, std::uint64_t old, std::uint64_t value,
                           std::uint64_t expected);

// Over these lanes, as a binary tree.
std::uint64_t reduce_lanes(isa::SimtOperation operation, const std::uint64_t* values, isa::LaneMask lanes);

}  // namespace ascsim::execute
