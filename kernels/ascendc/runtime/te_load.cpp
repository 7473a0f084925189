// The Tensor API's copies from L1 into the cube's buffers. In L0A and L0B, the destination says how much is moved.
#include <algorithm>
#include <utility>

#include "kernel_operator_data_copy_intf.h"
#include "kernel_operator_load3d_intf.h"
#include "kernel_operator_mm_intf.h"
#include "kernels/ascendc/runtime/te_operand.h"
#include "models/isa/families/load.h"

namespace ascsim::api::te {
namespace {

using std::int64_t, std::uint16_t, std::uint8_t;

void issue_load(const Operand& to, const Operand& from, int64_t to_start, int64_t from_start, int64_t m_step,
                int64_t k_step, bool transposes) {
    load(to.at(to_start), from.at(from_start),
         AscendC::LoadData2DParamsV2(
             0, 0, field<uint8_t>(to, "mStep", m_step), field<uint8_t>(to, "kStep", k_step),
             field<uint16_t>(from, "srcStride", from.units(from.columns.outer_stride, isa::kFractalBytes)),
             field<uint16_t>(to, "dstStride", to.units(to.columns.outer_stride, isa::kFractalBytes)), transposes, 0));
}

// Both are NZ. A batch without gaps is one wide matrix.
void load_plain(const Operand& to, const Operand& from, int64_t count) {
    const int64_t columns = to.columns.outer;
    const bool joins = count * columns <= 255 && to.stride == columns * to.columns.outer_stride &&
                       from.stride == columns * from.columns.outer_stride;
    for (int64_t i = 0; i < (joins ? 1 : count); ++i) {
        issue_load(to, from, i * to.stride, i * from.stride, to.rows.outer, joins ? count * columns : columns, false);
    }
}

// Both are NZ, and `from` holds the transpose. The hardware turns whole squares, so it may write beyond the matrix.
void load_transposed(const Operand& to, const Operand& from, int64_t count) {
    const int64_t square = isa::square_fractals(to.bits());
    const int64_t rows = to.rows.outer;
    const int64_t columns = to.columns.outer;
    const auto squares = [&](int64_t fractals) { return static_cast<int64_t>(ceil_div(fractals, square)); };
    const int64_t c0 = to.columns.inner;
    for (int64_t i = 0; i < count; ++i) {
        if (to.bits() == 32) {
            issue_load(to, from, i * to.stride, i * from.stride, squares(columns), rows * square, true);
        } else if (squares(rows) * square * kFractalRows * c0 <= to.columns.outer_stride) {
            issue_load(to, from, i * to.stride, i * from.stride, columns * square, squares(rows), true);
        } else {
            // Each column's last square runs into the next column, which is loaded after it.
            for (int64_t column = 0; column < columns; ++column) {
                issue_load(to, from, i * to.stride + column * to.columns.outer_stride,
                           i * from.stride + column * c0 * c0, square, squares(rows), true);
            }
        }
    }
}

// Both are ZZ.
void load_scales(const Operand& to, const Operand& from, int64_t count) {
    from.require_type(DataType::Fp8E8M0);
    to.require_fractals(2);
    from.require_fractals(2);
    const AscendC::LoadData2DMxParams params(
        0, 0, field<uint8_t>(to, "xStep", to.rows.outer), field<uint8_t>(to, "yStep", to.columns.outer),
        field<uint16_t>(from, "srcStride", from.units(from.rows.outer_stride, kBlock)),
        field<uint16_t>(to, "dstStride", to.units(to.rows.outer_stride, kBlock)));
    for (int64_t i = 0; i < count; ++i) {
        load(to.at(i * to.stride), from.at(i * from.stride), params);
    }
}

// Into BiasTable or the FixPipe buffer, which take whole units of 64 and 128 bytes.
void load_rows(const Operand& to, const Operand& from, int64_t count) {
    if (to.space == Space::FB) {
        from.require_type(DataType::UInt64);
    }
    int64_t rows = std::min(to.rows.outer, from.rows.outer);
    int64_t run = std::min(to.columns.outer, from.columns.outer);
    if (to.rows.outer_stride == run && from.rows.outer_stride == run) {
        run *= std::exchange(rows, 1);
    }
    if (rows == 1 && to.stride == run && from.stride == run) {
        run *= std::exchange(count, 1);
    }
    const int64_t bytes = from.bytes(run);
    const std::uint64_t length = to.space == Space::FB      ? ceil_div(bytes, 4 * kBlock)
                                 : to.bits() == from.bits() ? round_up(ceil_div(bytes, kBlock), 2)
                                                            : ceil_div(bytes, kBlock);
    const AscendC::DataCopyParams params(1, field<uint16_t>(from, "blockLen", static_cast<int64_t>(length)), 0, 0);
    field<uint16_t>(from, "a number of rows", count * rows);
    for (int64_t i = 0; i < count * rows; ++i) {
        copy(to.at(i / rows * to.stride + i % rows * to.rows.outer_stride),
             from.at(i / rows * from.stride + i % rows * from.rows.outer_stride), params);
    }
}

}  // namespace

void load_cube(const Operand& result, const Operand& source) {
    const bool right = result.space == Space::L0B || result.space == Space::L0BScale;
    const Operand to = right ? result.transposed() : result;
    const Operand from = right ? source.transposed() : source;
    const int64_t count = field<uint16_t>(to, "a batch", std::min(to.count, from.count));
    if (count == 0 || to.rows.size() == 0 || to.columns.size() == 0) {
        return;
    }
    if (to.form == Form::ND) {
        load_rows(to, from, count);
    } else if (to.form == Form::ZZ) {
        load_scales(to, from, count);
    } else {
        const Operand fractals = from.form == Form::NZ ? from : from.transposed();
        to.require_fractals(8 * kBlock / to.bits());
        fractals.require_fractals(to.columns.inner);
        from.form == Form::NZ ? load_plain(to, fractals, count) : load_transposed(to, fractals, count);
    }
}

void move(const Route& route, const Matrix& result, const Matrix& source, const Windows& w) {
    auto [to, from] = Ends(route, result, source);
    const int64_t c0 = 8 * kBlock / to.bits();
    to.require_fractals(c0);
    if (from.columns.inner != c0 || (from.rows.outer > 1 && from.rows.outer_stride != from.rows.inner * c0) ||
        (from.columns.outer > 1 && from.columns.outer_stride != from.rows.size() * c0)) {
        port::fail(isa::Rule::Unsupported, "let C0 fill 32 bytes, and cut H and W on the way from GM",
                   "%s needs a feature map of whole blocks without gaps", route.name);
    }
    if (w.second_map) {
        port::fail(isa::Rule::Unsupported, "leave it false", "%s has Img2ColParams::fMatrixCtrl", route.name);
    }
    // The instruction lists only floats of 16 bits, and it only moves them.
    if (to.bits() == 16 && !is_float(to.type)) {
        to.place.type = from.place.type = DataType::Half;
    }
    const AscendC::LoadData3DParamsV2<char> params(
        w.pads, field<uint16_t>(from, "l1H", from.rows.outer), field<uint16_t>(from, "l1W", from.rows.inner),
        field<uint16_t>(from, "channelSize", from.columns.size()), w.k, w.m, 0, 0, w.stride_w, w.stride_h, w.filter_w,
        w.filter_h, w.dilation_w, w.dilation_h, w.transposes, false, 0, w.wide, w.tall);
    set_feature_map(params.l1H, params.l1W, w.pads, false);
    set_load_padding(w.pad_value);
    AscendC::SetLoadDataRepeatWithStride(
        {0, 1, 0, field<uint16_t>(to, "dstStride", to.units(to.columns.outer_stride, isa::kFractalBytes))});
    load3d(isa::kLoad3dStrided, to.place, from.place, packed(params));
}

}  // namespace ascsim::api::te
