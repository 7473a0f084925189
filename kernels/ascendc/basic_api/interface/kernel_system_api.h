// Tensors, memory management, synchronisation and the system calls.
#pragma once

#include "kernel_operator_block_sync_intf.h"
#include "kernel_operator_dump_tensor_intf.h"
#include "kernel_operator_sys_var_intf.h"
#include "kernel_tensor.h"
#include "kernel_tpipe.h"
