// Host-side tiling and temporary sizes of the math functions, the activations and the norms.
#pragma once

#include "tiling/activation/activation_tiling.h"
#include "tiling/activation/softmax_tiling.h"
#include "tiling/math/math_tiling.h"
#include "tiling/normalization/norm_tiling.h"
