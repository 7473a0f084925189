// The Matmul library.
#pragma once

#include "kernel_basic_intf.h"
