// Reductions. Operand 1 is walked by VectorParams; the results of repeat r lie r * repeat_stride[0] after operand 0.
#pragma once

#include "models/isa/families/special.h"
#include "models/isa/families/vector_params.h"

namespace ascsim::isa {

enum ReduceOpcode : Opcode {
    kReduceRepeat = first_opcode(Family::Reduce),
    kReduceBlock,
    kReducePair,
    // Of all repeats. Operand 2, if present, takes a result per repeat on the way.
    // Operand 0 of kReduceSum may be the sum register; then nothing in UB is written.
    kReduceSum,
    kReduceMax,
    kReduceMin,
};

// The sum register holds one element, with zeros above it.
constexpr std::uint32_t kSumRegisterBytes = 8;

enum class Reduction : std::uint8_t { Sum, Max, Min };
// Numbered as AscendC::ReduceOrder.
enum class ReduceOutput : std::uint8_t { ValueIndex, IndexValue, Value, Index };
// How the repeats of kReduceSum are added.
enum class SumOrder : std::uint8_t { Tree, Sequence, LanesFirst };

// VectorParams::variant. The side operand, if present, is a register that takes the result of all repeats.
struct ReduceVariant {
    Reduction reduction = Reduction::Sum;
    ReduceOutput output = ReduceOutput::Value;
    SumOrder order = SumOrder::Tree;

    constexpr std::uint8_t packed() const {
        return static_cast<std::uint8_t>(index_of(reduction) | index_of(output) << 2U | index_of(order) << 4U);
    }
    static constexpr ReduceVariant of(std::uint8_t bits) {
        return {static_cast<Reduction>(bits & 3U), static_cast<ReduceOutput>((bits >> 2U) & 3U),
                static_cast<SumOrder>((bits >> 4U) & 3U)};
    }
    // The bytes of one result with its index.
    constexpr std::uint32_t bytes(DataType type) const {
        const auto element = static_cast<std::uint32_t>(bytes_of(type));
        return reduction == Reduction::Sum || output == ReduceOutput::Value ? element
               : output == ReduceOutput::Index                              ? 4
                                                                            : 2 * element;
    }
};

}  // namespace ascsim::isa
