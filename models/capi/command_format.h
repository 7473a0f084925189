// The command format: an instruction as the bytes that RTL, recordings and the C library see.
// It is ascsim's own, and not the vendor's encoding.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "models/isa/instruction.h"

namespace ascsim::capi {

// Changes with the frame: opcode, mode, operands, parameters. The fingerprint covers everything within it.
constexpr std::uint32_t kFormatVersion = 1;
constexpr std::size_t kCommandBytes = sizeof(isa::Instruction);
using CommandBytes = std::array<std::uint8_t, kCommandBytes>;

// Bytes that belong to no field are zero.
CommandBytes encode(const isa::Instruction& instruction);
// Throws UsageError for an unknown opcode, memory, type or mode.
isa::Instruction decode(const CommandBytes& command);

// Whether an instruction's effect follows from its own bytes and memory. A vector function is kernel code instead,
// and its micro-operations are the commands.
bool is_self_contained(isa::Opcode opcode);

// One group of the names that the generated C header and SystemVerilog package give.
struct Section {
    struct Constant {
        std::string name;
        std::uint64_t value;
        std::string synonym;  // an opcode may also have its call's name with a number
    };
    struct Field {
        std::string name;
        std::size_t offset;  // bytes from the start of the command
        std::size_t bytes;
    };

    std::string title;
    std::vector<Field> fields;
    unsigned constant_bits = 8;
    std::vector<Constant> constants;
    std::string prefix;  // of the fields, if they are a family's parameters
};

// "LeakyRelu" and "leaky.relu" both become LEAKY_RELU.
std::string identifier(const std::string& name);

std::vector<Section> format_sections();
// A hash of all names, values and offsets: two builds exchange commands only if theirs are equal.
std::uint32_t format_fingerprint();

}  // namespace ascsim::capi
