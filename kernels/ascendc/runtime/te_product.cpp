// The Tensor API's Mmad, and its copies out of L0C.
#include <algorithm>
#include <cinttypes>
#include <optional>
#include <string>

#include "kernel_operator_fixpipe_intf.h"
#include "kernel_operator_mm_intf.h"
#include "kernels/ascendc/runtime/te_operand.h"

namespace ascsim::api::te {
namespace {

using AscendC::CO2Layout;
using isa::Rule;
using std::int64_t, std::uint16_t, std::uint32_t;

struct Conversion {
    DataType from, to;
    std::optional<QuantMode_t> plain, scaled;  // the mode with a scale per column follows the scaled one
};

constexpr Conversion kConversions[] = {
    {DataType::Float, DataType::Float, NoQuant, QF322F32_PRE},
    {DataType::Float, DataType::Half, F322F16, QF322F16_PRE},
    {DataType::Float, DataType::BFloat16, F322BF16, QF322BF16_PRE},
    {DataType::Float, DataType::Int8, {}, QF322B8_PRE},
    {DataType::Float, DataType::UInt8, {}, QF322B8_PRE},
    {DataType::Float, DataType::Fp8E4M3, {}, QF322FP8_PRE},
    {DataType::Float, DataType::HiFloat8, {}, QF322HIF8_PRE},
    {DataType::Int32, DataType::Int32, NoQuant, {}},
    {DataType::Int32, DataType::Half, {}, DEQF16},
    {DataType::Int32, DataType::BFloat16, {}, QS322BF16_PRE},
    {DataType::Int32, DataType::Int8, {}, REQ8},
    {DataType::Int32, DataType::UInt8, {}, REQ8},
};

QuantMode_t mode_of(const Operand& to, const Operand& from, const ResultOptions& options) {
    const bool scaled = options.has_scale || options.scales != nullptr;
    const Conversion* row = std::find_if(std::begin(kConversions), std::end(kConversions),
                                         [&](const Conversion& c) { return c.from == from.type && c.to == to.type; });
    const bool listed = row != std::end(kConversions);
    if (!listed || !(scaled ? row->scaled : row->plain)) {
        port::fail(Rule::Unsupported,
                   !listed  ? "change the destination's type"
                   : scaled ? "leave the scale out"
                            : "pass a scale or a tensor of scales after the source",
                   "%s cannot turn %s into %s %s a scale", to.call, ascsim::name_of(from.type),
                   ascsim::name_of(to.type), scaled ? "with" : "without");
    }
    if (options.hybrid && to.type != DataType::HiFloat8) {
        port::fail(Rule::Unsupported, "use RoundMode::DEFAULT",
                   "%s has RoundMode::HYBRID for %s, but only hifloat8_t has it", to.call, ascsim::name_of(to.type));
    }
    if (scaled && (to.form == Form::NHWC || to.form == Form::NCHW)) {
        port::fail(Rule::Unsupported, "describe the destination as a matrix of pixels and channels",
                   "%s takes no scale on the way to %s", to.call, name_of(to.form));
    }
    const QuantMode_t mode = !scaled ? *row->plain : options.hybrid ? QF322HIF8_PRE_HYBRID : *row->scaled;
    return static_cast<QuantMode_t>(mode + (options.scales != nullptr ? 1 : 0));
}

// A feature map becomes the matrix of its pixels and channels.
void flatten(Operand& map) {
    const Side lines = map.rows;
    if (lines.outer > 1 && lines.outer_stride != lines.inner * lines.inner_stride) {
        port::fail(Rule::Unsupported, "store each line by itself", "%s has a feature map whose lines have gaps",
                   map.call);
    }
    map.rows = {1, lines.size(), 0, lines.inner_stride};
    map.form = map.form == Form::NHWC ? Form::ND : map.form == Form::NCHW ? Form::DN : Form::NZ;
}

// The cube takes the distance between columns of fractals from m or n, and not from the layout.
void check_pitch(const Operand& matrix, const char* size_name, int64_t size, int64_t width) {
    const int64_t pitch = matrix.columns.outer_stride / matrix.columns.inner;
    if (width > matrix.columns.inner && size != 0 && pitch != static_cast<int64_t>(round_up(size, kFractalRows))) {
        const std::string message = std::string("Mmad has ") + size_name + " = " + std::to_string(size) + ", but its " +
                                    matrix.role + " is laid out for " + std::to_string(pitch);
        port::warn(Rule::Parameter, "make each tensor in L0 with the sizes of this product", message.c_str());
    }
}

Operand factor(const Matrix& matrix, Space space, Form form, const char* role) {
    const Operand operand(matrix, space, "Mmad", role);
    if (operand.form != form) {
        port::fail(Rule::Unsupported, "give it that pattern", "Mmad's %s has the layout %s, but the cube needs %s",
                   role, name_of(operand.form), name_of(form));
    }
    return operand;
}

}  // namespace

// It moves what both layouts have room for. With two destinations, that is the whole before it is halved.
void move(const Route& route, const Matrix& result, const Matrix& source, const ResultOptions& options) {
    auto [to, from] = Ends(route, result, source);
    FixpipeFields fields;
    fields.quantPre = mode_of(to, from, options);
    from.require_fractals(kFractalRows);
    const int64_t c0 = to.bits() == 8 ? 32 : options.splits_channels && to.type == DataType::Float ? 8 : 16;
    if (to.form == Form::NZ) {
        to.require_fractals(c0);
    } else if (to.form == Form::NC1HWC0 && to.columns.inner != c0) {
        port::fail(Rule::Parameter, "make C0 16, or 32 for 8-bit results, or 8 with enableChannelSplit",
                   "%s needs a destination with C0 = %" PRId64 ", but the layout has %" PRId64, to.call, c0,
                   to.columns.inner);
    }
    if (to.form >= Form::NCHW) {
        flatten(to);
    }
    fields.mSize = field<uint16_t>(to, "mSize", std::min(to.rows.size(), from.rows.size()));
    fields.nSize = field<uint16_t>(to, "nSize", std::min(to.columns.size(), from.columns.size()));
    fields.srcStride = field<uint16_t>(from, "srcStride", from.columns.outer_stride / kFractalRows);
    fields.dstStride = field<uint32_t>(to, "dstStride", (to.form == Form::ND ? to.rows : to.columns).outer_stride);
    fields.deqScalar = options.scale;
    fields.reluEn = options.relu;
    fields.unitFlag = options.unit_flag;
    fields.dualDstCtl = options.dual;
    fields.subBlockId = options.second_ub;
    fields.isChannelSplit = options.splits_channels;
    const int64_t count = field<uint16_t>(to, "ndNum", std::min(to.count, from.count));

    std::optional<Operand> scales;
    if (options.scales != nullptr) {
        const bool loaded = port::operand_at(options.scales->data, DataType::None).space == Space::FB;
        scales.emplace(*options.scales, loaded ? Space::FB : Space::L1, route.name, "tensor of scales");
        scales->require_type(DataType::UInt64);
        if (scales->is_batch && scales->count < count) {
            port::report(Rule::Bounds, "give each matrix a row of scales, or all the same row without a batch",
                         "%s has scales for %" PRId64 " of its %" PRId64 " matrices", to.call, scales->count, count);
        }
    }
    // One instruction takes a whole batch, unless it writes NZ or the scales change.
    const int64_t step = to.form == Form::NZ || (scales && scales->is_batch) ? 1 : count;
    const AscendC::Nz2DnParams matrices(
        static_cast<uint16_t>(step), field<uint16_t>(from, "srcNdStride", step > 1 ? from.stride / kFractalRows : 0),
        field<uint32_t>(to, "dstNdStride", step > 1 ? to.stride : 0), to.form == Form::DN ? 1 : 0);
    const CO2Layout layout = to.form == Form::ND   ? CO2Layout::ROW_MAJOR
                             : to.form == Form::DN ? CO2Layout::COLUMN_MAJOR
                                                   : CO2Layout::NZ;
    for (int64_t i = 0; i < count; i += step) {
        fixpipe(to.at(i * to.stride), from.at(i * from.stride),
                scales ? scales->at(i * scales->stride) : isa::Operand{}, {layout, to.space == Space::UB}, fields,
                matrices);
    }
}

void multiply(const Matrix& result, const Matrix& left, const Matrix& right, const Matrix* bias, const Product& p) {
    port::require("Te::Mmad");
    const Operand c = factor(result, Space::L0C, Form::NZ, "result");
    const Operand a = factor(left, Space::L0A, Form::NZ, "left matrix");
    const Operand b = factor(right, Space::L0B, Form::ZN, "right matrix").transposed();
    if (port::is_checked() && a.columns.inner != 0 && b.columns.inner != 0 && c.columns.inner != 0) {
        check_pitch(a, "m", p.m == 1 && !p.no_gemv ? 0 : p.m, p.k);
        check_pitch(b, "n", p.n, p.k);
        check_pitch(c, "m", p.m, p.n);
    }
    // A bias wins over cmatrixInitVal.
    AscendC::MmadParams params(p.m, p.n, p.k, p.unit_flag, p.from_bias_table, p.from_zero && bias == nullptr);
    params.disableGemv = p.no_gemv;
    mmad(p.scaled ? isa::kMmadMx : isa::kMmad, c.place, a.place, b.place,
         bias != nullptr ? factor(*bias, Space::BT, Form::ND, "bias").place : isa::Operand{}, params);
}

}  // namespace ascsim::api::te
