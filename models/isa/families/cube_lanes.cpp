// The lanes of Mmad, and of the loads that change a matrix's layout.
#include <algorithm>

#include "models/isa/families/lane_maps.h"
#include "models/isa/families/load3d.h"
#include "models/isa/families/mmad.h"
#include "models/isa/families/nd_copy.h"
#include "models/isa/families/nz_layout.h"

namespace ascsim::isa {
namespace {

constexpr std::uint64_t kSide = MmadShape::kSide;
constexpr std::uint64_t kRowBytes = MmadShape::kRowBytes;

Interval span(std::uint64_t begin, std::uint64_t bytes) { return {begin, begin + bytes}; }

// A's rows or B's columns. Only the first k elements of each count.
struct Factor {
    Factor(const Instruction& in, const MmadShape& shape, bool is_left)
        : s(shape),
          left(is_left),
          operand(in.operands[is_left ? 1 : 2]),
          lines(is_left ? s.params.m : s.params.n),
          depth_bytes(std::uint64_t{s.params.k} * bits_of(operand.type) / (!left && in.opcode == kMmadSparse ? 16 : 8)),
          steps(ceil_div(depth_bytes, kRowBytes)) {}

    Interval piece(std::uint64_t line, std::uint64_t k1) const {
        return span(operand.address + (left ? s.left(line, k1) : s.right(line, k1)),
                    std::min(kRowBytes, depth_bytes - k1 * kRowBytes));
    }
    Interval hull() const { return {operand.address, steps == 0 ? operand.address : piece(lines - 1, steps - 1).end}; }

    const MmadShape& s;
    bool left;
    const Operand& operand;
    std::uint64_t lines, depth_bytes, steps;
};

// Zero times anything is zero for integers, so their depth ends where all that follows in the other factor is zero.
std::uint64_t depth_that_counts(const Factor& other, LaneSink& sink) {
    for (std::uint64_t k1 = other.steps; k1-- > 0;) {
        std::uint64_t live = 0;
        for (std::uint64_t line = 0; line < other.lines; ++line) {
            const Interval piece = other.piece(line, k1);
            const std::uint8_t* values = sink.data(other.operand.space, piece);
            std::uint64_t end = piece.end - piece.begin;
            while (values != nullptr && end > live && values[end - 1] == 0 &&
                   !sink.follows(other.operand.space, span(piece.begin + end - 1, 1))) {
                --end;
            }
            live = std::max(live, end);
        }
        if (live != 0) {
            return k1 * kRowBytes + live;
        }
    }
    return 0;
}

// Every result of a row, or of a column, depends on `source`.
void feed_line(const Instruction& in, const MmadShape& s, bool is_row, std::uint64_t line, Space space, Interval source,
               LaneSink& sink) {
    const std::uint64_t base = in.operands[0].address;
    const std::uint64_t element = s.result_row_bytes / kSide;
    for (std::uint64_t i = 0; i < (is_row ? s.n_fractals : s.params.m); ++i) {
        sink.mix(Space::L0C,
                 is_row ? span(base + s.result(line, i), s.result_row_bytes)
                        : span(base + s.result(i, line / kSide) + line % kSide * element, element),
                 space, source);
    }
}

void feed_factor(const Instruction& in, const MmadShape& s, bool left, LaneSink& sink) {
    Factor factor(in, s, left);
    const Space space = factor.operand.space;
    if (!sink.follows(space, factor.hull())) {
        return;
    }
    if (!is_float(factor.operand.type) && in.opcode != kMmadSparse) {
        factor.depth_bytes = depth_that_counts(Factor(in, s, !left), sink);
        factor.steps = ceil_div(factor.depth_bytes, kRowBytes);
    }
    for (std::uint64_t line = 0; line < factor.lines; ++line) {
        for (std::uint64_t k1 = factor.steps; k1-- > 0;) {
            if (sink.follows(space, factor.piece(line, k1))) {
                feed_line(in, s, left, line, space, factor.piece(line, k1), sink);
                break;
            }
        }
    }
}

void feed_scales(const Instruction& in, const MmadShape& s, bool left, LaneSink& sink) {
    const Space space = left ? Space::L0AScale : Space::L0BScale;
    const std::uint64_t base = in.operands[left ? 1 : 2].address / kBytesPerScale;
    for (std::uint64_t line = 0; line < (left ? s.params.m : s.params.n); ++line) {
        for (std::uint64_t pair = 0; pair < s.scale_fractals; ++pair) {
            const Interval scales = span(base + (left && s.gemv ? 2 * pair : s.scale(line, 2 * pair)), 2);
            if (sink.follows(space, scales)) {
                feed_line(in, s, left, line, space, scales, sink);
                break;
            }
        }
    }
}

// The byte of an element in a square of fractals, which are stacked for narrow types and side by side for 32 bits.
std::uint64_t in_square(const std::uint64_t* fractals, unsigned bits, std::uint64_t row, std::uint64_t column) {
    const std::uint64_t byte = column * bits / 8;
    return fractals[bits == 32 ? byte / kRowBytes : row / kSide] + row % kSide * kRowBytes + byte % kRowBytes;
}

void transpose_square(const Instruction& in, const std::uint64_t* to, const std::uint64_t* from, LaneSink& sink) {
    const unsigned bits = bits_of(in.operands[0].type);
    const std::uint64_t side = bits == 32 ? kSide : kSide * square_fractals(bits);
    const auto is_followed = [&](std::uint64_t fractal) {
        return sink.follows(Space::L1, span(fractal, kFractalBytes));
    };
    if (std::none_of(from, from + square_fractals(bits), is_followed)) {
        return;
    }
    // Two 4-bit elements share a byte, which follows the first.
    for (std::uint64_t row = 0; row < side; ++row) {
        for (std::uint64_t column = 0; column < side; column += bits == 4 ? 2 : 1) {
            sink.copy(in.operands[0].space, in_square(to, bits, row, column), Space::L1,
                      in_square(from, bits, column, row), ceil_div(bits, 8));
        }
    }
}

// The L1 address of a pixel of `bytes` in plane c1, unless it lies in the padding.
std::optional<std::uint64_t> pixel_address(const Instruction& in, const Load3dShape& s, std::uint64_t m,
                                           std::uint64_t tap, std::uint64_t c1, std::uint64_t bytes) {
    const std::uint64_t pixel = s.pixel_of(m, tap);
    if (pixel == s.kInPadding) {
        return std::nullopt;
    }
    const std::uint64_t address = in.operands[1].address + s.plane(c1) + pixel * bytes;
    return s.params.boundary != 0 && address + bytes > s.params.boundary ? address % s.params.boundary : address;
}

// `bytes` from `source` go to a row of the window, from byte `offset` of that row on.
void place_in_window(const Instruction& in, const Load3dShape& s, std::uint64_t row, std::uint64_t offset,
                     std::uint64_t source, std::uint64_t bytes, LaneSink& sink) {
    const auto place = [&](std::uint64_t to_row, std::uint64_t to_byte, std::uint64_t from, std::uint64_t count) {
        if (to_row / kSide < s.to_rows && to_byte / kRowBytes < s.to_columns) {
            const std::uint64_t fractal = to_row / kSide * s.to_row_stride + to_byte / kRowBytes * s.to_column_stride;
            sink.copy(
                in.operands[0].space,
                in.operands[0].address + fractal * kFractalBytes + to_row % kSide * kRowBytes + to_byte % kRowBytes,
                Space::L1, from, count);
        }
    };
    if (!s.transposes) {
        place(row, offset, source, bytes);
    } else if (sink.follows(Space::L1, span(source, bytes))) {
        for (std::uint64_t i = 0; i < bytes * 8 / s.bits; ++i) {
            place(offset * 8 / s.bits + i, row * s.bits / 8, source + i * s.bits / 8, ceil_div(s.bits, 8));
        }
    }
}

void walk_nd_dma(const NdDmaParams& p, std::uint64_t element, unsigned dimension, std::uint64_t to, std::uint64_t from,
                 LaneSink& sink) {
    const std::int64_t last = std::int64_t{p.size[dimension]} - 1;
    const std::uint64_t to_step = p.destination_stride[dimension] * element;
    const std::uint64_t from_step = p.source_stride[dimension] * element;
    if (dimension == 0 && !sink.follows(Space::GM, span(from, last * from_step + element))) {
        return;
    }
    for (std::int64_t i = -p.left_padding[dimension]; i <= last + p.right_padding[dimension]; ++i, to += to_step) {
        const std::int64_t nearest = std::clamp<std::int64_t>(i, 0, last);
        if (nearest == i || p.repeats_edges != 0) {
            dimension == 0 ? sink.copy(Space::UB, to, Space::GM, from + nearest * from_step, element)
                           : walk_nd_dma(p, element, dimension - 1, to, from + nearest * from_step, sink);
        }
    }
}

}  // namespace

void mmad_lanes(const Instruction& in, const ChipSpec& spec, LaneSink& sink) {
    const MmadShape s(in, spec);
    const Operand* o = in.operands;
    const unsigned bits = bits_of(o[0].type);
    if (s.params.start == MmadStart::Bias && o[3].space == Space::BT) {
        for (std::uint64_t n = 0; n < s.params.n; ++n) {
            if (const Interval bias = span(o[3].address + n * bits / 8, bits / 8); sink.follows(Space::BT, bias)) {
                feed_line(in, s, false, n, Space::BT, bias, sink);
            }
        }
    } else if (s.params.start != MmadStart::Zero) {
        sink.feed(Space::L0C, o[0].address, bits, Space::L0C, o[s.params.start == MmadStart::Bias ? 3 : 0].address,
                  bits, s.result(0, s.n_fractals) * 8 / bits);
    }
    for (const bool left : {true, false}) {
        feed_factor(in, s, left, sink);
        if (in.opcode == kMmadMx) {
            feed_scales(in, s, left, sink);
        }
    }
}

void transposing_load_lanes(const Instruction& in, const ChipSpec& /*spec*/, LaneSink& sink) {
    const SquareGrid grid(in);
    const std::uint64_t first = in.params<LoadParams>().first;
    std::uint64_t to[square_fractals(4)] = {};
    std::uint64_t from[square_fractals(4)] = {};
    for (std::uint64_t column = 0; column < grid.columns.count; ++column) {
        for (std::uint64_t row = 0; row < grid.rows.count; ++row) {
            for (std::uint64_t part = 0; part < grid.parts.count; ++part) {
                to[part] = in.operands[0].address + grid.destination(row, column, part) * kFractalBytes;
                from[part] = in.operands[1].address + (first + grid.source(row, column, part)) * kFractalBytes;
            }
            transpose_square(in, to, from, sink);
        }
    }
}

void load3d_lanes(const Instruction& in, const ChipSpec& spec, LaneSink& sink) {
    const Load3dShape s(in, spec);
    for (std::uint64_t column = 0; column < s.columns; ++column) {
        // The pixels of a narrow last plane share a row, tap after tap.
        const std::uint64_t k1 = s.k1(column);
        const bool narrow = k1 >= s.whole_planes * s.taps;
        const std::uint64_t bytes = narrow ? s.last_channels * s.bits / 8 : kRowBytes;
        const std::uint64_t together = bytes == 0 ? 0 : kRowBytes / bytes;
        const std::uint64_t first_tap = narrow ? (k1 - s.whole_planes * s.taps) * together : k1 % s.taps;
        for (std::uint64_t row = 0; row < s.rows * kSide; ++row) {
            const std::uint64_t m = s.first_m(row / kSide) + row % kSide;
            for (std::uint64_t i = 0; i < together && first_tap + i < s.taps && m < s.out_height * s.out_width; ++i) {
                if (const auto source =
                        pixel_address(in, s, m, first_tap + i, narrow ? s.whole_planes : k1 / s.taps, bytes)) {
                    place_in_window(in, s, row, column * kRowBytes + i * bytes, *source, bytes, sink);
                }
            }
        }
    }
}

void dn_to_nz_lanes(const Instruction& in, const ChipSpec& /*spec*/, LaneSink& sink) {
    const NzLayout nz(in);
    const NdToNzParams& p = nz.params;
    const Operand& from = in.operands[1];
    for (std::uint64_t matrix = 0; matrix < p.matrices; ++matrix) {
        for (std::uint64_t column = 0; column < p.columns; ++column) {
            const std::uint64_t byte = column * nz.element;
            const std::uint64_t target = in.operands[0].address + matrix * nz.matrix_stride +
                                         byte / nz.piece * nz.piece_stride + byte % nz.piece;
            const std::uint64_t source =
                from.address + (matrix * p.source_matrix_stride + column * p.source_row_stride) * nz.element;
            const bool followed = sink.follows(from.space, span(source, p.rows * nz.element));
            for (std::uint64_t row = 0; followed && row < p.rows; ++row) {
                sink.copy(Space::L1, target + row * nz.row_stride, from.space, source + row * nz.element, nz.element);
            }
        }
    }
}

void nd_dma_lanes(const Instruction& in, const ChipSpec& /*spec*/, LaneSink& sink) {
    walk_nd_dma(in.params<NdDmaParams>(), copied_bytes(in.operands[0].type), kNdDmaRank - 1, in.operands[0].address,
                in.operands[1].address, sink);
}

}  // namespace ascsim::isa
