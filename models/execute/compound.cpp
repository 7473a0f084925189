#include "models/isa/families/compound.h"

#include <cmath>

#include "models/execute/repeat.h"

namespace ascsim::execute {
namespace {

using numerics::LaneOp;
using numerics::load_element;
using numerics::store_element;
using numerics::to_double;

// Products with vector functions round a multiply-add once; the others round the product first.
void multiply_add(const Context& context, LaneOp op, DataType type, Repeat (&values)[3], std::uint32_t count) {
    const bool saturate = saturates(context.instruction.mode, type);
    if (context.spec.has(Feature::Reg)) {
        const void* sources[] = {values[0].bytes, values[1].bytes, values[2].bytes};
        numerics::lanewise(op, type, values[0].bytes, sources, count, saturate);
        return;
    }
    const void* factors[] = {values[0].bytes, values[1].bytes};
    const void* terms[] = {values[0].bytes, values[2].bytes};
    numerics::lanewise(LaneOp::Mul, type, values[0].bytes, factors, count, saturate);
    numerics::lanewise(op == LaneOp::MulAdd ? LaneOp::Add : LaneOp::AddRelu, type, values[0].bytes, terms, count,
                       saturate);
}

// Computes in the wider of the two types, then converts.
void run_formula(const Context& context, const isa::Lanes& lanes) {
    const isa::Instruction& in = context.instruction;
    const isa::Formula formula = isa::compound_formula_of(in.opcode);
    const DataType to = in.operands[0].type;
    const DataType from = in.operands[1].type;
    const DataType type = in.opcode == isa::kExpSub ? DataType::Float : bits_of(to) > bits_of(from) ? to : from;
    const Rounding rounding = in.opcode == isa::kMulsCast ? Rounding::NearestAway : Rounding::NearestEven;
    const std::uint32_t count = lanes.per_repeat();
    const unsigned arity = numerics::arity_of(formula.op);
    Repeat values[3];
    Repeat narrow;
    if (formula.sources[1] == 's') {
        const std::uint64_t scalar = scalar_of(context, lanes, isa::kSideOperand);
        numerics::fill(values[1].bytes, type, numerics::convert_bits(scalar, from, type, rounding, false), count);
    }
    for (std::uint64_t repeat = 0; repeat < lanes.repeats(); ++repeat) {
        for (unsigned s = 0; s < arity; ++s) {
            if (formula.sources[s] == 's') {
                continue;
            }
            const unsigned operand = formula.sources[s] - '0';
            const bool widens = in.operands[operand].type != type;
            (widens ? narrow : values[s]).load(context, lanes, operand, repeat);
            if (widens) {
                numerics::convert(values[s].bytes, type, narrow.bytes, from, count);
            }
        }
        if (arity == 3) {
            multiply_add(context, formula.op, type, values, count);
        } else {
            const void* sources[] = {values[0].bytes, values[1].bytes};
            numerics::lanewise(formula.op, type, values[0].bytes, sources, count,
                               !is_float(type) || saturates(in.mode, type));
        }
        if (to != type) {
            numerics::convert(narrow.bytes, to, values[0].bytes, type, count, rounding, saturates_cast(in.mode, to));
        }
        (to != type ? narrow : values[0]).store(context, lanes, 0, repeat);
    }
}

// Calls lane(a, b, results, index) for every lane, with the repeats of the sources and the destinations.
template <typename Lane>
void run_lanes(const Context& context, const isa::Lanes& lanes, Lane lane) {
    const isa::Opcode opcode = context.instruction.opcode;
    Repeat sources[2];
    Repeat results[2];
    for (std::uint64_t repeat = 0; repeat < lanes.repeats(); ++repeat) {
        sources[0].load(context, lanes, 1, repeat);
        if (opcode != isa::kComplexAbs) {
            sources[1].load(context, lanes, 2, repeat);
        }
        for (std::size_t i = 0; i < lanes.per_repeat(); ++i) {
            lane(sources[0].bytes, sources[1].bytes, results, i);
        }
        results[0].store(context, lanes, 0, repeat);
        if (opcode == isa::kMull) {
            results[1].store(context, lanes, 3, repeat);
        }
    }
}

// Hardware keeps ten bits of the scale's fraction, and adds the offset to a 9-bit product.
std::uint8_t dequantize(std::int16_t value, std::uint64_t word) {
    const double scale = to_double(word & 0xffffe000U, DataType::Float);
    const auto offset = static_cast<int>(((word >> 37U) & 0x1ffU) ^ 0x100U) - 0x100;
    const bool is_signed = ((word >> 46U) & 1U) != 0;
    const double product = std::nearbyint(value * scale);
    const int sum = static_cast<int>(std::isnan(product) ? 0 : std::clamp(product, -256.0, 255.0)) + offset;
    return static_cast<std::uint8_t>(std::clamp(sum, is_signed ? -128 : 0, is_signed ? 127 : 255));
}

void run_dequant(const Context& context) {
    const isa::Instruction& in = context.instruction;
    const isa::Lanes lanes(in, 0b10);
    const isa::VectorParams& params = lanes.params();
    std::uint64_t words[isa::kDequantLanes];
    std::fill(std::begin(words), std::end(words), params.scalar);
    if (in.operands[isa::kSideOperand].present()) {
        std::memcpy(words, context.start_of(isa::kSideOperand), sizeof words);
    }
    std::uint8_t* first = context.start_of(0) + ((params.variant & isa::kUpperHalfBlock) != 0 ? isa::kDequantLanes : 0);
    Repeat source;
    for (std::uint64_t repeat = 0; repeat < lanes.repeats(); ++repeat) {
        source.load(context, lanes, 1, repeat);
        lanes.for_each_span(repeat, [&](std::uint64_t lane, std::uint64_t end) {
            for (; lane < end; ++lane) {
                const std::uint64_t column = lane % isa::kDequantLanes;
                const auto value = static_cast<std::int16_t>(load_element(source.bytes, DataType::Int16, lane));
                first[repeat * params.repeat_stride[0] + lane / isa::kDequantLanes * params.block_stride[0] + column] =
                    dequantize(value, words[column]);
            }
        });
    }
}

void run_compound(Context& context) {
    const isa::Instruction& in = context.instruction;
    if (in.opcode == isa::kCastDequant) {
        return run_dequant(context);
    }
    const isa::Lanes lanes(in);
    const DataType to = in.operands[0].type;
    const DataType from = in.operands[1].type;
    const bool saturate = saturates(in.mode, to);
    const auto rounded = [&](double value) {
        return numerics::from_double(value, to, Rounding::NearestEven, saturate);
    };
    switch (in.opcode) {
        case isa::kAddDeqRelu:
            return run_lanes(context, lanes, [&](const void* a, const void* b, Repeat* results, std::size_t i) {
                const auto sum = static_cast<std::int32_t>(load_element(a, from, i) + load_element(b, from, i));
                const double value = sum * to_double(lanes.params().scalar, to);
                store_element(results[0].bytes, to, i, rounded(value <= 0 ? 0 : value));
            });
        case isa::kComplexAbs:
            return run_lanes(context, lanes, [&](const void* a, const void* /*b*/, Repeat* results, std::size_t i) {
                const auto part = [&](std::size_t index) { return to_double(load_element(a, to, index), to); };
                store_element(results[0].bytes, to, i, rounded(std::hypot(part(2 * i), part(2 * i + 1))));
            });
        case isa::kMull:
            return run_lanes(context, lanes, [&](const void* a, const void* b, Repeat* results, std::size_t i) {
                const std::uint64_t sign = is_signed_integer(from) ? 0x80000000U : 0;
                const auto factor = [&](const void* array) { return (load_element(array, from, i) ^ sign) - sign; };
                store_element(results[0].bytes, to, i, factor(a) * factor(b));
                store_element(results[1].bytes, to, i, factor(a) * factor(b) >> 32U);
            });
        default:
            return run_formula(context, lanes);
    }
}

const Registration kRegistration{isa::Family::Compound, run_compound};

}  // namespace
}  // namespace ascsim::execute
