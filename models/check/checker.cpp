#include "models/check/checker.h"

namespace ascsim::check {

Checker::Checker(const ChipSpec& spec, isa::FaultLog& faults)
    : faults_(faults),
      order_(spec.core_count()),
      operands_(spec, faults),
      bounds_(spec, faults),
      events_(spec, faults),
      races_(spec, order_, faults),
      uninitialized_(spec, faults),
      discards_(spec.core_count()),
      cache_lines_(spec, order_, faults),
      lost_stores_(spec, faults),
      nd_cache_(faults),
      local_mem_bar_(spec, faults) {
    faults.checked = true;
}

void Checker::gm_allocated(isa::Interval bytes) {
    bounds_.allocated(bytes);
    races_.allocated(bytes);
}

void Checker::gm_freed(isa::Interval bytes) {
    bounds_.freed(bytes);
    races_.freed(bytes);
}

void Checker::launch_ended(const isa::Launch& /*launch*/) {
    uninitialized_.launch_ended(races_.launch_ended());
    cache_lines_.launch_ended();
    nd_cache_.launch_ended();
}

void Checker::block_began(std::uint32_t core, const isa::Block& block, Cycle /*now*/) {
    lost_stores_.block_began(core, block);
    order_.block_began(core);
    operands_.block_began(core);
    bounds_.block_began(core);
    races_.block_began(core);
    uninitialized_.block_began(core);
    discards_.block_began(core);
}

void Checker::block_ended(std::uint32_t core, Cycle /*now*/) {
    events_.block_ended(core);
    lost_stores_.block_ended(core);
    cache_lines_.block_ended(core);
}

void Checker::check_bounds(const isa::Ticket& ticket, Space only) {
    for (const isa::Access& access : ticket.description.accesses) {
        if (auto fault = only == Space::None || access.space == only ? bounds_.check(ticket, access) : std::nullopt) {
            const bool is_error = fault->severity == isa::Severity::Error;
            faults_.report(std::move(*fault));
            if (is_error) {
                return;
            }
        }
    }
}

void Checker::issued(const isa::Ticket& ticket) {
    order_.issued(ticket);
    discards_.issued(ticket);
    if (ticket.definition->engine == isa::Engine::Sync) {
        events_.issued(ticket);
    } else {
        operands_.check_operands(ticket);
        check_bounds(ticket);
        operands_.check_overlap(ticket);
        nd_cache_.issued(ticket);
        lost_stores_.issued(ticket);
    }
}

void Checker::buffer_event(const isa::Issuer& issuer, const isa::BufferEvent& event) {
    if (event.kind == isa::BufferEvent::Kind::Discard) {
        discards_.declared(issuer.core, {event.address, event.address + event.bytes});
    } else {
        operands_.buffer_event(issuer, event);
        bounds_.buffer_event(issuer, event);
    }
}

void Checker::finished(const isa::Ticket& ticket) {
    discards_.finished(ticket, [&](isa::Interval bytes) { uninitialized_.forget(ticket, bytes); });
    if (ticket.definition->engine != isa::Engine::Sync) {
        if (ticket.description.data_dependent != Space::None) {
            check_bounds(ticket, ticket.description.data_dependent);
        }
        races_.finished(ticket);
        cache_lines_.finished(ticket);
        nd_cache_.finished(ticket);
        uninitialized_.finished(ticket);
    }
    order_.finished(ticket);
}

}  // namespace ascsim::check
