#include "models/isa/families/load.h"

#include <cstdlib>

#include "models/isa/definition.h"
#include "models/isa/families/distinct.h"
#include "models/isa/families/lane_maps.h"

namespace ascsim::isa {
namespace {

using namespace types;

const Layout kLayout{"load",
                     {ASCSIM_FIELD(LoadParams, first), ASCSIM_FIELD(LoadParams, rows),
                      ASCSIM_FIELD(LoadParams, columns), ASCSIM_FIELD(LoadParams, source_stride),
                      ASCSIM_FIELD(LoadParams, destination_stride), ASCSIM_FIELD(LoadParams, transpose),
                      ASCSIM_FIELD(LoadParams, source_part_stride), ASCSIM_FIELD(LoadParams, destination_part_stride)}};

// The first source fractal, or nothing if a descending walk leaves the tensor.
std::optional<std::uint64_t> lowest_fractal(std::uint64_t first, std::int64_t descent, Description& d) {
    const std::int64_t lowest = static_cast<std::int64_t>(first) + std::min<std::int64_t>(descent, 0);
    if (lowest >= 0) {
        return lowest;
    }
    d.refuse(Rule::Parameter, "walks down to fractal " + std::to_string(lowest) + " of its source",
             "raise startIndex, or shorten the stride or the repeats");
    return std::nullopt;
}

void move_fractals(const Instruction& in, Description& d, std::uint64_t unit) {
    const auto p = in.params<LoadParams>();
    const Move::Step rows{p.rows, unit, unit};
    d.transfer(in);
    if (p.source_stride >= 0) {
        d.move(in, {0, p.first * unit, unit, {rows, {p.columns, p.destination_stride * unit, p.source_stride * unit}}});
    } else if (p.columns != 0 && lowest_fractal(p.first, std::int64_t{p.source_stride} * (p.columns - 1), d)) {
        for (std::int64_t column = 0; column < p.columns; ++column) {
            d.move(in,
                   {column * p.destination_stride * unit, (p.first + column * p.source_stride) * unit, unit, {rows}});
        }
    }
}

void transpose_squares(const Instruction& in, Description& d) {
    if (!d.require_space(in, 0, {Space::L0A, Space::L0B}) || !d.require_space(in, 1, {Space::L1})) {
        return;
    }
    const SquareGrid g(in);
    const std::uint64_t fractals = g.rows.count * g.columns.count * g.parts.count;
    d.transfer(in, fractals * kFractalBytes);
    if (fractals == 0) {
        return;
    }
    const auto descent = [](const SquareGrid::Step& step) {
        return std::min<std::int64_t>(step.from, 0) * static_cast<std::int64_t>(step.count - 1);
    };
    const auto from = [](const SquareGrid::Step& step) {
        return Axis{step.count, std::abs(step.from) * kFractalBytes};
    };
    const auto to = [](const SquareGrid::Step& step) { return Axis{step.count, step.to * kFractalBytes}; };
    if (const auto first = lowest_fractal(in.params<LoadParams>().first, descent(g.columns) + descent(g.parts), d)) {
        // A square may be larger than the matrix that the kernel cares about.
        const std::uint8_t flags = g.parts.count > 1 ? Access::kPadding : 0;
        d.read(in, 1, {*first * kFractalBytes, kFractalBytes, {from(g.parts), from(g.rows), from(g.columns)}}, flags);
        if (in.opcode == kLoadTransposed || in.opcode == kLoadTransposedV2) {
            require_distinct(in, kFractalBytes, {to(g.parts), to(g.columns)},
                             "let dstGap step over a whole square, or dstFracGap over all the repeats", d);
        }
        d.write(in, 0, {0, kFractalBytes, {to(g.parts), to(g.rows), to(g.columns)}}, flags);
    }
}

bool require_multiple(const char* name, std::uint32_t value, std::uint32_t unit, DataType type, Description& d) {
    if (value % unit != 0) {
        d.refuse(Rule::Parameter,
                 std::string("transposes ") + name_of(type) + " with " + name + " = " + std::to_string(value),
                 std::string("make ") + name + " a multiple of " + std::to_string(unit));
    }
    return value % unit == 0;
}

void describe_load(const Instruction& in, const ChipSpec& spec, Description& d) {
    const auto p = in.params<LoadParams>();
    const DataType type = in.operands[0].type;
    const unsigned bits = bits_of(type);
    if (!d.require_range("mStep", p.rows, 0, in.opcode == kLoad2d ? 1 : 255) ||
        !d.require_range(in.opcode == kLoad2d ? "repeatTimes" : "kStep", p.columns, 0, 255) ||
        !d.require_space(in, 0, {Space::L0A, Space::L0B, Space::L1}) ||
        !d.require_space(in, 1, {Space::L1, Space::GM})) {
        return;
    }
    if (!instruction_set(spec).loads_l1_with_gaps && in.operands[0].space == Space::L1 && p.columns > 1 &&
        p.destination_stride != 1) {
        d.refuse(Rule::Unsupported, "has no dstGap in L1 on " + spec.name, "set dstGap to 0, and call it per fractal");
    } else if (!p.transpose || in.operands[0].space == Space::L1) {
        move_fractals(in, d, kFractalBytes);
    } else if (in.opcode == kLoad2dV2) {
        if (bits == 32 ? require_multiple("kStep", p.columns, 2, type, d)
                       : require_multiple("mStep", p.rows, square_fractals(bits), type, d)) {
            transpose_squares(in, d);
        }
    } else if (bits == 16 || (bits == 4 && instruction_set(spec).load2d_transposes_int4)) {
        transpose_squares(in, d);
    } else {
        d.refuse(Rule::Unsupported, std::string("cannot transpose ") + name_of(type) + " with LoadData2DParams",
                 "transpose 16-bit elements only, or use LoadDataWithTranspose");
    }
}

void describe_transposed(const Instruction& in, const ChipSpec& spec, Description& d) {
    const auto p = in.params<LoadParams>();
    const unsigned bits = bits_of(in.operands[0].type);
    if (in.opcode == kLoadTransposedV2 && bits == 32) {
        d.refuse(Rule::Unsupported, "is not modelled for 32-bit elements with LoadData2dTransposeParamsV2",
                 "use LoadData with LoadData2DParamsV2 and ifTranspose");
    } else if (d.require_range("repeatTimes", p.columns, 0, 255) && d.require_range("rows", p.rows, 0, 1) &&
               ((bits != 4 && !spec.cube.left_is_nz) || d.require_space(in, 0, {Space::L0B}))) {
        transpose_squares(in, d);
    }
}

void describe_sparse(const Instruction& in, const ChipSpec& /*spec*/, Description& d) {
    const auto p = in.params<LoadParams>();
    if (d.require_range("repeatTimes", p.columns, 0, 255) && d.require_space(in, 0, {Space::L0B}) &&
        d.require_space(in, 1, {Space::L1}) && d.require_space(in, 3, {Space::L1})) {
        constexpr std::uint64_t kIndexBytes = kFractalBytes / kBytesPerSparseIndex;
        d.transfer(in);
        d.move(in, {0, p.first * kFractalBytes, p.columns * kFractalBytes});
        d.move(in, {0, p.first * kIndexBytes, p.columns * kIndexBytes, {}, 3, 2});
    }
}

void describe_scales(const Instruction& in, const ChipSpec& /*spec*/, Description& d) {
    const auto p = in.params<LoadParams>();
    if (d.require_range("yStep", p.rows, 0, 255) && d.require_range("xStep", p.columns, 0, 255) &&
        d.require_space(in, 0, {Space::L0AScale, Space::L0BScale}) && d.require_space(in, 1, {Space::L1})) {
        move_fractals(in, d, kFractalBytes / kBytesPerScale);
    }
}

constexpr TypeSet kNarrow = kS8 | kU8 | kS16 | kU16 | kF16;
constexpr TypeSet kAll = kNarrow | kBf16 | kS32 | kU32 | kF32;
constexpr TypeSet kNewest = kAll | kFloat8 | kFloat4 | type_set(DataType::Fp8E8M0);

const Registration kRegistration{{
    {kLoad2d,
     "LoadData",
     Engine::Transfer,
     {kNarrow, kNarrow | kS4, kAll | kS4, kAll | kS4, kNewest},
     &kLayout,
     describe_load,
     Overlap::Forbidden,
     transposing_load_lanes},
    {kLoad2dV2,
     "LoadData",
     Engine::Transfer,
     {0, 0, 0, 0, kNewest},
     &kLayout,
     describe_load,
     Overlap::Forbidden,
     transposing_load_lanes},
    {kLoadTransposed,
     "LoadDataWithTranspose",
     Engine::Transfer,
     {0, 0, kAll | kS4, kAll | kS4, kNewest},
     &kLayout,
     describe_transposed,
     Overlap::Forbidden,
     transposing_load_lanes},
    {kLoadTransposedV2,
     "LoadDataWithTranspose",
     Engine::Transfer,
     {0, 0, 0, 0, kNewest | kS4},
     &kLayout,
     describe_transposed,
     Overlap::Forbidden,
     transposing_load_lanes},
    {kLoadSparse, "LoadDataWithSparse", Engine::Transfer, everywhere(kS8, Feature::Sparse), &kLayout, describe_sparse},
    {kLoadScales, "LoadData", Engine::Transfer, everywhere(type_set(DataType::Fp8E8M0), Feature::Mx), &kLayout,
     describe_scales},
}};

}  // namespace

SquareGrid::SquareGrid(const Instruction& instruction) {
    const auto p = instruction.params<LoadParams>();
    const unsigned bits = bits_of(instruction.operands[0].type);
    const std::uint64_t size = square_fractals(bits);
    const auto signed_size = static_cast<std::int64_t>(size);
    const std::int64_t stride = p.source_stride;
    if (instruction.opcode == kLoad2d) {
        rows = {p.rows, 0, 0};
        columns = {p.columns / size, p.destination_stride * size, stride * signed_size};
        parts = {size, p.destination_stride, stride};
    } else if (instruction.opcode != kLoad2dV2) {
        rows = {p.rows, 0, 0};
        columns = {p.columns, p.destination_stride, stride};
        parts = {size, p.destination_part_stride, p.source_part_stride};
    } else if (bits == 32) {
        rows = {p.rows, size * p.destination_stride, 1};
        columns = {p.columns / size, 1, signed_size * stride};
        parts = {size, p.destination_stride, stride};
    } else {
        rows = {p.rows / size, p.destination_stride, signed_size};
        columns = {p.columns, size, stride};
        parts = {size, 1, 1};
    }
}

}  // namespace ascsim::isa
