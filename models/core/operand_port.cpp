#include "models/core/operand_port.h"

#include <utility>

#include "models/execute/prefetch.h"
#include "models/memory/crossbar.h"
#include "models/spec/text.h"

namespace ascsim::core {
namespace {

memory::UnitFlags::Action action_of(const isa::Access& access) {
    using Action = memory::UnitFlags::Action;
    const unsigned bits = access.flags & isa::Access::kUnitFlag;
    return bits == isa::Access::kUnitFlag       ? Action::ClearAll
           : bits == isa::Access::kUnitFlagFlip ? Action::Flip
                                                : Action::Keep;
}

}  // namespace

Timing Operation::conclude() const {
    const Cycle unhindered = start + std::max<Cycle>(1, whole_cycles(cost.startup + cost.work));
    const Cycle banks = std::max(unhindered, banks_done + whole_cycles(cost.startup)) + collisions;
    const Cycle released = std::max(banks, whole_cycles(next_burst));
    ticket.stalls.bank += banks - unhindered;
    const Cycle finished = std::max(released, whole_cycles(gm_done)) + cost.latency;
    return {holds_unit ? finished : released, finished};
}

OperandPort::OperandPort(const UnitSlot& slot, memory::InitiatorSocket& socket, DataPolicy* policy)
    : environment_(slot.environment),
      core_(slot.core),
      rank_(rank_of(slot.core, slot.pipe)),
      data_path_(environment_.spec, socket, core_, policy),
      socket_(socket) {
    socket.bind(*this);
}

void OperandPort::invalidate_direct_mem_ptr(sc_dt::uint64 /*begin*/, sc_dt::uint64 /*end*/) {
    data_path_.end_all();
    data_path_.forget_grants();
}

void OperandPort::find_prompt_memories() {
    target_ = socket_.get_interface(0);
    const auto* crossbar = dynamic_cast<const memory::Crossbar*>(target_);
    for (std::size_t i = 0; crossbar != nullptr && i < kSpaces; ++i) {
        prompt_ |= memory::is_prompt(crossbar->target(static_cast<Space>(i))) ? 1U << i : 0;
    }
}

bool OperandPort::never_waits_for(const isa::Ticket& ticket) {
    if (target_ == nullptr) {
        find_prompt_memories();
    }
    const isa::Description& description = ticket.description;
    bool meets_scalar = false;
    for (const isa::Access& access : description.accesses) {
        if (!is_prompt(access.space) || (access.flags & isa::Access::kUnitFlag) != 0) {
            return false;
        }
        meets_scalar = meets_scalar || access.space == Space::UB || access.space == Space::GM;
    }
    // A scalar unit that resumes at this very instant comes first at the memories that it uses too.
    return ticket.instruction.opcode >> 8U != index_of(isa::Family::VectorFunction) &&
           description.data_dependent == Space::None &&
           !(meets_scalar && sc_core::sc_pending_activity_at_current_time());
}

void OperandPort::sleep_until(Cycle cycle) {
    const sc_core::sc_time time = environment_.clock.sleep_to(cycle, rank_);
    if (time != sc_core::SC_ZERO_TIME) {
        sc_core::wait(time);
    }
}

Cycle OperandPort::send(const isa::Ticket& ticket, const isa::Access& access, std::uint8_t* data,
                        const memory::Message& message, Cycle when) {
    const bool prompt = is_prompt(access.space) && !std::holds_alternative<memory::UnitFlags>(message);
    memory::Transaction& transaction = prompt ? environment_.prompt_transaction : transaction_;
    auto& request = transaction.prepare(access.writes(), access.space, access.region, data, core_, message);
    if (access.kind == isa::AccessKind::Atomic) {
        request.mode = ticket.instruction.mode;
    }
    sc_core::sc_time delay = environment_.clock.delay_to(when);
    (prompt ? target_ : socket_.operator->())->b_transport(transaction.payload, delay);
    last_ = &transaction;
    if (!transaction.payload.is_response_ok()) {
        report_refusal(ticket, access.space, access.region.base(), transaction.payload.get_response_status());
    }
    return environment_.clock.cycle_of(delay);
}

Cycle OperandPort::send(const Operation& operation, const isa::Access& access, const memory::Message& message,
                        Cycle when) {
    std::uint8_t* data = operation.shadow ? operation.shadow->at(access.space, access.region.base()) : nullptr;
    return send(operation.ticket, access, data, message, when);
}

Cycle OperandPort::send(const Operation& operation, const isa::Access& access, const memory::Message& message,
                        Cycle when, memory::LateAnswer& late) {
    if (is_prompt(access.space)) {
        return send(operation, access, message, when);
    }
    transaction_.payload.set_extension(&late);
    const Cycle done = send(operation, access, message, when);
    transaction_.payload.clear_extension(&late);
    return done;
}

void OperandPort::report_refusal(const isa::Ticket& ticket, Space space, std::uint64_t address,
                                 tlm::tlm_response_status status) {
    tlm::tlm_generic_payload refused;
    refused.set_response_status(status);
    isa::Fault fault{isa::Rule::Bounds, ticket.issuer,
                     std::string(ticket.definition->name) + " reaches " + name_of(space) + " " + hex(address) +
                         ", and that memory answers " + refused.get_response_string(),
                     "check the address against what the memory holds"};
    fault.fatal = true;
    environment_.faults.report(std::move(fault));
}

void OperandPort::pass_unit_flags(isa::Ticket& ticket, const Cost& cost, bool produces) {
    const Cycle arrival = now();
    for (const isa::Access& access : ticket.description.accesses) {
        if ((access.flags & isa::Access::kUnitFlag) != 0 && access.writes() == produces) {
            const memory::UnitFlags flags{action_of(access), whole_cycles(cost.startup + cost.work),
                                          produces ? cost.latency : 0};
            sleep_until(send(ticket, access, nullptr, flags));
        }
    }
    ticket.stalls.unit_flag = now() - arrival;
}

// A unit that is several repeats wide brings those to the banks together.
memory::VectorOperands OperandPort::vector_operands(const isa::Description& description) {
    const auto together = static_cast<std::uint32_t>(environment_.spec.vector.bytes_per_cycle / isa::kRegisterBytes);
    if (together < 2 || description.work.repeats < together) {
        return {&description.streams, description.work.repeats};
    }
    wide_streams_.clear();
    for (const isa::Stream& stream : description.streams) {
        for (std::uint64_t i = 0; i < (stream.repeat_stride == 0 ? 1 : together); ++i) {
            wide_streams_.push_back({stream.base + i * stream.repeat_stride, stream.block_stride,
                                     stream.repeat_stride * together, stream.blocks, stream.writes});
        }
    }
    return {&wide_streams_, ceil_div(description.work.repeats, together)};
}

void OperandPort::book_banks(Operation& operation, const isa::Access& access, bool& streams_sent) {
    const isa::Description& description = operation.ticket.description;
    memory::Message message = memory::Transfer{false, whole_cycles(operation.cost.work)};
    if (const isa::Fusion fusion = operation.ticket.fusion; fusion.follows) {
        message = ((fusion.in_registers >> access.operand) & 1U) != 0 ? memory::Untimed{} : message;
    } else if (!description.streams.empty() && access.space == Space::UB) {
        message = std::exchange(streams_sent, true) ? memory::Message(memory::Untimed{}) : vector_operands(description);
    }
    if (std::holds_alternative<memory::Untimed>(message) && is_prompt(access.space) && !operation.shadow) {
        return;
    }
    // Results follow once they exist.
    const Cycle done = access.writes() ? send(operation.ticket, access, nullptr, message, operation.start)
                                       : send(operation, access, message, operation.start);
    operation.banks_done = std::max(operation.banks_done, done);
    operation.collisions = std::max(operation.collisions, response().collisions);
}

Operation OperandPort::begin(isa::Ticket& ticket, const Cost& cost) {
    const isa::Description& description = ticket.description;
    Operation operation{ticket, cost, now()};
    if (data_path_.reaches(description)) {
        data_path_.begin(ticket);
    } else {
        data_path_.end_all();
        operation.shadow = std::make_unique<Shadow>(description, environment_.spec);
    }
    ticket.stalls.bank = 0;
    bool streams_sent = false;
    for (const bool writes : {false, true}) {
        for (const isa::Access& access : description.accesses) {
            if (access.space != Space::GM && access.writes() == writes) {
                book_banks(operation, access, streams_sent);
            }
        }
    }
    return operation;
}

bool OperandPort::begin_in_place(isa::Ticket& function, const execute::MicroCall& call) {
    const bool reaches = data_path_.reaches(function.description);
    if (reaches) {
        data_path_.begin(function, &call);
    }
    return reaches;
}

void OperandPort::compute_in_shadow(const Operation& operation) {
    isa::Description& description = operation.ticket.description;
    // An instruction may change only some bits of a byte, and may pick its addresses from its data.
    for (const isa::Access& access : description.accesses) {
        if (access.writes() && access.space != Space::GM) {
            send(operation, {access.region, access.space}, memory::Untimed{});
        }
    }
    if (const Space space = description.data_dependent; space != Space::None) {
        send(operation, {{0, environment_.spec.size_of(space)}, space}, memory::Untimed{});
    }
    operation.shadow->execute(environment_.spec, operation.ticket.instruction, description);
    for (const isa::Access& access : description.accesses) {
        if (access.writes() && access.space != Space::GM) {
            send(operation, access, memory::Untimed{});
        }
    }
}

void OperandPort::complete(const isa::Ticket& ticket) {
    execute::prefetch(ticket.description.accesses.data(), ticket.description.accesses.size());
    execute::prefetch(ticket.description.moves.data(), ticket.description.moves.size());
    if (data_path_.is_next(ticket)) {
        environment_.observers.publish<&isa::Observer::executing>(ticket, data_path_);
    }
    data_path_.end(ticket);
}

}  // namespace ascsim::core
