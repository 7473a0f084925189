#include "models/isa/families/fixpipe.h"

#include "models/isa/definition.h"
#include "models/isa/families/distinct.h"

namespace ascsim::isa {
namespace {

using namespace types;
using P = FixpipeParams;
using R = ReadOutParams;

constexpr std::uint64_t kSide = 16;
constexpr std::uint64_t kBlock = 32;

const Layout kLayout{"fixpipe",
                     {ASCSIM_FIELD(P, source_matrix_stride),
                      ASCSIM_FIELD(P, destination_matrix_stride),
                      ASCSIM_FIELD(P, destination_stride),
                      ASCSIM_FIELD(P, source_stride),
                      ASCSIM_FIELD(P, m),
                      ASCSIM_FIELD(P, n),
                      ASCSIM_FIELD(P, matrices),
                      ASCSIM_FIELD(P, layout),
                      ASCSIM_FIELD(P, unit_flag),
                      ASCSIM_FIELD(P, relu),
                      ASCSIM_FIELD(P, scaling),
                      ASCSIM_FIELD(P, channel_split),
                      ASCSIM_FIELD(P, split),
                      ASCSIM_FIELD(P, combine),
                      ASCSIM_FIELD(P, clips),
                      ASCSIM_FIELD(P, scale),
                      ASCSIM_FIELD(P, source_row_stride),
                      ASCSIM_FIELD(P, clip),
                      ASCSIM_FIELD(P, combine_stride),
                      ASCSIM_FIELD(P, hybrid),
                      ASCSIM_FIELD(P, keeps_nan)}};
const Layout kReadOutLayout{
    "read_out",
    {ASCSIM_FIELD(R, scale), ASCSIM_FIELD(R, count), ASCSIM_FIELD(R, length), ASCSIM_FIELD(R, source_gap),
     ASCSIM_FIELD(R, destination_gap), ASCSIM_FIELD(R, scaling), ASCSIM_FIELD(R, half_scales),
     ASCSIM_FIELD(R, first_rows), ASCSIM_FIELD(R, store_mode), ASCSIM_FIELD(R, relu)}};

bool require(bool holds, Description& d, const char* message, const char* fix) {
    if (!holds) {
        d.refuse(Rule::Parameter, message, fix);
    }
    return holds;
}

bool require_conversion(bool exists, const Instruction& in, const ChipSpec& spec, Description& d) {
    if (!exists) {
        d.refuse(Rule::Unsupported,
                 std::string("cannot turn ") + name_of(in.operands[1].type) + " into " + name_of(in.operands[0].type) +
                     " in " + name_of(in.operands[0].space) + " with this quantisation mode on " + spec.name,
                 "choose the mode that is named after these two types, or change the destination's type");
    }
    return exists;
}

bool converts(const Instruction& in, const P& p, const ChipSpec& spec) {
    const DataType from = in.operands[1].type;
    const bool newest = instruction_set(spec).fixpipe_has_more_types;
    TypeSet allowed = 0;
    if (from == DataType::Float) {
        allowed = p.scaling == Scaling::None ? kFloats | kBf16
                  : newest                   ? kFloats | kBf16 | kS8 | kU8 | kFloat8
                                             : kS8 | kU8;
    } else if (from == DataType::Int32) {
        allowed = p.scaling == Scaling::None ? kS32 : kF16 | kS8 | kU8 | (newest ? kBf16 : 0);
    }
    if (in.operands[0].space == Space::L1 && !newest) {
        allowed &= ~(kF32 | kS32);
    }
    return (allowed & type_set(in.operands[0].type)) != 0;
}

bool check_modes(const Instruction& in, const P& p, const ChipSpec& spec, Description& d) {
    const bool nz = p.layout == FixpipeLayout::Nz;
    const DataType to = in.operands[0].type;
    if (p.layout == FixpipeLayout::ColumnMajor && !instruction_set(spec).fixpipe_has_all_layouts) {
        d.refuse(Rule::Unsupported, "cannot write column-major results on " + spec.name, "use CFG_ROW_MAJOR or CFG_NZ");
        return false;
    }
    return d.require_range("the layout", static_cast<int>(p.layout), 0, 2) &&
           d.require_range("dualDstCtl", static_cast<int>(p.split), 0, 2) &&
           d.require_range("eltWiseOp", static_cast<int>(p.combine), 0, 2) &&
           d.require_range("unitFlag", p.unit_flag, 0, 3) &&
           require(p.layout != FixpipeLayout::ColumnMajor || p.source_row_stride != 0, d, "has srcNzC0Stride = 0",
                   "set it to 1 to take every row") &&
           require(!p.channel_split || (nz && to == DataType::Float && p.unit_flag < 2), d,
                   "splits channels of a result that is not float in NZ, or under a unit flag",
                   "turn the split off, or write float with CFG_NZ and unitFlag = 0") &&
           require(
               p.split == FixpipeSplit::None || (p.layout != FixpipeLayout::ColumnMajor && p.scaling == Scaling::None &&
                                                 !p.relu && to == in.operands[1].type),
               d, "has two destinations together with a conversion, ReLU or NZ2DN",
               "write each half with its own call and subBlockId") &&
           require(p.split != FixpipeSplit::Rows || p.m % 2 == 0, d, "halves an odd mSize", "make mSize even") &&
           require(p.split != FixpipeSplit::Columns || p.n % (2 * kSide) == 0, d,
                   "halves an nSize that is no multiple of 32", "round nSize up to a multiple of 32") &&
           require(p.combine == FixpipeCombine::None || to == DataType::Half, d,
                   "has an eltWiseOp for a result that is not half", "convert to half, or set eltWiseOp to 0");
}

void check_values(const P& p, Description& d) {
    const auto exponent = (p.scale >> 23U) & 0xffU;
    if (p.scaling == Scaling::Scalar && (exponent == 0xff || (exponent == 0 && (p.scale & 0x7fffffU) != 0))) {
        d.object(Rule::Parameter, "has a scale that is infinite, NaN or subnormal",
                 "put the bits of a normal float into the low half of deqScalar; do not convert its value");
    }
    if (p.layout == FixpipeLayout::ColumnMajor && p.source_row_stride != 1 && p.unit_flag >= 2) {
        d.object(Rule::Parameter, "skips rows under a unit flag", "set srcNzC0Stride to 1, or unitFlag to 0");
    }
}

void write_part(const Instruction& in, const FixpipePart& s, Description& d) {
    constexpr const char* kFix = "check dstStride, its unit, and the stride between the matrices";
    const P& p = s.params;
    const Axis matrices{p.matrices, p.destination_matrix_stride};
    if (p.layout == FixpipeLayout::Nz) {
        const std::uint64_t whole = s.n / s.c0;
        require_distinct(in, s.m * s.c0 * s.to_bytes, {{whole, p.destination_stride}}, kFix, d);
        d.write(in, s.operand, {0, s.m * s.c0 * s.to_bytes, {{whole, p.destination_stride}, matrices}});
        d.write(in, s.operand, {whole * p.destination_stride, s.m * (s.n % s.c0) * s.to_bytes, {matrices}});
    } else {
        const bool by_rows = p.layout == FixpipeLayout::RowMajor;
        const std::uint64_t line = (by_rows ? s.n : s.m) * s.to_bytes;
        const Axis lines{by_rows ? s.m : s.n, p.destination_stride};
        require_distinct(in, line, {lines, matrices}, kFix, d);
        d.write(in, s.operand, {0, line, {lines, matrices}});
    }
}

// The older FixPipes count whole fractals in L0C, and have 16 bits for the destination.
bool check_matrix_strides(const Instruction& in, const P& p, Description& d) {
    const std::uint64_t fractals = p.source_matrix_stride / bytes_of(in.operands[1].type, kSide * kSide);
    const std::uint64_t elements = p.destination_matrix_stride / bytes_of(in.operands[0].type);
    return d.require_range("srcNdStride", static_cast<std::int64_t>(fractals), 0, 512) &&
           d.require_range("dstNdStride", static_cast<std::int64_t>(elements), 0, 65535);
}

void describe_fixpipe(const Instruction& in, const ChipSpec& spec, Description& d) {
    const auto p = in.params<P>();
    const bool limited = p.layout == FixpipeLayout::RowMajor && instruction_set(spec).fixpipe_limits_rows;
    if (!d.require_space(in, 1, {Space::L0C}) || !d.require_range("nSize", p.n, 0, 4095) ||
        !d.require_range("mSize", p.m, 0, limited ? 8192 : 65535) || !d.require_range("ndNum", p.matrices, 0, 65535) ||
        !d.require_range("srcStride", p.source_stride, 0, 65535) ||
        (limited && p.matrices > 1 && !check_matrix_strides(in, p, d)) ||
        !require((p.source_matrix_stride | p.destination_matrix_stride | p.destination_stride) >> 40U == 0, d,
                 "has a stride beyond any memory", "check the strides") ||
        !require_conversion(converts(in, p, spec), in, spec, d) || !check_modes(in, p, spec, d)) {
        return;
    }
    const FixpipePart first(in, 0);
    d.transfer(in, std::uint64_t{p.m} * p.n * p.matrices * first.to_bytes);
    if (d.work.bytes == 0) {
        return;
    }
    check_values(p, d);
    const std::uint64_t columns = ceil_div(p.n, kSide);
    const std::uint64_t row_bytes = kSide * first.from_bytes;
    std::uint8_t flags = Access::kPadding;
    if (p.unit_flag >= 2 && spec.has(Feature::UnitFlag)) {
        flags |= p.unit_flag == 3 ? Access::kUnitFlagFlip : Access::kUnitFlagKeep;
    }
    // The hardware reads whole fractals, so under a unit flag it also frees the rows after the last.
    const std::uint64_t rows = (p.m - 1) * first.row_step + 1;
    d.read(in, 1,
           {0,
            ((flags & Access::kUnitFlag) != 0 ? round_up(rows, kSide) : rows) * row_bytes,
            {{columns, p.source_stride * row_bytes}, {p.matrices, p.source_matrix_stride}}},
           flags);
    if (p.scaling == Scaling::PerColumn && d.require_space(in, 2, {Space::FB, Space::L1})) {
        d.read(in, 2, {0, p.n * sizeof p.scale}, Access::kPadding);
    }
    if (p.combine != FixpipeCombine::None && d.require_space(in, 4, {Space::L1})) {
        d.read(in, 4, {0, p.m * kBlock, {{columns, p.combine_stride * kBlock}}});
    }
    if (p.layout == FixpipeLayout::Nz && in.operands[0].space == Space::GM) {
        d.alignment[0] = kBlock;
    }
    write_part(in, first, d);
    if (p.split != FixpipeSplit::None && d.require_space(in, 0, {Space::UB}) && d.require_space(in, 3, {Space::UB1})) {
        write_part(in, FixpipePart(in, 1), d);
    }
}

void fixpipe_lanes(const Instruction& in, const ChipSpec& /*spec*/, LaneSink& sink) {
    const auto p = in.params<P>();
    for (unsigned index = 0; index < (p.split == FixpipeSplit::None ? 1U : 2U); ++index) {
        const FixpipePart s(in, index);
        const Operand& to = in.operands[s.operand];
        const Operand& from = in.operands[1];
        for (std::uint64_t matrix = 0; matrix < p.matrices; ++matrix) {
            for (std::uint64_t row = 0; row < s.m; ++row) {
                for (std::uint64_t column = 0; column < s.n; column += s.run_at(column)) {
                    sink.feed(to.space, to.address + s.to(matrix, row, column), 8 * s.to_bytes, Space::L0C,
                              from.address + s.from(matrix, row, column), 8 * s.from_bytes, s.run_at(column));
                }
            }
        }
    }
}

void describe_read_out(const Instruction& in, const ChipSpec& spec, Description& d) {
    const ReadOutShape s(in);
    const R& p = s.params;
    const DataType to = in.operands[0].type;
    const DataType from = in.operands[1].type;
    const bool exists = p.scaling == Scaling::None ? to == from || (from == DataType::Float && to == DataType::Half)
                        : p.half_scales != 0
                            ? to == DataType::Half && (from == DataType::Int32 || from == to)
                            : from == DataType::Int32 && (type_set(to) & (kS8 | kU8 | kS16 | kF16)) != 0;
    if (!d.require_space(in, 0, {Space::UB}) || !d.require_space(in, 1, {Space::L0C}) ||
        !d.require_range("blockCount", p.count, 0, 4095) || !d.require_range("sidStoreMode", p.store_mode, 0, 2) ||
        !require_conversion(exists, in, spec, d)) {
        return;
    }
    d.transfer(in, bytes_of(from, p.count * s.rows * kSide));
    if (d.work.bytes == 0) {
        return;
    }
    d.read(in, 1, {0, bytes_of(from, kSide), {{s.rows, s.from_row}, {p.count, s.from_burst}}}, Access::kPadding);
    if (p.scaling == Scaling::PerColumn && d.require_space(in, 2, {Space::UB})) {
        d.read(in, 2, {0, p.count * s.scale_burst});
    }
    d.write(in, 0, {s.to_offset, bytes_of(to, kSide), {{s.rows, s.to_row}, {p.count, s.to_burst}}});
}

void read_out_lanes(const Instruction& in, const ChipSpec& /*spec*/, LaneSink& sink) {
    const ReadOutShape s(in);
    const Operand* o = in.operands;
    for (std::uint64_t burst = 0; burst < s.params.count; ++burst) {
        for (std::uint64_t row = 0; row < s.rows; ++row) {
            sink.feed(Space::UB, o[0].address + s.to_offset + burst * s.to_burst + row * s.to_row, bits_of(o[0].type),
                      Space::L0C, o[1].address + burst * s.from_burst + row * s.from_row, bits_of(o[1].type), kSide);
        }
    }
}

// An access with both unit-flag bits clears every flag without waiting.
void describe_reset(const Instruction& /*in*/, const ChipSpec& /*spec*/, Description& d) {
    d.work.from = Space::L0C;
    d.work.to = Space::L1;
    d.accesses.push_back(
        {{0, 1}, Space::L0C, AccessKind::Read, 1, Access::kUnitFlag | Access::kSynchronizing | Access::kPadding});
}

constexpr TypeSet kResults = kFloats | kBf16 | kS32 | kS8 | kU8;
constexpr TypeSet kOldResults = kFloats | kS32 | kU32 | kS16 | kS8 | kU8;

const Registration kRegistration{{
    {kFixpipe,
     "Fixpipe",
     Engine::Transfer,
     {0, 0, kResults, kResults, kResults | type_set(DataType::Fp8E4M3, DataType::HiFloat8)},
     &kLayout,
     describe_fixpipe,
     Overlap::Custom,  // scales in L1 pass through the FixPipe buffer first, so the result may replace them
     fixpipe_lanes},
    {kReadOut,
     "DataCopy",
     Engine::Transfer,
     {kOldResults, kOldResults},
     &kReadOutLayout,
     describe_read_out,
     Overlap::Forbidden,
     read_out_lanes},
    {kResetUnitFlags, "SetFixPipeConfig", Engine::Transfer, everywhere(kAny, Feature::UnitFlag), &kLayout,
     describe_reset},
}};

}  // namespace

FixpipePart::FixpipePart(const Instruction& instruction, unsigned index)
    : params(instruction.params<P>()),
      operand(index == 0 ? 0 : 3),
      to_bytes(bytes_of(instruction.operands[0].type)),
      from_bytes(bytes_of(instruction.operands[1].type)),
      c0(params.layout != FixpipeLayout::Nz      ? kSide
         : params.channel_split || to_bytes == 1 ? kBlock / to_bytes
                                                 : kSide),
      row_step(params.layout == FixpipeLayout::ColumnMajor ? params.source_row_stride : 1),
      m(params.split == FixpipeSplit::Rows ? params.m / 2 : params.m),
      n(round_up(params.split == FixpipeSplit::Columns ? params.n / 2 : params.n,
                 params.layout == FixpipeLayout::Nz ? std::min(c0, kSide) : 1)),
      first_row(params.split == FixpipeSplit::Rows ? index * m : 0),
      first_column(params.split == FixpipeSplit::Columns ? index * n : 0) {}

ReadOutShape::ReadOutShape(const Instruction& instruction)
    : params(instruction.params<R>()), rows(params.length * (params.first_rows != 0 ? 1 : kSide)) {
    const std::uint64_t packed = bytes_of(instruction.operands[0].type, kSide);
    const std::uint64_t fractal = bytes_of(instruction.operands[1].type, kSide * kSide);
    const bool spread = packed < kBlock && params.store_mode < 2;
    to_offset = spread ? params.store_mode * packed : 0;
    to_row = spread ? kBlock : packed;
    to_burst = round_up(rows * to_row, kBlock) + params.destination_gap * kBlock;
    from_row = params.first_rows != 0 ? fractal : fractal / kSide;
    from_burst = (std::uint64_t{params.length} + params.source_gap) * fractal;
    scale_burst = kSide * (params.half_scales != 0 ? 2 : sizeof params.scale);
}

}  // namespace ascsim::isa
