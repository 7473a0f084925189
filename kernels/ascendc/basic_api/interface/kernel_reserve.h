// For calls that are no single instruction, and whose vendor's code may need the scratch space in UB's reserve.
#pragma once

#include "kernels/abi/capability_port.h"

namespace ascsim::api {

// A function of the basic API, so that it counts as no scalar work.
inline void may_need_scratch(const char* call) { port::require_reserve(call); }

}  // namespace ascsim::api

#define ASCSIM_MAY_NEED_SCRATCH(call) ::ascsim::api::may_need_scratch(call)
