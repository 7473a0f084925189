// Data movement.
#pragma once

#include "kernel_operator_data_copy_forms_intf.h"
#include "kernel_operator_data_copy_intf.h"
