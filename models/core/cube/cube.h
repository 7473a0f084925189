// The cube multiplies a matrix in L0A by one in L0B and accumulates in L0C, cube.m x cube.k x cube.n in each pass.
//
// Sockets  commands  Mmad, from the queue of pipe M
//          memory    L0A, L0B, L0C, the bias table and the MX scales
// Busy     cube.startup_cycles + passes x cube.cycles_per_fractal of the type
// Done     cube.latency_cycles later
//
// Under unit flags it starts as soon as it can follow the FixPipe through the previous result, block by block.
#pragma once

#include "models/core/sequencer.h"

namespace ascsim::core {

class Cube : public Unit {
public:
    struct Config : ChipSpec::Cube {
        explicit Config(const ChipSpec& spec) : ChipSpec::Cube(spec.cube) {}
    };

    Cube(const sc_core::sc_module_name& name, const UnitSlot& slot, const Config& config, DataPolicy* policy = nullptr);

private:
    Timing perform(isa::Ticket& ticket);

    const Config config_;
    OperandPort port_;
    Sequencer sequencer_;
};

}  // namespace ascsim::core
