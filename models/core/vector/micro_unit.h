// Another executor for some micro-operations of a vector function. A unit in front of the vector unit attaches it to
// the function's payload, and the function engine takes it off.
#pragma once

#include <tlm>

#include "models/execute/micro_machine.h"
#include "models/isa/ticket.h"

namespace ascsim::core {

class MicroUnit : public tlm::tlm_extension<MicroUnit> {
public:
    // Sees the registers before the engine executes the micro-operation.
    virtual bool takes(const isa::Ticket& function, const isa::MicroRecord& record, execute::MicroMachine& machine) = 0;
    // Replaces the engine's results with its own, and returns the cycle in which it is done. `transfer` holds the
    // bytes of a load or store, and is null otherwise.
    virtual Cycle execute(execute::MicroMachine& machine, const execute::MicroTransfer* transfer, Cycle start) = 0;

    // The payload does not own it.
    tlm::tlm_extension_base* clone() const override { return nullptr; }
    void copy_from(const tlm::tlm_extension_base& /*other*/) override {}
    void free() override {}
};

}  // namespace ascsim::core
