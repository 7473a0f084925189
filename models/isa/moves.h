// Moves among host addresses.
#pragma once

#include <cstring>

#include "models/isa/description.h"

namespace ascsim::isa {

// The same move, with host addresses for `to` and `from`. base_of(Space) gives that of a space's address 0.
template <typename BaseOf>
Move locate(const Move& move, const Instruction& instruction, BaseOf base_of) {
    const auto start_of = [&](const Operand& operand) { return base_of(operand.space) + operand.address; };
    Move located = move;
    located.to += start_of(instruction.operands[move.destination]);
    if (move.source != Move::kFill) {
        located.from += start_of(instruction.operands[move.source]);
    }
    return located;
}

// visit(to, from) for each run.
template <typename Visit>
void for_each_run(const Move& located, Visit visit) {
    const Move::Step inner = located.steps[0];
    for (std::uint64_t k = 0; k < located.steps[2].count; ++k) {
        for (std::uint64_t j = 0; j < located.steps[1].count; ++j) {
            const std::uint64_t to = located.to + k * located.steps[2].to + j * located.steps[1].to;
            const std::uint64_t from = located.from + k * located.steps[2].from + j * located.steps[1].from;
            for (std::uint64_t i = 0; i < inner.count; ++i) {
                visit(reinterpret_cast<std::uint8_t*>(to + i * inner.to),
                      reinterpret_cast<const std::uint8_t*>(from + i * inner.from));
            }
        }
    }
}

// For a move that is no fill.
inline bool changes_nothing(const Move& located) {
    bool same = true;
    for_each_run(located, [&](const std::uint8_t* to, const std::uint8_t* from) {
        same = same && std::memcmp(to, from, located.run) == 0;
    });
    return same;
}

}  // namespace ascsim::isa
