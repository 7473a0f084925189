// For calls that are no single instruction, and whose vendor's code may need the scratch space in UB's reserve.
#pragma once

#include "kernels/abi/capability_port.h"

#if defined(ASCSIM_FREES_SCRATCH) && ASCSIM_FREES_SCRATCH
#define ASCSIM_MAY_NEED_SCRATCH(call) ::ascsim::port::require_reserve(call)
#else
#define ASCSIM_MAY_NEED_SCRATCH(call) static_assert(true)
#endif
