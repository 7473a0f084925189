// Vector instructions whose lane i depends on lane i of their sources, all of one type.
#pragma once

#include "models/isa/families/vector_params.h"
#include "models/numerics/lanewise.h"

namespace ascsim::isa {

enum ElementwiseOpcode : Opcode {
    kAdd = first_opcode(Family::Elementwise),
    kSub,
    kMul,
    kDiv,
    kMax,
    kMin,
    kAddRelu,
    kSubRelu,
    kAnd,
    kOr,
    kAdds,
    kMuls,
    kMaxs,
    kMins,
    kLeakyRelu,
    kShiftLeft,
    kShiftRight,
    kAbs,
    kRelu,
    kExp,
    kLn,
    kSqrt,
    kRsqrt,
    kReciprocal,
    kNot,
    kDuplicate,
    kVectorCopy,
    kSubs,
    kDivs,
    kAnds,
    kOrs,
    kNeg,
    kPrelu,
    kAbsSub,
    kShiftLeftEach,  // by the lanes of a second source
    kShiftRightEach,
};

// Bits of VectorParams::variant. If the side operand is present, the scalar is its first element.
enum ElementwiseFlag : std::uint8_t {
    kScalarFirst = 1,
    kKeepSubnormals = 2,
    kRoundShift = 4,
    kFastInverse = 8,  // Sqrt and Rsqrt by an algorithm that fails above 2^126
};

// `sources` has a letter per argument of `op`: an operand's number, or s for the scalar.
struct Formula {
    numerics::LaneOp op;
    const char* sources;
};
Formula formula_of(Opcode opcode);

}  // namespace ascsim::isa
