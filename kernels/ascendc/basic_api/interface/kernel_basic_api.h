// The part of the basic API on which the libraries are written.
#pragma once

#include "kernel_copy_api.h"
#include "kernel_cube_api.h"
#include "kernel_dump_register.h"
#include "kernel_internals.h"
#include "kernel_intrinsics.h"
#include "kernel_reg_api.h"
#include "kernel_system_api.h"
#include "kernel_vector_api.h"

#if defined(ASCENDC_CPU_DEBUG) || defined(__CCE_KT_TEST__)
#include "tikicpulib.h"
#endif
