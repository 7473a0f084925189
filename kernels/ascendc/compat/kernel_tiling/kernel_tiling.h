// The tiling structures that the high-level API's kernels read.
#pragma once

// Tests define their own GET_TILING_DATA after this header, with memcpy.
#include <cstring>

#include "kernel_tiling/constant_tiling.h"
#include "kernel_tiling/cube_tiling.h"
#include "tiling/pad/pad_tilingdata.h"
#include "tiling/sort/sort_tilingdata.h"
#include "tiling/transpose/transpose_tilingdata.h"
