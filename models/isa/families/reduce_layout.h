// Which results a reduction writes: shared by its footprint and its execution.
#pragma once

#include "models/isa/families/reduce.h"
#include "models/isa/lanes.h"

namespace ascsim::isa {

inline bool sums_into_register(const Instruction& in) {
    return in.opcode == kReduceSum && in.operands[0].space == Space::SPR;
}

// The operand that, if present, is the register for the result of all repeats.
inline std::uint8_t register_operand(const Instruction& in) { return sums_into_register(in) ? 0 : kSideOperand; }

// The lanes that make one result.
inline std::uint32_t lanes_per_result(const Instruction& in, const Lanes& lanes) {
    return in.opcode == kReducePair ? 2 : in.opcode == kReduceBlock ? lanes.per_repeat() / 8 : lanes.per_repeat();
}

// Whether a block or pair with no enabled lane gives the neutral value, instead of leaving its result alone.
inline bool fills_unused_results(const Instruction& in, const Lanes& lanes, const ChipSpec& spec) {
    constexpr Support kFills{0, 0, types::kAny, 0, types::kAny};
    return in.opcode != kReduceRepeat && !lanes.params().counter && kFills.on(spec) != 0;
}

// visit(first, end) for each stretch of results in a repeat that have an enabled lane.
template <typename Visit>
void for_each_result(const Lanes& lanes, std::uint64_t repeat, std::uint32_t width, Visit&& visit) {
    std::uint32_t begin = 0;
    std::uint32_t done = 0;
    lanes.for_each_span(repeat, [&](std::uint32_t first, std::uint32_t end) {
        if (first / width > done) {
            if (begin != done) {
                visit(begin, done);
            }
            begin = first / width;
        }
        done = (end + width - 1) / width;
    });
    if (begin != done) {
        visit(begin, done);
    }
}

}  // namespace ascsim::isa
