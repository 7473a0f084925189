// Tensors, memory management, synchronisation and the system calls.
#pragma once

#include "kernel_builtin_math.h"
#include "kernel_constants.h"
#include "kernel_operator_atomic_intf.h"
#include "kernel_operator_block_sync_intf.h"
#include "kernel_operator_cache_intf.h"
#include "kernel_operator_cube_group_intf.h"
#include "kernel_operator_dump_tensor_intf.h"
#include "kernel_operator_layout.h"
#include "kernel_operator_limits_intf.h"
#include "kernel_operator_list_tensor_intf.h"
#include "kernel_operator_scalar_intf.h"
#include "kernel_operator_sync_all_intf.h"
#include "kernel_operator_sys_var_intf.h"
#include "kernel_reserve.h"
#include "kernel_shape_info.h"
#include "kernel_std.h"
#include "kernel_tbuf_pool.h"
#include "kernel_tensor.h"
#include "kernel_tiling_access.h"
#include "kernel_tpipe.h"
#include "kernel_trace_marks.h"
#include "kernel_type_codes.h"

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif
