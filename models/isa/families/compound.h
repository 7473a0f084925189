// Vector instructions that do two things to each lane, or change its type on the way.
#pragma once

#include "models/isa/families/elementwise.h"

namespace ascsim::isa {

enum CompoundOpcode : Opcode {
    kAxpy = first_opcode(Family::Compound),
    kMulAddDst,
    kFusedMulAdd,
    kMulAddRelu,
    kAddReluCast,
    kSubReluCast,
    kMulCast,
    kMulsCast,
    kExpSub,
    kAddDeqRelu,  // VectorParams::scalar is the scale, a half
    kComplexAbs,
    kMull,  // operand 3 takes the high halves
    // int16_t to 8 bits, in half of each block; operand 0 is given as 16-bit. VectorParams::scalar is the DEQSCALE
    // word, unless the side operand holds sixteen of them.
    kCastDequant,
};

constexpr std::uint8_t kUpperHalfBlock = 8;  // in kCastDequant's variant
constexpr std::uint32_t kDequantLanes = 16;

Formula compound_formula_of(Opcode opcode);

}  // namespace ascsim::isa
