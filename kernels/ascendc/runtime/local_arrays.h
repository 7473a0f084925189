// The bounds of the arrays that a kernel declares in local memories.
#pragma once

#include "kernel_prelude.h"

namespace ascsim::api {

void note_array(Space space, std::uint32_t begin, std::uint32_t end);
// Gives `place` the bounds of the array that it points into, if there is one.
void bound_by_array(isa::Operand& place);

}  // namespace ascsim::api
