// The vector unit works on UB, 256 bytes in each repeat. It also makes the copies whose path runs on pipe V.
//
// Sockets  commands  vector instructions and vector functions, from the queue of pipe V
//          memory    UB and the special registers
// Busy     vector.startup_cycles + repeats x vector.cycles_per_repeat of the class x 256 / vector.bytes_per_cycle,
//          or as long as UB's banks need
// Done     vector.latency_cycles later
//
// A register-based unit (features.reg) runs one call at a time, and shares lane-wise work among its execute ports.
// A turn of its loop takes at least vector.loop_cycles_per_repeat, unless the call is fused with the one before.
// A vector function holds it until FunctionEngine has finished the last micro-operation, and a SIMT function
// until SimtEngine has finished the last warp.
#pragma once

#include "models/core/dma_engine.h"
#include "models/core/sequencer.h"

namespace ascsim::core {

class FunctionEngine;
class SimtEngine;

class Vector : public Unit {
public:
    struct Config : ChipSpec::Vector {
        explicit Config(const ChipSpec& spec)
            : ChipSpec::Vector(spec.vector),
              register_based(spec.has(Feature::Reg)),
              functions(spec.vector_function),
              paths(spec),
              dma(spec.dma) {}

        bool register_based;
        ChipSpec::VectorFunction functions;
        Paths paths;
        DmaEngine::Config dma;  // for a platform that gives pipe V a path to or from GM
    };

    Vector(const sc_core::sc_module_name& name, const UnitSlot& slot, const Config& config,
           DataPolicy* policy = nullptr);
    ~Vector() override;

private:
    Cost cost_of(const isa::Ticket& ticket) const;
    std::optional<Timing> perform(isa::Ticket& ticket);
    Timing run_function(Command& command);

    const Config config_;
    Environment& environment_;
    const std::uint32_t core_;
    DataPolicy* const policy_;
    OperandPort port_;
    DmaEngine dma_;
    std::unique_ptr<FunctionEngine> engine_;  // made for the first vector function
    std::unique_ptr<SimtEngine> warps_;       // made for the first SIMT function
    Sequencer sequencer_;
};

}  // namespace ascsim::core
