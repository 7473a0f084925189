// Where operands may lie: their alignment, and how a destination may coincide with its sources.
#pragma once

#include <optional>

#include "models/isa/definition.h"

namespace ascsim::isa {

inline std::uint64_t alignment_of(const Description& description, unsigned operand, const MemorySpec& memory) {
    return description.alignment[operand] != 0 ? description.alignment[operand] : memory.alignment_bytes;
}

// As in "UB 0x0..0x1ff".
std::string describe_bytes(Space space, Interval bytes);

std::optional<Finding> find_bad_overlap(const Definition& definition, const Instruction& instruction,
                                        const Description& description);

}  // namespace ascsim::isa
