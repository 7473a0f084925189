// One repeat of an operand, as a dense array. Hardware reads a whole repeat before it writes any of it.
#pragma once

#include <cstring>

#include "models/execute/execute.h"
#include "models/isa/lanes.h"
#include "models/numerics/formats.h"

namespace ascsim::execute {

struct Repeat {
    // Lanes that are not enabled read as 0.
    void load(const Context& context, const isa::Lanes& lanes, unsigned operand, std::uint64_t repeat) {
        const unsigned bits = bits_of(context.instruction.operands[operand].type);
        std::memset(bytes, 0, isa::kRepeatBytes);
        lanes.for_each_interval(operand, repeat, [&](std::uint32_t lane, isa::Interval place) {
            std::memcpy(bytes + lane * bits / 8, context.at(operand, place.begin), place.end - place.begin);
        });
    }
    void store(const Context& context, const isa::Lanes& lanes, unsigned operand, std::uint64_t repeat) const {
        const unsigned bits = bits_of(context.instruction.operands[operand].type);
        lanes.for_each_interval(operand, repeat, [&](std::uint32_t lane, isa::Interval place) {
            std::memcpy(context.at(operand, place.begin), bytes + lane * bits / 8, place.end - place.begin);
        });
    }

    // There is room to widen every lane once.
    alignas(64) std::uint8_t bytes[2 * isa::kRepeatBytes];
};

// The bits of a scalar that is in the parameters, or else the first element of `operand`.
inline std::uint64_t scalar_of(const Context& context, const isa::Lanes& lanes, unsigned operand) {
    const isa::Operand& place = context.instruction.operands[operand];
    return place.type != DataType::None ? numerics::load_element(context.start_of(operand), place.type, 0)
                                        : lanes.params().scalar;
}

// Whether the control register saturates arithmetic on this type.
inline bool saturates(const isa::Mode& mode, DataType type) {
    return is_float(type) ? mode.saturate_floats && type == DataType::Half : mode.saturate_integers;
}

// Whether it saturates a conversion to this type.
inline bool saturates_cast(const isa::Mode& mode, DataType type) {
    return is_float(type) ? mode.saturate_floats && type != DataType::Float : !mode.wrap_integer_casts;
}

}  // namespace ascsim::execute
