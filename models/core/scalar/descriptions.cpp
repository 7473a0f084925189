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

bool Descriptions::describe(isa::Ticket& ticket) {
    const isa::Instruction& instruction = ticket.instruction;
    ticket.definition = isa::find_definition(instruction.opcode);
    if (ticket.definition == nullptr) {
        return false;
    }
    // Addresses in GM seldom come again, and the scalar unit's own accesses are quickly described.
    if (instruction.operands[0].space == Space::GM || instruction.operands[1].space == Space::GM ||
        ticket.definition->engine == isa::Engine::Scalar) {
        isa::describe(*ticket.definition, instruction, spec_, ticket.description);
        return true;
    }
    const std::uint64_t hash = hash_of(instruction);
    Entry& entry = entries_[hash >> (64 - kIndexBits)];
    const bool comes_again = std::exchange(entry.hash, hash) == hash;
    if (entry.known && are_the_same(entry.known->instruction, instruction)) {
        ticket.description = entry.known->description;
        return true;
    }
    isa::describe(*ticket.definition, instruction, spec_, ticket.description);
    if (comes_again) {
        if (!entry.known) {
            entry.known = std::make_unique<Known>();
        }
        entry.known->instruction = instruction;
        entry.known->description = ticket.description;
    }
    return true;
}

}  // namespace ascsim::core
