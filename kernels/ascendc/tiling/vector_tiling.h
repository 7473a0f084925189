// Host-side tiling and temporary sizes of the calls in lib/vector_data_intf.h.
#pragma once

#include "tiling/broadcast/broadcast_tiling.h"
#include "tiling/filter/filter_tiling.h"
#include "tiling/index/arange_tiling.h"
#include "tiling/pad/pad_tiling.h"
#include "tiling/quantization/quantization_tiling.h"
#include "tiling/reduce/reduce_tiling.h"
#include "tiling/sort/sort_tiling.h"
#include "tiling/transpose/transpose_tiling.h"
