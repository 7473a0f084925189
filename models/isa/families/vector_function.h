// A vector function: one job of the vector pipe, whose body emits micro-operations.
#pragma once

#include "models/isa/families/special.h"

namespace ascsim::isa {

constexpr Opcode kVectorFunction = first_opcode(Family::VectorFunction);

// The address register AR, in Space::SPR.
constexpr Operand kAddressRegister = special_register(kSqueezedBytes, DataType::Int64);

constexpr std::size_t kFunctionOperands = kMaxOperands;

struct VectorFunctionParams {
    std::uint64_t body = 0;             // unused: the closure travels beside the record, in its command
    std::uint64_t mask[2] = {};         // the memory API's mask register, for MoveMask
    bool casts_saturate_alone = false;  // CTRL[60] is clear: each Cast follows its own SatMode
    bool casts_keep_nan = false;        // CTRL[50]: a saturating Cast to fp8 leaves NaN alone
    // A library's function has operands, and touches these many elements from the start of each. Others have none.
    std::uint32_t elements[kFunctionOperands] = {};
    std::uint8_t written = 0;    // a bit per operand that it writes, as it does the first
    std::uint8_t unaligned = 0;  // a bit per operand that may start at any element
};

}  // namespace ascsim::isa
