#include "models/isa/families/compound.h"

#include <array>

#include "models/isa/families/lane_maps.h"
#include "models/isa/lanes.h"
#include "models/isa/reserve.h"

namespace ascsim::isa {
namespace {

using numerics::LaneOp;
using namespace types;

constexpr TypeSet k64 = kS64 | kU64;

// What a call can produce from a source type: Support lists the destination's types.
struct Conversion {
    DataType from = DataType::None;
    Support to;
};

struct Row {
    Opcode opcode;
    const char* name;
    Formula formula;
    Support same;  // types that it takes and produces alike
    std::array<Conversion, 4> conversions = {};
};

constexpr Support after_first(TypeSet set) { return {0, set, set, set, set}; }

constexpr std::array<Conversion, 4> kRectifiedCasts{{{DataType::Half, after_first(kS8)},
                                                     {DataType::Int16, {0, kS8, 0, kS8, kS8}},
                                                     {DataType::Float, after_first(kF16)},
                                                     {DataType::Int64, newest_only(kF32 | kS32)}}};

// In opcode order.
constexpr Row kRows[] = {
    {kAxpy,
     "Axpy",
     {LaneOp::MulAdd, "1s0"},
     {kFloats, kFloats, kFloats, kFloats, kFloats | kBf16 | k64},
     {{{DataType::Half, everywhere(kF32)}}}},
    {kMulAddDst,
     "MulAddDst",
     {LaneOp::MulAdd, "120"},
     {0, kFloats, kFloats | kS16 | kU16 | kS32 | kU32, kFloats, kFloats | k64},
     {{{DataType::Half, {0, kF32, 0, kF32, kF32}}}}},
    {kFusedMulAdd, "FusedMulAdd", {LaneOp::MulAdd, "102"}, {0, kFloats, kFloats, kFloats, kFloats | kBf16 | k64}},
    {kMulAddRelu, "MulAddRelu", {LaneOp::MulAddRelu, "102"}, {0, kFloats, kFloats, kFloats, kFloats | k64}},
    {kAddReluCast, "AddReluCast", {LaneOp::AddRelu, "12"}, {}, kRectifiedCasts},
    {kSubReluCast, "SubReluCast", {LaneOp::SubRelu, "12"}, {}, kRectifiedCasts},
    {kMulCast,
     "MulCast",
     {LaneOp::Mul, "12"},
     {},
     {{{DataType::Half, after_first(kS8 | kU8)}, {DataType::Int64, newest_only(kF32 | kS32)}}}},
    {kMulsCast, "MulsCast", {LaneOp::Mul, "1s"}, {}, {{{DataType::Float, newest_only(kF16)}}}},
    {kExpSub,
     "ExpSub",
     {LaneOp::ExpSub, "12"},
     newest_only(kFloats),
     {{{DataType::Half, newest_only(kF32)}, {DataType::Float, newest_only(kF16)}}}},
    {kAddDeqRelu, "AddDeqRelu", {LaneOp::Add, "12"}, {}, {{{DataType::Int32, {0, kF16, 0, kF16, kF16}}}}},
    {kComplexAbs,
     "Abs of complex numbers",
     {LaneOp::Abs, "1"},
     {},
     {{{DataType::Complex32, newest_only(kF16)}, {DataType::Complex64, newest_only(kF32)}}}},
    {kMull, "Mull", {LaneOp::Mul, "12"}, newest_only(kS32 | kU32)},
};

Support results_of(const Row& row) {
    Support all = row.same;
    for (const Conversion& conversion : row.conversions) {
        const Support& to = conversion.to;
        all = {all.v1001 | to.v1001, all.v2002 | to.v2002, all.v3002 | to.v3002, all.v2201 | to.v2201,
               all.v3510 | to.v3510};
    }
    return all;
}

template <typename Visit>
void for_each_source(const Instruction& in, Visit visit) {
    for (const char* source = compound_formula_of(in.opcode).sources; *source != 0; ++source) {
        if (*source != 's') {
            visit(static_cast<std::uint8_t>(*source - '0'));
        }
    }
}

VectorClass cost_of(const Instruction& in) {
    const Operand* place = in.operands;
    if (in.opcode == kExpSub || in.opcode == kComplexAbs) {
        return VectorClass::Transcendental32;
    }
    // UB gives two reads a cycle, so a third distinct source halves the rate.
    const bool three_reads = in.opcode >= kMulAddDst && in.opcode <= kMulAddRelu &&
                             place[0].address != place[1].address && place[0].address != place[2].address &&
                             place[1].address != place[2].address;
    return three_reads || in.opcode == kAddDeqRelu ? VectorClass::Fused : VectorClass::Simple;
}

void describe_compound(const Instruction& in, const ChipSpec& spec, Description& d) {
    const Row& row = kRows[in.opcode - kAxpy];
    const DataType to = in.operands[0].type;
    const DataType from = in.operands[1].type;
    bool known = from == to && lists(row.same, spec, to);
    for (const Conversion& conversion : row.conversions) {
        known = known || (conversion.from == from && lists(conversion.to, spec, to));
    }
    for_each_source(
        in, [&](std::uint8_t operand) { known = known && (operand == 0 || in.operands[operand].type == from); });
    if (!known || (in.opcode == kMull && in.operands[3].type != to)) {
        d.refuse(Rule::Unsupported,
                 std::string("cannot make ") + name_of(to) + " from " + name_of(from) + " on " + spec.name,
                 "compute and Cast in separate calls");
        return;
    }
    const Lanes lanes(in);
    if (!lanes.describe(d, cost_of(in))) {
        return;
    }
    d.work.operations *= 2;
    if (in.opcode == kAddDeqRelu) {
        use_scratch(spec, d, bytes_of(from, lanes.total()));
    } else {
        use_scratch_under_mask(in, spec, d);
    }
    for_each_source(in, [&](std::uint8_t operand) { lanes.add_access(d, operand, AccessKind::Read); });
    lanes.add_access(d, 0, AccessKind::Write);
    if (in.opcode == kMull) {
        lanes.add_access(d, 3, AccessKind::Write);
    }
    describe_scalar(in, lanes, kSideOperand, false, spec, d);
    if (in.opcode != kAddReluCast || to != DataType::Float) {
        require_count_form(lanes, from, d);
    }
    const bool widens_sum = (in.opcode == kAxpy || in.opcode == kMulAddDst) && from != to;
    for_each_source(in, [&](std::uint8_t operand) {
        if (operand != 0 && widens_sum) {
            forbid_overlap(d, operand, 0, "adds half to float, and then allows no overlap with its destination");
        } else if (operand != 0) {
            lanes.check_overlap(d, operand);
        }
    });
    if (in.opcode == kAddDeqRelu && lanes.params().scalar == 0) {
        d.object(Rule::Parameter, "scales its sums by 0", "call SetDeqScale before it");
    }
}

void compound_lanes(const Instruction& in, const ChipSpec& /*spec*/, LaneSink& sink) {
    const Lanes lanes(in);
    for_each_source(in, [&](std::uint8_t operand) { lanes.feed(sink, operand); });
}

void describe_dequant(const Instruction& in, const ChipSpec& spec, Description& d) {
    const Lanes lanes(in, 0b10);
    if (!lanes.describe(d, VectorClass::Cast) || !d.require_space(in, 0, {Space::UB})) {
        return;
    }
    const VectorParams& params = lanes.params();
    const std::uint64_t half = (params.variant & kUpperHalfBlock) != 0 ? kDequantLanes : 0;
    use_scratch_under_mask(in, spec, d);
    lanes.add_access(d, 1, AccessKind::Read);
    lanes.for_each_group([&](std::uint64_t repeat, std::uint64_t count) {
        lanes.for_each_piece(repeat, kDequantLanes, [&](std::uint32_t lane, std::uint32_t end) {
            const std::uint64_t offset = repeat * params.repeat_stride[0] +
                                         std::uint64_t{lane / kDequantLanes} * params.block_stride[0] + half +
                                         lane % kDequantLanes;
            d.write(in, 0, {offset, end - lane, {{count, params.repeat_stride[0]}}});
        });
    });
    if (in.operands[kSideOperand].present() && d.require_space(in, kSideOperand, {Space::UB})) {
        d.read(in, kSideOperand, {0, kDequantLanes * sizeof(std::uint64_t)});
    }
    if (in.operands[0].type == DataType::UInt16) {
        lanes.check_overlap(d, 1);
    }
}

std::vector<Definition> definitions() {
    std::vector<Definition> all;
    for (const Row& row : kRows) {
        all.push_back({row.opcode, row.name, Engine::Vector, results_of(row), &kVectorLayout, describe_compound,
                       Overlap::Custom, compound_lanes});
    }
    all.push_back({kCastDequant,
                   "CastDequant",
                   Engine::Vector,
                   {0, kS16, 0, kS16, kS16, Feature::None, 1},
                   &kVectorLayout,
                   describe_dequant,
                   Overlap::Custom,
                   dequant_lanes});
    return all;
}

const Registration kRegistration{definitions()};

}  // namespace

Formula compound_formula_of(Opcode opcode) { return kRows[opcode - kAxpy].formula; }

}  // namespace ascsim::isa
