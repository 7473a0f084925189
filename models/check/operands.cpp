#include "models/check/operands.h"

#include "models/check/overlap.h"
#include "models/check/touch.h"
#include "models/isa/reserve.h"
#include "models/spec/text.h"

namespace ascsim::check {
namespace {

std::string deed_of(const isa::Access& access) {
    return (access.writes() ? "writes " : "reads ") + describe_bytes(access.space, access.region.hull());
}

}  // namespace

void Operands::report(const isa::Ticket& ticket, isa::Rule rule, const std::string& message, std::string fix,
                      std::vector<isa::Fault::Note> related) {
    faults_.report({rule, ticket.issuer, describe_actor(ticket.definition->name, ticket.pipe()) + " " + message,
                    std::move(fix), std::move(related)});
}

void Operands::buffer_event(const isa::Issuer& issuer, const isa::BufferEvent& event) {
    using Kind = isa::BufferEvent::Kind;
    CoreState& core = cores_[issuer.core];
    if (event.kind == Kind::Take || event.kind == Kind::Free) {
        core.freed.resize(std::max<std::size_t>(core.freed.size(), event.buffer + 1));
        core.freed[event.buffer] =
            event.kind == Kind::Free ? Freed{issuer.source, {event.address, event.address + event.bytes}} : Freed{};
        return;
    }
    if (event.space == Space::GM || event.space == Space::None) {
        return;
    }
    const MemorySpec& memory = spec_.memory(event.space);
    const std::uint64_t usable =
        event.kind == Kind::Place ? memory.size_bytes : isa::usable_bytes(spec_, event.space, core.shape);
    const std::uint64_t reserved = memory.size_bytes - usable;
    if (event.address + event.bytes > usable) {
        faults_.report(
            {isa::Rule::Capacity,
             issuer,
             "this allocation of " + std::to_string(event.bytes) + " bytes takes " + name_of(event.space) + " to " +
                 std::to_string(event.address + event.bytes) + ", but " + spec_.name + " has " +
                 std::to_string(usable) + (reserved == 0 ? "" : " besides its reserve of " + std::to_string(reserved)),
             "shrink the tiles or use fewer buffers, by " + std::to_string(event.address + event.bytes - usable) +
                 " bytes or more",
             {},
             // Only some calls use the reserve, and the vendor's own examples allocate into it.
             event.address + event.bytes > memory.size_bytes ? isa::Severity::Error : isa::Severity::Warning});
    }
}

void Operands::check_operand(const isa::Ticket& ticket, unsigned index) {
    const isa::Operand& operand = ticket.instruction.operands[index];
    const std::uint64_t own = ticket.description.alignment[index];
    const std::uint64_t alignment = own != 0 ? own : spec_.memory(operand.space).alignment_bytes;
    if ((operand.address & (alignment - 1)) != 0) {
        const std::string unit = std::to_string(alignment);
        report(ticket, isa::Rule::Alignment,
               std::string("has ") + (index == 0 ? "a destination" : "a source") + " at " + name_of(operand.space) +
                   " " + hex(operand.address) + ", " + std::to_string(operand.address % alignment) +
                   " bytes past a multiple of " + unit,
               "start the operand at a multiple of " + unit + " bytes, which is " +
                   std::to_string(alignment * 8 / bits_of(operand.type)) + " elements");
    }
    constexpr std::uint64_t kMailboxAlignment = 32;
    if (operand.space == Space::SSBuffer && operand.address % kMailboxAlignment != 0) {
        // A warning: no scalar is that wide, so the reference's figure would leave most of the memory out of reach.
        faults_.report({isa::Rule::Alignment,
                        ticket.issuer,
                        std::string(ticket.definition->name) + " of SSBuffer starts " +
                            std::to_string(operand.address % kMailboxAlignment) + " bytes past a multiple of 32",
                        "give each value a 32-byte slot of its own",
                        {},
                        isa::Severity::Warning});
    }
    const std::vector<Freed>& freed = cores_[ticket.issuer.core].freed;
    if (operand.buffer != 0 && operand.buffer < freed.size() &&
        freed[operand.buffer].bytes.overlaps({operand.address, operand.address + 1})) {
        report(ticket, isa::Rule::Queue,
               "uses a tensor at " + describe_bytes(operand.space, freed[operand.buffer].bytes) + " after FreeTensor",
               "move FreeTensor after the tensor's last use", {{freed[operand.buffer].source, "freed here"}});
    }
}

bool Operands::check_bounds(const isa::Ticket& ticket, const isa::Access& access) {
    const isa::Interval hull = access.region.hull();
    const isa::Operand& operand = ticket.instruction.operands[access.operand];
    if (access.space != Space::GM) {
        const std::uint64_t end = (access.flags & isa::Access::kPadding) != 0 ? hull.begin + 1 : hull.end;
        // Hardware moves whole blocks, so a tensor owns the rest of its last one.
        if (operand.tensor_begin == operand.tensor_end || operand.space != access.space ||
            (hull.begin >= operand.tensor_begin && end <= round_up(operand.tensor_end, 32))) {
            return true;
        }
        report(ticket, isa::Rule::Bounds,
               deed_of(access) + ", but its tensor is " +
                   describe_bytes(access.space, {operand.tensor_begin, operand.tensor_end}),
               "check the offset, the length and the strides, or allocate a larger tensor");
        return false;
    }
    // A chip that is used as a library has no allocations to check against.
    auto allocation = allocations_.upper_bound(hull.begin);
    if (allocations_.empty() || (allocation != allocations_.begin() && hull.end <= (--allocation)->second)) {
        return true;
    }
    const bool inside = allocation->first <= hull.begin && hull.begin < allocation->second;
    report(ticket, isa::Rule::Bounds,
           deed_of(access) + (inside ? ", " + std::to_string(hull.end - allocation->second) +
                                           " bytes past the end of its allocation of " +
                                           std::to_string(allocation->second - allocation->first)
                                     : ", which lies in no aclrtMalloc allocation"),
           inside ? "move only the valid elements (DataCopyPad takes any length), or allocate more"
                  : "check the block's offset, and that the memory has not been freed");
    return false;
}

void Operands::issued(const isa::Ticket& ticket) {
    const isa::Description& description = ticket.description;
    for (const isa::Finding& finding : description.findings) {
        report(ticket, finding.rule, finding.message, finding.fix);
    }
    unsigned checked = 0;
    for (const isa::Access& access : description.accesses) {
        if (((checked >> access.operand) & 1U) == 0 && ticket.instruction.operands[access.operand].present()) {
            check_operand(ticket, access.operand);
        }
        checked |= 1U << access.operand;
    }
    for (const isa::Access& access : description.accesses) {
        if (!check_bounds(ticket, access)) {
            break;
        }
    }
    if (const auto finding = find_bad_overlap(*ticket.definition, ticket.instruction, description)) {
        report(ticket, finding->rule, finding->message, finding->fix);
    }
}

void Operands::finished(const isa::Ticket& ticket) {
    for (const isa::Access& access : ticket.description.accesses) {
        if (access.space == ticket.description.data_dependent && !check_bounds(ticket, access)) {
            break;
        }
    }
}

}  // namespace ascsim::check
