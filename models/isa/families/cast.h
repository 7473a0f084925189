// Vector conversion. From int32_t to half, VectorParams::scalar is the half that scales each element.
#pragma once

#include "models/isa/families/vector_params.h"

namespace ascsim::isa {

enum CastOpcode : Opcode { kCast = first_opcode(Family::Cast), kTruncate };

// VectorParams::variant is a Rounding with these flags. A double travels as a uint64_t operand.
enum CastFlag : std::uint8_t {
    kRoundingBits = 7,
    kNoRounding = 8,  // CAST_NONE
    kKeepNaN = 16,    // saturation leaves the NaN of an 8-bit float alone
    kFromDouble = 32,
    kToDouble = 64,
    kHybrid = 128,
};

}  // namespace ascsim::isa
