// Reciprocal and Rsqrt as a vector unit estimates them in one step, from a table of 256 entries.
#pragma once

#include <cstddef>

#include "models/numerics/lanewise.h"

namespace ascsim::numerics {

// `op` is Reciprocal or Rsqrt, and `type` half or float. The source may be the result itself.
void estimate(LaneOp op, DataType type, void* result, const void* source, std::size_t count, bool saturate = false);

}  // namespace ascsim::numerics
