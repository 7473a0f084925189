// Gives an RTL vector unit the micro-operations of a running vector function that it declares. Its ports reach a
// private copy of the registers and of UB, from which its results go back into the function.
#pragma once

#include "models/core/vector/micro_unit.h"
#include "models/cosim/bench.h"
#include "models/cosim/replacement.h"

namespace ascsim::cosim {

class RtlFunctions : public core::MicroUnit {
public:
    // `cycle` is the RTL's next, which its other commands share.
    RtlFunctions(core::Environment& environment, Replacement& replacement, Rig& rig, Cycle& cycle)
        : environment_(environment),
          replacement_(replacement),
          rig_(rig),
          cycle_(cycle),
          bench_(environment.spec, 1, replacement.lockstep) {}

    bool takes(const isa::Ticket& function, const isa::MicroRecord& record, execute::MicroMachine& machine) override;
    Cycle execute(execute::MicroMachine& machine, const execute::MicroTransfer* transfer, Cycle start) override;

private:
    void report(const Violation& violation);

    core::Environment& environment_;
    Replacement& replacement_;
    Rig& rig_;
    Cycle& cycle_;
    Bench bench_;
    // Of the micro-operation that it has taken.
    isa::Instruction command_;
    isa::Description description_;
    isa::MicroForm form_;
    isa::Issuer issuer_;
};

}  // namespace ascsim::cosim
