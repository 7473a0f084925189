#include "models/core/scalar/descriptions.h"

#include <cstring>
#include <utility>

namespace ascsim::core {
namespace {

std::uint64_t hash_of(const isa::Instruction& instruction) {
    const isa::Operand* operands = instruction.operands;
    return (instruction.opcode + (operands[0].address << 8U) + (operands[1].address << 24U) +
            (operands[2].address << 40U)) *
           0x9e3779b97f4a7c15ULL;
}

bool are_the_same(const isa::Instruction& a, const isa::Instruction& b) {
    static_assert(std::has_unique_object_representations_v<isa::Instruction>);
    return std::memcmp(&a, &b, sizeof a) == 0;
}

}  // namespace

inline void Descriptions::recall(isa::Ticket& ticket) {
    const isa::Instruction& instruction = ticket.instruction;
    const std::uint64_t hash = hash_of(instruction);
    Entry& entry = entries_[hash >> (64 - kIndexBits)];
    const bool comes_again = std::exchange(entry.hash, hash) == hash;
    if (entry.known && are_the_same(entry.known->instruction, instruction)) {
        ticket.description = entry.known->description;
        return;
    }
    isa::describe(*ticket.definition, instruction, spec_, ticket.description);
    if (comes_again) {
        if (!entry.known) {
            entry.known = std::make_unique<Known>();
        }
        entry.known->instruction = instruction;
        entry.known->description = ticket.description;
    }
}

bool Descriptions::describe(isa::Ticket& ticket) {
    isa::Instruction& instruction = ticket.instruction;
    ticket.definition = isa::find_definition(instruction.opcode);
    if (ticket.definition == nullptr) {
        return false;
    }
    if (ticket.definition->engine == isa::Engine::Scalar) {
        // These are quickly described.
        isa::describe(*ticket.definition, instruction, spec_, ticket.description);
        return true;
    }
    const bool writes_gm = instruction.operands[0].space == Space::GM;
    if (writes_gm == (instruction.operands[1].space == Space::GM)) {
        recall(ticket);
        return true;
    }
    // A transfer comes again at another place in GM. It is described at address 0, and then moved.
    const std::size_t index = writes_gm ? 0 : 1;
    isa::Operand& place = instruction.operands[index];
    const std::uint64_t address = std::exchange(place.address, 0);
    const std::uint32_t allocation = std::exchange(place.allocation, 0);
    recall(ticket);
    place.address = address;
    place.allocation = allocation;
    const std::uint64_t room = spec_.hbm.size_bytes - std::min(address, spec_.hbm.size_bytes);
    bool fits = ticket.description.findings.empty();
    for (isa::Access& access : ticket.description.accesses) {
        if (access.space == Space::GM && access.operand == index) {
            fits = fits && access.region.hull().end <= room;
            access.region.shift(address);
        }
    }
    if (!fits) {
        // A finding may name the address.
        isa::describe(*ticket.definition, instruction, spec_, ticket.description);
    }
    return true;
}

}  // namespace ascsim::core
