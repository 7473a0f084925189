#include "models/check/operands.h"

#include "models/check/touch.h"
#include "models/spec/text.h"

namespace ascsim::check {

void Operands::report(const isa::Ticket& ticket, isa::Rule rule, const std::string& message, std::string fix,
                      isa::Severity severity, std::vector<isa::Fault::Note> related) {
    faults_.report({rule, ticket.issuer, describe_actor(ticket.definition->name, ticket.pipe()) + " " + message,
                    std::move(fix), std::move(related), severity});
}

void Operands::buffer_event(const isa::Issuer& issuer, const isa::BufferEvent& event) {
    using Kind = isa::BufferEvent::Kind;
    if (event.kind == Kind::Take || event.kind == Kind::Free) {
        std::vector<Freed>& freed = freed_[issuer.core];
        if (event.buffer >= freed.size()) {
            freed.resize(event.buffer + 1);
        }
        freed[event.buffer] =
            event.kind == Kind::Free ? Freed{issuer.source, {event.address, event.address + event.bytes}} : Freed{};
    }
}

// A quick test. If it fails, check_operand has the last word.
inline bool Operands::is_plainly_right(const isa::Ticket& ticket, unsigned index) const {
    const isa::Operand& operand = ticket.instruction.operands[index];
    const std::uint64_t alignment = isa::alignment_of(ticket.description, index, spec_.memory(operand.space));
    const std::vector<Freed>& freed = freed_[ticket.issuer.core];
    return (operand.address & (alignment - 1)) == 0 && operand.space != Space::SSBuffer &&
           (operand.buffer == 0 || operand.buffer >= freed.size() || freed[operand.buffer].bytes.empty());
}

[[gnu::noinline]] void Operands::check_operand(const isa::Ticket& ticket, unsigned index) {
    const isa::Operand& operand = ticket.instruction.operands[index];
    const std::uint64_t alignment = isa::alignment_of(ticket.description, index, spec_.memory(operand.space));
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
    // A warning: if the next user of the buffer can overtake this one, that is a race as well.
    const std::vector<Freed>& freed = freed_[ticket.issuer.core];
    if (operand.buffer != 0 && operand.buffer < freed.size() &&
        freed[operand.buffer].bytes.overlaps({operand.address, operand.address + 1})) {
        report(ticket, isa::Rule::Queue,
               "uses a tensor at " + describe_bytes(operand.space, freed[operand.buffer].bytes) + " after FreeTensor",
               "move FreeTensor after the tensor's last use", isa::Severity::Warning,
               {{freed[operand.buffer].source, "freed here"}});
    }
}

void Operands::check_operands(const isa::Ticket& ticket) {
    const isa::Description& description = ticket.description;
    for (const isa::Finding& finding : description.findings) {
        report(ticket, finding.rule, finding.message, finding.fix);
    }
    unsigned checked = 0;
    for (const isa::Access& access : description.accesses) {
        if (((checked >> access.operand) & 1U) == 0 && ticket.instruction.operands[access.operand].present() &&
            !is_plainly_right(ticket, access.operand)) {
            check_operand(ticket, access.operand);
        }
        checked |= 1U << access.operand;
    }
}

void Operands::check_overlap(const isa::Ticket& ticket) {
    if (const auto finding = find_bad_overlap(*ticket.definition, ticket.instruction, ticket.description)) {
        report(ticket, finding->rule, finding->message, finding->fix);
    }
}

}  // namespace ascsim::check
