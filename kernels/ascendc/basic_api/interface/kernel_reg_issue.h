// The non-template part of vector functions and the Reg API.
#pragma once

#include "kernels/abi/device_hooks.h"
#include "models/isa/families/vector_function.h"
#include "models/isa/micro_op.h"

namespace ascsim::api {

// A register variable. It gets its number when a micro-operation first uses it.
struct RegisterHandle {
    isa::RegisterId id = 0;
    std::uint16_t function = 0;  // the run of a function in which `id` holds
};

struct MicroOperands {
    RegisterHandle* results[2] = {};
    RegisterHandle* sources[3] = {};
    RegisterHandle* mask = nullptr;
    std::uint64_t scalar = 0;
    const volatile void* pointer = nullptr;
};

void issue_micro(isa::MicroForm form, const MicroOperands& operands);
// For RegTraitNumTwo. `pairs` has a bit for each operand that is two registers: the results, then the sources.
void issue_micro_pairs(isa::MicroForm form, const MicroOperands& operands, unsigned pairs);
void copy_register(RegisterHandle& to, RegisterHandle& from);
void drop_register(RegisterHandle handle) noexcept;

struct FunctionClosure {
    const void* state;
    void (*run)(const void* state);
    void* (*copy)(const void* state);
    void (*destroy)(void* state);
};

// Issues the closure as a job of the vector pipe, or runs it at once inside another vector function.
// With `record`, its micro-operations are taken down now, because it may read what the kernel changes next.
void start_vector_function(AscsimSite* caller, const FunctionClosure& closure, bool record);

struct FunctionTensor {
    isa::Operand start;
    std::uint32_t elements = 0;
    bool written = false;
    bool unaligned = false;  // it may start at any element
};

// For a library's function, which writes the first tensor and may leave out any other. Checks and automatic
// synchronisation then treat it like any call on tensors.
void start_on_tensors(const FunctionTensor (&tensors)[isa::kFunctionOperands], const FunctionClosure& closure);

}  // namespace ascsim::api
