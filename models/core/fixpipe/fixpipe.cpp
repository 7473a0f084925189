#include "models/core/fixpipe/fixpipe.h"

namespace ascsim::core {

FixPipe::FixPipe(const sc_core::sc_module_name& name, const UnitSlot& slot, const Config& config, DataPolicy* policy)
    : Unit(name, Takes::AllInstructions),
      config_(config),
      port_(slot, memory, policy),
      dma_(config.dma, config.paths, port_),
      sequencer_("sequencer", slot, commands, port_, &dma_,
                 [this](Command& command) { return perform(command.ticket); }) {}

std::optional<Timing> FixPipe::perform(isa::Ticket& ticket) {
    const Cost cost = config_.paths.cost_of(ticket.description.work);
    port_.pass_unit_flags(ticket, cost, /*produces=*/false);
    return dma_.run(port_.begin(ticket, cost));
}

}  // namespace ascsim::core
