// Calling a vector function. The translator turns its body, or a __VEC_SCOPE__ block, into a closure.
#pragma once

#include "kernel_reg_issue.h"
#include "kernel_vector_issue.h"
#include "models/isa/families/vector_function.h"

// Macros, so that `#ifndef __simd_vf__` leaves them alone.
#define __simd_vf__ __simd_vf__
#define __simd_callee__ __simd_callee__

#pragma ascsim on_demand __simd_vf__ __VEC_SCOPE__ asc_vf_call VF_CALL SpecialPurposeReg call_on_tensors

namespace ascsim::api {

template <typename Body>
__attribute__((annotate("ascsim_device"))) void run_vector_function(const void* body) {
    Body copy = *static_cast<const Body*>(body);
    copy();
}

template <typename Body>
FunctionClosure closure_of(const Body& body) {
    return {&body, run_vector_function<Body>,
            [](const void* state) -> void* { return new Body(*static_cast<const Body*>(state)); },
            [](void* state) { delete static_cast<Body*>(state); }};
}

template <typename Body>
void call_vector_function(AscsimSite* caller, const Body& body) {
    start_vector_function(caller, closure_of(body), false);
}

template <typename Body>
void call_on_tensors(const FunctionTensor (&tensors)[isa::kFunctionOperands], const Body& body) {
    start_on_tensors(tensors, closure_of(body));
}

// For a body that may read members through `this`.
template <typename Body>
void record_vector_function(AscsimSite* caller, const Body& body) {
    start_vector_function(caller, closure_of(body), true);
}

}  // namespace ascsim::api

template <auto kFunction, typename... Arguments>
void asc_vf_call(Arguments&&... arguments) {
    kFunction(arguments...);
}

namespace AscendC {

using ::asc_vf_call;

// The older call also takes a function that is not marked.
template <auto kFunction, typename... Arguments>
void VF_CALL(Arguments... arguments) {
    ascsim::api::call_vector_function(nullptr, [=]() mutable { kFunction(arguments...); });
}

enum class SpecialPurposeReg : std::uint8_t { AR };

template <SpecialPurposeReg kRegister>
std::int64_t GetSpr() {
    std::int64_t value = 0;
    ascsim::port::require("GetSpr");
    ascsim::api::read_register(ascsim::isa::kAddressRegister, &value, sizeof value);
    return value;
}

template <SpecialPurposeReg kRegister>
void ClearSpr() {
    std::int64_t value = 0;
    ascsim::port::require("ClearSpr");
    ascsim::api::order_without_auto_sync(ascsim::Pipe::V, ascsim::Pipe::S);
    ascsim::port::scalar_access(ascsim::isa::kScalarStore, ascsim::isa::kAddressRegister, &value, sizeof value);
    ascsim::api::order_without_auto_sync(ascsim::Pipe::S, ascsim::Pipe::V);
}

}  // namespace AscendC
