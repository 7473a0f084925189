// Tries the splits among cores, the base blocks and the uses of L1, and keeps the tiling that the cost model finds
// fastest. More of a resource only adds candidates, and what is preferred among near equals does not depend on it.
#include "kernels/ascendc/runtime/matmul_search.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>
#include <vector>

#include "kernels/abi/port.h"
#include "kernels/ascendc/runtime/matmul_cost.h"
#include "lib/common/counts.h"

namespace ascsim::api {
namespace {

using namespace matmul_tiling;
using lib::divide_up, lib::pad_to;
using Type = matmul_tiling::DataType;
using Tiling = AscendC::tiling::TCubeTiling;
using matmul::bits_in, matmul::Buffer, matmul::Plan, matmul::Shape, matmul::Size;

constexpr Size kSide = 16;
constexpr Size kLargestBase = 4080;
constexpr Size kMaxDepth = 64;
// For each share, this many base blocks are timed, and this many of those with every depth and every use of L1.
constexpr std::size_t kTimedBases = 10;
constexpr std::size_t kRefinedBases = 3;
// A base block is not made shallower than this, where the scalar unit would set the pace.
constexpr Size kLeastStepBytes = 16384;
// Copies of rows this long waste no requests.
constexpr Size kGoodRowBytes = 512;
// The inputs of a small product.
constexpr Size kSmallBytes = Size{8} << 20;
constexpr double kShortCycles = 20000;

double real(Size value) { return static_cast<double>(value); }

Size capacity(Size given, const char* key) {
    const auto size = static_cast<Size>(port::platform_number(key));
    return given < 0 ? size : std::min(given, size);
}

bool within(Size value, Size least, Size most) { return value >= least && (most <= 0 || value <= most); }
// SetSplitRange's limits count in whole fractals.
Size rounded(Size most, Size unit) { return most <= 0 ? most : pad_to(most, unit); }

bool is_ragged(Size all, Size part) { return all > part && all % part != 0; }

// Keeps the `count` with the lowest scores, in order.
template <typename T>
void keep_best(std::vector<T>& all, std::size_t count) {
    std::stable_sort(all.begin(), all.end(), [](const T& a, const T& b) { return a.score < b.score; });
    all.resize(std::min(all.size(), count));
}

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
          model_(problem, whole, adapts_) {}

    std::string run(Tiling& tiling) {
        const bool fixed = p_.single.m > 0 || p_.single.n > 0;
        // A matrix that is already on the core is not cut.
        const auto ms = shares(whole_.m, p_.single.m, unit_.m, p_.single_unit.m, p_.single_least.m, p_.single_most.m,
                               p_.a.position != TPosition::TSCM);
        const auto ns = shares(whole_.n, p_.single.n, unit_.n, p_.single_unit.n, p_.single_least.n, p_.single_most.n,
                               p_.b.position != TPosition::TSCM);
        const auto ks =
            shares(whole_.k, p_.single.k, unit_.k, p_.single_unit.k, p_.single_least.k, p_.single_most.k, p_.splits_k);
        std::vector<Split> splits;
        for (const Size k : ks) {
            for (const Size n : ns) {
                for (const Size m : ms) {
                    const Size cores =
                        divide_up(whole_.m, m) * divide_up(whole_.n, n) * (p_.splits_k ? divide_up(whole_.k, k) : 1);
                    // A kernel that fixes its share may give a core several of them.
                    if (cores <= p_.cores ||
                        (fixed && (p_.single.m > 0 || m == whole_.m) && (p_.single.n > 0 || n == whole_.n))) {
                        splits.push_back({{m, n, k}, cores});
                    }
                }
            }
        }
        if (splits.empty()) {
            return "no split among " + std::to_string(p_.cores) +
                   " cores meets SetSingleRange and SetAlignSplit; widen them or raise SetDim";
        }
        for (Split& split : splits) {
            split.penalty = awkwardness(split, splits);
            split.score = split.penalty * model_.least_cycles(split.single);
        }
        keep_best(splits, splits.size());
        for (const Split& split : splits) {
            if (split.score < best_score_) {
                try_bases(split);
            }
        }
        if (best_.usedCoreNum == 0) {
            return "no base block is a multiple of " + std::to_string(unit_.m) + " x " + std::to_string(unit_.n) +
                   ", within a core's share, and fits L0A, L0B, L0C, BiasTable and " + std::to_string(l1_) +
                   " bytes of L1; check SetFixSplit and SetBufferSpace";
        }
        if (p_.config.enableL1CacheUB && !has_fixpipe_) {
            keep_converted_blocks();
        }
        tiling = best_;
        return "";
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
    struct Split {
        Shape single;
        Size cores = 0;
        double penalty = 1;
        double score = 0;
    };
    struct Candidate {
        Plan plan;
        double score = 0;
    };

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

    // The distinct sizes of one core's share of an axis.
    std::vector<Size> shares(Size extent, Size fixed, Size unit, Size user_unit, Size least, Size most,
                             bool may_split) const {
        if (fixed > 0) {
            return {std::min(fixed, extent)};
        }
        std::vector<Size> sizes;
        for (Size count = 1; count <= (may_split ? std::min<Size>(p_.cores, divide_up(extent, unit)) : 1); ++count) {
            // Larger shares than need be keep rows aligned, and fill the cube.
            for (const Size grain : {Size{256}, Size{128}, Size{64}, unit}) {
                const Size even = pad_to(divide_up(extent, count), adapts_ ? std::lcm(grain, unit) : unit);
                const Size size = std::min(pad_to(even, std::max<Size>(user_unit, 1)), extent);
                if (within(size, std::min(least, extent), most) &&
                    std::find(sizes.begin(), sizes.end(), size) == sizes.end()) {
                    sizes.push_back(size);
                }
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

    // The sizes of a base block along one axis. Of those that give as many tiles, the evenest and the roundest do.
    static std::vector<Size> sides(Size single, Size unit, Size fixed, Size least, Size most) {
        const Size top = std::min(pad_to(single, unit), kLargestBase);
        std::vector<Size> sizes;
        for (Size size = fixed > 0 ? fixed : unit; size <= top; size += fixed > 0 ? top : unit) {
            const Size even = divide_up(single, divide_up(single, size));
            const bool useful = fixed > 0 || least > 0 || size == rounded(most, unit) || (size & (size - 1)) == 0 ||
                                size == pad_to(even, unit) || size == pad_to(even, Size{64});
            if (useful && size % (size < single ? unit : kSide) == 0 &&
                within(size, std::min(least, top), rounded(most, unit))) {
                sizes.push_back(size);
            }
        }
        return sizes;
    }

    std::vector<Candidate> rank_bases(const Shape& single) const {
        std::vector<Candidate> bases;
        const auto ns = sides(single.n, unit_.n, p_.base.n, p_.base_least.n, p_.base_most.n);
        for (const Size m : sides(single.m, unit_.m, p_.base.m, p_.base_least.m, p_.base_most.m)) {
            for (auto n = ns.begin(); n != ns.end() && 4 * m * *n <= l0c_; ++n) {
                const bool bias_fits = !p_.has_bias || bias_table_ == 0 || 4 * *n <= bias_table_;
                // A kernel usually keeps a second tile in UB for its own results.
                const bool tile_fits =
                    !to_ub_ || m * *n * bits_in(p_.c.type) / 8 * (p_.base.m > 0 && p_.base.n > 0 ? 1 : 2) <= ub_;
                const Shape base{m, *n, depth_for(single, m, *n)};
                for (const bool n_first : {false, true}) {
                    if (auto plan = plan_for(single, base, n_first); plan && bias_fits && tile_fits) {
                        bases.push_back({*plan, model_.rough_cycles(*plan) * awkwardness(single, base)});
                    }
                }
            }
        }
        keep_best(bases, 2 * kTimedBases);
        return bases;
    }

    void try_bases(const Split& split) {
        std::vector<Candidate> bases = rank_bases(split.single);
        // The rough time is never this far above the true one.
        if (bases.empty() || bases.front().score * split.penalty > 1.4 * best_score_) {
            return;
        }
        for (Candidate& base : bases) {
            base.score = consider(split, base.plan);
        }
        keep_best(bases, kRefinedBases);
        if (bases.front().score > 1.4 * best_score_) {
            return;
        }
        for (const Candidate& candidate : bases) {
            for (Shape base = candidate.plan.base; base.k != 0; base.k = shallower(base)) {
                if (const auto plan = plan_for(split.single, base, candidate.plan.n_first)) {
                    try_buffers(split, *plan);
                }
            }
        }
    }

    // The next depth to try, or 0.
    Size shallower(const Shape& base) const {
        Size k = unit_.k;
        while (2 * k < base.k) {
            k *= 2;
        }
        const bool free = p_.base.k <= 0 && k < base.k && k >= p_.base_least.k;
        return free && adapts_ && bytes(base.m + base.n, kSide, k) >= kLeastStepBytes ? k : 0;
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

    // An outer product works on two neighbours at once, across the direction that the tiles go in.
    Shape group_of(const Plan& plan) const {
        const bool more = plan.n_first ? plan.single.m > plan.base.m : plan.single.n > plan.base.n;
        const Size pair = p_.config.scheduleType == ScheduleType::OUTER_PRODUCT && more ? 2 : 1;
        return {plan.n_first ? pair : 1, plan.n_first ? 1 : pair, 1};
    }
    Size l0a_bytes(const Shape& base) const { return pad_to(base.m, unit_.m) * pad_to(base.k, unit_.k) * bits_ / 8; }
    Size l0b_bytes(const Shape& base) const { return pad_to(base.n, unit_.n) * pad_to(base.k, unit_.k) * bits_ / 8; }
    Size l0c_bytes(const Shape& base) const { return 4 * pad_to(base.m, unit_.m) * pad_to(base.n, unit_.n); }
    Size l1_bytes(const Plan& plan) const {
        const Shape group = group_of(plan);
        const Shape& base = plan.base;
        return (p_.a.position == TPosition::TSCM ? 0 : group.m * plan.a.depth * bytes(base.m, unit_.m, base.k)) +
               (p_.b.position == TPosition::TSCM ? 0 : group.n * plan.b.depth * bytes(base.n, unit_.n, base.k)) +
               bias_bytes(base.n) + scale_bytes(base.n);
    }

    // With a use of L1 that is mostly good: each input streams through two buffers. Nothing if the block does not fit.
    std::optional<Plan> plan_for(const Shape& single, const Shape& base, bool n_first) const {
        Plan plan{single, base, {}, {}, n_first, 2 * l0a_bytes(base) <= l0a_, 2 * l0b_bytes(base) <= l0b_};
        const Shape count{divide_up(single.m, base.m), divide_up(single.n, base.n), divide_up(single.k, base.k)};
        const Shape group = group_of(plan);
        const Size results = group.m * group.n * l0c_bytes(base);
        const MatrixTraverse asked = p_.traverse != MatrixTraverse::NOSET ? p_.traverse : p_.config.traverse;
        if (l0a_bytes(base) > l0a_ || l0b_bytes(base) > l0b_ || results > l0c_ ||
            asked == (n_first ? MatrixTraverse::FIRSTM : MatrixTraverse::FIRSTN) ||
            (three_by_three_ && (n_first || count.m > 3 || count.k > 3))) {
            return std::nullopt;
        }
        plan.doubled_c = 2 * results <= l0c_;
        if (three_by_three_) {
            plan.a = {count.k, count.m * count.k};
            plan.b = {count.k, 2 * count.k};
            return l1_bytes(plan) <= l1_ ? std::optional(plan) : std::nullopt;
        }
        for (const Buffer buffer : {Buffer{8, 16}, Buffer{4, 8}, Buffer{2, 4}, Buffer{1, 2}, Buffer{1, 1}}) {
            plan.a = plan.b = buffer;
            const bool needed = buffer.step <= count.k && buffer.step * base.k * bits_ / 8 <= kGoodRowBytes;
            if ((needed || buffer.step == 1) && l1_bytes(plan) <= l1_) {
                return plan;
            }
        }
        return std::nullopt;
    }

    // As the vendor asks, an input has one buffer or two, and one step divides the other unless it covers K.
    void try_buffers(const Split& split, Plan plan) {
        const Size blocks = divide_up(plan.single.k, plan.base.k);
        std::vector<Buffer> buffers;
        for (Size step = 1; 2 * step < blocks && step <= 8; step *= 2) {
            buffers.push_back({step, 2 * step});
        }
        // These hold all of K, so that an input stays in L1 from tile to tile.
        const Size half = divide_up(blocks, Size{2});
        for (const Buffer whole : {Buffer{half, 2 * half}, Buffer{blocks, blocks}, Buffer{blocks, 2 * blocks}}) {
            if (whole.depth <= kMaxDepth) {
                buffers.push_back(whole);
            }
        }
        for (const Buffer& a : buffers) {
            for (const Buffer& b : buffers) {
                plan.a = a;
                plan.b = b;
                const auto [less, more] = std::minmax(a.step, b.step);
                const bool stays = (a.step > b.step ? a : b).depth >= blocks;
                const bool in_step = more >= blocks || (more % less == 0 && (stays || more <= 4 * less));
                if (!three_by_three_ && in_step && l1_bytes(plan) <= l1_) {
                    consider(split, plan);
                }
            }
        }
    }

    double consider(const Split& split, const Plan& plan) {
        const double time = model_.cycles(plan);
        // Whole rows of the result are the simplest shares, and whole columns the next. That decides only between
        // short times.
        const int cuts = adapts_ || plan.single.n == whole_.n ? 0 : plan.single.m == whole_.m ? 1 : 2;
        // Like more cores, more of L1 has to earn its place.
        const double thrift = 1 + 0.008 * std::log2(real(1 + l1_bytes(plan)));
        const double score = (time + cuts * 0.25 * std::min(time, kShortCycles)) * split.penalty *
                             awkwardness(plan.single, plan.base) * thrift;
        if (score < best_score_) {
            best_score_ = score;
            keep(plan, split.cores);
        }
        return score;
    }

    // Kernels handle whole shares most easily, and many handle nothing else.
    double awkwardness(const Split& split, const std::vector<Split>& all) const {
        const auto ragged = [&](const Shape& single) {
            return int{is_ragged(whole_.m, single.m)} + int{is_ragged(whole_.n, single.n)} +
                   int{is_ragged(whole_.k, single.k)};
        };
        // Whether whole shares will do follows from the shapes alone, so that no rate of the platform can reverse it.
        const bool small = bytes(whole_.m + whole_.n, kSide, whole_.k) <= kSmallBytes && !is_ragged(whole_.m, kSide) &&
                           !is_ragged(whole_.n, kSide);
        const bool needless =
            ragged(split.single) != 0 && small && std::any_of(all.begin(), all.end(), [&](const Split& other) {
                return ragged(other.single) == 0 && other.cores <= split.cores && 2 * other.cores > split.cores;
            });
        // Vector cores come in pairs.
        const bool unpaired =
            (p_.cores > cubes_ || (p_.cores == 2 && !adapts_)) && p_.cores % 2 == 0 && split.cores % 2 != 0;
        // MX scales of B come in pairs, which makes a share of its columns hard to address: small products do without.
        const bool narrow = scaled_ && split.single.n < std::min<Size>(whole_.n, 128);
        // More cores have to earn their place, since the estimate is not exact.
        const double used = real(std::min<Size>(split.cores, p_.cores));
        const double preference = adapts_ ? (1 + 0.005 * ragged(split.single)) * (1 + 0.025 * std::log2(used))
                                          : (1 + 0.25 * ragged(split.single)) * (1.25 - 0.25 * used / p_.cores);
        return preference * (needless ? 4 : 1) * (unpaired || narrow ? 2 : 1);
    }

    // The same holds for tiles, which vector cores take from UB most simply when they form one column.
    double awkwardness(const Shape& single, const Shape& base) const {
        const int ragged = int{is_ragged(single.m, base.m)} + int{is_ragged(single.n, base.n)};
        // A kernel that fixes a share which one tile could hold counts on one tile, as partial sums in L0C do.
        const bool cut = p_.single.m > 0 && p_.single.n > 0 && (single.m > base.m || single.n > base.n) &&
                         4 * pad_to(single.m, unit_.m) * pad_to(single.n, unit_.n) <= l0c_;
        const double per_ragged = to_ub_ ? 0.5 : adapts_ ? 0.01 : 0.03;
        // Objects that share L0A and L0B need two buffers in each.
        const bool undoubled = 2 * l0a_bytes(base) > l0a_ || 2 * l0b_bytes(base) > l0b_;
        return (cut ? 2 : 1) * (undoubled ? 1.5 : 1) * (1 + per_ragged * ragged) *
               (to_ub_ && single.n > base.n ? 2 : 1);
    }

    void keep(const Plan& plan, Size cores) {
        const Shape& single = plan.single;
        const Shape& base = plan.base;
        const Shape group = group_of(plan);
        const Size tile = l0c_bytes(base);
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
        best_.usedCoreNum = word(std::min<Size>(cores, p_.cores));
        best_.stepM = word(three_by_three_ ? divide_up(single.m, base.m) : group.m);
        best_.stepN = word(group.n);
        best_.stepKa = word(plan.a.step);
        best_.stepKb = word(plan.b.step);
        best_.depthA1 = word(group.m * plan.a.depth);
        best_.depthB1 = word(group.n * plan.b.depth);
        best_.dbL0A = plan.doubled_a ? 2 : 1;
        best_.dbL0B = plan.doubled_b ? 2 : 1;
        best_.dbL0C = 2 * tile <= l0c_ ? 2 : 1;
        best_.shareL1Size = word(l1_bytes(plan));
        best_.shareL0CSize = word(std::min(group.m * group.n * tile * best_.dbL0C, l0c_));
        const Size staged = through_ub_ ? 2 * std::max(l0a_bytes(base), l0b_bytes(base)) : 0;
        best_.shareUbSize = best_.transLength =
            word(has_fixpipe_ ? 0 : std::min(std::max(tile + scale_bytes(base.n), staged), ub_));
        best_.batchM = best_.batchN = best_.singleBatchM = best_.singleBatchN = 1;
        best_.isBias = p_.has_bias ? 1 : 0;
        best_.iterateOrder = plan.n_first ? 1 : 0;
        best_.mxTypePara = scaled_ ? 0x01010101 : 0;
    }

    const Problem& p_;
    const Shape whole_;
    const Size bits_, c0_;
    const bool scaled_, to_ub_;
    const Shape unit_;
    const Size l1_ = capacity(p_.l1, "l1.size_bytes"), l0a_ = capacity(p_.l0a, "l0a.size_bytes"),
               l0b_ = capacity(p_.l0b, "l0b.size_bytes"), l0c_ = capacity(p_.l0c, "l0c.size_bytes"),
               bias_table_ = capacity(p_.bias_table, "bt.size_bytes"),
               ub_ = std::min(capacity(p_.ub, "ub.size_bytes"), static_cast<Size>(port::usable_bytes(Space::UB))),
               cubes_ = capacity(-1, "chip.cores");
    // Without a FixPipe, the vector unit widens an 8-bit B, or turns it so that K runs along its rows.
    const bool converts_b_ = bits_ != bits_in(p_.b.type) || (bits_ == 8 && !p_.b.transposed);
    const bool through_ub_ = p_.config.enVecND2NZ || converts_b_;
    const bool has_fixpipe_ = port::pipe_of(Space::L0C, Space::GM) != Pipe::None;
    const bool three_by_three_ = p_.config.scheduleType == ScheduleType::N_BUFFER_33;
    // A kernel that offers the whole chip for a plain product cannot know its shares, and so copes with any. Others may
    // count on all the cores that they name, and on simple shares.
    const bool adapts_ = p_.cores >= cubes_ && p_.cores % cubes_ == 0 && p_.a.position == TPosition::GM &&
                         p_.b.position == TPosition::GM && p_.c.position == TPosition::GM && !scaled_ && !p_.sparse &&
                         p_.config.scheduleType == ScheduleType::INNER_PRODUCT;
    const matmul::CostModel model_;
    Tiling best_;
    double best_score_ = std::numeric_limits<double>::infinity();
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
