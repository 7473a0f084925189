// Ascend C: the basic and the high-level API.
#pragma once

#include "kernel_basic_api.h"
#include "kernel_tiling/constant_tiling.h"
#include "lib/matmul_intf.h"
#include "lib/vector_data_intf.h"
#include "lib/vector_intf.h"
#include "simt_api/simt_functions.h"

#ifdef ASCSIM_TYPE_MACROS
#include "kernel_type_macros.h"
#endif
