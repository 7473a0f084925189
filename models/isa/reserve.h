// The reserve at the top of UB: the scratch space of calls that the vendor builds in software, the stack of vector
// functions, and a mixed kernel's messages.
#pragma once

#include "models/isa/block.h"
#include "models/isa/description.h"

namespace ascsim::isa {

// What a kernel may allocate: the memory less its reserve, plus the parts of that which its build has freed.
std::uint64_t usable_bytes(const ChipSpec& spec, Space space, KernelShape shape);

// The call overwrites the scratch space, or its first `bytes`.
void use_scratch(const ChipSpec& spec, Description& description, std::uint64_t bytes = UINT64_MAX);
// The same, but only in the mask-and-stride form, and only where that is built from register operations.
void use_scratch_under_mask(const Instruction& instruction, const ChipSpec& spec, Description& description);

}  // namespace ascsim::isa
