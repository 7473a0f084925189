#include "models/isa/families/copy.h"

#include <algorithm>

#include "models/isa/families/distinct.h"
#include "models/isa/families/nz_layout.h"
#include "models/isa/reserve.h"
#include "models/numerics/lanewise.h"

namespace ascsim::isa {
namespace {

constexpr std::uint64_t kBlock = 32;
constexpr std::int64_t kMaxBursts = 4095;
constexpr std::int64_t kMax16 = 65535;
constexpr std::int64_t kMax40 = (std::int64_t{1} << 40) - 1;
// The copies that the vendor's library builds in software.
constexpr Support software(TypeSet before_3510) { return {0, before_3510, 0, before_3510, types::kAny}; }
constexpr TypeSet k16Or32Bits = types::kS16 | types::kU16 | types::kS32 | types::kU32 | types::kFloats | types::kBf16;

const Layout kCopyLayout{
    "copy",
    {ASCSIM_FIELD(CopyParams, length), ASCSIM_FIELD(CopyParams, source_gap), ASCSIM_FIELD(CopyParams, destination_gap),
     ASCSIM_FIELD(CopyParams, pad_value), ASCSIM_FIELD(CopyParams, count), ASCSIM_FIELD(CopyParams, left_padding),
     ASCSIM_FIELD(CopyParams, right_padding), ASCSIM_FIELD(CopyParams, pads), ASCSIM_FIELD(CopyParams, compact),
     ASCSIM_FIELD(CopyParams, inner_count), ASCSIM_FIELD(CopyParams, outer_count),
     ASCSIM_FIELD(CopyParams, inner_source_stride), ASCSIM_FIELD(CopyParams, inner_destination_stride),
     ASCSIM_FIELD(CopyParams, outer_source_stride), ASCSIM_FIELD(CopyParams, outer_destination_stride)}};
const Layout kNzToNdLayout{
    "nz_to_nd",
    {ASCSIM_FIELD(NzToNdParams, matrices), ASCSIM_FIELD(NzToNdParams, rows), ASCSIM_FIELD(NzToNdParams, columns),
     ASCSIM_FIELD(NzToNdParams, source_matrix_stride), ASCSIM_FIELD(NzToNdParams, source_column_stride),
     ASCSIM_FIELD(NzToNdParams, row_stride), ASCSIM_FIELD(NzToNdParams, matrix_stride)}};

void route(const Instruction& in, const ChipSpec& spec, Description& d) {
    d.transfer(in);
    if (d.work.from != Space::UB || d.work.to != Space::L1 || spec.path(Space::UB, Space::L1).pipe != Pipe::None) {
        return;
    }
    if (in.operands[2].space == Space::GM) {
        // Both legs are priced as the first.
        d.work.to = Space::GM;
        d.work.bytes *= 2;
    } else if (spec.is_split()) {
        d.refuse(Rule::Unsupported, "needs a path from UB to L1, which " + spec.name + " lacks",
                 "let it go through the system workspace: use a __mix__ kernel with a __kfc_workspace__ parameter");
    }
}

bool check_bursts(const CopyParams& p, Description& d) {
    return d.require_range("blockCount", p.count, 0, kMaxBursts) &&
           d.require_range("blockLen", static_cast<std::int64_t>(p.length), 0, kMax16) &&
           d.require_range("srcGap", p.source_gap, 0, kMax16) &&
           d.require_range("dstGap", p.destination_gap, 0, kMax16);
}

bool check_loops(const Instruction& in, const CopyParams& p, Description& d) {
    if (p.inner_count == 1 && p.outer_count == 1) {
        return true;
    }
    constexpr std::int64_t kMax21 = (1 << 21) - 1;
    const auto stride = [&](const char* name, std::uint64_t value, std::uint32_t count, unsigned operand) {
        const bool local = in.operands[operand].space != Space::GM;
        if (count > 1 && local && value % kBlock != 0) {
            d.object(Rule::Alignment, std::string("has ") + name + " = " + std::to_string(value) + " in UB",
                     "make it a multiple of 32 bytes");
        }
        return count <= 1 || d.require_range(name, static_cast<std::int64_t>(value), 0, local ? kMax21 : kMax40);
    };
    return d.require_range("loop1Size", p.inner_count, 0, kMax21) &&
           d.require_range("loop2Size", p.outer_count, 0, kMax21) &&
           d.require_range("loop1Size * loop2Size", std::int64_t{p.inner_count} * p.outer_count, 0, kMax21) &&
           stride("loop1SrcStride", p.inner_source_stride, p.inner_count, 1) &&
           stride("loop1DstStride", p.inner_destination_stride, p.inner_count, 0) &&
           stride("loop2SrcStride", p.outer_source_stride, p.outer_count, 1) &&
           stride("loop2DstStride", p.outer_destination_stride, p.outer_count, 0);
}

Move looped(const CopyParams& p, std::uint64_t to, std::uint64_t run, const Move::Step& bursts) {
    return {to,
            0,
            run,
            {bursts,
             {p.inner_count, p.inner_destination_stride, p.inner_source_stride},
             {p.outer_count, p.outer_destination_stride, p.outer_source_stride}}};
}

void move_looped(const Instruction& in, Description& d, const Move& piece) {
    const Move::Step* s = piece.steps;
    if (s[1].count * s[2].count > 1) {
        require_distinct(in, piece.run, {{s[0].count, s[0].to}, {s[1].count, s[1].to}, {s[2].count, s[2].to}},
                         "check loop1DstStride and loop2DstStride, or call ResetLoopModePara first", d);
    }
    d.move(in, piece);
}

// Adds a piece whose accesses are described as part of a larger region.
void add_piece(Description& d, const Move& piece) {
    if (piece.run != 0 && piece.steps[0].count != 0 && piece.steps[1].count != 0 && piece.steps[2].count != 0) {
        d.moves.push_back(piece);
    }
}

void move_blocks(const Instruction& in, const ChipSpec& spec, Description& d, std::uint64_t run,
                 const Move::Step& bursts) {
    const auto p = in.params<CopyParams>();
    if (!check_loops(in, p, d)) {
        return;
    }
    for (unsigned i = 0; i < 2; ++i) {
        if (in.operands[i].space == Space::GM && in.operands[1 - i].space == Space::UB) {
            d.alignment[i] = static_cast<std::uint32_t>(copied_bytes(in.operands[i].type));
        }
    }
    move_looped(in, d, looped(p, 0, run, bursts));
    route(in, spec, d);
}

// `length` is in bytes.
void describe_count(const Instruction& in, const ChipSpec& spec, Description& d) {
    const std::uint64_t bytes = in.params<CopyParams>().length;
    if (bytes % kBlock != 0) {
        d.object(Rule::Parameter,
                 "moves " + std::to_string(bytes) + " bytes, which the hardware rounds down to " +
                     std::to_string(bytes - bytes % kBlock),
                 "make the length a multiple of 32 bytes, or use DataCopyPad");
    }
    move_blocks(in, spec, d, bytes - bytes % kBlock, {});
    // The copy runs upwards, so moving data down reads no byte that it has written. The vendor's operators do so.
    const Operand& to = in.operands[0];
    const Operand& from = in.operands[1];
    if (to.space == from.space && to.address > from.address && to.address - from.address < bytes - bytes % kBlock) {
        d.object(Rule::Overlap, "has a destination that starts inside its source, so it reads what it has written",
                 "give the destination its own tensor");
    }
}

void describe_blocks(const Instruction& in, const ChipSpec& spec, Description& d) {
    const auto p = in.params<CopyParams>();
    if (check_bursts(p, d)) {
        move_blocks(in, spec, d, p.length * kBlock,
                    {p.count, (p.length + p.destination_gap) * kBlock, (p.length + p.source_gap) * kBlock});
    }
}

void describe_l1_to_ub(const Instruction& in, const ChipSpec& spec, Description& d) {
    if (d.require_space(in, 0, {Space::UB, Space::UB1}) && d.require_space(in, 1, {Space::L1})) {
        describe_blocks(in, spec, d);
    }
}

// One row of a slice. `length` is in blocks and the gaps are in bytes.
void describe_slice(const Instruction& in, const ChipSpec& /*spec*/, Description& d) {
    const auto p = in.params<CopyParams>();
    if (!d.require_range("the slices in a row", p.count, 0, kMaxBursts) ||
        !d.require_range("burstLen", static_cast<std::int64_t>(p.length), 0, kMax16) ||
        !d.require_range("the source's stride", p.source_gap, 0, kMax40) ||
        !d.require_range("the destination's stride", p.destination_gap, 0, kMax40)) {
        return;
    }
    const std::int64_t local_gap = in.operands[0].space == Space::GM ? p.source_gap : p.destination_gap;
    if (p.count > 1 && local_gap % kBlock != 0) {
        d.object(Rule::Alignment, "leaves " + std::to_string(local_gap) + " bytes between slices in UB",
                 "make the stride a multiple of 32 bytes");
    }
    const std::uint64_t run = p.length * kBlock;
    d.transfer(in);
    d.move(in, {0, 0, run, {{p.count, run + p.destination_gap, run + p.source_gap}}});
}

bool check_padded_bursts(const Instruction& in, const ChipSpec& spec, Description& d) {
    const auto p = in.params<CopyParams>();
    const bool wide = instruction_set(spec).wide_strides;
    const bool outward = in.operands[0].space == Space::GM;
    const std::int64_t max_gm_gap = wide ? kMax40 : UINT32_MAX;
    const std::int64_t max_local_gap = wide ? kMax16 : UINT32_MAX;
    if (!d.require_range("blockCount", p.count, 0, kMaxBursts) ||
        !d.require_range("blockLen", static_cast<std::int64_t>(p.length), 0, (1 << 21) - 1) || !check_loops(in, p, d) ||
        (!outward && !d.require_space(in, 1, {Space::GM}))) {
        return false;
    }
    if (const Space local = in.operands[outward ? 1 : 0].space;
        (local != Space::L1 || outward || !wide) && !d.require_space(in, outward ? 1 : 0, {Space::UB})) {
        return false;
    }
    if (p.compact != 0 && !wide) {
        d.refuse(Rule::Unsupported, "has no compact mode on " + spec.name, "use PaddingMode::Normal");
        return false;
    }
    if (const std::uint64_t element = copied_bytes(in.operands[0].type); p.length % element != 0) {
        d.object(Rule::Parameter,
                 "has blockLen = " + std::to_string(p.length) + ", which splits an element of " +
                     std::to_string(element) + " bytes",
                 "give blockLen in bytes, not in elements");
    }
    const bool local_gap_counts = p.compact == 0;
    const std::int64_t back = wide && !outward ? -static_cast<std::int64_t>(p.length) : 0;
    return p.count <= 1 || (((outward && !local_gap_counts) ||
                             d.require_range("srcStride", p.source_gap, back, outward ? max_local_gap : max_gm_gap)) &&
                            ((!outward && !local_gap_counts) ||
                             d.require_range("dstStride", p.destination_gap, 0, outward ? max_gm_gap : max_local_gap)));
}

// What the kernel asked for must fit its tensor. What only rounds a burst up to a block need not.
void write_padding(const Instruction& in, Description& d, Move piece, std::uint8_t flags) {
    const Move::Step* s = piece.steps;
    const Region region{piece.to, piece.run, {{s[0].count, s[0].to}, {s[1].count, s[1].to}, {s[2].count, s[2].to}}};
    d.write(in, 0, region, flags);
    d.work.bytes += region.bytes();
    const auto p = in.params<CopyParams>();
    const std::uint64_t element = copied_bytes(in.operands[0].type);
    if (!p.pads && p.left_padding + p.right_padding == 0 && p.compact == 0 && s[1].count * s[2].count == 1 &&
        p.length % element == 0) {
        // Without a value, the hardware repeats each burst's first element.
        add_piece(d, {piece.to, 0, element, {{piece.run / element, element, 0}, s[0]}});
        return;
    }
    const DataType unit = element == 1   ? DataType::UInt8
                          : element == 2 ? DataType::UInt16
                          : element == 4 ? DataType::UInt32
                                         : DataType::UInt64;
    numerics::fill(&piece.pattern, unit, p.pad_value, sizeof piece.pattern / element);
    piece.source = Move::kFill;
    add_piece(d, piece);
}

// `length` and the gap in GM are in bytes; the gap in local memory is in blocks.
void describe_pad(const Instruction& in, const ChipSpec& spec, Description& d) {
    const auto p = in.params<CopyParams>();
    const std::uint64_t element = copied_bytes(in.operands[0].type);
    const bool outward = in.operands[0].space == Space::GM;
    const std::uint64_t left = p.compact != 0 || outward ? 0 : p.left_padding * element;
    const std::uint64_t right = p.compact != 0 || outward ? 0 : p.right_padding * element;
    d.transfer(in);
    if (!check_padded_bursts(in, spec, d) ||
        !d.require_range("leftPadding in bytes", static_cast<std::int64_t>(left), 0, kBlock) ||
        !d.require_range("rightPadding in bytes", static_cast<std::int64_t>(right), 0, kBlock) || p.length == 0) {
        return;
    }
    const std::uint64_t asked = left + p.length + right;
    const auto local_stride = [&](std::int64_t gap) {
        return p.compact != 0 ? p.length : round_up(asked, kBlock) + gap * kBlock;
    };
    if (outward) {
        move_looped(in, d, looped(p, 0, p.length, {p.count, p.length + p.destination_gap, local_stride(p.source_gap)}));
        return;
    }
    if (element == 8 && p.pads && p.pad_value != 0 && left + right != 0) {
        d.object(Rule::Parameter, "can pad 64-bit elements only with zeros", "set paddingValue to 0");
    }
    const Move::Step bursts{p.count, local_stride(p.destination_gap), p.length + p.source_gap};
    move_looped(in, d, looped(p, left, p.length, bursts));
    write_padding(in, d, looped(p, 0, left, bursts), 0);
    write_padding(in, d, looped(p, left + p.length, right, bursts), 0);
    const std::uint64_t end = p.compact != 0 ? p.length * p.count : asked;
    write_padding(in, d, looped(p, end, round_up(end, kBlock) - end, p.compact != 0 ? Move::Step{} : bursts),
                  Access::kPadding);
}

// Follows each byte of the matrix back through the bursts in GM to its place in UB.
void gather_from_bursts(const Instruction& in, const NzLayout& nz, Description& d) {
    const NdToNzParams& p = nz.params;
    if (!d.require_range("ndNum", p.matrices, 1, 1) || !d.require_range("blockCount", p.bursts, 1, kMaxBursts) ||
        !d.require_range("blockLen", p.burst_bytes, 1, (1 << 21) - 1)) {
        return;
    }
    const std::uint64_t pitch = round_up(p.burst_bytes, kBlock) + p.burst_source_gap * kBlock;
    const std::uint64_t spacing = std::uint64_t{p.burst_bytes} + p.burst_staged_gap;
    const std::uint64_t row_bytes = p.columns * nz.element;
    d.read(in, 1, {0, p.burst_bytes, {{p.bursts, pitch}}});
    bool leaves_bursts = false;
    for (std::uint64_t row = 0; row < p.rows; ++row) {
        for (std::uint64_t at = 0; at < row_bytes;) {
            const std::uint64_t staged = row * p.source_row_stride * nz.element + at;
            const std::uint64_t within = staged % spacing;
            const bool held = staged / spacing < p.bursts && within < p.burst_bytes;
            const std::uint64_t run =
                std::min({nz.piece - at % nz.piece, row_bytes - at, (held ? p.burst_bytes : spacing) - within});
            const std::uint64_t to = row * nz.row_stride + at / nz.piece * nz.piece_stride + at % nz.piece;
            add_piece(d, held ? Move{to, staged / spacing * pitch + within, run} : Move{to, 0, run, {}, Move::kFill});
            leaves_bursts = leaves_bursts || !held;
            at += run;
        }
    }
    if (leaves_bursts) {
        d.object(Rule::Uninitialized,
                 "takes a part of its matrix from between or after the bursts that it has put in GM",
                 "make srcDValue, nValue and dValue fit blockCount, blockLen and dstStride");
    }
}

void describe_nd_to_nz(const Instruction& in, const ChipSpec& spec, Description& d) {
    const NzLayout nz(in);
    const NdToNzParams& p = nz.params;
    if (nz.describe(in, spec, d)) {
        const std::uint64_t row_bytes = p.columns * nz.element;
        const std::uint64_t whole = row_bytes / nz.piece;
        const std::uint64_t rest = row_bytes % nz.piece;
        const Move::Step rows{p.rows, nz.row_stride, p.source_row_stride * nz.element};
        const Move::Step matrices{p.matrices, nz.matrix_stride, p.source_matrix_stride * nz.element};
        if (p.bursts != 0) {
            gather_from_bursts(in, nz, d);
        } else {
            d.read(in, 1, {0, row_bytes, {{rows.count, rows.from}, {matrices.count, matrices.from}}});
            add_piece(d, {0, 0, nz.piece, {{whole, nz.piece_stride, nz.piece}, rows, matrices}});
            add_piece(d, {whole * nz.piece_stride, whole * nz.piece, rest, {rows, matrices}});
        }
        add_piece(d, {whole * nz.piece_stride + rest, 0, (nz.piece - rest) % nz.piece, {rows, matrices}, Move::kFill});
        add_piece(d, {p.rows * nz.piece, 0, nz.tail, {matrices}, Move::kFill});
        if (instruction_set(spec).rearranging_uses_scratch && in.operands[1].space == Space::GM) {
            use_scratch(spec, d);
        }
    }
    route(in, spec, d);
}

void describe_nz_to_nd(const Instruction& in, const ChipSpec& /*spec*/, Description& d) {
    constexpr std::uint64_t kWidth = 16;
    const auto p = in.params<NzToNdParams>();
    if (!d.require_space(in, 1, {Space::UB}) || !d.require_range("ndNum", p.matrices, 0, kMaxBursts) ||
        !d.require_range("nValue", p.rows, 1, 8192) || !d.require_range("dValue", p.columns, 1, 8192) ||
        !d.require_range("srcNStride", p.source_column_stride, 0, 4096) ||
        (p.rows > 1 && !d.require_range("dstDStride", p.row_stride, 1, kMax16)) ||
        (p.matrices > 1 && (!d.require_range("srcNdMatrixStride", p.source_matrix_stride, 1, 512) ||
                            !d.require_range("dstNdMatrixStride", p.matrix_stride, 1, kMax16)))) {
        return;
    }
    if (p.columns % kWidth != 0) {
        d.object(Rule::Parameter,
                 "has dValue = " + std::to_string(p.columns) + ", of which it moves whole groups of 16",
                 "make dValue a multiple of 16");
    }
    const std::uint64_t element = copied_bytes(in.operands[0].type);
    const std::uint64_t run = kWidth * element;
    d.transfer(in);
    d.move(in, {0,
                0,
                run,
                {{p.columns / kWidth, run, p.source_column_stride * run},
                 {p.rows, p.row_stride * element, run},
                 {p.matrices, p.matrix_stride * element, p.source_matrix_stride * kWidth * run}}});
}

// Into the FixPipe buffer. Here the gaps run from the start of one burst to the start of the next.
void describe_scales(const Instruction& in, const ChipSpec& spec, Description& d) {
    const auto p = in.params<CopyParams>();
    if (check_bursts(p, d)) {
        const std::uint64_t unit = instruction_set(spec).scale_unit_bytes;
        d.transfer(in);
        d.move(in, {0, 0, p.length * unit, {{p.count, p.destination_gap * unit, p.source_gap * kBlock}}});
        d.alignment[0] =
            static_cast<std::uint32_t>(std::max<std::uint64_t>(4 * kBlock, spec.memory(Space::FB).alignment_bytes));
        // The reference's own example reads the scales next, with no barrier.
        for (Access& access : d.accesses) {
            access.flags |= Access::kPadding | (access.writes() ? Access::kOrderedInPipe : 0);
        }
    }
}

void describe_converting(const Instruction& in, const ChipSpec& spec, Description& d) {
    if (!check_bursts(in.params<CopyParams>(), d)) {
        return;
    }
    const Bursts b = bursts_of(in, spec);
    const std::uint64_t written = bytes_of(in.operands[0].type, b.elements);
    d.transfer(in, b.count * written);
    d.read(in, 1, {0, bytes_of(in.operands[1].type, b.elements), {{b.count, b.from_stride}}}, Access::kPadding);
    d.write(in, 0, {0, written, {{b.count, b.to_stride}}}, Access::kPadding);
}

void describe_bias(const Instruction& in, const ChipSpec& spec, Description& d) {
    const DataType to = in.operands[0].type;
    const DataType from = in.operands[1].type;
    const bool widens = instruction_set(spec).widens_bfloat16_bias;
    if (to != from && (to != DataType::Float || (from != DataType::Half && (from != DataType::BFloat16 || !widens)))) {
        d.refuse(Rule::Unsupported,
                 std::string("cannot turn a bias of ") + name_of(from) + " into " + name_of(to) + " on " + spec.name,
                 "give the bias the type of Mmad's result; half converts to float too");
        return;
    }
    // A row of 16 converted values takes a single block of the source.
    if (const std::uint64_t length = in.params<CopyParams>().length; widens && to == from && length % 2 != 0) {
        d.object(Rule::Parameter, "has blockLen = " + std::to_string(length) + " for BiasTable",
                 "round blockLen up to an even number of 32-byte blocks");
    }
    describe_converting(in, spec, d);
}

void converting_lanes(const Instruction& in, const ChipSpec& spec, LaneSink& sink) {
    const Bursts b = bursts_of(in, spec);
    const Operand& to = in.operands[0];
    const Operand& from = in.operands[1];
    for (std::uint64_t i = 0; i < b.count; ++i) {
        sink.feed(to.space, to.address + i * b.to_stride, bits_of(to.type), from.space,
                  from.address + i * b.from_stride, bits_of(from.type), b.elements);
    }
}

const Registration kRegistration{{
    {kCopyCount, "DataCopy", Engine::Transfer, everywhere(), &kCopyLayout, describe_count, Overlap::Custom},
    {kCopyBlocks, "DataCopy", Engine::Transfer, everywhere(), &kCopyLayout, describe_blocks},
    {kCopyPad, "DataCopyPad", Engine::Transfer, everywhere(types::kAny, Feature::CopyPad), &kCopyLayout, describe_pad},
    {kCopyNdToNz, "DataCopy", Engine::Transfer, everywhere(kUpTo32Bits), &kNdToNzLayout, describe_nd_to_nz},
    {kCopyBias, "DataCopy", Engine::Transfer, everywhere(types::kF32 | types::kS32 | types::kF16 | types::kBf16),
     &kCopyLayout, describe_bias, Overlap::Forbidden, converting_lanes},
    {kCopyFractals,
     "DataCopy",
     Engine::Transfer,
     {types::kAny, types::kAny},
     &kCopyLayout,
     describe_converting,
     Overlap::Forbidden,
     converting_lanes},
    {kCopyScales,
     "DataCopy (to the FixPipe buffer)",
     Engine::Transfer,
     {0, 0, types::kAny, types::kAny, types::kAny},
     &kCopyLayout,
     describe_scales},
    {kCopyNzToNd, "DataCopy (NZ to ND)", Engine::Transfer, software(k16Or32Bits), &kNzToNdLayout, describe_nz_to_nd},
    {kCopySlice, "DataCopy (slices)", Engine::Transfer, software(kUpTo32Bits), &kCopyLayout, describe_slice},
    {kCopyL1ToUb, "DataCopyL1ToUB", Engine::Transfer, {0, 0, 0, 0, types::kAny}, &kCopyLayout, describe_l1_to_ub},
}};

}  // namespace

Bursts bursts_of(const Instruction& instruction, const ChipSpec& spec) {
    const auto p = instruction.params<CopyParams>();
    const DataType to = instruction.operands[0].type;
    const DataType from = instruction.operands[1].type;
    if (instruction.opcode == kCopyBias) {
        const std::uint64_t unit = instruction_set(spec).bias_unit_bytes;
        const std::uint64_t elements = p.length * unit * 8 / bits_of(from);
        return {p.count, elements, bytes_of(to, elements) + p.destination_gap * unit,
                p.length * unit + p.source_gap * kBlock};
    }
    // Between L0C and UB: lengths and L0C's gap count fractals, UB's gap counts blocks.
    constexpr std::uint64_t kFractal = 256;
    const auto stride = [&](const Operand& operand, std::uint64_t gap) {
        return bytes_of(operand.type, p.length * kFractal) +
               gap * (operand.space == Space::L0C ? bytes_of(operand.type, kFractal) : kBlock);
    };
    return {p.count, p.length * kFractal, stride(instruction.operands[0], p.destination_gap),
            stride(instruction.operands[1], p.source_gap)};
}

}  // namespace ascsim::isa
