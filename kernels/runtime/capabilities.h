// Holds a kernel to what the reference lists for its product.
#pragma once

#include "models/isa/instruction.h"

namespace ascsim::runtime {

// For an instruction that the current core has issued. Only those of the user's own calls are judged.
void check_listed_form(const isa::Instruction& instruction);

}  // namespace ascsim::runtime
