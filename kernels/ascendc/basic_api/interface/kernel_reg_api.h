// Vector functions and the Reg API.
#pragma once

#include "kernel_reg_compute.h"
#include "kernel_reg_function.h"
#include "kernel_reg_legacy.h"
#include "kernel_reg_memory.h"
