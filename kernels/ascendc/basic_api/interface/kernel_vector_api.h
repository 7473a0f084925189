// Vector calls on tensors in UB.
#pragma once

#include "kernel_operator_vec_binary_scalar_intf.h"
#include "kernel_operator_vec_cmpsel_intf.h"
#include "kernel_operator_vec_compound_intf.h"
#include "kernel_operator_vec_control_intf.h"
#include "kernel_operator_vec_elementwise_intf.h"
#include "kernel_operator_vec_gather_intf.h"
#include "kernel_operator_vec_rearrange_intf.h"
#include "kernel_operator_vec_reduce_intf.h"
#include "kernel_operator_vec_sort_intf.h"
#include "kernel_operator_vec_unary_intf.h"
#include "kernel_operator_vec_vconv_intf.h"
#include "kernel_utilities.h"
