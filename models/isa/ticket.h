// One instruction on its way through a core. Flags, barriers and locks have a SyncRecord instead.
#pragma once

#include "models/isa/definition.h"
#include "models/isa/device_state.h"
#include "models/isa/fault.h"

namespace ascsim::isa {

// Cycles count from the start of the simulation. Each time is known from the event of the same name on.
struct Times {
    Cycle requested = 0;  // the scalar unit was ready to issue it
    Cycle issued = 0;     // it entered its queue; later than `requested` if the queue was full
    Cycle started = 0;    // it came to the head of its queue, with the unit free
    Cycle released = 0;   // the unit could start the next one
    Cycle finished = 0;
};

// Parts of a data instruction's time that were not its own work.
struct Stalls {
    Cycle bank = 0;
    Cycle memory = 0;  // L2 and HBM, beyond the latency of a hit
    Cycle unit_flag = 0;
};

// What the compiler has made of a vector call and those before it.
struct Fusion {
    bool follows = false;           // it runs in their loop
    std::uint8_t in_registers = 0;  // a bit for each operand that the loop holds already
};

struct Ticket {
    Stalls stalls;
    Description description;
    const Definition* definition = nullptr;
    Issuer issuer;
    const AscsimSite* site = nullptr;  // the call that issued it, where the compiler has recorded one
    Fusion fusion;
    Times times;
    Instruction instruction;

    Pipe pipe() const { return description.pipe; }
};

}  // namespace ascsim::isa
