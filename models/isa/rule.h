// The hardware rules that a kernel can break.
#pragma once

#include <cstdint>

namespace ascsim::isa {

enum class Rule : std::uint8_t {
    Alignment,
    Overlap,
    Bounds,
    Capacity,
    Race,
    LocalMemBar,
    Deadlock,
    Event,
    Queue,
    Uninitialized,
    Cache,
    Parameter,
    Unsupported,
    Trap,   // the kernel stopped itself, or crashed
    Limit,  // the run hit a limit that its options set
    Count,
};

const char* name_of(Rule rule);

}  // namespace ascsim::isa
