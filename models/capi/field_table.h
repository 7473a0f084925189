// What each parameter of a command means, and the values that it takes. The manual's table, the comments of the
// generated files, random stimulus and functional coverage all read this.
#pragma once

#include <string>
#include <vector>

#include "models/isa/instruction.h"

namespace ascsim::capi {

struct FieldFacts {
    enum class Kind : std::uint8_t { Quantity, Choice, Pattern };

    const char* name;  // as in the command format; the fields of a dimension or row lack their last digit
    Kind kind;
    const char* unit;
    // The widest range of any opcode and product. A definition may refuse a part of it.
    std::int64_t least;
    std::int64_t most;
    const char* meaning;
    std::vector<isa::Opcode> opcodes;  // those that read it; empty for the whole family
    bool needs_reg = false;            // only products with vector functions have it
    std::int64_t idle = 0;             // its value where it is not read
    unsigned elements = 1;
    std::int64_t step = 1;
};

// Throws std::logic_error for a parameter that the table lacks.
const FieldFacts& facts_of(const std::string& field);
// As in "0 to 4095 blocks".
std::string range_text(const FieldFacts& facts);

}  // namespace ascsim::capi
