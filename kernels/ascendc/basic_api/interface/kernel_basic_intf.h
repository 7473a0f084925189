// The basic API. The vendor counts Sort, Concat and Extract as a part of it.
#pragma once

#include "kernel_basic_api.h"
#include "lib/sort/sort.h"

#ifdef ASCSIM_TYPE_MACROS
#include "kernel_type_macros.h"
#endif
