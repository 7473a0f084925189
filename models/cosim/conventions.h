// What the API's signatures and calls guarantee, so that no definition checks it. Random commands must keep it too.
#pragma once

#include <random>

#include "models/cosim/command_space.h"

namespace ascsim::cosim {

using Random = std::mt19937_64;

// One of a container's elements.
template <typename Values>
auto pick(Random& random, const Values& values) {
    return values[random() % std::size(values)];
}

// Gives the operands their memories and types, and leaves their addresses at 0.
void draw_operands(const isa::Definition& definition, const ChipSpec& spec, Random& random, isa::Instruction& command);
void draw_mode(const isa::Definition& definition, const ChipSpec& spec, Random& random, isa::Instruction& command);
std::uint8_t draw_variant(isa::Opcode opcode, Random& random);

// Clears what the command's other fields leave unread, and ties together those that one argument of a call sets.
void follow_conventions(const Form& form, const ChipSpec& spec, isa::Instruction& command);

}  // namespace ascsim::cosim
