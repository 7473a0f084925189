// What the kernel port and the device hooks do while the body of a vector function is running.
#pragma once

#include "kernels/abi/function_port.h"

namespace ascsim::core {
class Scalar;
}

namespace ascsim::runtime {

// The scalar unit that issued the running function.
core::Scalar& issuer_of(const isa::FunctionRun& run);

// A load or store of the function's own scalar unit.
void access_in_function(isa::FunctionRun& run, const isa::Operand& place, void* value, std::uint32_t bytes,
                        bool stores);
// The same for a SIMT thread, in a function that is not inlined.
void access_in_thread(const isa::Operand& place, void* value, std::uint32_t bytes, bool stores);
// Duplicate becomes scalar stores. Every other instruction is refused.
void issue_in_function(isa::FunctionRun& run, const isa::Instruction& instruction);

void idle_in_function(isa::FunctionRun& run);
void spin_in_function(isa::FunctionRun& run);

}  // namespace ascsim::runtime
