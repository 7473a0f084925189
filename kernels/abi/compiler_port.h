// The part of the kernel port that only code which the compiler has added calls.
#pragma once

#include <cstdint>

#include "models/isa/kernel_work.h"

extern "C" {

// The device pass replaces these two. The first gives the work that the calling kernel reaches.
unsigned ascsim_kernel_work() noexcept;
// The second passes each pointer in a kernel's closure through ascsim_admit_pointer.
void ascsim_admit_arguments(void* closure) noexcept;
}

namespace ascsim::port {

// False for a kernel that another kernel calls.
bool is_first_entry();
// For a value outside the range of the parameter or field `name`, whose largest value is `most`.
[[gnu::cold]] void report_narrowing(std::int64_t value, std::int64_t most, const char* name);

}  // namespace ascsim::port
