// A memory transfer engine. It copies between memories and changes the layout on the way. The platform's paths say
// what each of a core's three moves: MTE1 out of L1, MTE2 out of GM, and MTE3 into GM or from UB into L1.
//
// Sockets  commands  copies, loads and fills, from the pipe's queue
//          memory    the source and the destination; GM through the DMA engine
// Busy     startup_cycles + bytes / bytes_per_cycle of the path, or as long as the banks or GM need
// Done     latency_cycles of the path later
//
// A burst from GM and a read of the L1 bank that it flows into delay each other.
#pragma once

#include "models/core/dma_engine.h"
#include "models/core/sequencer.h"

namespace ascsim::core {

class Mte : public Unit {
public:
    struct Config {
        explicit Config(const ChipSpec& spec) : paths(spec), dma(spec.dma), l1_bytes(spec.size_of(Space::L1)) {}

        Paths paths;
        DmaEngine::Config dma;
        std::uint64_t l1_bytes;
    };

    Mte(const sc_core::sc_module_name& name, const UnitSlot& slot, const Config& config, DataPolicy* policy = nullptr);

private:
    std::optional<Timing> perform(isa::Ticket& ticket);
    Cycle flow_into_l1(const Operation& operation, std::uint64_t bytes, double arrival, double duration);

    const Config config_;
    OperandPort port_;
    DmaEngine dma_;
    Sequencer sequencer_;
};

}  // namespace ascsim::core
