// For the vendor's headers of settings that kernels and tiling functions share.
#pragma once

#ifdef ASCSIM_PRODUCT
#include "kernel_operator.h"
#else
#include "tiling/tiling_api.h"
#endif
