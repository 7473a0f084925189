// Vector conversion. VectorParams::variant is a Rounding.
#pragma once

#include "models/isa/families/vector_params.h"

namespace ascsim::isa {

enum CastOpcode : Opcode { kCast = first_opcode(Family::Cast) };

}  // namespace ascsim::isa
