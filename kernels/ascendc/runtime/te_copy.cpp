// The Tensor API's copies between GM, UB and L1. The source says how much is moved.
#include <algorithm>
#include <array>
#include <cinttypes>

#include "kernel_operator_data_copy_forms_intf.h"
#include "kernels/ascendc/runtime/te_operand.h"

namespace ascsim::api::te {
namespace {

using std::int64_t, std::uint16_t, std::uint32_t;

// Strides count elements.
struct Loop {
    int64_t count = 1, to = 0, from = 0;
};

void issue_bursts(const Operand& to, const Operand& from, int64_t to_start, int64_t from_start, int64_t run,
                  const Loop& bursts) {
    const isa::Operand result = to.at(to_start);
    const isa::Operand source = from.at(from_start);
    const int64_t length = (run * from.bits() + 7) / 8;
    const auto blocks = static_cast<int64_t>(ceil_div(length, kBlock));
    const auto count = field<uint16_t>(from, "blockCount", bursts.count);
    const auto block_gap = [&](const Operand& side, int64_t stride) {
        return field<uint16_t>(side, "a gap in blocks", count == 1 ? 0 : side.units(stride, kBlock) - blocks);
    };
    if (to.space != Space::GM && from.space != Space::GM) {
        const AscendC::DataCopyParams params(count, field<uint16_t>(from, "blockLen", blocks),
                                             block_gap(from, bursts.from), block_gap(to, bursts.to));
        from.space == Space::L1 ? copy_to_vector_core(result, source, params, 0) : copy(result, source, params);
        return;
    }
    // Rows without padding need not be whole blocks.
    const bool inward = from.space == Space::GM;
    const bool packed = count > 1 && (inward ? bursts.to : bursts.from) == run && length % kBlock != 0;
    const auto gap = [&](const Operand& side, int64_t stride) -> int64_t {
        return side.space != Space::GM ? (packed ? 0 : block_gap(side, stride))
               : count == 1            ? 0
                                       : side.bytes(stride) - length;
    };
    copy_padded(result, source,
                {count, field<uint32_t>(from, "blockLen", length), gap(from, bursts.from), gap(to, bursts.to), 0}, {},
                packed ? AscendC::PaddingMode::Compact : AscendC::PaddingMode::Normal);
}

// Loops that only continue the one inside them join it. An instruction has one loop, and the others are unrolled.
void move_runs(const Operand& to, const Operand& from, int64_t run, std::initializer_list<Loop> inner_first) {
    std::array<Loop, 3> loops;
    std::size_t used = 0;
    for (const Loop& loop : inner_first) {
        Loop& last = loops[used == 0 ? 0 : used - 1];
        if (loop.count == 1) {
            continue;
        }
        if (used == 0 && loop.to == run && loop.from == run) {
            run *= loop.count;
        } else if (used != 0 && loop.to == last.count * last.to && loop.from == last.count * last.from &&
                   last.count * loop.count <= 4095) {
            last.count *= loop.count;
        } else {
            loops[used++] = loop;
        }
    }
    field<uint16_t>(from, "a number of instructions", loops[1].count * loops[2].count);
    for (int64_t outer = 0; outer < loops[2].count; ++outer) {
        for (int64_t inner = 0; inner < loops[1].count; ++inner) {
            issue_bursts(to, from, outer * loops[2].to + inner * loops[1].to,
                         outer * loops[2].from + inner * loops[1].from, run, loops[0]);
        }
    }
}

void keep_form(const Operand& to, const Operand& from) {
    const Loop matrices{from.count, to.stride, from.stride};
    const Loop rows{from.rows.outer, to.rows.outer_stride, from.rows.outer_stride};
    const Loop columns{from.columns.outer, to.columns.outer_stride, from.columns.outer_stride};
    const int64_t c0 = from.columns.inner;
    if (from.form == Form::ND) {
        move_runs(to, from, from.columns.outer, {rows, matrices});
    } else if (from.form == Form::NC1HWC0) {
        move_runs(to, from, from.rows.inner * c0, {rows, columns, matrices});
    } else {
        to.require_fractals(c0);
        from.require_fractals(c0);
        from.form == Form::NZ ? move_runs(to, from, from.rows.size() * c0, {columns, matrices})
                              : move_runs(to, from, from.columns.size() * kFractalRows, {rows, matrices});
    }
}

// `from` is ND or DN.
void make_nz(const Operand& to, const Operand& from) {
    const bool by_rows = from.form == Form::ND;
    if (!by_rows && from.bits() == 4) {
        port::fail(isa::Rule::Unsupported, "copy ND to NZ or DN to ZN, and let the load to L0 transpose",
                   "%s cannot turn %s into %s for %s", to.call, name_of(from.declared), name_of(to.declared),
                   ascsim::name_of(from.type));
    }
    // The instruction counts a pair of 4-bit elements as one.
    const auto whole = [&](const Operand& side, int64_t elements) {
        return from.bits() == 4 ? side.bytes(elements) : elements;
    };
    const auto fill = [&](auto params) {
        return decltype(params)(
            field<uint16_t>(from, "ndNum", from.count), field<uint16_t>(from, "nValue", from.rows.outer),
            field<uint32_t>(from, "dValue", from.bits() == 4 ? (from.columns.outer + 1) / 2 : from.columns.outer),
            from.count > 1 ? whole(from, from.stride) : 0,
            by_rows && from.rows.outer == 1 ? 1 : whole(from, (by_rows ? from.rows : from.columns).outer_stride),
            field<uint16_t>(to, "dstNzC0Stride", to.units(to.columns.outer_stride, kBlock)), 1,
            field<uint32_t>(to, "dstNzMatrixStride", from.count > 1 ? whole(to, to.stride) : 0));
    };
    by_rows ? copy(to.place, from.place, fill(AscendC::Nd2NzParams()))
            : copy(to.place, from.place, fill(AscendC::Dn2NzParams()), false);
}

// With a pair of scales as one 16-bit element, ZZ is the NZ form of the transposed matrix.
void make_zz(Operand to, Operand from) {
    from.require_type(DataType::Fp8E8M0);
    to.require_fractals(2);
    const auto pairs = static_cast<int64_t>(ceil_div(from.columns.size(), 2));
    const bool along_k = from.form == Form::ScaleAND;
    const int64_t pitch = from.units((along_k ? from.rows : from.columns).outer_stride, 2);
    from.stride = from.count > 1 ? from.units(from.stride, 2) : 0;
    from.columns = {1, from.rows.outer, 0, along_k ? pitch : 1};
    from.rows = {1, pairs, 0, along_k ? 1 : pitch};
    from.form = along_k ? Form::DN : Form::ND;
    to.stride /= 2;
    to.columns.outer_stride = to.rows.outer_stride / 2;
    to.type = from.type = to.place.type = from.place.type = DataType::UInt16;
    make_nz(to, from);
}

// The pixels are the rows of one matrix. If a slice has cut the lines, each line is a matrix.
void split_channels(Operand to, Operand from) {
    if (to.columns.inner * to.bits() != 8 * kBlock) {
        port::fail(isa::Rule::Parameter, "make C0 as many elements as fill 32 bytes",
                   "%s has a destination of %s with C0 = %" PRId64, to.call, ascsim::name_of(to.type),
                   to.columns.inner);
    }
    const Side lines = from.rows;
    const bool whole = lines.outer_stride == lines.inner * lines.inner_stride &&
                       to.rows.outer_stride == lines.inner * to.rows.inner_stride;
    from.count = whole ? 1 : lines.outer;
    from.stride = lines.outer_stride;
    to.stride = to.rows.outer_stride;
    from.rows = {1, whole ? lines.size() : lines.inner, 0, lines.inner_stride};
    from.form = from.form == Form::NHWC ? Form::ND : Form::DN;
    make_nz(to, from);
}

void check_room(const Operand& to, const Operand& from) {
    const bool maps = to.form == Form::NC1HWC0;
    if (from.count > to.count || from.columns.size() > to.columns.size() || from.rows.size() > to.rows.size() ||
        (maps && (from.rows.inner > to.rows.inner || from.rows.outer > to.rows.outer))) {
        port::report(isa::Rule::Bounds, "copy a Slice of the source, or enlarge the destination",
                     "%s moves %" PRId64 " x (%" PRId64 " x %" PRId64 ") elements into a layout of %" PRId64
                     " x (%" PRId64 " x %" PRId64 ")",
                     to.call, from.count, from.rows.size(), from.columns.size(), to.count, to.rows.size(),
                     to.columns.size());
    }
    if (maps && from.form == to.form && from.columns.inner != to.columns.inner) {
        port::fail(isa::Rule::Parameter, "give both the same C0",
                   "%s has C0 = %" PRId64 " in its source, but %" PRId64 " in its destination", to.call,
                   from.columns.inner, to.columns.inner);
    }
}

}  // namespace

void move(const Route& route, const Matrix& result, const Matrix& source) {
    auto [to, from] = Ends(route, result, source);
    if (route.from == Space::L1 && route.to != Space::UB) {
        load_cube(to, from);
        return;
    }
    if (route.to == Space::GM) {
        // As out of L0C, a whole tile may be stored into a slice at the edge.
        from.count = std::min(from.count, to.count);
        from.rows.outer = std::min(from.rows.outer, to.rows.outer);
        from.columns.outer = std::min(from.columns.outer, to.columns.outer);
    }
    if (from.count == 0 || from.rows.size() == 0 || from.columns.size() == 0) {
        return;
    }
    check_room(to, from);
    if (to.form == Form::DN || to.form == Form::ZN || to.form == Form::NN) {
        to = to.transposed();
        from = from.transposed();
    }
    if (to.form == from.form) {
        keep_form(to, from);
    } else if (to.form == Form::NZ) {
        to.require_fractals(8 * kBlock / to.bits());
        make_nz(to, from);
    } else if (to.form == Form::ZZ) {
        make_zz(to, from);
    } else {
        split_channels(to, from);
    }
}

}  // namespace ascsim::api::te
