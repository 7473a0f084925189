// Ties an access through a reference from a tensor's operator() back to that tensor.
#pragma once

#include "models/isa/instruction.h"

namespace ascsim::runtime {

// `raw` is where the pointer points. If operator() has just named that place, the result has the tensor's bounds.
isa::Operand recall_element(const isa::Operand& raw, bool stores);

}  // namespace ascsim::runtime
