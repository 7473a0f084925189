// The host's 16-bit floats, under the names that tiling code uses.
#pragma once

#include "opdev/bfloat16.h"
#include "opdev/fp16_t.h"

namespace Ops::Base {

using op::bfloat16;
using op::fp16_t;

}  // namespace Ops::Base
