#include "models/core/mte/mte.h"

namespace ascsim::core {

Mte::Mte(const sc_core::sc_module_name& name, const UnitSlot& slot, const Config& config, DataPolicy* policy)
    : Unit(name, Takes::AllInstructions),
      config_(config),
      port_(slot, memory, policy),
      dma_(config.dma, config.paths, port_, [this](const auto&... burst) { return flow_into_l1(burst...); }),
      sequencer_("sequencer", slot, commands, port_, &dma_,
                 [this](Command& command) { return perform(command.ticket); }) {}

std::optional<Timing> Mte::perform(isa::Ticket& ticket) {
    // The banks work alongside the bursts, so they are booked before the engine pauses between those.
    return dma_.run(port_.begin(ticket, config_.paths.cost_of(ticket.description.work)));
}

// Tells L1 of one burst from GM, and returns the cycles that the link has lost to reads of the same bank.
Cycle Mte::flow_into_l1(const Operation& operation, std::uint64_t bytes, double arrival, double duration) {
    isa::Ticket& ticket = operation.ticket;
    if (ticket.description.work.to != Space::L1) {
        return 0;
    }
    const std::uint64_t base = ticket.instruction.operands[0].address;
    const isa::Access place{{base, std::min(bytes, config_.l1_bytes - base)}, Space::L1, isa::AccessKind::Write};
    port_.send(ticket, place, nullptr, memory::Inflow{whole_cycles(duration)}, whole_cycles(arrival));
    ticket.stalls.bank += port_.response().collisions;
    return port_.response().collisions;
}

}  // namespace ascsim::core
