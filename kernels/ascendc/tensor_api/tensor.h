// The Tensor API: AscendC::Te. A kernel's own operations call the C API, which comes with it.
#pragma once

#include "c_api/asc_simd.h"
#include "kernel_basic_intf.h"
#include "tensor_api/te_atoms.h"
#include "tensor_api/te_operations.h"
