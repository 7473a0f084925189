// Tries every split among cores and every base block, and keeps the one whose slowest pipe finishes first.
#include "kernels/ascendc/runtime/matmul_search.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <vector>

#include "kernels/abi/port.h"
#include "lib/common/counts.h"

namespace ascsim::api {
namespace {

using namespace matmul_tiling;
using lib::divide_up, lib::pad_to;
using Type = matmul_tiling::DataType;
using Tiling = AscendC::tiling::TCubeTiling;
using Size = std::int64_t;

constexpr Size kSide = 16;
constexpr Size kLargestBase = 4080;
constexpr Size kMaxDepth = 64;
// The scalar work of one step along K and of one tile, in cycles.
constexpr double kStepCycles = 150;
constexpr double kTileCycles = 300;
constexpr double kShortCycles = 20000;

double real(Size value) { return static_cast<double>(value); }

Size bits_in(Type type) {
    switch (type) {
        case Type::DT_FLOAT:
        case Type::DT_INT32:
            return 32;
        case Type::DT_FLOAT16:
        case Type::DT_BF16:
            return 16;
        case Type::DT_INT8:
        case Type::DT_UINT8:
        case Type::DT_HIFLOAT8:
        case Type::DT_FLOAT8_E4M3FN:
        case Type::DT_FLOAT8_E5M2:
            return 8;
        case Type::DT_INT4:
        case Type::DT_FLOAT4_E1M2:
        case Type::DT_FLOAT4_E2M1:
            return 4;
        default:
            return 0;
    }
}

Size capacity(Size given, const char* key) {
    const auto size = static_cast<Size>(port::platform_number(key));
    return given < 0 ? size : std::min(given, size);
}

bool within(Size value, Size least, Size most) { return value >= least && (most <= 0 || value <= most); }
// SetSplitRange's limits count in whole fractals.
Size rounded(Size most, Size unit) { return most <= 0 ? most : pad_to(most, unit); }

struct Shape {
    Size m, n, k;
};

class Search {
public:
    Search(const Problem& problem, const Shape& whole)
        : p_(problem),
          whole_(whole),
          bits_(bits_in(p_.a.type)),
          c0_(256 / bits_),
          scaled_(p_.mad == MatrixMadType::MXMODE),
          to_ub_(p_.c.position == TPosition::VECIN || p_.c.position == TPosition::VECCALC),
          unit_{p_.a.transposed ? std::max(kSide, c0_) : kSide,
                p_.b.transposed && bits_in(p_.c.type) > 8
                    ? kSide
                    : std::max({kSide, 256 / bits_in(p_.b.type), 256 / bits_in(p_.c.type)}),
                scaled_ || p_.sparse ? 64 : std::max(kSide, 256 / bits_in(p_.b.type))},
          fractal_cycles_(port::platform_number(bits_ != 32                     ? "cube.cycles_per_fractal.float16"
                                                : p_.mad == MatrixMadType::HF32 ? "cube.cycles_per_fractal.hf32"
                                                                                : "cube.cycles_per_fractal.float32")) {}

    std::string run(Tiling& tiling) {
        const bool fixed = p_.single.m > 0 || p_.single.n > 0;
        // A matrix that is already on the core is not cut.
        const auto ms = shares(whole_.m, p_.single.m, unit_.m, p_.single_unit.m, p_.single_least.m, p_.single_most.m,
                               p_.a.position != TPosition::TSCM);
        const auto ns = shares(whole_.n, p_.single.n, unit_.n, p_.single_unit.n, p_.single_least.n, p_.single_most.n,
                               p_.b.position != TPosition::TSCM);
        const auto ks =
            shares(whole_.k, p_.single.k, unit_.k, p_.single_unit.k, p_.single_least.k, p_.single_most.k, p_.splits_k);
        std::string reason = "no split among " + std::to_string(p_.cores) +
                             " cores meets SetSingleRange and SetAlignSplit; widen them or raise SetDim";
        for (const Size k : ks) {
            for (const Size n : ns) {
                for (const Size m : ms) {
                    const Size cores =
                        divide_up(whole_.m, m) * divide_up(whole_.n, n) * (p_.splits_k ? divide_up(whole_.k, k) : 1);
                    // A kernel that fixes its share may give a core several of them.
                    if (cores <= p_.cores ||
                        (fixed && (p_.single.m > 0 || m == whole_.m) && (p_.single.n > 0 || n == whole_.n))) {
                        try_bases({m, n, k}, cores);
                        reason = "no base block is a multiple of " + std::to_string(unit_.m) + " x " +
                                 std::to_string(unit_.n) +
                                 ", within a core's share, and fits L0A, L0B, L0C, BiasTable and " +
                                 std::to_string(l1_) + " bytes of L1; check SetFixSplit and SetBufferSpace";
                    }
                }
            }
        }
        if (best_.usedCoreNum != 0 && p_.config.enableL1CacheUB && !has_fixpipe_) {
            keep_converted_blocks();
        }
        tiling = best_;
        return best_.usedCoreNum != 0 ? "" : reason;
    }

    // Buffers take the halves in turn. The bias goes to the first, as does what SetBufferSpace holds back.
    bool fits_halves(const Tiling& t) const {
        const Size all = capacity(-1, "l1.size_bytes");
        Size halves[2] = {all - l1_ + bias_bytes(t.baseN), scale_bytes(t.baseN)};
        const auto place = [&](Size block, Size depth, Size chunk) {
            halves[0] += (depth / chunk + 1) / 2 * chunk * block;
            halves[1] += depth / chunk / 2 * chunk * block;
        };
        place(bytes(t.baseM, unit_.m, t.baseK), t.depthA1, Size{t.stepM} * t.stepKa);
        place(bytes(t.baseN, unit_.n, t.baseK), t.depthB1, Size{t.stepN} * t.stepKb);
        return std::max(halves[0], halves[1]) <= all / 2;
    }

private:
    Size bias_bytes(Size n) const { return p_.has_bias ? pad_to(4 * n, Size{64}) : 0; }
    Size scale_bytes(Size n) const { return p_.has_scales ? 8 * n : 0; }

    // The rest of L1 keeps blocks that would otherwise pass through UB again: first the one row or column that the
    // order of tiles reuses at once, and then all of the other input.
    void keep_converted_blocks() {
        Tiling& t = best_;
        for (const bool left : {t.iterateOrder == 1, t.iterateOrder != 1}) {
            const Problem::Matrix& input = left ? p_.a : p_.b;
            const Size rows = divide_up(t.singleCoreM, t.baseM);
            const Size columns = divide_up(t.singleCoreN, t.baseN);
            const bool converted =
                input.format == CubeFormat::ND || input.position != TPosition::GM || (!left && converts_b_);
            if (!converted || (left ? columns : rows) == 1) {
                continue;
            }
            const Size step_x = left ? t.stepM : t.stepN;
            const Size step_k = left ? t.stepKa : t.stepKb;
            const Size lines = left == (t.iterateOrder == 1) ? 1 : divide_up(left ? rows : columns, step_x);
            const Size wanted = std::min(lines * divide_up(Size{t.singleCoreK}, step_k * t.baseK), kMaxDepth);
            const Size chunk = step_x * step_k;
            const Size chunk_bytes = chunk * bytes(left ? t.baseM : t.baseN, left ? unit_.m : unit_.n, t.baseK);
            const Size more = std::clamp<Size>(wanted - (left ? t.depthA1 : t.depthB1) / chunk, 0,
                                               (l1_ - t.shareL1Size) / chunk_bytes);
            (left ? t.depthAL1CacheUB : t.depthBL1CacheUB) = static_cast<std::int32_t>(more * chunk);
            t.shareL1Size += static_cast<std::int32_t>(more * chunk_bytes);
        }
    }

    // The distinct sizes of one core's share of an axis, largest first.
    std::vector<Size> shares(Size extent, Size fixed, Size unit, Size user_unit, Size least, Size most,
                             bool may_split) const {
        if (fixed > 0) {
            return {std::min(fixed, extent)};
        }
        std::vector<Size> sizes;
        for (Size count = 1; count <= (may_split ? std::min<Size>(p_.cores, divide_up(extent, unit)) : 1); ++count) {
            const Size size =
                std::min(pad_to(pad_to(divide_up(extent, count), unit), std::max<Size>(user_unit, 1)), extent);
            if (within(size, std::min(least, extent), most) && (sizes.empty() || sizes.back() != size)) {
                sizes.push_back(size);
            }
        }
        // A narrow range may hold no even split.
        const Size step = std::lcm(unit, std::max<Size>(user_unit, 1));
        const Size whole_units = most / step * step;
        if (sizes.empty() && may_split && whole_units >= std::max<Size>(least, 1) && whole_units < extent) {
            sizes.push_back(whole_units);
        }
        return sizes;
    }

    void try_bases(const Shape& single, Size cores) {
        // Too few cores cannot win, however good their base block.
        const double cube =
            real(divide_up(single.m, kSide) * divide_up(single.n, kSide) * divide_up(single.k, c0_)) * fractal_cycles_;
        if (cube / (p_.sparse ? 2 : 1) >= best_cost_) {
            return;
        }
        const Size top_m = std::min(pad_to(single.m, unit_.m), kLargestBase);
        const Size top_n = std::min(pad_to(single.n, unit_.n), kLargestBase);
        for (Size m = p_.base.m > 0 ? p_.base.m : unit_.m; m <= top_m; m += p_.base.m > 0 ? top_m : unit_.m) {
            for (Size n = p_.base.n > 0 ? p_.base.n : unit_.n; n <= top_n && 4 * m * n <= l0c_;
                 n += p_.base.n > 0 ? top_n : unit_.n) {
                const bool aligned =
                    m % (m < single.m ? unit_.m : kSide) == 0 && n % (n < single.n ? unit_.n : kSide) == 0;
                const bool bias_fits = !p_.has_bias || bias_table_ == 0 || 4 * n <= bias_table_;
                // A kernel usually keeps a second tile in UB for its own results.
                const bool tile_fits =
                    !to_ub_ || m * n * bits_in(p_.c.type) / 8 * (p_.base.m > 0 && p_.base.n > 0 ? 1 : 2) <= ub_;
                if (aligned && bias_fits && tile_fits &&
                    within(m, std::min<Size>(p_.base_least.m, top_m), rounded(p_.base_most.m, unit_.m)) &&
                    within(n, std::min<Size>(p_.base_least.n, top_n), rounded(p_.base_most.n, unit_.n))) {
                    consider(single, {m, n, depth_for(single, m, n)}, cores);
                }
            }
        }
    }

    Size bytes(Size x, Size unit, Size k) const {
        return pad_to(x, unit) * k * bits_ / 8 + (scaled_ || p_.sparse ? x * k / 32 : 0);
    }

    // As deep as two buffers in each L0 and in L1 allow, or else one.
    Size depth_for(const Shape& single, Size m, Size n) const {
        if (p_.base.k > 0) {
            return p_.base.k;
        }
        const auto fits = [&](Size k, Size buffers) {
            return buffers * pad_to(m, unit_.m) * k * bits_ / 8 <= l0a_ &&
                   buffers * pad_to(n, unit_.n) * k * bits_ / 8 <= l0b_ &&
                   buffers * (bytes(m, unit_.m, k) + bytes(n, unit_.n, k)) <= l1_ && k <= kLargestBase &&
                   within(k, 0, rounded(p_.base_most.k, unit_.k));
        };
        const Size all = pad_to(single.k, unit_.k);
        if (fits(all, 2)) {
            return all;
        }
        Size k = pad_to(std::max<Size>(p_.base_least.k, 1), unit_.k);
        while (fits(2 * k, 2)) {
            k *= 2;
        }
        return k;
    }

    struct Buffers {
        Size step_a = 0, depth_a = 0, step_b = 0, depth_b = 0;
    };

    // The input that the order of tiles reuses stays whole in L1 if it can. The rest streams through two buffers.
    Buffers plan_l1(const Shape& base, Size k_blocks, bool n_first, bool reused, Size room) const {
        const Size a = p_.a.position == TPosition::TSCM ? 0 : bytes(base.m, unit_.m, base.k);
        const Size b = p_.b.position == TPosition::TSCM ? 0 : bytes(base.n, unit_.n, base.k);
        const auto deepest = [&](Size block, Size space) {
            Size step = 1;
            while (step < k_blocks && 4 * step <= kMaxDepth && 4 * step * block <= space) {
                step *= 2;
            }
            return std::min(step, k_blocks);
        };
        const Size kept = n_first ? a : b;
        const Size streamed = n_first ? b : a;
        if (reused && k_blocks <= kMaxDepth && k_blocks * kept + 2 * std::min<Size>(k_blocks, 2) * streamed <= room) {
            const Size step = deepest(streamed, room - k_blocks * kept);
            const Size depth =
                k_blocks * (2 * k_blocks <= kMaxDepth && 2 * k_blocks * kept + 2 * step * streamed <= room ? 2 : 1);
            return n_first ? Buffers{k_blocks, depth, step, 2 * step} : Buffers{step, 2 * step, k_blocks, depth};
        }
        const Size step = deepest(a + b, room);
        const Size depth = std::min(2 * step, a + b == 0 ? 2 * step : room / (a + b));
        return {step, depth, step, depth};
    }

    void consider(const Shape& single, const Shape& base, Size cores) {
        const Size a0 = pad_to(base.m, unit_.m) * pad_to(base.k, unit_.k) * bits_ / 8;
        const Size b0 = pad_to(base.n, unit_.n) * pad_to(base.k, unit_.k) * bits_ / 8;
        const Size tile = 4 * pad_to(base.m, unit_.m) * pad_to(base.n, unit_.n);
        const Shape count{divide_up(single.m, base.m), divide_up(single.n, base.n), divide_up(single.k, base.k)};
        const bool resident = p_.config.scheduleType == ScheduleType::N_BUFFER_33;
        if (a0 > l0a_ || b0 > l0b_ || tile > l0c_ || (resident && (count.m > 3 || count.k > 3))) {
            return;
        }
        const Size rows = bias_bytes(base.n) + scale_bytes(base.n);
        const MatrixTraverse asked = p_.traverse != MatrixTraverse::NOSET ? p_.traverse : p_.config.traverse;
        for (const bool n_first : {false, true}) {
            if (asked == (n_first ? MatrixTraverse::FIRSTM : MatrixTraverse::FIRSTN) || (resident && n_first)) {
                continue;
            }
            // An outer product works on two neighbours at once, across the direction that the tiles go in.
            const Size pair =
                p_.config.scheduleType == ScheduleType::OUTER_PRODUCT && (n_first ? count.m : count.n) > 1 ? 2 : 1;
            if (pair * tile > l0c_) {
                continue;
            }
            const Shape group{n_first ? pair : 1, n_first ? 1 : pair, 1};
            Buffers l1 = plan_l1({group.m * base.m, group.n * base.n, base.k}, count.k, n_first,
                                 (n_first ? count.n : count.m) > 1, l1_ - rows);
            l1.depth_a *= group.m;
            l1.depth_b *= group.n;
            l1 = resident ? Buffers{count.k, count.m * count.k, count.k, 2 * count.k} : l1;
            const Size used = (p_.a.position == TPosition::TSCM ? 0 : l1.depth_a * bytes(base.m, unit_.m, base.k)) +
                              (p_.b.position == TPosition::TSCM ? 0 : l1.depth_b * bytes(base.n, unit_.n, base.k)) +
                              rows;
            if (l1.depth_a < 1 || used > l1_) {
                continue;
            }
            const bool a_stays = l1.depth_a >= count.k * (n_first ? group.m : count.m);
            const bool b_stays = l1.depth_b >= count.k * (n_first ? count.n : group.n);
            const double time = cost(single, base, count, l1, cores, a_stays, b_stays, 2 * a0 <= l0a_ && 2 * b0 <= l0b_,
                                     2 * pair * tile <= l0c_);
            // Whole rows of the result are the simplest shares, and whole columns the next. That decides only between
            // short times.
            const int cuts = single.n == whole_.n ? 0 : single.m == whole_.m ? 1 : 2;
            const double cycles =
                (time + cuts * 0.05 * std::min(time, kShortCycles)) * awkwardness(single, base, cores);
            if (cycles < best_cost_ ||
                (cycles == best_cost_ && single.m < best_.singleCoreM && cores == best_.usedCoreNum)) {
                best_cost_ = cycles;
                keep(single, base, l1, n_first);
                best_.usedCoreNum = static_cast<std::int32_t>(std::min<Size>(cores, p_.cores));
                best_.stepM = static_cast<std::int32_t>(resident ? count.m : group.m);
                best_.stepN = static_cast<std::int32_t>(group.n);
                best_.dbL0A = 2 * a0 <= l0a_ ? 2 : 1;
                best_.dbL0B = 2 * b0 <= l0b_ ? 2 : 1;
                best_.dbL0C = 2 * tile <= l0c_ ? 2 : 1;
                best_.shareL1Size = static_cast<std::int32_t>(used);
                best_.shareL0CSize = static_cast<std::int32_t>(std::min(pair * tile * best_.dbL0C, l0c_));
                best_.shareUbSize = best_.transLength = static_cast<std::int32_t>(
                    has_fixpipe_
                        ? 0
                        : std::min(std::max(tile + scale_bytes(base.n), through_ub_ ? 2 * std::max(a0, b0) : 0), ub_));
            }
        }
    }

    // Bytes per cycle when GM is read in rows of this many elements. Each segment that a row touches is a request, and
    // only so many are in flight.
    double row_rate(CubeFormat format, Size elements) const {
        const auto segment = static_cast<Size>(segment_);
        const Size row = format == CubeFormat::ND ? elements * bits_ / 8 : segment;
        const double requests = real(row + segment - std::gcd(row, segment)) / segment_;
        return real(row) / requests * requests_per_cycle_;
    }

    double cost(const Shape& single, const Shape& base, const Shape& count, const Buffers& l1, Size cores, bool a_stays,
                bool b_stays, bool l0_doubled, bool l0c_doubled) const {
        const double steps = real(count.m * count.n * count.k);
        const double a = real(bytes(single.m, unit_.m, single.k));
        const double b = real(bytes(single.n, unit_.n, single.k));
        const double cube = real(divide_up(single.m, kSide) * divide_up(single.n, kSide) * divide_up(single.k, c0_)) *
                                fractal_cycles_ / (p_.sparse ? 2 : 1) +
                            steps * cube_startup_;
        const double mte1 = a * real(count.n) / to_l0a_ + b * real(count.m) / to_l0b_;
        const double from_gm = std::min(to_l1_, l2_ / real(std::min(cores, cubes_)));
        // Norm copies one base block at a time.
        const bool chunked = p_.config.mmConfigType == 1;
        const double a_rate =
            std::min(from_gm, row_rate(p_.a.format, p_.a.transposed ? base.m : (chunked ? l1.step_a : 1) * base.k));
        const double b_rate =
            std::min(from_gm, row_rate(p_.b.format, p_.b.transposed ? (chunked ? l1.step_b : 1) * base.k : base.n));
        const double mte2 = a * real(a_stays ? 1 : count.n) / a_rate + b * real(b_stays ? 1 : count.m) / b_rate;
        const double out = real(single.m * single.n * bits_in(p_.c.type)) / 8 / to_gm_;
        const double busiest =
            std::max({l0_doubled ? std::max(cube, mte1) : cube + mte1, mte2, steps * kStepCycles, out});
        // Pipes never overlap perfectly, and nothing hides the first copy or the last store.
        const double ends = real(bytes(base.m + base.n, kSide, base.k)) / from_gm + out / real(count.m * count.n);
        return (busiest + 0.1 * (cube + mte1 + mte2) + (l0c_doubled ? 0 : out) + ends +
                real(count.m * count.n) * kTileCycles) *
               real(divide_up(cores, Size{p_.cores}));
    }

    // Kernels handle whole shares and whole tiles most easily, and many handle nothing else.
    double awkwardness(const Shape& single, const Shape& base, Size cores) const {
        const auto ragged = [](Size all, Size part) { return all > part && all % part != 0 ? 1 : 0; };
        const int shares = ragged(whole_.m, single.m) + ragged(whole_.n, single.n) + ragged(whole_.k, single.k);
        const int tiles = ragged(single.m, base.m) + ragged(single.n, base.n);
        // Vector cores come in pairs, and take tiles from UB most simply when these form one column.
        const bool unpaired = (p_.cores > cubes_ || p_.cores == 2) && p_.cores % 2 == 0 && cores % 2 != 0;
        // MX scales of B come in pairs, which makes a share of its columns hard to address: small products do without.
        const bool narrow = scaled_ && single.n < std::min<Size>(whole_.n, 128);
        // A kernel that fixes a share which one tile could hold counts on one tile, as partial sums in L0C do.
        const bool cut = p_.single.m > 0 && p_.single.n > 0 && (single.m > base.m || single.n > base.n) &&
                         4 * pad_to(single.m, unit_.m) * pad_to(single.n, unit_.n) <= l0c_;
        return (cut ? 2 : 1) * (1 + 0.25 * shares) * (1 + (to_ub_ ? 0.5 : 0.01) * tiles) *
               (unpaired || narrow ? 2 : 1) * (to_ub_ && single.n > base.n ? 2 : 1);
    }

    void keep(const Shape& single, const Shape& base, const Buffers& l1, bool n_first) {
        const auto word = [](Size value) { return static_cast<std::int32_t>(value); };
        best_ = p_.given;
        best_.M = best_.M > 0 ? best_.M : word(whole_.m);
        best_.N = best_.N > 0 ? best_.N : word(whole_.n);
        best_.Ka = best_.Ka > 0 ? best_.Ka : word(whole_.k);
        best_.Kb = best_.Kb > 0 ? best_.Kb : word(whole_.k);
        best_.singleCoreM = word(single.m);
        best_.singleCoreN = word(single.n);
        best_.singleCoreK = word(single.k);
        best_.baseM = word(base.m);
        best_.baseN = word(base.n);
        best_.baseK = word(base.k);
        best_.stepKa = word(l1.step_a);
        best_.stepKb = word(l1.step_b);
        best_.depthA1 = word(l1.depth_a);
        best_.depthB1 = word(l1.depth_b);
        best_.batchM = best_.batchN = best_.singleBatchM = best_.singleBatchN = 1;
        best_.isBias = p_.has_bias ? 1 : 0;
        best_.iterateOrder = n_first ? 1 : 0;
        best_.mxTypePara = scaled_ ? 0x01010101 : 0;
    }

    const Problem& p_;
    const Shape whole_;
    const Size bits_, c0_;
    const bool scaled_, to_ub_;
    const Shape unit_;
    const double fractal_cycles_;
    const Size l1_ = capacity(p_.l1, "l1.size_bytes"), l0a_ = capacity(p_.l0a, "l0a.size_bytes"),
               l0b_ = capacity(p_.l0b, "l0b.size_bytes"), l0c_ = capacity(p_.l0c, "l0c.size_bytes"),
               bias_table_ = capacity(p_.bias_table, "bt.size_bytes"),
               ub_ = std::min(capacity(p_.ub, "ub.size_bytes"), static_cast<Size>(port::usable_bytes(Space::UB))),
               cubes_ = capacity(-1, "chip.cores");
    // Without a FixPipe, the vector unit widens an 8-bit B, or turns it so that K runs along its rows.
    const bool converts_b_ = bits_ != bits_in(p_.b.type) || (bits_ == 8 && !p_.b.transposed);
    const bool through_ub_ = p_.config.enVecND2NZ || converts_b_;
    const bool has_fixpipe_ = port::pipe_of(Space::L0C, Space::GM) != Pipe::None;
    const double cube_startup_ = port::platform_number("cube.startup_cycles"),
                 to_l0a_ = port::platform_number("paths.l1_to_l0a.bytes_per_cycle"),
                 to_l0b_ = port::platform_number("paths.l1_to_l0b.bytes_per_cycle"),
                 to_l1_ = port::platform_number("paths.gm_to_l1.bytes_per_cycle"),
                 to_gm_ = port::platform_number(has_fixpipe_ ? "paths.l0c_to_gm.bytes_per_cycle"
                                                             : "paths.ub_to_gm.bytes_per_cycle"),
                 l2_ = port::platform_number("l2.bandwidth_gb_per_s") * 1000 / port::platform_number("chip.clock_mhz");
    const double segment_ = port::platform_number("dma.segment_bytes");
    // About one request in four misses L2.
    const double requests_per_cycle_ =
        port::platform_number("dma.requests_in_flight") /
        (1 + port::platform_number("l2.latency_cycles") + port::platform_number("paths.gm_to_l1.latency_cycles") +
         port::platform_number("hbm.latency_cycles") / 4);
    Tiling best_;
    double best_cost_ = std::numeric_limits<double>::infinity();
};

}  // namespace

std::string search_tiling(const Problem& problem, Tiling& tiling) {
    const Tiling& given = problem.given;
    const auto either = [](Size first, Size second) { return first == -1 ? second : first; };
    const Shape whole{either(problem.shape.m, given.M), either(problem.shape.n, given.N),
                      either(problem.shape.k, std::min(given.Ka, given.Kb))};
    if (std::min({whole.m, whole.n, whole.k, Size{problem.cores}}) <= 0) {
        return "the shape is " + std::to_string(whole.m) + " x " + std::to_string(whole.n) + " x " +
               std::to_string(whole.k) + " on " + std::to_string(problem.cores) +
               " cores; give SetShape or SetOrgShape, and SetDim, positive values";
    }
    const bool has_fixpipe = port::pipe_of(Space::L0C, Space::GM) != Pipe::None;
    const bool widens = !has_fixpipe && problem.a.type == Type::DT_FLOAT16 && problem.b.type == Type::DT_INT8;
    if (bits_in(problem.a.type) == 0 || (bits_in(problem.a.type) != bits_in(problem.b.type) && !widens) ||
        bits_in(problem.c.type) == 0 || problem.a.type == Type::DT_INT32) {
        return "the cube has no product of these types; give A and B types of one width, from DT_INT4 to DT_FLOAT";
    }
    if (port::platform_number("l0c.size_bytes") == 0) {
        return std::string(port::platform_text("name")) + " has no cube; choose another platform";
    }
    if (problem.a.format == CubeFormat::VECTOR && whole.m != 1) {
        return "A is a VECTOR, but M is " + std::to_string(whole.m) + "; use CubeFormat::ND";
    }
    if (problem.config.mmConfigType != 0 && problem.config.mmConfigType != 1) {
        return "mmConfigType is " + std::to_string(problem.config.mmConfigType) +
               "; give SetMatmulConfigParams 0 for Norm or 1 for MDL";
    }
    return Search(problem, whole).run(tiling);
}

bool fits_halves_of_l1(const Problem& problem, const Tiling& tiling) {
    return port::instruction_set().l1_has_two_halves && problem.config.mmConfigType == 1 &&
           problem.mad != MatrixMadType::MXMODE && problem.a.position != TPosition::TSCM &&
           problem.b.position != TPosition::TSCM &&
           Search(problem, {tiling.M, tiling.N, tiling.singleCoreK}).fits_halves(tiling);
}

}  // namespace ascsim::api
