// The part of the kernel port that lets a library return to the user's line that it works for: after a callback, or on
// another core.
#pragma once

#include <cstdint>

namespace ascsim::port {

// A name for a line of the user's that fits a message, and is the same in every run. 0 is no line.
using Caller = std::uint16_t;

// The line that made the current call.
Caller caller();
// Faults and profile lines from here on belong to that line. With 0, they stay where they are.
void act_for(Caller line);

}  // namespace ascsim::port
