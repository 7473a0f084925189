// Host-side tiling.
#pragma once

#include "kernel_prelude.h"
