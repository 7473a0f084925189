// Host-side tiling.
#pragma once

#include "graph/tensor.h"
#include "register/tilingdata_base.h"
#include "tiling/function_tiling.h"
#include "tiling/matmul/matmul_tiling.h"
#include "tiling/platform/platform_ascendc.h"
#include "tiling/vector_tiling.h"
