// The commands that a unit may get: the definitions of its opcodes, with the facts about each of their fields.
#pragma once

#include <optional>

#include "models/capi/field_table.h"
#include "models/isa/definition.h"

namespace ascsim::cosim {

// A parameter, or one element of an array of them.
struct Parameter {
    std::string name;  // as in the command format
    const capi::FieldFacts* facts;
    std::size_t offset;  // in the command
    std::size_t bytes;
    unsigned element;
    bool applies;  // to this opcode, on this chip

    std::int64_t get(const isa::Instruction& instruction) const;
    void set(isa::Instruction& instruction, std::int64_t value) const;
};

struct Form {
    const isa::Definition* definition;
    std::string name;    // OP_...
    std::string family;  // the prefix of its parameters
    std::vector<Parameter> parameters;
};

std::vector<Form> forms_on(const ChipSpec& spec);

// What stimulus is for: the unit of a pipe, or a local memory, which serves the commands of several.
struct Block {
    // Throws UsageError, with `place` before the message. A recording made by hand may describe too little of its
    // chip for the unit to be `on_chip`.
    static Block named(const std::string& place, const std::string& name, const ChipSpec& spec, bool on_chip = true);

    bool is_memory() const { return memory != Space::None; }
    bool takes(const isa::Description& description) const;

    std::string name;
    Pipe pipe = Pipe::None;
    Space memory = Space::None;
};

}  // namespace ascsim::cosim
