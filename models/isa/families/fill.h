// Fill, and BroadCastVecToMM, which fills L0C from a row in UB.
#pragma once

#include "models/isa/instruction.h"

namespace ascsim::isa {

enum FillOpcode : Opcode { kFill = first_opcode(Family::Fill), kBroadcastToCube };

// Fill counts 32-byte blocks in L1 and fractals in L0. BroadCastVecToMM counts fractals, and blocks for its source gap.
struct FillParams {
    std::uint32_t value = 0;
    std::uint32_t repeats = 0;
    std::uint32_t length = 0;
    std::uint32_t destination_gap = 0;
    std::uint32_t source_gap = 0;
};

}  // namespace ascsim::isa
