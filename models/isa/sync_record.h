// A flag, a barrier or a lock on its way through a core. Most instructions are of this kind, and none has operands, so
// they travel as these small records instead of tickets.
#pragma once

#include "models/isa/device_state.h"
#include "models/isa/families/sync.h"
#include "models/isa/fault.h"

namespace ascsim::isa {

struct SyncRecord {
    Issuer issuer;
    const AscsimSite* site = nullptr;  // the call that issued it, where the compiler has recorded one
    Cycle requested = 0;               // the scalar unit was ready to issue it
    SyncParams params;
    Opcode opcode = 0;
    Pipe pipe = Pipe::S;     // whose queue it passes
    bool automatic = false;  // inserted by the compiler's automatic synchronisation
    std::uint32_t turn = 0;  // a Lock's place in program order among the Locks of its mutex
};

// Carries order from the signals that release into it to the waits that acquire from it.
// Numbers are small and are used again once every acquirer has come.
using SyncPoint = std::uint32_t;
constexpr SyncPoint kNoPoint = UINT32_MAX;

// How a record left its queue.
struct Passage {
    Cycle reached = 0;  // it came to the head, with the unit free
    Cycle passed = 0;   // later, if it had to wait
    SyncPoint acquired = kNoPoint;

    bool stalled() const { return passed > reached; }
};

// A signal takes effect once its pipe's earlier work has finished.
struct Release {
    Cycle cycle = 0;
    SyncPoint point = kNoPoint;  // none if no core listens
    bool first = true;           // of the signals that meet in that point
};

}  // namespace ascsim::isa
