#include "models/isa/families/copy.h"

#include "models/isa/definition.h"
#include "models/numerics/lanewise.h"

namespace ascsim::isa {
namespace {

constexpr std::uint64_t kBlock = 32;
constexpr std::int64_t kMaxBursts = 4095;
constexpr std::int64_t kMax16 = 65535;

const Layout kCopyLayout{
    "copy",
    {ASCSIM_FIELD(CopyParams, length), ASCSIM_FIELD(CopyParams, source_gap), ASCSIM_FIELD(CopyParams, destination_gap),
     ASCSIM_FIELD(CopyParams, pad_value), ASCSIM_FIELD(CopyParams, count), ASCSIM_FIELD(CopyParams, left_padding),
     ASCSIM_FIELD(CopyParams, right_padding), ASCSIM_FIELD(CopyParams, pads)}};
const Layout kNdToNzLayout{
    "nd_to_nz",
    {ASCSIM_FIELD(NdToNzParams, source_matrix_stride), ASCSIM_FIELD(NdToNzParams, source_row_stride),
     ASCSIM_FIELD(NdToNzParams, matrices), ASCSIM_FIELD(NdToNzParams, rows), ASCSIM_FIELD(NdToNzParams, columns),
     ASCSIM_FIELD(NdToNzParams, column_stride), ASCSIM_FIELD(NdToNzParams, row_stride),
     ASCSIM_FIELD(NdToNzParams, matrix_stride)}};

bool check_bursts(const CopyParams& p, Description& d) {
    return d.require_range("blockCount", p.count, 0, kMaxBursts) &&
           d.require_range("blockLen", static_cast<std::int64_t>(p.length), 0, kMax16) &&
           d.require_range("srcGap", p.source_gap, 0, kMax16) &&
           d.require_range("dstGap", p.destination_gap, 0, kMax16);
}

// `length` is in bytes.
void describe_count(const Instruction& in, const ChipSpec& /*spec*/, Description& d) {
    const std::uint64_t bytes = in.params<CopyParams>().length;
    if (bytes % kBlock != 0) {
        d.object(Rule::Parameter,
                 "moves " + std::to_string(bytes) + " bytes, which the hardware rounds down to " +
                     std::to_string(bytes - bytes % kBlock),
                 "make the length a multiple of 32 bytes, or use DataCopyPad");
    }
    d.transfer(in);
    d.move(in, {0, 0, bytes - bytes % kBlock});
}

void describe_blocks(const Instruction& in, const ChipSpec& /*spec*/, Description& d) {
    const auto p = in.params<CopyParams>();
    if (check_bursts(p, d)) {
        d.transfer(in);
        d.move(in, {0,
                    0,
                    p.length * kBlock,
                    {{p.count, (p.length + p.destination_gap) * kBlock, (p.length + p.source_gap) * kBlock}}});
    }
}

// `length` and the gap in GM are in bytes; the gap in local memory is in blocks.
void describe_pad(const Instruction& in, const ChipSpec& /*spec*/, Description& d) {
    const auto p = in.params<CopyParams>();
    const DataType type = in.operands[0].type;
    const std::uint64_t left = bytes_of(type, p.left_padding);
    const std::uint64_t right = bytes_of(type, p.right_padding);
    if (!d.require_range("blockCount", p.count, 0, kMaxBursts) ||
        !d.require_range("blockLen", static_cast<std::int64_t>(p.length), 0, (1 << 21) - 1) ||
        !d.require_range("leftPadding in bytes", static_cast<std::int64_t>(left), 0, kBlock) ||
        !d.require_range("rightPadding in bytes", static_cast<std::int64_t>(right), 0, kBlock)) {
        return;
    }
    d.transfer(in);
    const std::uint64_t padded = round_up(left + p.length + right, kBlock);
    if (in.operands[0].space == Space::GM) {
        d.move(in, {0, 0, p.length, {{p.count, p.length + p.destination_gap, padded + p.source_gap * kBlock}}});
        return;
    }
    const Move::Step rows{p.length == 0 ? 0 : p.count, padded + p.destination_gap * kBlock, p.length + p.source_gap};
    std::uint64_t pattern = 0;
    numerics::fill(&pattern, type, p.pads ? p.pad_value : 0, 64 / bits_of(type));
    d.move(in, {left, 0, p.length, {rows}});
    d.move(in, {0, 0, left, {rows}, Move::kFill, 0, pattern});
    d.move(in, {left + p.length, 0, padded - left - p.length, {rows}, Move::kFill, 0, pattern});
}

void describe_nd_to_nz(const Instruction& in, const ChipSpec& /*spec*/, Description& d) {
    const auto p = in.params<NdToNzParams>();
    if (!d.require_range("ndNum", p.matrices, 0, kMaxBursts) || !d.require_range("nValue", p.rows, 0, 16384)) {
        return;
    }
    const DataType type = in.operands[0].type;
    const std::uint64_t row_bytes = bytes_of(type, p.columns);
    const std::uint64_t whole = row_bytes / kBlock;
    const std::uint64_t rest = row_bytes % kBlock;
    const Move::Step columns{whole, p.column_stride * kBlock, kBlock};
    const Move::Step rows{p.rows, p.row_stride * kBlock, bytes_of(type, p.source_row_stride)};
    const Move::Step matrices{p.matrices, bytes_of(type, p.matrix_stride), bytes_of(type, p.source_matrix_stride)};
    d.transfer(in);
    d.move(in, {0, 0, kBlock, {columns, rows, matrices}});
    if (rest != 0) {
        d.move(in, {whole * columns.to, whole * kBlock, rest, {rows, matrices}});
        d.move(in, {whole * columns.to + rest, 0, kBlock - rest, {rows, matrices}, Move::kFill});
    }
}

void describe_converting(const Instruction& in, const ChipSpec& spec, Description& d) {
    if (!check_bursts(in.params<CopyParams>(), d)) {
        return;
    }
    const Bursts b = bursts_of(in, spec.chip.arch);
    const std::uint64_t written = bytes_of(in.operands[0].type, b.elements);
    d.transfer(in, b.count * written);
    d.read(in, 1, {0, bytes_of(in.operands[1].type, b.elements), {{b.count, b.from_stride}}}, Access::kPadding);
    d.write(in, 0, {0, written, {{b.count, b.to_stride}}}, Access::kPadding);
}

void converting_lanes(const Instruction& in, const ChipSpec& spec, LaneSink& sink) {
    const Bursts b = bursts_of(in, spec.chip.arch);
    const Operand& to = in.operands[0];
    const Operand& from = in.operands[1];
    for (std::uint64_t i = 0; i < b.count; ++i) {
        sink.feed(to.space, to.address + i * b.to_stride, bits_of(to.type), from.space,
                  from.address + i * b.from_stride, bits_of(from.type), b.elements);
    }
}

const Registration kRegistration{{
    {kCopyCount, "DataCopy", Engine::Transfer, everywhere(), &kCopyLayout, describe_count},
    {kCopyBlocks, "DataCopy", Engine::Transfer, everywhere(), &kCopyLayout, describe_blocks},
    {kCopyPad, "DataCopyPad", Engine::Transfer, everywhere(types::kAny, Feature::CopyPad), &kCopyLayout, describe_pad},
    {kCopyNdToNz, "DataCopy", Engine::Transfer, everywhere(), &kNdToNzLayout, describe_nd_to_nz},
    {kCopyBias, "DataCopy", Engine::Transfer, everywhere(types::kF32 | types::kS32 | types::kF16 | types::kBf16),
     &kCopyLayout, describe_converting, Overlap::Forbidden, converting_lanes},
    {kCopyFractals,
     "DataCopy",
     Engine::Transfer,
     {types::kAny, types::kAny},
     &kCopyLayout,
     describe_converting,
     Overlap::Forbidden,
     converting_lanes},
}};

}  // namespace

Bursts bursts_of(const Instruction& instruction, std::uint64_t arch) {
    const auto p = instruction.params<CopyParams>();
    const DataType to = instruction.operands[0].type;
    const DataType from = instruction.operands[1].type;
    if (instruction.opcode == kCopyBias) {
        const std::uint64_t unit = arch == 3510 ? kBlock : 2 * kBlock;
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
