// The high-level vector families.
#pragma once

#include "kernel_basic_intf.h"
#include "lib/activation/softmax.h"
#include "lib/math/erf.h"
#include "lib/math/hyperbolic.h"
#include "lib/math/logarithm.h"
#include "lib/math/power.h"
#include "lib/math/rounding.h"
#include "lib/math/trigonometric.h"
#include "lib/normalization/norm.h"
