#include "models/isa/families/rearrange.h"

#include "models/isa/families/lane_maps.h"
#include "models/isa/lanes.h"
#include "models/isa/reserve.h"
#include "models/spec/text.h"

namespace ascsim::isa {
namespace {

using namespace types;

bool require_ub(const Instruction& in, Description& d) {
    return d.require_space(in, 0, {Space::UB}) && d.require_space(in, 1, {Space::UB});
}

void describe_broadcast(const Instruction& in, const ChipSpec& spec, Description& d) {
    const auto params = in.params<VectorParams>();
    if (!d.require_range("repeatTime", params.repeats, 0, 255) || !require_ub(in, d)) {
        return;
    }
    if (params.block_stride[0] == 0) {
        d.object(Rule::Parameter, "has a destination block stride of 0, so its blocks overwrite each other",
                 "use a dstBlkStride of at least 1");
    }
    if (instruction_set(spec).rearranging_uses_scratch) {
        use_scratch(spec, d);
    }
    d.work.repeats = params.repeats;
    d.read(in, 1, {0, bytes_of(in.operands[0].type, std::uint64_t{8} * params.repeats)});
    d.write(in, 0, {0, kBlockBytes, {{8, params.block_stride[0]}, {params.repeats, params.repeat_stride[0]}}});
}

void broadcast_lanes(const Instruction& in, const ChipSpec& /*spec*/, LaneSink& sink) {
    const auto params = in.params<VectorParams>();
    const std::uint64_t size = bytes_of(in.operands[0].type);
    for (std::uint64_t i = 0; i < std::uint64_t{8} * params.repeats; ++i) {
        const std::uint64_t block =
            in.operands[0].address + i / 8 * params.repeat_stride[0] + i % 8 * params.block_stride[0];
        const std::uint64_t element = in.operands[1].address + i * size;
        sink.mix(Space::UB, {block, block + kBlockBytes}, Space::UB, {element, element + size});
    }
}

void describe_index(const Instruction& in, const ChipSpec& /*spec*/, Description& d) {
    const Lanes lanes(in);
    if (lanes.describe(d, VectorClass::Simple)) {
        lanes.add_access(d, 0, AccessKind::Write);
        require_count_form(lanes, in.operands[0].type, d);
    }
}

void describe_padding(const Instruction& in, const ChipSpec& /*spec*/, Description& d) {
    const Lanes lanes(in, 1);
    const VectorParams& params = lanes.params();
    if (!lanes.describe(d, VectorClass::Simple) || !d.require_range("padMode", params.variant & ~kPadRight, 0, 2) ||
        !require_ub(in, d)) {
        return;
    }
    const std::uint32_t per_block = lanes.per_repeat() / 8;
    lanes.for_each_group([&](std::uint64_t repeat, std::uint64_t count) {
        lanes.for_each_piece(repeat, per_block, [&](std::uint32_t lane, std::uint32_t /*end*/) {
            const std::uint64_t block =
                repeat * params.repeat_stride[1] + std::uint64_t{lane / per_block} * params.block_stride[1];
            d.read(in, 1, {block, kBlockBytes, {{count, params.repeat_stride[1]}}});
        });
    });
    lanes.add_access(d, 0, AccessKind::Write);
}

void describe_rows(const Instruction& in, const ChipSpec& spec, Description& d) {
    const auto params = in.params<VectorParams>();
    if (!d.require_range("repeatTime", params.repeats, 0, 255) ||
        !d.require_range("mask", static_cast<std::int64_t>(params.mask[0]), 0, INT32_MAX) || !require_ub(in, d)) {
        return;
    }
    use_scratch_under_mask(in, spec, d);
    const std::uint64_t bytes = bytes_of(in.operands[0].type, params.mask[0]);
    const std::uint64_t blocks = bytes / kBlockBytes;
    const Move::Step rows{params.repeats, params.repeat_stride[0], params.repeat_stride[1]};
    d.move(in, {0, 0, kBlockBytes, {{blocks, params.block_stride[0], params.block_stride[1]}, rows}});
    d.move(in, {blocks * params.block_stride[0], blocks * params.block_stride[1], bytes % kBlockBytes, {rows}});
    d.work.repeats = params.repeats * ceil_div(bytes, kRepeatBytes);
}

void describe_interleave(const Instruction& in, const ChipSpec& /*spec*/, Description& d) {
    const std::uint64_t count = in.params<VectorParams>().mask[0];
    const bool one_source = in.opcode == kDeinterleave && in.operands[2].type == DataType::None;
    if (!d.require_range("count", static_cast<std::int64_t>(count), 0, INT32_MAX) || !require_ub(in, d) ||
        !d.require_space(in, 3, {Space::UB}) || (!one_source && !d.require_space(in, 2, {Space::UB}))) {
        return;
    }
    if (count % 2 != 0) {
        d.refuse(Rule::Parameter, "has an odd count of " + std::to_string(count), "use an even count");
        return;
    }
    const std::uint64_t bytes = bytes_of(in.operands[0].type, count);
    d.read(in, 1, {0, bytes});
    d.read(in, 2, {0, one_source ? 0 : bytes});
    d.write(in, 0, {0, one_source ? bytes / 2 : bytes});
    d.write(in, 3, {0, one_source ? bytes / 2 : bytes});
    d.work.repeats = ceil_div(bytes, kRepeatBytes) * (one_source ? 1 : 2);
}

void describe_transpose(const Instruction& in, const ChipSpec& /*spec*/, Description& d) {
    const auto shape = in.params<TransposeFields>();
    const DataType type = in.operands[0].type;
    d.require_range("nSize", shape.batch, 0, 65535);
    d.require_range("cSize", shape.channels, 0, 4095);
    d.require_range("hSize * wSize", shape.pixels, 0, 4095);
    if (d.refused() || !require_ub(in, d)) {
        return;
    }
    if (bytes_of(type, shape.pixels) % kBlockBytes != 0) {
        d.object(Rule::Parameter, "has planes of " + std::to_string(bytes_of(type, shape.pixels)) + " bytes",
                 "make hSize * wSize elements a multiple of 32 bytes");
    }
    const std::uint64_t bytes = bytes_of(type, std::uint64_t{shape.batch} * shape.channels * shape.pixels);
    d.read(in, 1, {0, bytes});
    d.write(in, 0, {0, bytes});
    d.work.repeats = ceil_div(bytes, kRepeatBytes);
    const bool in_place = in.opcode == kTranspose && in.operands[0].address == in.operands[1].address;
    if (may_overlap(d, 1) && !in_place) {
        d.object(Rule::Overlap, "has a source that overlaps its destination", "give the destination memory of its own");
    }
    if (in.operands[2].present() && bytes != 0 && d.require_space(in, 2, {Space::UB})) {
        // Products without the instruction pass each image through scratch memory, which takes two transposes.
        const std::uint64_t fractal = std::uint64_t{kBlockBytes} * (bits_of(type) <= 8 ? 32 : 16);
        d.write(in, 2, {0, (shape.channels_first ? shape.channels + 2 : 2 * shape.channels + 1) * fractal});
        d.work.repeats *= 2;
    }
}

void describe_block_lists(const Instruction& in, const ChipSpec& /*spec*/, Description& d) {
    const auto lists = in.params<BlockListFields>();
    if (!d.require_range("repeatTimes", lists.repeats, 0, 255) || !require_ub(in, d)) {
        return;
    }
    const bool halves = bits_of(in.operands[0].type) == 8;
    const std::uint64_t run = halves ? kBlockBytes / 2 : kBlockBytes;
    const auto block = [&](bool writes, std::uint32_t i, std::uint64_t repeat) {
        const std::uint64_t step = lists.first_step() + repeat;
        return writes ? lists.to[i] + step * lists.to_stride + (halves && lists.to_high_half ? run : 0)
                      : lists.from[i] + step * lists.from_stride + (halves && lists.from_high_half ? run : 0);
    };
    for (std::uint32_t i = 0; i < kListBlocks; ++i) {
        d.read(in, 1, {block(false, i, 0), run, {{lists.repeats, lists.from_stride}}});
        d.write(in, 0, {block(true, i, 0), run, {{lists.repeats, lists.to_stride}}});
        const std::uint32_t odd = lists.from[i] % kBlockBytes != 0 ? lists.from[i] : lists.to[i];
        if (odd % kBlockBytes != 0 && d.findings.empty()) {
            d.object(Rule::Alignment, "lists UB " + hex(odd) + ", which is not 32-byte aligned",
                     "list only addresses of whole blocks");
        }
    }
    d.work.repeats = std::uint64_t{2} * lists.repeats;
    if (may_overlap(d, 1)) {
        const auto blocks = [&](bool writes) {
            return [&, writes](std::uint64_t repeat, auto emit) {
                for (std::uint32_t i = 0; i < kListBlocks; ++i) {
                    emit(Interval{block(writes, i, repeat), block(writes, i, repeat) + run});
                }
            };
        };
        forbid_reading_results(d, lists.repeats, blocks(false), blocks(true));
    }
}

const Layout kTransposeLayout{"transpose",
                              {ASCSIM_FIELD(TransposeFields, batch), ASCSIM_FIELD(TransposeFields, channels),
                               ASCSIM_FIELD(TransposeFields, pixels), ASCSIM_FIELD(TransposeFields, channels_first)}};
const Layout kBlockListLayout{
    "block_lists",
    {ASCSIM_FIELD(BlockListFields, to), ASCSIM_FIELD(BlockListFields, from), ASCSIM_FIELD(BlockListFields, to_stride),
     ASCSIM_FIELD(BlockListFields, from_stride), ASCSIM_FIELD(BlockListFields, repeats),
     ASCSIM_FIELD(BlockListFields, to_high_half), ASCSIM_FIELD(BlockListFields, from_high_half)}};

constexpr TypeSet k8 = kS8 | kU8, k16 = kS16 | kU16 | kF16, k32 = kS32 | kU32 | kF32;
constexpr TypeSet kNumbers = kIntegers | kFloats | kBf16;
constexpr TypeSet kIndices = kS16 | kS32 | kFloats;
constexpr TypeSet kUpTo32 = k8 | k16 | k32;
constexpr Engine kV = Engine::Vector;

const Registration kRegistration{{
    {kBroadcastBlocks,
     "Brcb",
     kV,
     {0, k16 | k32, 0, k16 | k32 | kBf16, kNumbers},
     &kVectorLayout,
     describe_broadcast,
     Overlap::Forbidden,
     broadcast_lanes},
    {kCreateIndex,
     "CreateVecIndex",
     kV,
     {0, kIndices, kIndices, kIndices, kIndices | kS8 | kS64},
     &kVectorLayout,
     describe_index},
    {kPadBlocks, "VectorPadding", kV, {0, k16 | k32}, &kVectorLayout, describe_padding},
    {kCopyRows,
     "Copy in counter mode",
     kV,
     {0, 0, k16 | k32 | kBf16, k16 | k32 | kBf16, kAny & ~kS4},
     &kVectorLayout,
     describe_rows},
    {kInterleave, "Interleave", kV, newest_only(kNumbers), &kVectorLayout, describe_interleave, Overlap::Forbidden,
     interleave_lanes},
    {kDeinterleave, "DeInterleave", kV, newest_only(kNumbers), &kVectorLayout, describe_interleave, Overlap::Forbidden,
     interleave_lanes},
    {kTranspose, "Transpose", kV, everywhere(k16), &kTransposeLayout, describe_transpose, Overlap::Custom,
     transpose_lanes},
    {kTransposeImages,
     "Transpose of images",
     kV,
     {0, kUpTo32, 0, kUpTo32, kAny & ~(kS64 | kU64 | type_set(DataType::Complex64))},
     &kTransposeLayout,
     describe_transpose,
     Overlap::Custom,
     transpose_lanes},
    {kTransposeBlocks,
     "TransDataTo5HD",
     kV,
     {k8 | k16, kUpTo32, kUpTo32, kUpTo32, kUpTo32 | kBf16},
     &kBlockListLayout,
     describe_block_lists,
     Overlap::Custom,
     block_list_lanes},
}};

}  // namespace
}  // namespace ascsim::isa
