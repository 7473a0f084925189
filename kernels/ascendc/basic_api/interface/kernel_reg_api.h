// Vector functions and the Reg API.
#pragma once

#include "kernel_vector_issue.h"
