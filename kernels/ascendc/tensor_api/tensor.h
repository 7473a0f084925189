// The Tensor API: AscendC::Te.
#pragma once

#include "kernel_basic_intf.h"
#include "tensor_api/te_atoms.h"
#include "tensor_api/te_operations.h"
