#include "models/isa/families/elementwise.h"

#include "models/isa/lanes.h"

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
constexpr TypeSet k16And32 = kS16 | kU16 | kS32 | kU32;
constexpr Support kArithmetic{kFloats | kS32, kCommon, kCommon, kCommon, kIntegers | kFloats | kBf16 | kComplex};
constexpr Support kWithScalar{kFloats, kCommon, kCommon, kCommon, kIntegers | kFloats | kBf16 | kComplex};
constexpr Support kRectified = everywhere(kFloats | kS16 | kS32);
constexpr Support kLogic{kS16 | kU16, kS16 | kU16, kS16 | kU16, kS16 | kU16, kIntegers};
constexpr Support kShift{0, 0, k16And32, k16And32, kIntegers};
constexpr Support kReal = everywhere(kFloats);
constexpr Support kMovable{k16And32 | kFloats, k16And32 | kFloats, k16And32 | kFloats | kBf16,
                           k16And32 | kFloats | kBf16, kAny};

// In opcode order.
constexpr Row kRows[] = {
    {kAdd, "Add", {LaneOp::Add, "12"}, kArithmetic, Overlap::Accumulate},
    {kSub, "Sub", {LaneOp::Sub, "12"}, kArithmetic, Overlap::Accumulate},
    {kMul, "Mul", {LaneOp::Mul, "12"}, kArithmetic, Overlap::Accumulate},
    {kDiv,
     "Div",
     {LaneOp::Div, "12"},
     {kFloats, kFloats, kFloats, kFloats, kFloats | k16And32 | kS64 | kU64 | kComplex}},
    {kMax, "Max", {LaneOp::Max, "12"}, kArithmetic, Overlap::Accumulate},
    {kMin, "Min", {LaneOp::Min, "12"}, kArithmetic, Overlap::Accumulate},
    {kAddRelu, "AddRelu", {LaneOp::AddRelu, "12"}, kRectified, Overlap::Accumulate},
    {kSubRelu, "SubRelu", {LaneOp::SubRelu, "12"}, kRectified, Overlap::Accumulate},
    {kAnd, "And", {LaneOp::And, "12"}, kLogic},
    {kOr, "Or", {LaneOp::Or, "12"}, kLogic},
    {kAdds, "Adds", {LaneOp::Add, "1s"}, kWithScalar},
    {kMuls, "Muls", {LaneOp::Mul, "1s"}, kWithScalar},
    {kMaxs, "Maxs", {LaneOp::Max, "1s"}, kWithScalar},
    {kMins, "Mins", {LaneOp::Min, "1s"}, kWithScalar},
    {kLeakyRelu, "LeakyRelu", {LaneOp::LeakyRelu, "1s"}, {0, kFloats, kFloats, kFloats, kFloats}},
    {kShiftLeft, "ShiftLeft", {LaneOp::ShiftLeft, "1s"}, kShift},
    {kShiftRight, "ShiftRight", {LaneOp::ShiftRight, "1s"}, kShift},
    {kAbs, "Abs", {LaneOp::Abs, "1"}, {kFloats, kFloats | kS16, kFloats, kFloats, kFloats | kS8 | kS16 | kS32 | kS64}},
    {kRelu, "Relu", {LaneOp::Relu, "1"}, {kF16, kFloats | kS32, kFloats | kS32, kFloats | kS32, kFloats | kS32 | kS64}},
    {kExp, "Exp", {LaneOp::Exp, "1"}, kReal},
    {kLn, "Ln", {LaneOp::Ln, "1"}, kReal},
    {kSqrt, "Sqrt", {LaneOp::Sqrt, "1"}, kReal},
    {kRsqrt, "Rsqrt", {LaneOp::Rsqrt, "1"}, kReal},
    {kReciprocal, "Reciprocal", {LaneOp::Reciprocal, "1"}, kReal},
    {kNot, "Not", {LaneOp::Not, "1"}, kLogic},
    {kDuplicate, "Duplicate", {LaneOp::Copy, "s"}, kMovable},
    {kVectorCopy, "Copy", {LaneOp::Copy, "1"}, kMovable},
};

VectorClass cost_of(LaneOp op, DataType type) {
    const bool narrow = bits_of(type) <= 16;
    switch (op) {
        case LaneOp::Div:
            return narrow ? VectorClass::Divide16 : VectorClass::Divide32;
        case LaneOp::Exp:
        case LaneOp::ExpSub:
        case LaneOp::Ln:
        case LaneOp::Sqrt:
            return narrow ? VectorClass::Transcendental16 : VectorClass::Transcendental32;
        case LaneOp::MulAdd:
        case LaneOp::MulAddRelu:
            return VectorClass::Fused;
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

void describe_elementwise(const Instruction& in, const ChipSpec& /*spec*/, Description& d) {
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
}

void elementwise_lanes(const Instruction& in, const ChipSpec& /*spec*/, LaneSink& sink) {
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
