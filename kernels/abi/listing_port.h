// The part of the kernel port that stops a call which the product lacks, and names the products that have it.
#pragma once

#include <cstdint>

namespace ascsim::port {

// `call` is a name in models/isa/listed_calls.h.
void require_call(const char* call);
// For a call that needs a platform key other than 0.
void require_key(const char* call, const char* key);
// For a library's call that only these instruction sets have.
void require_arch(const char* call, std::uint32_t arch, std::uint32_t other = 0);
// Reports a call that the reference rules out once the kernel has been given the scratch space in UB's reserve.
void refuse_if_needs_scratch(const char* call);

}  // namespace ascsim::port
