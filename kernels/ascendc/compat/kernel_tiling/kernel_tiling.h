// The tiling structures that the high-level API's kernels read.
#pragma once

#include "kernel_tiling/constant_tiling.h"
#include "kernel_tiling/cube_tiling.h"
#include "tiling/pad/pad_tilingdata.h"
#include "tiling/sort/sort_tilingdata.h"
#include "tiling/transpose/transpose_tilingdata.h"
