// Comparisons, which make a bit per lane, and Select, which consumes one.
#pragma once

#include "models/isa/families/special.h"
#include "models/isa/families/vector_params.h"

namespace ascsim::isa {

enum CompareOpcode : Opcode {
    // The variant is a numerics::Comparison. Operand 0 takes the bits, packed.
    kCompare = first_opcode(Family::Compare),
    kCompareScalar,  // the scalar is in the parameters, or in the side operand
    kCompareToMask,  // one repeat, into the compare mask
    // The variant is a SelectMode. The side operand holds the bits, in UB or in the compare mask.
    kSelect,
    kGetCompareMask,
    kSetCompareMask,
};

enum SelectMode : std::uint8_t {
    kSameBits,      // every repeat uses the first bits
    kTensorScalar,  // the scalar is in the parameters, or in operand 3
    kTensorTensor,  // bits "in" the compare mask lie at the UB address that it holds; operand 3 is then UB
};

constexpr std::uint8_t kCompareModeBits = 7;
constexpr std::uint8_t kScalarOnLeft = 8;     // in the variant of kCompareScalar and kSelect
constexpr std::uint8_t kCompareDoubles = 16;  // the uint64_t operands are doubles
constexpr std::uint8_t kKeepsOtherBits = 32;  // kCompareToMask changes only the bits of enabled lanes

}  // namespace ascsim::isa
