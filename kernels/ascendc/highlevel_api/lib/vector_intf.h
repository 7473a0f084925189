// The high-level vector families.
#pragma once

#include "kernel_basic_intf.h"
