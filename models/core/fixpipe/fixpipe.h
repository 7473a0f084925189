// The FixPipe takes the cube's results out of L0C. On the way it scales them, applies ReLU, converts their type and
// changes their layout. It also loads its own scales from L1.
//
// Sockets  commands  Fixpipe and the copies out of L0C, from the queue of pipe FIX
//          memory    L0C, the scales and the destination; GM through the DMA engine
// Busy     startup_cycles + bytes / bytes_per_cycle of the path, or as long as the banks or GM need
// Done     latency_cycles of the path later
//
// Under unit flags it starts as soon as it can follow the cube through the result, block by block.
#pragma once

#include "models/core/dma_engine.h"
#include "models/core/sequencer.h"

namespace ascsim::core {

class FixPipe : public Unit {
public:
    struct Config {
        explicit Config(const ChipSpec& spec) : paths(spec), dma(spec.dma) {}

        Paths paths;
        DmaEngine::Config dma;
    };

    FixPipe(const sc_core::sc_module_name& name, const UnitSlot& slot, const Config& config,
            DataPolicy* policy = nullptr);

private:
    std::optional<Timing> perform(isa::Ticket& ticket);

    const Config config_;
    OperandPort port_;
    DmaEngine dma_;
    Sequencer sequencer_;
};

}  // namespace ascsim::core
