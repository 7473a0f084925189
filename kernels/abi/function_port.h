// The part of the kernel port that issues vector functions.
#pragma once

#include "models/isa/function_run.h"

namespace ascsim::port {

// Issues a job to the vector pipe, which calls `body` when it gets there.
void issue_function(const isa::Instruction& function, isa::FunctionBody body);
// For a Reg call made outside a vector function.
[[noreturn]] void refuse_outside_function(const char* call);

}  // namespace ascsim::port
