// Decides when and where the bytes of an instruction are computed. It changes no cycle.
#pragma once

#include "models/execute/execute.h"
#include "models/isa/observer.h"

namespace ascsim::core {

class DataPolicy : public isa::Observer {
public:
    // Before anything uses the instruction's bytes in the memories.
    virtual void prepare(const isa::Ticket& /*ticket*/) {}
    // Returns true if the unit is not to execute the instruction itself.
    virtual bool take_over(const isa::Ticket& ticket, const execute::Bases& bases) = 0;
    virtual void host_wrote(isa::Interval /*gm_bytes*/) {}
};

}  // namespace ascsim::core
