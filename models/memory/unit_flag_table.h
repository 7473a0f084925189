// L0C's unit flags: one per 512 bytes. The cube may write a block while its flag is clear, and the FixPipe may read it
// while it is set, so a result can leave while the rest of it is still being computed.
#pragma once

#include "models/memory/clock.h"
#include "models/memory/messages.h"

namespace ascsim::memory {

class UnitFlagTable {
public:
    UnitFlagTable(std::uint64_t size_bytes, const Clock& clock) : size_(size_bytes), clock_(clock) {}

    // Waits until the region's blocks are ready. Both units walk the blocks in order, so the returned start is the
    // earliest at which neither catches up with the other.
    Cycle pass(const isa::Region& region, bool produces, const UnitFlags& request, Cycle arrival);
    void clear() { flags_.clear(); }

private:
    struct Flag {
        bool full = false;
        Cycle since = 0;
    };

    const std::uint64_t size_;
    const Clock& clock_;
    std::vector<Flag> flags_;  // made on first use
    sc_core::sc_event changed_;
};

}  // namespace ascsim::memory
