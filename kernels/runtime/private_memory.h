// Accesses outside simulated memory. A kernel may use its own stack and variables, but not the host's memory, nor the
// result of a division by zero that it has put aside.
#pragma once

#include <cstdint>

namespace ascsim::runtime {

// Set in a host pointer that a kernel was given. No address of a process has it.
constexpr std::uintptr_t kHostPointerBit = std::uintptr_t{1} << 62U;

extern bool any_quotient_kept;

void inspect_private_access(const void* pointer, std::uint64_t bytes, bool stores);

inline bool needs_inspection(const void* pointer) {
    return (reinterpret_cast<std::uintptr_t>(pointer) & kHostPointerBit) != 0 || any_quotient_kept;
}

inline void check_private_access(const void* pointer, std::uint64_t bytes, bool stores) {
    if (needs_inspection(pointer)) {
        inspect_private_access(pointer, bytes, stores);
    }
}

}  // namespace ascsim::runtime
