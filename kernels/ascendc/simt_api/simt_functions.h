// The whole SIMT API, on the products that have it.
#pragma once

#if ASCSIM_ARCH == 3510
#include "simt_api/groups.h"
#include "simt_api/narrow_floats.h"
#include "simt_api/older_names.h"
#endif
