// The kinds of message that a transaction of the memory protocol can carry.
#pragma once

#include <variant>
#include <vector>

#include "models/isa/description.h"

namespace ascsim::memory {

// A read or a write that takes its time.
struct Transfer {
    bool bypass_l2 = false;  // a miss allocates no line
    Cycle duration = 0;      // how long the unit takes over the region
    Cycle hold = 0;          // how long atomics keep each of its lines in L2 to themselves
};

// A read or a write that only moves bytes.
struct Untimed {};

// The operands of a vector instruction meet in UB's banks. Its first transaction takes the time of them all, and the
// others are Untimed.
struct VectorOperands {
    const std::vector<isa::Stream>* streams = nullptr;
    std::uint64_t repeats = 0;
};

// L0C holds the transaction until the region's blocks are ready: empty for a write, full for a read. No byte moves.
struct UnitFlags {
    enum class Action : std::uint8_t { Keep, Flip, ClearAll };

    Action action = Action::Keep;
    Cycle duration = 0;  // how long the unit takes over the region
    Cycle latency = 0;   // from there until a flipped flag shows
};

// One burst from GM flows into a local memory over `duration`, and competes with reads of its bank. No byte moves.
struct Inflow {
    Cycle duration = 0;
};

// L2's fills, or its write-backs, for one burst; or the scattered lines that a warp asks L2 for. The region is the
// first of the lines. The caches hold only tags, so they carry no bytes.
struct Lines {
    const std::vector<isa::Interval>* bytes = nullptr;
};

// The scalar cache writes back and drops the lines of the region.
struct Flush {};

// Asks for the memory's WriteSignal, so that a polling core can sleep. A memory need not have one.
struct Watch {};

using Message = std::variant<Transfer, Untimed, VectorOperands, UnitFlags, Inflow, Lines, Flush, Watch>;

}  // namespace ascsim::memory
