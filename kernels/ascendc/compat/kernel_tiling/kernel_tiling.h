// The tiling structures that the high-level API's kernels read.
#pragma once

#include "kernel_tiling/cube_tiling.h"
