// An instruction with random operands and parameters, of which a fair share is valid.
#pragma once

#include <cstring>
#include <random>

#include "models/isa/definition.h"

namespace ascsim::testing {

inline isa::Instruction random_instruction(const isa::Definition& definition, std::mt19937_64& random) {
    constexpr Space kSpacesUsed[] = {Space::UB,  Space::GM, Space::L1, Space::L0A, Space::L0B,
                                     Space::L0C, Space::BT, Space::FB, Space::SPR, Space::None};
    constexpr DataType kUsual[] = {DataType::Half, DataType::Float, DataType::Int32, DataType::Int8};
    isa::Instruction in;
    in.opcode = definition.opcode;
    const DataType common = random() % 2 == 0 ? kUsual[random() % 4]
                                              : static_cast<DataType>(1 + random() % (index_of(DataType::Count) - 1));
    for (std::size_t i = 0; i < isa::kMaxOperands; ++i) {
        const bool plausible = random() % 8 != 0;
        const Space cube[] = {Space::L0C, Space::L0A, Space::L0B, Space::BT, Space::None};
        const Space space = plausible && definition.engine == isa::Engine::Vector ? Space::UB
                            : plausible && definition.engine == isa::Engine::Cube
                                ? cube[i]
                                : kSpacesUsed[random() % std::size(kSpacesUsed)];
        in.operands[i] = {random() % 50 == 0 ? random() >> (random() % 64) : 32 * (random() % 64), 0, 0, space,
                          random() % 4 != 0 ? common : kUsual[random() % 4]};
    }
    for (const isa::Field& field : definition.layout->fields) {
        // One-byte fields are flags and enumerations, which the typed API cannot set out of range.
        const std::size_t step = field.bytes > 8 ? 4 : field.bytes;
        for (std::size_t at = 0; at + step <= field.bytes; at += step) {
            const std::uint64_t value = step == 1            ? random() % 2
                                        : random() % 40 == 0 ? random() >> (random() % 64)
                                        : random() % 3 == 0  ? 16 * (random() % 4)
                                                             : random() % 4;
            std::memcpy(in.param_bytes + field.offset + at, &value, step);
        }
    }
    return in;
}

}  // namespace ascsim::testing
