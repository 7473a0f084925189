// A vector function: one job of the vector pipe, whose body emits micro-operations.
#pragma once

#include "models/isa/families/special.h"

namespace ascsim::isa {

constexpr Opcode kVectorFunction = first_opcode(Family::VectorFunction);

// The address register AR, in Space::SPR.
constexpr Operand kAddressRegister = special_register(kSqueezedBytes, DataType::Int64);

constexpr std::size_t kFunctionOperands = 3;

struct VectorFunctionParams {
    std::uint64_t body = 0;             // names the closure, which stays on the host
    std::uint64_t mask[2] = {};         // the memory API's mask register, for MoveMask
    bool casts_saturate_alone = false;  // CTRL[60] is clear: each Cast follows its own SatMode
    // A library's function has operands, and touches these many elements from the start of each. Others have none.
    std::uint32_t elements[kFunctionOperands] = {};
};

}  // namespace ascsim::isa
