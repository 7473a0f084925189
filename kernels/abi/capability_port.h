// The part of the kernel port that holds a call to the product's capability table (models/isa/capabilities).
#pragma once

#include "models/isa/capabilities/instruction_set.h"

namespace ascsim::port {

// Stops a call that the product lacks, and names the products that have it. `call` is a name in calls.h.
void require(const char* call);
// Reports a call that needs UB's reserve, if the kernel has been given that.
void require_reserve(const char* call);

const isa::InstructionSet& instruction_set();

}  // namespace ascsim::port
