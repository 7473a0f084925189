// The cube, and its loads and stores.
#pragma once

#include "kernel_cube_types.h"
#include "kernel_operator_aipp_intf.h"
#include "kernel_operator_fixpipe_intf.h"
#include "kernel_operator_gemm_intf.h"
#include "kernel_operator_load3d_intf.h"
#include "kernel_operator_mm_bitmode_intf.h"
#include "kernel_operator_mm_intf.h"
#include "kernel_operator_mm_refused_intf.h"
