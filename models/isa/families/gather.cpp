#include "models/isa/families/gather.h"

#include "models/isa/families/lane_maps.h"
#include "models/isa/lanes.h"
#include "models/isa/reserve.h"

namespace ascsim::isa {
namespace {

using namespace types;

constexpr std::uint64_t kOffsetBytes = sizeof(std::uint32_t);

bool require_ub(const Instruction& in, std::uint8_t operands, Description& d) {
    for (std::uint8_t operand = 0; operand < operands; ++operand) {
        if (!d.require_space(in, operand, {Space::UB})) {
            return false;
        }
    }
    return true;
}

VectorClass cost_of(DataType type) { return bits_of(type) <= 16 ? VectorClass::Gather16 : VectorClass::Gather32; }

void describe_elements(const Instruction& in, const ChipSpec& /*spec*/, Description& d) {
    const std::uint8_t walked = in.opcode == kGather ? 0 : 1;
    const DataType type = in.operands[walked].type;
    const Lanes lanes(in, 1U << walked);
    if (!lanes.describe(d, cost_of(type)) || !require_ub(in, 3, d)) {
        return;
    }
    if (lanes.params().scalar % bytes_of(type) != 0) {
        d.object(Rule::Alignment,
                 "has a base address of " + std::to_string(lanes.params().scalar) + ", inside an element",
                 "give it in bytes, as a multiple of the element's size");
    }
    const std::uint64_t row = offsets_per_repeat(lanes.params(), lanes.per_repeat()) * kOffsetBytes;
    lanes.for_each_group([&](std::uint64_t repeat, std::uint64_t count) {
        lanes.for_each_span(repeat, [&](std::uint32_t first, std::uint32_t end) {
            d.read(in, 2, {repeat * row + first * kOffsetBytes, (end - first) * kOffsetBytes, {{count, row}}});
        });
    });
    lanes.add_access(d, walked, walked == 0 ? AccessKind::Write : AccessKind::Read);
    d.data_dependent = Space::UB;
}

void describe_blocks(const Instruction& in, const ChipSpec& /*spec*/, Description& d) {
    const auto params = in.params<VectorParams>();
    if (d.require_range("repeatTime", params.repeats, 0, 255) && require_ub(in, 3, d)) {
        d.work.repeats = params.repeats;
        d.work.vector_class = VectorClass::GatherBlocks;
        d.read(in, 2, {0, kOffsetBytes * 8 * params.repeats});
        d.write(in, 0, {0, kBlockBytes, {{8, params.block_stride[0]}, {params.repeats, params.repeat_stride[0]}}});
        d.data_dependent = Space::UB;
    }
}

// Whether two repeats of operand 0 share a block.
bool repeats_collide(const Lanes& lanes) {
    bool collide = false;
    for (std::uint64_t repeat = 1; repeat < lanes.repeats(); ++repeat) {
        lanes.for_each_interval(0, 0, [&](std::uint32_t /*lane*/, Interval first) {
            lanes.for_each_interval(
                0, repeat, [&](std::uint32_t /*lane*/, Interval later) { collide = collide || first.overlaps(later); });
        });
    }
    return collide;
}

// Elsewhere the scratch memory holds only offsets.
constexpr Support kGathersIntoScratch{0, 0, 0, kAny, 0};

void describe_bilinear(const Instruction& in, const ChipSpec& spec, Description& d) {
    const Lanes lanes(in, 1);
    const VectorParams& params = lanes.params();
    if (params.counter) {
        d.refuse(Rule::Parameter, "runs in counter mode", "call SetMaskNorm before it");
    }
    d.require_range("hRepeat", static_cast<std::int64_t>(params.scalar), 1, 255);
    d.require_range("vRepeat", params.repeats, 1, 255);
    d.require_range("vROffset", params.repeat_stride[0] / 2, 128, 65534);
    if (d.refused() || !lanes.describe(d, VectorClass::GatherBlocks) || !require_ub(in, 4, d)) {
        return;
    }
    if (params.repeat_stride[0] % kBlockBytes != 0) {
        d.object(Rule::Alignment, "has a vROffset that is not whole blocks", "use a multiple of 16");
    }
    const std::uint64_t rows = params.scalar * params.repeats;
    d.work.repeats = 3 * rows;  // a gather, a product and a sum
    d.work.operations *= 2 * params.scalar;
    d.read(in, 2, {0, rows * 8 * kOffsetBytes});
    const std::uint64_t weights = params.variant != 0 ? 8 * rows : rows;
    d.read(in, 3, {0, bytes_of(DataType::Half, weights)});
    lanes.add_access(d, 0, AccessKind::Write);
    forbid_overlap(d, 2, 3, "has offsets that overlap its weights");
    if (repeats_collide(lanes)) {
        d.object(Rule::Overlap, "writes the same bytes in two vertical repeats",
                 "raise vROffset, or lower dstBlkStride");
    }
    if (in.operands[kSideOperand].present() && d.require_space(in, kSideOperand, {Space::UB})) {
        // The gathered rows, then a block for each weight.
        const bool gathers = lists(kGathersIntoScratch, spec, DataType::Half);
        d.write(in, kSideOperand, {0, gathers ? rows * kRepeatBytes + weights * kBlockBytes : rows * 8 * kOffsetBytes});
    }
    d.streams.clear();
    d.data_dependent = Space::UB;
}

constexpr Support kKeepsAll{0, 0, kAny, kAny, kAny};

void describe_gather_mask(const Instruction& in, const ChipSpec& spec, Description& d) {
    const auto params = in.params<GatherMaskFields>();
    const DataType type = in.operands[0].type;
    const bool built_in = in.operands[2].type == DataType::None;
    const auto most = static_cast<std::int64_t>(spec.size_of(Space::UB) * 8);
    d.require_range("src1Pattern", params.pattern, built_in ? 1 : 0,
                    !built_in                      ? 0
                    : lists(kKeepsAll, spec, type) ? 7
                                                   : 6);
    d.require_range("repeatTimes", params.rows, 0, UINT16_MAX);
    d.require_range("mask", std::max(params.row_lanes, params.last_row_lanes), 0, most);
    if (d.refused() || !require_ub(in, built_in ? 2 : 3, d)) {
        return;
    }
    if (!built_in && bits_of(in.operands[2].type) != bits_of(type)) {
        d.object(Rule::Unsupported,
                 std::string("has a pattern of ") + name_of(in.operands[2].type) + " for " + name_of(type),
                 "ReinterpretCast the pattern to the unsigned type that is as wide as the elements");
    }
    const auto add_rows = [&](std::uint64_t first, std::uint64_t count, std::uint64_t lanes) {
        const std::uint64_t bytes = bytes_of(type, lanes);
        const std::uint64_t base = first * params.row_stride;
        d.read(in, 1, {base, kBlockBytes, {{bytes / kBlockBytes, params.block_stride}, {count, params.row_stride}}});
        d.read(in, 1,
               {base + bytes / kBlockBytes * params.block_stride, bytes % kBlockBytes, {{count, params.row_stride}}});
        if (!built_in) {
            d.read(in, 2, {first * params.pattern_stride, ceil_div(lanes, 8), {{count, params.pattern_stride}}});
        }
        d.work.repeats += count * ceil_div(bytes, kRepeatBytes);
    };
    if (params.rows != 0) {
        const std::uint32_t whole = params.rows - (params.last_row_lanes == params.row_lanes ? 0 : 1);
        add_rows(0, whole, params.row_lanes);
        add_rows(whole, params.rows - whole, params.last_row_lanes);
    }
    d.work.vector_class = VectorClass::Compress;
    if (built_in) {
        d.write(in, 0, {0, bytes_of(type, params.kept())});
        if (instruction_set(spec).masks_use_scratch) {
            use_scratch(spec, d);
        }
    } else {
        d.data_dependent = Space::UB;
    }
    if (in.operands[kSideOperand].present() && d.require_space(in, kSideOperand, {Space::SPR})) {
        d.write(in, kSideOperand, {0, sizeof(std::uint64_t)}, Access::kOrderedInPipe);
    }
}

const Layout kGatherMaskLayout{
    "gather_mask",
    {ASCSIM_FIELD(GatherMaskFields, rows), ASCSIM_FIELD(GatherMaskFields, row_lanes),
     ASCSIM_FIELD(GatherMaskFields, last_row_lanes), ASCSIM_FIELD(GatherMaskFields, block_stride),
     ASCSIM_FIELD(GatherMaskFields, row_stride), ASCSIM_FIELD(GatherMaskFields, pattern_stride),
     ASCSIM_FIELD(GatherMaskFields, pattern)}};

constexpr TypeSet k8 = kS8 | kU8;
constexpr TypeSet kUsual = kS16 | kU16 | kS32 | kU32 | kFloats;
constexpr TypeSet kNumbers = kIntegers | kFloats | kBf16;

Definition define(Opcode opcode, const char* name, const Support& support,
                  void (*describe)(const Instruction&, const ChipSpec&, Description&)) {
    return {opcode,
            name,
            Engine::Vector,
            support,
            opcode == kGatherMask ? &kGatherMaskLayout : &kVectorLayout,
            describe,
            Overlap::Custom,
            gather_family_lanes};
}

const Registration kRegistration{{
    define(kGather, "Gather", {0, kUsual, kUsual | k8, kUsual | kBf16, kNumbers}, describe_elements),
    define(kScatter, "Scatter", {0, kU16 | kU32 | kFloats, kUsual | k8, 0, kNumbers}, describe_elements),
    define(kGatherBlocks, "Gatherb", {0, 0, kNumbers & ~kU64, kU16 | kU32, kNumbers}, describe_blocks),
    define(kBilinear, "BilinearInterpolation", {0, kF16, 0, kF16, kF16}, describe_bilinear),
    define(kGatherMask, "GatherMask", {0, kUsual, kUsual, kUsual | kBf16, kUsual | kBf16 | k8}, describe_gather_mask),
}};

}  // namespace
}  // namespace ascsim::isa
