// Strided writes must not overlap each other: the hardware does not say which of them wins.
#pragma once

#include "models/isa/description.h"

namespace ascsim::isa {

// Objects if two of the runs that the axes repeat in the destination share a byte. Atomic writes may.
void require_distinct(const Instruction& instruction, std::uint64_t run, std::initializer_list<Axis> axes,
                      const char* fix, Description& description);

}  // namespace ascsim::isa
