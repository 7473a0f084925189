// Vector calls on tensors in UB.
#pragma once

#include "kernel_operator_vec_elementwise_intf.h"
