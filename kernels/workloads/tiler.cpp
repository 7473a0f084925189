#include "kernels/workloads/tiler.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "models/spec/text.h"

namespace ascsim::workloads {
namespace {

using Size = std::uint64_t;

// The ranges of the instructions' fields.
constexpr Size kFractalBytes = kSide * kBlockBytes, kMostRepeats = 255, kLongestSide = 4064, kMostPixels = 16384,
               kDeepestChunk = 32768, kLargestSlot = 1U << 20U;
constexpr double kNever = std::numeric_limits<double>::infinity();
// Roughly what the scalar unit spends on a step of the depth, on a chunk and on a tile.
constexpr double kStepOperations = 60, kChunkOperations = 200, kTileOperations = 800;

std::uint32_t narrow(Size value) { return static_cast<std::uint32_t>(value); }
double real(Size value) { return static_cast<double>(value); }
Size round_down(Size value, Size unit) { return value / unit * unit; }
Size usable(const ChipSpec& spec, Space space) { return spec.size_of(space) - spec.memory(space).reserved_bytes; }

// Two stages that pass two slots around are as slow as the slower, or as half the whole round.
double pipelined(double first, double second, double latency) {
    return std::max({first, second, (first + second + latency) / 2});
}

// When the last of `blocks` ends, if they take turns at equal items and start one after the other.
double makespan(Size items, Size blocks, double each, const ChipSpec& spec) {
    const double interval = real(spec.launch.block_interval_cycles);
    const double waves = real(ceil_div(items, blocks));
    return std::max(real((items - 1) % blocks) * interval + waves * each,
                    real(blocks - 1) * interval + (waves - 1) * each);
}

// The cycles for which `runs` of `bytes`, `pitch` bytes apart, hold a core's link.
double transfer(const ChipSpec& spec, const PathSpec& path, Size runs, Size bytes, Size pitch, double latency) {
    const Size segment = spec.dma.segment_bytes;
    const Size small = spec.dma.unaligned_segment_bytes;
    const bool aligned = pitch % small == 0 && bytes % small == 0 && (bytes % segment == 0 || segment % bytes == 0);
    const Size requests = bytes == pitch ? ceil_div(runs * bytes, segment)
                          : aligned      ? runs * ceil_div(bytes, segment)
                                         : runs * ceil_div(bytes + small / 2, small);
    const double each = std::max(path.segment_cycles, latency / real(spec.dma.requests_in_flight));
    return path.startup_cycles + std::max(real(runs * bytes) / path.bytes_per_cycle, real(requests) * each);
}

class CubeCore {
public:
    CubeCore(const ChipSpec& spec, Type type) : spec_(spec), c0(kBlockBytes / size_of(type)) {
        const auto half = [&](Space space) {
            const Size unit = std::max<Size>(2 * kFractalBytes, spec.memory(space).alignment_bytes);
            return narrow(round_down(usable(spec, space) / 2, unit));
        };
        slots = {half(Space::L1), half(Space::L0A), half(Space::L0B), half(Space::L0C),
                 narrow(spec.cube.ordered_fractals)};
        l1_slot = std::min<Size>(slots.l1_bytes, kLargestSlot);
        // A slot is filled while the other is read, which is slow within one bank.
        const MemorySpec& l1 = spec.memory(Space::L1);
        if (l1.banks_per_group > 1 && l1.bank_interleave_bytes < usable(spec, Space::L1)) {
            const Size bank = l1.bank_interleave_bytes;
            const Size in_banks = std::min({bank, usable(spec, Space::L1) - bank, kLargestSlot});
            if (2 * in_banks >= std::min<Size>(l1_slot, 256U << 10U)) {
                slots.l1_bytes = narrow(bank);
                l1_slot = in_banks;
            }
        }
    }

    // The most fractals of depth that a slot of L0A and one of L0B hold for such a result.
    Size deepest(Size m, Size n) const {
        return std::min({slots.l0a_bytes / (round_up(m, kSide) * kBlockBytes), slots.l0b_bytes / (n * kBlockBytes),
                         kMostRepeats * kSide / n, kLongestSide / c0});
    }

    // One step of `fractals` in depth.
    double step(Size m, Size n, Size fractals) const {
        const PathSpec& left = spec_.path(Space::L1, Space::L0A);
        const PathSpec& right = spec_.path(Space::L1, Space::L0B);
        const ChipSpec::Cube& cube = spec_.cube;
        const double loads = left.startup_cycles + right.startup_cycles +
                             real(fractals * kBlockBytes) *
                                 (real(round_up(m, kSide)) / left.bytes_per_cycle + real(n) / right.bytes_per_cycle);
        const Size passes = ceil_div(m, cube.m) * ceil_div(n, cube.n) * ceil_div(fractals * kSide, cube.k);
        const bool waits = ceil_div(m, kSide) * (n / kSide) < cube.ordered_fractals;
        const double product =
            real(cube.startup_cycles + (waits ? cube.latency_cycles : 0)) +
            real(passes) * cube.cycles_per_fractal[index_of(c0 == kSide ? CubeClass::Float16 : CubeClass::Int8)];
        const double latency = real(right.latency_cycles + cube.latency_cycles + 2 * spec_.sync.flag_cycles);
        return std::max(pipelined(loads, product, latency), kStepOperations * spec_.scalar.cycles_per_operation);
    }

private:
    const ChipSpec& spec_;

public:
    const Size c0;
    CubeSlots slots{};
    Size l1_slot = 0;
};

// Tries every tile of the result with several chunks of the depth and every number of blocks.
class ProductSearch {
public:
    ProductSearch(const Product& product, const ChipSpec& spec)
        : spec_(spec), s_(product.shape), core_(spec, product.in.type), size_(size_of(product.in.type)) {
        ProductTiling& t = trial_;
        t.shape = s_;
        t.in = product.in.type;
        t.out = product.out.type;
        const Size sums = usable(spec, Space::L0C) / sizeof(float);
        for (Size n = kSide; n <= std::min(round_up(s_.filters, kSide), kLongestSide); n += kSide) {
            const Size most = std::min(round_down(sums / n, kSide), kLongestSide);
            for (Size lines = 1; lines <= s_.out_height() && lines * s_.out_width() <= most; ++lines) {
                try_tile(lines, s_.out_width(), n);
            }
            for (Size span = kSide; span < s_.out_width() && span <= most; span += kSide) {
                try_tile(1, span, n);
            }
        }
    }

    const Tiled<ProductTiling>& best() const { return best_; }

private:
    void try_tile(Size lines, Size span, Size n) {
        const bool whole_lines = span == s_.out_width();
        const Size height = s_.taps() == 1 ? lines : (lines - 1) * s_.stride + s_.filter_height;
        const Size width = s_.taps() == 1 ? span : whole_lines ? s_.width : (span - 1) * s_.stride + s_.filter_width;
        const Size pixels = height * width;
        if (core_.deepest(lines * span, n) == 0 || pixels > kMostPixels) {
            return;
        }
        ProductTiling& t = trial_;
        t.lines = narrow(lines);
        t.span = narrow(span);
        t.tile.n = narrow(n);
        if (s_.in_pitch == kFewChannels && s_.taps() > 1 && whole_lines) {
            t.few_channels = 1;
            t.tile.chunk = kFewChannels;
            t.depth = narrow(round_up(Size{kFewChannels} * s_.taps(), core_.c0));
            try_chunk(pixels, t.depth / core_.c0);
        }
        const Size planes = ceil_div(s_.channels, core_.c0);
        t.few_channels = 0;
        t.depth = narrow(planes * core_.c0 * s_.taps());
        // Powers of two keep the copies aligned.
        for (Size chunk = 1; chunk < 2 * planes; chunk *= 2) {
            t.tile.chunk = narrow(std::min(chunk, planes) * core_.c0);
            try_chunk(pixels, std::min(chunk, planes) * s_.taps());
        }
    }

    void try_chunk(Size pixels, Size fractals) {
        ProductTiling& t = trial_;
        const Size m = Size{t.lines} * t.span;
        const Size n = t.tile.n;
        const Size left_bytes = pixels * t.tile.chunk * size_;
        const Size right_bytes = n * fractals * kBlockBytes;
        if (round_up(left_bytes, kFractalBytes) + right_bytes > core_.l1_slot || fractals * core_.c0 > kDeepestChunk) {
            return;
        }
        const Size steps = ceil_div(fractals, core_.deepest(m, n));
        t.tile.k = narrow(ceil_div(fractals, steps) * core_.c0);
        t.tile.right_offset = narrow(round_up(left_bytes, kFractalBytes) / size_);
        t.slots = core_.slots;
        t.slots.l0c_bytes = round_up(m, kSide) * n * sizeof(float) <= core_.slots.l0c_bytes ? core_.slots.l0c_bytes : 0;

        const Size m_tiles = s_.images * ceil_div(s_.out_height(), t.lines) * ceil_div(s_.out_width(), t.span);
        const Size n_tiles = ceil_div(s_.filters, n);
        const Size tiles = s_.groups * m_tiles * n_tiles;
        const double chunks = real(ceil_div(s_.channels, t.tile.chunk));
        const Size tile_in_bytes = pixels * s_.channels * size_;
        t.band = narrow(std::clamp<Size>(spec_.l2.size_bytes / 3 / tile_in_bytes, 1, m_tiles));
        t.band = narrow(ceil_div(m_tiles, ceil_div(m_tiles, t.band)));

        const PathSpec& in = spec_.path(Space::GM, Space::L1);
        const PathSpec& out = spec_.path(Space::L0C, Space::GM);
        const double hit = real(spec_.from_memory_clock(spec_.l2.latency_cycles) + in.latency_cycles);
        const double miss = hit + real(spec_.from_memory_clock(spec_.hbm.latency_cycles));
        const Size out_size = size_of(t.out);
        const double fetch =
            transfer(spec_, in, pixels, std::min(t.tile.chunk, s_.channels) * size_, s_.in_pitch * size_, hit) +
            transfer(spec_, in, 1, right_bytes, right_bytes, miss);
        const double write =
            transfer(spec_, out, m, std::min<Size>(n, s_.filters) * out_size, s_.out_pitch * out_size, hit);
        const double multiply =
            std::max(real(fractals) / real(t.tile.k / core_.c0) * core_.step(m, n, t.tile.k / core_.c0),
                     (kChunkOperations + kTileOperations / chunks) * spec_.scalar.cycles_per_operation);
        // What all blocks share. The weights come from HBM once for each band.
        const double l2 = (chunks * real(left_bytes + right_bytes) + real(m * n * out_size)) /
                          spec_.bytes_per_cycle(spec_.l2.bandwidth_gb_per_s);
        const double hbm = chunks * real(right_bytes) / t.band / spec_.bytes_per_cycle(spec_.hbm.bandwidth_gb_per_s);
        const double turn = spec_.l2.line_cycles * spec_.memory_cycle();

        const double fetching = chunks * pipelined(fetch, multiply, miss);
        const double alone =
            t.slots.l0c_bytes != 0
                ? std::max(fetching, write)
                : std::max(fetching, chunks * multiply + write + hit + real(spec_.cube.latency_cycles));
        for (Size blocks = 1; blocks <= std::min(tiles, spec_.chip.cores); ++blocks) {
            const double each = std::max({alone, real(blocks) * std::max({l2, hbm, chunks * turn})});
            // Among equals, the one with the most slack wins, since the estimate leaves out how the limits interfere.
            const double slack = real(ceil_div(tiles, blocks)) * (alone + chunks * fetch + real(blocks) * l2) / 32;
            const double cost = makespan(tiles, blocks, each, spec_) + std::min(fetch, multiply) + write + slack;
            if (cost < least_) {
                least_ = cost;
                best_ = {t, narrow(blocks)};
            }
        }
    }

    const ChipSpec& spec_;
    const ProductShape& s_;
    const CubeCore core_;
    const Size size_;
    ProductTiling trial_{};
    Tiled<ProductTiling> best_;
    double least_ = kNever;
};

// The widest tile of a product in attention, whose operands are both fetched as rows. Its n is 0 if none fits.
CubeTile attention_tile(const CubeCore& core, Size m, Size n, Size k) {
    m = round_up(m, kSide);
    for (Size parts = 1; parts <= n / kSide; ++parts) {
        const Size columns = round_up(ceil_div(n, parts), kSide);
        const Size room = core.l1_slot / ((m + columns) * kBlockBytes) * kSide;
        const Size step = std::min({core.deepest(m, columns) * kSide, room, k});
        const bool deep_enough = step >= std::min<Size>(k, 2 * kSide) || (columns == kSide && step != 0);
        if (m * columns * sizeof(float) <= core.slots.l0c_bytes && deep_enough) {
            const Size chunk = round_up(ceil_div(k, ceil_div(k, room)), kSide);
            return {narrow(columns), narrow(step), narrow(chunk), narrow(m * chunk)};
        }
    }
    return {};
}

// A rough time for a tiling. Scores pass through L2 twice as float, and twice as weights.
double attention_cost(const AttentionTiling& t, Size blocks, const ChipSpec& spec) {
    constexpr double kPasses = 8, kStripCycles = 400, kStepCycles = 1500;
    const Size items = Size{t.sequences} * t.heads * ceil_div(t.queries, t.rows);
    const double reach = t.window != 0 ? t.window + t.rows : t.causal != 0 ? (t.keys + t.rows) / 2.0 : t.keys;
    const double steps = std::max(1.0, reach / t.block);
    const double cache = 4 * reach * t.dimension;
    const double vector =
        reach * t.share *
        std::max(kPasses * spec.repeat_cycles(VectorClass::Simple) / kLanes + kStripCycles / (t.strip * t.block),
                 4 / spec.path(Space::GM, Space::UB).bytes_per_cycle);
    const double fetch = (cache + 4 * reach * t.rows) / spec.path(Space::GM, Space::L1).bytes_per_cycle;
    const double l2 =
        (cache + t.rows * (12 * reach + 8 * steps * t.dimension)) / spec.bytes_per_cycle(spec.l2.bandwidth_gb_per_s);
    const double hbm = t.causal != 0 ? 0 : cache / spec.bytes_per_cycle(spec.hbm.bandwidth_gb_per_s);
    const double alone = std::max({vector, fetch, steps * kStepCycles});
    return makespan(items, blocks, std::max(alone, real(blocks) * std::max(l2, hbm)) + alone / 8, spec);
}

}  // namespace

void require_kernels(const ChipSpec& spec) {
    if ((spec.chip.arch != 2201 && spec.chip.arch != 3510) || !spec.is_split() || !spec.has_cube()) {
        throw UsageError("the workloads have no kernels for " + spec.name +
                         "; choose atlas-a2, atlas-a3, atlas-350, or an edit of one that keeps both kinds of core");
    }
}

Tiled<ProductTiling> tile(const Product& product, const ChipSpec& spec) {
    Tiled<ProductTiling> best = ProductSearch(product, spec).best();
    if (best.blocks == 0) {
        throw UsageError("the smallest tile does not fit twice; raise l1.size_bytes, l0a.size_bytes or l0b.size_bytes");
    }
    if (product.in.type == Type::Int8) {
        const int growth = std::ilogb(product.shape.channels * product.shape.taps()) / 2;
        const float scale = std::ldexp(1 / kInt8Steps / (product.out.type == Type::Int8 ? 1 : kInt8Steps), -growth);
        std::memcpy(&best.tiling.scale_bits, &scale, sizeof scale);
    }
    return best;
}

Tiled<AttentionTiling> tile(const Attention& a, const ChipSpec& spec) {
    // A row's scores fold to one repeat, and then to one number.
    constexpr Size kLongestBlock = Size{kLanes} * kBlockLanes;
    const std::uint32_t width = narrow(a.keys.columns);
    const std::uint32_t group = a.heads / a.kv_heads;
    const CubeCore core(spec, a.out.type);
    AttentionTiling t{a.out.type, a.sequences};
    t.heads = a.prefill ? a.heads : a.kv_heads;
    t.heads_per_cache = a.prefill ? group : 1;
    t.queries = a.prefill ? a.tokens : group;
    t.keys = a.tokens;
    t.capacity = narrow(round_up(a.tokens, kLanes));
    t.dimension = width;
    t.causal = a.prefill ? 1 : 0;
    t.window = a.window;
    t.query_pitch = a.prefill ? a.heads * width : width;
    t.head_stride = a.prefill ? width : group * width;
    t.sequence_stride = a.queries.size() / a.sequences;
    t.scale = 1 / std::sqrt(static_cast<float>(width));
    t.slots = core.slots;
    t.mask_origin = a.window + kLanes;

    Tiled<AttentionTiling> best;
    double least = kNever;
    for (Size rows = 256; rows >= kBlockLanes; rows /= 2) {
        t.rows = narrow(std::min<Size>(rows, t.queries));
        t.share = narrow(round_up(ceil_div(t.rows, spec.chip.vector_cores_per_core), kBlockLanes));
        t.mask_pitch = narrow(round_up(t.mask_origin + t.rows + kLanes, 2 * Size{kLanes}));
        const Size items = Size{t.sequences} * t.heads * ceil_div(t.queries, t.rows);
        for (Size block = kLongestBlock; block >= kLanes && t.share <= kMostRepeats; block /= 2) {
            t.block = narrow(std::min<Size>(block, t.capacity));
            t.mask_columns =
                narrow(a.window != 0 ? t.block : std::min<Size>(t.block, round_up(t.rows, kLanes) + kLanes));
            t.scores = attention_tile(core, t.rows, t.block, width);
            t.values = attention_tile(core, t.rows, width, t.block);
            // A strip's buffer also takes the partial results of eight rows or more.
            const Size shortest = round_up(ceil_div(Size{kBlockLanes} * width, t.block), kBlockLanes);
            t.strip = narrow(
                std::max(shortest, round_down(std::min<Size>(t.share, kMostRepeats * kLanes / t.block), kBlockLanes)));
            while (t.strip > shortest && t.ub_bytes() > usable(spec, Space::UB)) {
                t.strip -= kBlockLanes;
            }
            const bool fits = t.ub_bytes() <= usable(spec, Space::UB) && t.scores.n != 0 && t.values.n != 0;
            for (Size blocks = 1; fits && blocks <= std::min(items, spec.chip.cores); ++blocks) {
                if (const double cost = attention_cost(t, blocks, spec); cost < least) {
                    least = cost;
                    best = {t, narrow(blocks)};
                }
            }
        }
    }
    if (best.blocks == 0) {
        throw UsageError(fmt::format(
            "the smallest tile for heads of {} does not fit; raise {}", width,
            t.scores.n != 0 && t.values.n != 0 ? "ub.size_bytes" : "the size_bytes of l1, l0a, l0b or l0c"));
    }
    return best;
}

std::uint32_t tile(RowTiling& t, const RowWork& work, const ChipSpec& spec) {
    constexpr double kPassesPerStream = 3, kCyclesPerStream = 100;
    const Size room = usable(spec, Space::UB) - std::min<Size>(usable(spec, Space::UB), RowTiling::kSmallBytes);
    const Size capacity =
        round_down(room / (2 * (RowTiling::kInputSlots + RowTiling::kOutputSlots) + 4 * work.buffers), kLanes);
    if (capacity < (work.one_tile_wide ? round_up(t.columns, kLanes) : kLanes)) {
        throw UsageError("the smallest tile does not fit; raise ub.size_bytes");
    }
    const Size fewest = ceil_div(t.columns, std::min(capacity, kMostRepeats * kLanes));
    const Size cores = spec.chip.cores * spec.chip.vector_cores_per_core;
    const double per_element =
        work.streams * std::max(kPassesPerStream * spec.repeat_cycles(VectorClass::Simple) / kLanes,
                                1 / spec.path(Space::GM, Space::UB).bytes_per_cycle);
    double least = kNever;
    Size best = 0;
    for (Size parts = fewest; parts <= (work.whole_rows || work.one_tile_wide ? fewest : 8 * fewest); ++parts) {
        Size columns = round_up(ceil_div(t.columns, parts), kLanes);
        // Tiles that start on a segment take fewer requests.
        if (const Size aligned = round_up(columns, spec.dma.segment_bytes / 2);
            parts > 1 && aligned % kLanes == 0 && aligned <= std::min(capacity, kMostRepeats * kLanes)) {
            columns = aligned;
        }
        const Size across = ceil_div(t.columns, columns);
        for (Size rows = 1; rows <= std::min<Size>({capacity / columns, t.rows, RowTiling::kMostRows}); ++rows) {
            const Size items = work.copies * ceil_div(t.rows, rows) * (work.whole_rows ? 1 : across);
            const double each = real(work.whole_rows ? across : 1) *
                                (real(rows * columns) * per_element +
                                 real(work.streams + rows * work.loads_per_row) * kCyclesPerStream);
            for (Size blocks = 1; blocks <= std::min(items, cores); ++blocks) {
                if (const double cost = makespan(items, blocks, each, spec); cost < least) {
                    least = cost;
                    best = blocks;
                    t.tile_rows = narrow(rows);
                    t.tile_columns = narrow(columns);
                }
            }
        }
    }
    return narrow(best);
}

}  // namespace ascsim::workloads
