#include "models/isa/families/nz_layout.h"

#include "models/isa/capabilities/support.h"

#include "models/isa/families/distinct.h"

namespace ascsim::isa {
namespace {

constexpr std::uint64_t kBlock = 32;
constexpr std::uint64_t kSmallPiece = 4;  // elements

}  // namespace

const Layout kNdToNzLayout{
    "nd_to_nz",
    {ASCSIM_FIELD(NdToNzParams, source_matrix_stride), ASCSIM_FIELD(NdToNzParams, source_row_stride),
     ASCSIM_FIELD(NdToNzParams, matrices), ASCSIM_FIELD(NdToNzParams, rows), ASCSIM_FIELD(NdToNzParams, columns),
     ASCSIM_FIELD(NdToNzParams, column_stride), ASCSIM_FIELD(NdToNzParams, row_stride),
     ASCSIM_FIELD(NdToNzParams, matrix_stride), ASCSIM_FIELD(NdToNzParams, small_c0),
     ASCSIM_FIELD(NdToNzParams, bursts), ASCSIM_FIELD(NdToNzParams, burst_bytes),
     ASCSIM_FIELD(NdToNzParams, burst_source_gap), ASCSIM_FIELD(NdToNzParams, burst_staged_gap)}};

NzLayout::NzLayout(const Instruction& instruction)
    : params(instruction.params<NdToNzParams>()), element(copied_bytes(instruction.operands[0].type)) {
    const bool small = params.small_c0 != 0 && params.columns <= kSmallPiece;
    piece = small ? kSmallPiece * element : kBlock;
    pieces = ceil_div(params.columns * element, piece);
    piece_stride = params.column_stride * kBlock;
    row_stride = small ? piece : params.row_stride * kBlock;
    matrix_stride = params.matrix_stride * element;
    tail = small ? round_up(params.rows * piece, kBlock) - params.rows * piece : 0;
}

bool NzLayout::describe(const Instruction& in, const ChipSpec& spec, Description& d) const {
    const NdToNzParams& p = params;
    const bool wide = instruction_set(spec).wide_strides;
    const bool transposes = in.opcode != kCopyNdToNz;
    const std::int64_t max_stride = wide ? (std::int64_t{1} << 40) - 1 : 65535;
    // A stride that is never taken may hold anything.
    const auto stride = [&](const char* name, std::uint64_t value, std::uint64_t steps, int low, std::int64_t high) {
        return steps <= 1 || d.require_range(name, static_cast<std::int64_t>(value), low, high);
    };
    const bool empty = p.matrices == 0 || p.rows == 0 || p.columns == 0;
    if (empty || !d.require_range(transposes ? "dnNum" : "ndNum", p.matrices, 0, 4095) ||
        !d.require_range("nValue", p.rows, 0, 16384) ||
        !d.require_range("dValue", p.columns, 0, wide ? (1 << 21) - 1 : 65535) ||
        !stride(transposes ? "srcDnMatrixStride" : "srcNdMatrixStride", p.source_matrix_stride, p.matrices, 0,
                max_stride) ||
        !stride("srcDValue", p.source_row_stride, transposes ? p.columns : p.rows, 1, max_stride) ||
        !stride("dstNzC0Stride", p.column_stride, pieces, 1, 16384) ||
        !stride("dstNzNStride", p.row_stride, piece == kBlock ? p.rows : 1, 1, 16384) ||
        !stride("dstNzMatrixStride", p.matrix_stride, p.matrices, 0, wide ? 1 << 21 : 65535) ||
        !d.require_space(in, 0, {Space::L1, Space::UB})) {
        return false;
    }
    if (p.small_c0 != 0 && !wide) {
        d.refuse(Rule::Unsupported, "has no small-C0 mode on " + spec.name, "leave enableSmallC0 out");
        return false;
    }
    // Rows that overlap each other would otherwise let one call run for hours.
    const std::uint64_t matrix_bytes = pieces * piece * p.rows;
    if (matrix_bytes > spec.size_of(in.operands[0].space)) {
        d.refuse(Rule::Bounds,
                 "writes " + std::to_string(matrix_bytes) + " bytes for one matrix, more than " +
                     name_of(in.operands[0].space) + " holds",
                 "check nValue and dValue");
        return false;
    }
    if (in.operands[0].space == Space::L1) {
        // A matrix stride of 0 is the documented way to keep only the last matrix.
        require_distinct(
            in, piece,
            {{pieces, piece_stride}, {p.rows, row_stride}, {matrix_stride == 0 ? 1 : p.matrices, matrix_stride}},
            "check dstNzC0Stride, dstNzNStride and dstNzMatrixStride against nValue and dValue", d);
    }
    d.write(in, 0, {0, piece, {{pieces, piece_stride}, {p.rows, row_stride}, {p.matrices, matrix_stride}}});
    d.write(in, 0, {p.rows * piece, tail, {{p.matrices, matrix_stride}}}, Access::kPadding);
    d.work.bytes += matrix_bytes * p.matrices;
    return true;
}

}  // namespace ascsim::isa
