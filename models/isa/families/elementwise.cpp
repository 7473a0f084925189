#include "models/isa/families/elementwise.h"

#include "models/isa/families/lane_maps.h"
#include "models/isa/lanes.h"
#include "models/isa/reserve.h"

namespace ascsim::isa {
namespace {

using numerics::LaneOp;
using namespace types;

struct Row {
    Opcode opcode;
    const char* name;
    Formula formula;
    Support support;
    Overlap overlap = Overlap::InPlace;
};

constexpr TypeSet kCommon = kFloats | kS16 | kS32;
constexpr TypeSet k16 = kS16 | kU16;
constexpr TypeSet k16And32 = k16 | kS32 | kU32;
constexpr TypeSet k64 = kS64 | kU64;
constexpr TypeSet kReals = kFloats | kBf16;
// A column for atlas-training, one for the three sets after it, and one for the sets with vector functions.
constexpr Support by_age(TypeSet oldest, TypeSet middle, TypeSet newest) {
    return {oldest, middle, middle, middle, newest};
}
constexpr Support kSum = by_age(kFloats | kS32, kCommon, kIntegers | kReals | kComplex);
constexpr Support kProduct = by_age(kFloats | kS32, kCommon, k16And32 | k64 | kReals | kComplex);
constexpr Support kExtreme = by_age(kFloats | kS32, kCommon, kIntegers | kReals);
constexpr Support kExtremeWithScalar = by_age(0, kCommon, kCommon | kS8 | kU8 | kBf16 | k64);
// Only the general rule on overlap lists int32_t for these.
constexpr Support kRectified{0, kCommon, kFloats | kS32, kCommon, kCommon | k64};
constexpr Support kLogic = by_age(k16, k16, kIntegers);
constexpr Support kShift{0, 0, k16And32, k16And32, kIntegers};
constexpr Support kReal = everywhere(kFloats);
constexpr TypeSet kScalable = kCommon | kBf16 | k64 | kComplex;

// In opcode order.
constexpr Row kRows[] = {
    {kAdd, "Add", {LaneOp::Add, "12"}, kSum, Overlap::Accumulate},
    {kSub, "Sub", {LaneOp::Sub, "12"}, kSum, Overlap::Accumulate},
    {kMul, "Mul", {LaneOp::Mul, "12"}, kProduct, Overlap::Accumulate},
    {kDiv, "Div", {LaneOp::Div, "12"}, by_age(kFloats, kFloats, kFloats | k16And32 | k64 | kComplex)},
    {kMax, "Max", {LaneOp::Max, "12"}, kExtreme, Overlap::Accumulate},
    {kMin, "Min", {LaneOp::Min, "12"}, kExtreme, Overlap::Accumulate},
    {kAddRelu, "AddRelu", {LaneOp::AddRelu, "12"}, kRectified, Overlap::Accumulate},
    {kSubRelu, "SubRelu", {LaneOp::SubRelu, "12"}, kRectified, Overlap::Accumulate},
    {kAnd, "And", {LaneOp::And, "12"}, kLogic},
    {kOr, "Or", {LaneOp::Or, "12"}, kLogic},
    {kAdds, "Adds", {LaneOp::Add, "1s"}, by_age(kFloats, kCommon, kScalable | kS8 | kU8)},
    {kMuls, "Muls", {LaneOp::Mul, "1s"}, by_age(kFloats, kCommon, kScalable)},
    {kMaxs, "Maxs", {LaneOp::Max, "1s"}, kExtremeWithScalar},
    {kMins, "Mins", {LaneOp::Min, "1s"}, kExtremeWithScalar},
    {kLeakyRelu, "LeakyRelu", {LaneOp::LeakyRelu, "1s"}, by_age(0, kFloats, kFloats)},
    {kShiftLeft, "ShiftLeft", {LaneOp::ShiftLeft, "1s"}, kShift},
    {kShiftRight, "ShiftRight", {LaneOp::ShiftRight, "1s"}, kShift},
    {kAbs, "Abs", {LaneOp::Abs, "1"}, {kFloats, kFloats, kFloats | kS16, kFloats, kCommon | kS8 | kS64}},
    {kRelu, "Relu", {LaneOp::Relu, "1"}, by_age(kF16, kFloats | kS32, kFloats | kS32 | kS64)},
    {kExp, "Exp", {LaneOp::Exp, "1"}, kReal},
    {kLn, "Ln", {LaneOp::Ln, "1"}, kReal},
    {kSqrt, "Sqrt", {LaneOp::Sqrt, "1"}, kReal},
    {kRsqrt, "Rsqrt", {LaneOp::Rsqrt, "1"}, kReal},
    {kReciprocal, "Reciprocal", {LaneOp::Reciprocal, "1"}, by_age(kFloats, kFloats, kFloats | k64)},
    {kNot, "Not", {LaneOp::Not, "1"}, by_age(k16, k16, kIntegers | kFloats)},
    {kDuplicate,
     "Duplicate",
     {LaneOp::Copy, "s"},
     by_age(k16And32 | kReals, k16And32 | kReals, kAny & ~kS4),
     Overlap::Custom},
    {kVectorCopy, "Copy", {LaneOp::Copy, "1"}, {0, 0, k16And32 | kReals, k16And32 | kReals, kAny & ~kS4}},
    {kSubs, "Subs", {LaneOp::Sub, "1s"}, newest_only(kScalable)},
    {kDivs, "Divs", {LaneOp::Div, "1s"}, newest_only(kFloats | k64 | kComplex)},
    {kAnds, "Ands", {LaneOp::And, "1s"}, newest_only(k16 | k64)},
    {kOrs, "Ors", {LaneOp::Or, "1s"}, newest_only(k16 | k64)},
    {kNeg, "Neg", {LaneOp::Neg, "1"}, newest_only(kCommon | kS8 | kS64)},
    {kPrelu, "Prelu", {LaneOp::LeakyRelu, "12"}, newest_only(kFloats)},
    {kAbsSub, "AbsSub", {LaneOp::AbsSub, "12"}, newest_only(kFloats)},
    {kShiftLeftEach, "ShiftLeft by a tensor", {LaneOp::ShiftLeft, "12"}, newest_only(kIntegers)},
    {kShiftRightEach, "ShiftRight by a tensor", {LaneOp::ShiftRight, "12"}, newest_only(kIntegers)},
};

constexpr Support kRoundsShifts{0, 0, 0, kIntegers, 0};

VectorClass cost_of(LaneOp op, DataType type) {
    const bool narrow = bits_of(type) <= 16;
    switch (op) {
        case LaneOp::Div:
            return narrow ? VectorClass::Divide16 : VectorClass::Divide32;
        case LaneOp::Exp:
        case LaneOp::Ln:
        case LaneOp::Sqrt:
            return narrow ? VectorClass::Transcendental16 : VectorClass::Transcendental32;
        default:
            return VectorClass::Simple;
    }
}

template <typename Visit>
void for_each_source(const Instruction& in, Visit visit) {
    for (const char* source = formula_of(in.opcode).sources; *source != 0; ++source) {
        if (*source != 's') {
            visit(static_cast<std::uint8_t>(*source - '0'));
        }
    }
}

void check_shift(const Instruction& in, const VectorParams& params, const ChipSpec& spec, Description& d) {
    const DataType type = in.operands[0].type;
    const unsigned spare = is_signed_integer(type) ? 64 - bits_of(type) : 0;
    const std::int64_t distance = static_cast<std::int64_t>(params.scalar << spare) >> spare;
    if (!spec.has(Feature::Reg)) {
        d.require_range("scalarValue", distance, 0, bits_of(type));
    } else if (is_signed_integer(type)) {
        d.require_range("scalarValue", distance, 0, INT64_MAX);
    }
    if ((params.variant & kRoundShift) != 0 && !lists(kRoundsShifts, spec, type)) {
        d.refuse(Rule::Unsupported, "cannot round on " + spec.name, "pass false as roundEn");
    }
}

void describe_elementwise(const Instruction& in, const ChipSpec& spec, Description& d) {
    const Lanes lanes(in);
    if (!lanes.describe(d, cost_of(formula_of(in.opcode).op, in.operands[0].type))) {
        return;
    }
    for_each_source(in, [&](std::uint8_t operand) {
        if (bits_of(in.operands[operand].type) != bits_of(in.operands[0].type)) {
            d.refuse(Rule::Unsupported, "is given operands of different widths", "convert them with Cast first");
        }
        lanes.add_access(d, operand, AccessKind::Read);
    });
    lanes.add_access(d, 0, AccessKind::Write);
    describe_scalar(in, lanes, kSideOperand, (lanes.params().variant & kScalarFirst) != 0, spec, d);
    use_scratch_under_mask(in, spec, d);
    if (in.opcode != kVectorCopy) {
        require_count_form(lanes, in.operands[0].type, d);
    }
    if (in.opcode == kShiftLeft || in.opcode == kShiftRight) {
        check_shift(in, lanes.params(), spec, d);
    }
}

void elementwise_lanes(const Instruction& in, const ChipSpec& spec, LaneSink& sink) {
    using numerics::LaneOp;
    const LaneOp op = formula_of(in.opcode).op;
    if (op == LaneOp::And || op == LaneOp::Or || op == LaneOp::ShiftLeft || op == LaneOp::ShiftRight) {
        return bitwise_lanes(in, spec, sink);
    }
    const Lanes lanes(in);
    for_each_source(in, [&](std::uint8_t operand) { lanes.feed(sink, operand); });
}

std::vector<Definition> definitions() {
    std::vector<Definition> all;
    for (const Row& row : kRows) {
        all.push_back({row.opcode, row.name, Engine::Vector, row.support, &kVectorLayout, describe_elementwise,
                       row.overlap, elementwise_lanes});
    }
    return all;
}

const Registration kRegistration{definitions()};

}  // namespace

Formula formula_of(Opcode opcode) { return kRows[opcode - kAdd].formula; }

}  // namespace ascsim::isa
