#include "models/isa/families/reduce_layout.h"
#include "models/isa/reserve.h"

namespace ascsim::isa {
namespace {

using namespace types;

constexpr unsigned kSource = 0b10;

VectorClass cost_of(const Instruction& in) {
    const bool narrow = bits_of(in.operands[1].type) <= 16;
    return in.opcode == kReducePair    ? VectorClass::Simple
           : in.opcode == kReduceBlock ? (narrow ? VectorClass::BlockReduce16 : VectorClass::BlockReduce32)
                                       : (narrow ? VectorClass::Reduce16 : VectorClass::Reduce32);
}

bool check_types(const Instruction& in, ReduceVariant variant, Description& d) {
    const DataType from = in.operands[1].type;
    const bool widens = in.opcode == kReduceRepeat && variant.reduction == Reduction::Sum;
    const DataType to = widens && from == DataType::Int16    ? DataType::Int32
                        : widens && from == DataType::UInt16 ? DataType::UInt32
                                                             : from;
    if (in.operands[0].type != to) {
        d.refuse(Rule::Unsupported,
                 std::string("cannot reduce ") + name_of(from) + " into " + name_of(in.operands[0].type),
                 std::string("use a destination of ") + name_of(to));
    }
    d.require_range("reduceType", static_cast<std::int64_t>(variant.reduction), 0, in.opcode == kReducePair ? 0 : 2);
    return !d.refused() && (sums_into_register(in) || d.require_space(in, 0, {Space::UB}));
}

void describe_register(const Instruction& in, ReduceVariant variant, Description& d) {
    const std::uint8_t operand = register_operand(in);
    if (in.operands[operand].present() && d.require_space(in, operand, {Space::SPR})) {
        const bool is_sum = variant.reduction == Reduction::Sum;
        d.write(in, operand, {0, is_sum ? kSumRegisterBytes : bytes_of(in.operands[0].type, 2)},
                Access::kOrderedInPipe);
    }
}

// A bit per ReduceOutput, in place of types.
constexpr Support kOutputs{0b0001, 0b0011, 0b0101, 0b1111, 0b1111};
constexpr Support kAcceptsStrideZero{0, kAny, kAny, kAny, kAny};

void describe_partial(const Instruction& in, const ChipSpec& spec, Description& d) {
    const Lanes lanes(in, kSource);
    const ReduceVariant variant = ReduceVariant::of(lanes.params().variant);
    if (!lanes.describe(d, cost_of(in)) || !check_types(in, variant, d)) {
        return;
    }
    const std::uint64_t stride = lanes.params().repeat_stride[0];
    if (in.opcode == kReduceRepeat && variant.reduction != Reduction::Sum &&
        ((kOutputs.on(spec) >> index_of(variant.output)) & 1U) == 0) {
        d.object(Rule::Unsupported, "does not have this ReduceOrder on " + spec.name, "use ORDER_VALUE_INDEX");
    }
    if (stride == 0 && kAcceptsStrideZero.on(spec) == 0) {
        d.object(Rule::Parameter, "has a dstRepStride of 0, which " + spec.name + " does not allow", "use at least 1");
    }
    use_scratch_under_mask(in, spec, d);
    const std::uint32_t width = lanes_per_result(in, lanes);
    const std::uint64_t size = variant.bytes(in.operands[0].type);
    const std::uint64_t row = lanes.per_repeat() / width * size;
    d.alignment[0] = static_cast<std::uint32_t>(std::min<std::uint64_t>(row, kBlockBytes));
    lanes.add_access(d, 1, AccessKind::Read);
    if (d.accesses.empty()) {
        return;
    }
    lanes.for_each_group([&](std::uint64_t repeat, std::uint64_t count) {
        std::uint64_t used = 0;
        for_each_result(lanes, repeat, width, [&](std::uint32_t first, std::uint32_t end) {
            d.write(in, 0, {repeat * stride + first * size, (end - first) * size, {{count, stride}}});
            used += (end - first) * size;
        });
        if (used != row && fills_unused_results(in, lanes, spec)) {
            d.write(in, 0, {repeat * stride, row, {{count, stride}}}, Access::kPadding);
        }
    });
    describe_register(in, variant, d);
    if (may_overlap(d, 1)) {
        forbid_reading_results(
            d, lanes.repeats(),
            [&](std::uint64_t repeat, auto emit) {
                lanes.for_each_interval(1, repeat, [&](std::uint32_t /*lane*/, Interval bytes) { emit(bytes); });
            },
            [&](std::uint64_t repeat, auto emit) {
                const std::uint64_t at = in.operands[0].address + repeat * stride;
                for_each_result(lanes, repeat, width, [&](std::uint32_t first, std::uint32_t end) {
                    emit(Interval{at + first * size, at + end * size});
                });
            });
    }
}

void partial_lanes(const Instruction& in, const ChipSpec& /*spec*/, LaneSink& sink) {
    const Lanes lanes(in, kSource);
    const DataType from = in.operands[1].type;
    const std::uint32_t width = lanes_per_result(in, lanes);
    const std::uint64_t size = ReduceVariant::of(lanes.params().variant).bytes(in.operands[0].type);
    for (std::uint64_t repeat = 0; repeat < lanes.repeats(); ++repeat) {
        const std::uint64_t row = in.operands[0].address + repeat * lanes.params().repeat_stride[0];
        const bool contiguous = lanes.params().block_stride[1] == kBlockBytes;
        lanes.for_each_piece(repeat, contiguous ? width : std::min(width, lanes.per_repeat() / 8),
                             [&](std::uint32_t lane, std::uint32_t end) {
                                 const std::uint64_t result = row + lane / width * size;
                                 const std::uint64_t source = lanes.address(1, repeat, lane);
                                 sink.mix(Space::UB, {result, result + size}, Space::UB,
                                          {source, source + bytes_of(from, end - lane)});
                             });
    }
}

// To trace an index back, every round keeps its pairs of value and index, in blocks of its own.
std::uint64_t scratch_bytes(const Lanes& lanes, ReduceVariant variant, DataType type) {
    const std::uint64_t result = bytes_of(type, variant.reduction == Reduction::Sum ? 1 : 2);
    std::uint64_t bytes = lanes.repeats() * result;
    const bool traces = variant.reduction != Reduction::Sum && variant.output != ReduceOutput::Value;
    for (std::uint64_t left = lanes.repeats(); traces && left > 1;) {
        left = ceil_div(left * result, kRepeatBytes);
        bytes = round_up(bytes, kBlockBytes) + left * result;
    }
    return bytes;
}

void describe_total(const Instruction& in, const ChipSpec& /*spec*/, Description& d) {
    const Lanes lanes(in, kSource);
    const ReduceVariant variant = ReduceVariant::of(lanes.params().variant);
    const DataType type = in.operands[1].type;
    constexpr std::uint32_t kMaxRepeats = 1U << 20U;
    if (!lanes.describe(d, cost_of(in), kMaxRepeats) || !check_types(in, variant, d)) {
        return;
    }
    require_count_form(lanes, type, d);
    lanes.add_access(d, 1, AccessKind::Read);
    if (d.accesses.empty()) {
        return;
    }
    if (variant.output != ReduceOutput::Value && bits_of(type) == 16 &&
        lanes.repeats() * lanes.per_repeat() > std::uint64_t{UINT16_MAX} + 1) {
        d.object(Rule::Parameter, "has more elements than its 16-bit index can tell apart",
                 "reduce at most 65536 elements at a time");
    }
    d.alignment[0] = variant.bytes(type);
    if (!sums_into_register(in)) {
        d.write(in, 0, {0, variant.bytes(type)});
    }
    if (in.operands[2].present() && d.require_space(in, 2, {Space::UB})) {
        d.write(in, 2, {0, scratch_bytes(lanes, variant, type)});
    }
    describe_register(in, variant, d);
    // The results of the repeats are reduced in turn, until one is left.
    for (std::uint64_t left = lanes.repeats(); left > 1 && variant.order == SumOrder::Tree;) {
        left = ceil_div(left, lanes.per_repeat() / (variant.reduction == Reduction::Sum ? 1 : 2));
        d.work.repeats += left;
    }
}

void total_lanes(const Instruction& in, const ChipSpec& /*spec*/, LaneSink& sink) {
    const Lanes lanes(in, kSource);
    const DataType type = in.operands[1].type;
    const std::uint64_t result = in.operands[0].address;
    const std::uint64_t size = ReduceVariant::of(lanes.params().variant).bytes(type);
    lanes.for_each_run([&](std::uint64_t repeat, std::uint32_t lane, std::uint64_t count) {
        const std::uint64_t source = lanes.address(1, repeat, lane);
        sink.mix(in.operands[0].space, {result, result + size}, Space::UB, {source, source + bytes_of(type, count)});
    });
}

Definition define(Opcode opcode, const char* name, TypeSet newest) {
    const bool total = opcode >= kReduceSum;
    return {opcode,          name,
            Engine::Vector,  {kF16, kFloats, kFloats, kFloats, kFloats | newest, Feature::None, 1},
            &kVectorLayout,  total ? describe_total : describe_partial,
            Overlap::Custom, total ? total_lanes : partial_lanes};
}

constexpr TypeSet k16 = kS16 | kU16, k32 = kS32 | kU32, k64 = kS64 | kU64;

const Registration kRegistration{{
    define(kReduceRepeat, "ReduceRepeat", k16 | k32),
    define(kReduceBlock, "ReduceDataBlock", 0),
    define(kReducePair, "ReducePairElem", 0),
    define(kReduceSum, "ReduceSum", k32 | k64),
    define(kReduceMax, "ReduceMax", k16 | k32 | k64),
    define(kReduceMin, "ReduceMin", k16 | k32 | k64),
}};

}  // namespace
}  // namespace ascsim::isa
