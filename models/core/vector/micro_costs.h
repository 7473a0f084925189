// What one micro-operation asks of the pipeline, which follows from its form and the platform. Plain C++.
#pragma once

#include "models/isa/micro_op.h"
#include "models/spec/chip_spec.h"

namespace ascsim::core {

struct MicroCost {
    std::uint32_t port_cycles = 1;
    std::uint32_t special_cycles = 0;  // of the special-function unit behind the port
    Cycle latency = 0;
    bool single = false;  // only the first port has the hardware
    // More than one for a call that the compiler emulates. The other figures are those of the whole sequence.
    std::uint32_t instructions = 1;
};

// For a load or store, this leaves out UB's banks.
MicroCost cost_of(const isa::MicroForm& form, const ChipSpec& spec);

// Masks and unaligned-access registers are written elsewhere, and do not count.
unsigned vector_results_of(const isa::MicroForm& form);

}  // namespace ascsim::core
