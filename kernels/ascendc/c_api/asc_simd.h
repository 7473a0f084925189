// The C API: calls on raw pointers and registers, which build the records of the basic and the Reg API.
#pragma once

#include "c_api/atomics.h"
#include "c_api/cube.h"
#include "c_api/cube_loads.h"
#include "c_api/cube_results.h"
#include "c_api/global_to_cube.h"
#include "c_api/scalar_atomics.h"
#include "c_api/scalars.h"
#include "c_api/sync.h"
#include "c_api/system.h"
#include "c_api/vector_arithmetic.h"
#include "c_api/vector_casts.h"
#include "c_api/vector_compare.h"
#include "c_api/vector_copies.h"
#include "c_api/vector_rearrange.h"
#include "c_api/vector_reduce.h"

#if defined(ASCSIM_ARCH) && ASCSIM_ARCH == 3510
#include "c_api/register_arithmetic.h"
#include "c_api/register_casts.h"
#include "c_api/register_memory.h"
#endif
