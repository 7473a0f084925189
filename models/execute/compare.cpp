#include "models/isa/families/compare.h"

#include "models/execute/repeat.h"
#include "models/numerics/lanewise.h"

namespace ascsim::execute {
namespace {

using isa::kSideOperand;

// With NaN on either side, these types do not even compare as unequal.
constexpr isa::Support kNaNFailsAll{0, 0, 0, isa::types::kFloats, 0};

void less_or_greater(DataType type, std::uint8_t* truth, const void* left, const void* right, std::uint32_t count) {
    std::uint8_t greater[isa::kRepeatBytes];
    numerics::compare(numerics::Comparison::Less, type, truth, left, right, count);
    numerics::compare(numerics::Comparison::Greater, type, greater, left, right, count);
    for (std::uint32_t lane = 0; lane < count; ++lane) {
        truth[lane] |= greater[lane];
    }
}

void run_compare(const Context& context) {
    const isa::Instruction& in = context.instruction;
    const bool with_scalar = in.opcode == isa::kCompareScalar;
    const isa::Lanes lanes(in, with_scalar ? 0b10 : 0b110);
    const isa::VectorParams& params = lanes.params();
    const DataType type = in.operands[1].type;
    const auto comparison = static_cast<numerics::Comparison>(params.variant & isa::kCompareModeBits);
    const bool swapped = (params.variant & isa::kScalarOnLeft) != 0;
    const bool to_mask = in.opcode == isa::kCompareToMask;
    const std::uint32_t count = lanes.per_repeat();
    Repeat sides[2];
    if (with_scalar) {
        numerics::fill(sides[1].bytes, type, scalar_of(context, lanes, kSideOperand), count);
    }
    for (std::uint64_t repeat = 0; repeat < (to_mask ? std::min<std::uint64_t>(1, lanes.repeats()) : lanes.repeats());
         ++repeat) {
        sides[0].load(context, lanes, 1, repeat);
        if (!with_scalar) {
            sides[1].load(context, lanes, 2, repeat);
        }
        std::uint8_t truth[isa::kRepeatBytes];
        const void* left = sides[swapped ? 1 : 0].bytes;
        const void* right = sides[swapped ? 0 : 1].bytes;
        if ((params.variant & isa::kCompareDoubles) != 0 && type == DataType::UInt64) {
            numerics::compare_doubles(comparison, truth, left, right, count);
        } else if (comparison == numerics::Comparison::NotEqual && isa::lists(kNaNFailsAll, context.spec, type)) {
            less_or_greater(type, truth, left, right, count);
        } else {
            numerics::compare(comparison, type, truth, left, right, count);
        }
        std::uint8_t bits[isa::kRepeatBytes / 8] = {};
        if (to_mask && (params.variant & isa::kKeepsOtherBits) != 0) {
            std::memcpy(bits, context.start_of(0), isa::kCompareMaskBytes);
        }
        std::uint32_t reach = 0;
        lanes.for_each_span(repeat, [&](std::uint32_t lane, std::uint32_t end) {
            for (reach = end; lane < end; ++lane) {
                bits[lane / 8] = (bits[lane / 8] & ~(1U << (lane % 8))) | truth[lane] << (lane % 8);
            }
        });
        std::memcpy(context.start_of(0) + repeat * count / 8, bits,
                    to_mask ? isa::kCompareMaskBytes : ceil_div(params.counter ? reach : count, 8));
    }
}

// Null if the address in the compare mask is out of range.
const std::uint8_t* selection_bits(Context& context, const isa::Lanes& lanes, isa::SelectMode mode) {
    const std::uint8_t* side = context.start_of(kSideOperand);
    if (mode == isa::kSameBits || context.instruction.operands[kSideOperand].space == Space::UB) {
        return side;
    }
    std::uint64_t reach = 0;
    lanes.for_each_span(lanes.repeats() - 1, [&](std::uint32_t /*first*/, std::uint32_t end) { reach = end; });
    return context.touch(3, isa::AccessKind::Read, numerics::load_element(side, DataType::UInt32, 0),
                         ceil_div((lanes.repeats() - 1) * lanes.per_repeat() + reach, 8));
}

template <typename Element>
void blend(Repeat& result, const Repeat& other, const std::uint8_t* bits, bool keep, std::uint32_t lane,
           std::uint32_t end) {
    for (; lane < end; ++lane) {
        if (((bits[lane / 8] >> (lane % 8) & 1U) != 0) != keep) {
            std::memcpy(result.bytes + lane * sizeof(Element), other.bytes + lane * sizeof(Element), sizeof(Element));
        }
    }
}

void run_select(Context& context) {
    const isa::Instruction& in = context.instruction;
    const std::uint8_t variant = in.params<isa::VectorParams>().variant;
    const auto mode = static_cast<isa::SelectMode>(variant & isa::kCompareModeBits);
    const isa::Lanes lanes(in, mode == isa::kTensorScalar ? 0b11 : 0b111);
    const DataType type = in.operands[0].type;
    const std::uint8_t* bits = lanes.repeats() == 0 ? nullptr : selection_bits(context, lanes, mode);
    if (bits == nullptr) {
        return;
    }
    const auto blend_lanes = bits_of(type) == 8    ? blend<std::uint8_t>
                             : bits_of(type) == 16 ? blend<std::uint16_t>
                             : bits_of(type) == 32 ? blend<std::uint32_t>
                                                   : blend<std::uint64_t>;
    Repeat result;
    Repeat other;
    if (mode == isa::kTensorScalar) {
        numerics::fill(other.bytes, type, scalar_of(context, lanes, 3), lanes.per_repeat());
    }
    for (std::uint64_t repeat = 0; repeat < lanes.repeats(); ++repeat) {
        result.load(context, lanes, 1, repeat);
        if (mode != isa::kTensorScalar) {
            other.load(context, lanes, 2, repeat);
        }
        const std::uint8_t* row = bits + (mode == isa::kSameBits ? 0 : repeat * lanes.per_repeat() / 8);
        lanes.for_each_span(repeat, [&](std::uint32_t first, std::uint32_t end) {
            blend_lanes(result, other, row, (variant & isa::kScalarOnLeft) == 0, first, end);
        });
        result.store(context, lanes, 0, repeat);
    }
}

void run_family(Context& context) {
    switch (context.instruction.opcode) {
        case isa::kSelect:
            return run_select(context);
        case isa::kGetCompareMask:
        case isa::kSetCompareMask:
            std::memcpy(context.start_of(0), context.start_of(1), isa::kCompareMaskBytes);
            return;
        default:
            return run_compare(context);
    }
}

const Registration kRegistration{isa::Family::Compare, run_family};

}  // namespace
}  // namespace ascsim::execute
