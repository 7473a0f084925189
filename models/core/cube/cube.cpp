#include "models/core/cube/cube.h"

namespace ascsim::core {

Cube::Cube(const sc_core::sc_module_name& name, const UnitSlot& slot, const Config& config, DataPolicy* policy)
    : Unit(name, Takes::AllInstructions),
      config_(config),
      port_(slot, memory, policy),
      sequencer_("sequencer", slot, commands, port_, nullptr,
                 [this](Command& command) { return perform(command.ticket); }) {}

Timing Cube::perform(isa::Ticket& ticket) {
    const isa::Work& work = ticket.description.work;
    const Cost cost{static_cast<double>(config_.startup_cycles),
                    static_cast<double>(work.repeats) * config_.cycles_per_fractal[index_of(work.cube_class)],
                    config_.latency_cycles};
    port_.pass_unit_flags(ticket, cost, /*produces=*/true);
    const Operation operation = port_.begin(ticket, cost);
    port_.compute(operation);
    return operation.conclude();
}

}  // namespace ascsim::core
