// Plays one core's schedule (lib/matmul/engine.h) with a clock for each pipe. The other cores are taken to do the same
// at the same time, so they only lessen this core's part of L2 and HBM.
#include "kernels/ascendc/runtime/matmul_cost.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "lib/common/counts.h"

namespace ascsim::api::matmul {
namespace {

using namespace matmul_tiling;
using lib::divide_up, lib::pad_to;
using Type = matmul_tiling::DataType;

constexpr Size kSide = 16;
// The library puts a barrier after an Mmad with fewer fractals in its result.
constexpr Size kOrderedFractals = 10;

// Fitted to the simulator: the part of a miss that a core is spared if many others want the same line.
constexpr double kSparedByOthers = 0.34;

double real(Size value) { return static_cast<double>(value); }

// The time of work that passes two queues with random arrivals: the longer one's, and more if they are alike.
double contended(double a, double b) { return std::sqrt(a * a + b * b); }

// Rows in GM. Their starts are multiples of `alignment`, and of nothing larger, apart from a core's own `offset`.
struct Rows {
    Size count, bytes, alignment, offset;

    double total() const { return real(count * bytes); }

    // As isa::count_requests counts them, for the core that is worst off.
    double requests(const Rates& rates) const {
        const Size small = rates.unaligned_segment;
        const Size inner = std::min(alignment & -alignment, rates.segment);
        const Size grain = (inner | offset) & -(inner | offset);
        // Of rows that start `lead` bytes before a multiple of `inner`, at the most.
        const auto cut = [&](Size segment, Size lead) {
            const Size unit = std::min(std::max(inner, lead), segment);
            return 1 + real((unit - std::min(lead, unit) + bytes - 1) & -unit) / real(segment);
        };
        const double in_segments = cut(rates.segment, std::max(grain, small));
        const double aligned = grain < std::min(inner, small) ? 0 : std::min(real(inner) / real(small), 1.0);
        return real(count) * (aligned * in_segments + (1 - aligned) * cut(small, grain));
    }
};

// One input, as one core sees it. `x` is M for A and N for B.
struct Input {
    Input(const Problem& problem, const Shape& whole, const Plan& plan, bool left)
        : matrix(left ? problem.a : problem.b),
          k_major(matrix.transposed == left),
          bits(bits_in(matrix.type)),
          all(left ? whole.m : whole.n),
          single(left ? plan.single.m : plan.single.n),
          base(left ? plan.base.m : plan.base.n),
          count(divide_up(single, base)),
          pitch(std::max<Size>(k_major ? all : whole.k, !k_major ? (left ? problem.given.Ka : problem.given.Kb)
                                                        : left   ? problem.given.M
                                                                 : problem.given.N)),
          share(k_major ? single % all : plan.single.k % whole.k),
          doubled(left ? plan.doubled_a : plan.doubled_b) {}

    Size bytes(Size elements) const { return divide_up(elements * bits, Size{8}); }
    Size extent(Size index) const { return std::min(base, single - index * base); }

    // A copy of x by k elements. `more` says that others lie beside it in the same rows.
    Rows rows(Size x, Size k, bool more) const {
        if (matrix.format == CubeFormat::NZ) {
            const Size run = 32 * pad_to(k_major ? k : x, kSide);
            return {divide_up(bytes(k_major ? x : k), Size{32}), run, 512, 0};
        }
        const Size count_rows = k_major ? k : x;
        const Size width = k_major ? x : k;
        if (width == pitch) {
            return {1, bytes(count_rows * width), bytes(count_rows * width), 0};
        }
        return {count_rows, bytes(width), bytes(pitch) | (more ? bytes(k_major ? base : k) : 0), bytes(share)};
    }

    const Problem::Matrix& matrix;
    const bool k_major;
    const Size bits, all, single, base, count, pitch, share;
    const bool doubled;
};

// One step along K, in cycles.
struct Step {
    Step(const Problem& problem, const Rates& r, Size m, Size n, Size k) {
        const Size bits = bits_in(problem.a.type);
        const Size depth = pad_to(divide_up(k * bits, Size{problem.sparse ? 32 : 16}), kSide);
        const Size passes = divide_up(m, r.cube.m) * divide_up(n, r.cube.n) * divide_up(depth, r.cube.k);
        const Size row = pad_to(divide_up(k * bits, Size{8}), Size{32});
        cube =
            r.cube_startup + real(passes) * r.pass + (m / kSide * (n / kSide) < kOrderedFractals ? r.cube_latency : 0);
        load[0] = r.to_l0a.startup + real(pad_to(m, kSide) * row) / r.to_l0a.rate;
        load[1] = r.to_l0b.startup + real(pad_to(n, kSide) * row) / r.to_l0b.rate;
    }

    double cube;
    std::array<double, 2> load;
};

// One copy between GM and the core, in cycles.
struct Copy {
    double link = 0;     // on the core's link
    double window = 0;   // of the requests in flight
    double latency = 0;  // of a request
    double l2 = 0, hbm = 0;

    double alone() const { return std::max(link, window); }
};

// The requests in flight. A DMA engine sends whole bursts of whole rows, and the largest of them have to fit.
double window_for(const Rows& rows, double requests, const Rates& r) {
    const double bursts =
        std::ceil(std::max(rows.total() / r.burst, requests / std::max(1.0, std::floor(r.window / 4))));
    const double per_row = requests / real(rows.count);
    const double burst = std::floor(real(rows.count) / bursts) * per_row;
    const double largest = per_row == std::floor(per_row) ? burst : std::ceil(burst) + 1;
    return burst == 0 ? r.window : std::max(1.0, std::floor(r.window / largest)) * burst;
}

Copy copy_of(const Rows& rows, const Rates& r, const Rates::Path& path, double miss_latency, Size cores) {
    const double requests = rows.requests(r);
    const double latency = r.l2_latency + path.latency + miss_latency;
    return {path.startup + std::max(rows.total() / path.rate, requests * path.per_request),
            requests * latency / window_for(rows, requests, r), latency, rows.total() * real(cores) / r.l2_rate};
}

Rows result_rows(const Problem& problem, const Shape& whole, const Plan& plan, Size m, Size n) {
    const Size bits = bits_in(problem.c.type);
    if (problem.c.format == CubeFormat::NZ) {
        return {divide_up(n, kSide), m * kSide * bits / 8, 512, 0};
    }
    const auto bytes = [&](Size elements) { return divide_up(elements * bits, Size{8}); };
    const Size pitch = std::max<Size>(whole.n, problem.given.N);
    return n == pitch ? Rows{1, bytes(m * n), bytes(m * n), 0}
                      : Rows{m, bytes(n), bytes(pitch) | (plan.base.n < plan.single.n ? bytes(plan.base.n) : 0),
                             bytes(plan.single.n % whole.n)};
}

Shape splits_of(const Problem& problem, const Shape& whole, const Shape& single) {
    return {divide_up(whole.m, single.m), divide_up(whole.n, single.n),
            problem.splits_k ? divide_up(whole.k, single.k) : 1};
}

class Schedule {
public:
    // A `straggler` starts last. It finds in L2 what it shares with others, and has HBM to itself.
    Schedule(const Problem& problem, const Shape& whole, const Rates& rates, const Plan& plan, bool straggler)
        : p_(problem),
          whole_(whole),
          r_(rates),
          plan_(plan),
          straggler_(straggler),
          splits_(splits_of(problem, whole, plan.single)),
          cores_(std::min({splits_.m * splits_.n * splits_.k, Size{problem.cores}, rates.cubes})),
          steps_(divide_up(plan.single.k, plan.base.k)),
          streams_{stream_of(true), stream_of(false)} {
        find_shared_banks();
        find_l2_pressure();
    }

    double play() {
        const int fast = plan_.n_first ? 1 : 0;
        std::array<Size, 2> tile{};
        repeat(streams_[1 - fast].in.count, [&](Size outer) {
            repeat(streams_[fast].in.count, [&](Size inner) {
                tile[1 - fast] = outer;
                tile[fast] = inner;
                play_tile(tile, outer == 0 && inner == 0);
            });
        });
        return t_[Stored];
    }

private:
    // When each of these last happened, or will next be possible. Those with an A have their B after them.
    enum Clock : std::uint8_t {
        Issued,
        Sent,
        Answered,
        Arrived,
        Loaded,
        CubeFree,
        Summed,
        SummedBefore,
        FixFree,
        Stored,
        StoredBefore,
        NextChunkA,
        NextChunkB,
        LastChunkEnteredA,
        LastChunkEnteredB,
        Clocks,
    };

    // An input's way through L1.
    struct Stream {
        Input in;
        Size step, slots, chunks;
        bool fast;                             // its blocks change from tile to tile
        std::array<double, 2> same_bank = {};  // how often it flows into the bank from which A, and B, are read
        Copy copy = {};                        // of a chunk of the current tile
        bool copies = false;
    };

    Stream stream_of(bool left) const {
        const Buffer& buffer = left ? plan_.a : plan_.b;
        const Size step = p_.config.mmConfigType == 1 ? buffer.step : 1;
        return {Input(p_, whole_, plan_, left), step, buffer.depth / step, divide_up(steps_, step),
                left != plan_.n_first};
    }

    // The slots of the larger input, and then those of the other, end at the top of L1. A slot is filled while the one
    // before it is read.
    void find_shared_banks() {
        const auto bytes = [&](const Stream& s) { return s.in.bytes(s.in.base * s.step * plan_.base.k); };
        const int upper = plan_.b.depth * plan_.base.n > plan_.a.depth * plan_.base.m ? 0 : 1;
        const auto bank = [&](int input, Size slot, Size offset) {
            const Stream& s = streams_[input];
            const Size end = r_.l1_size - (input != upper ? streams_[upper].slots * bytes(streams_[upper]) : 0);
            return (end - (1 + slot % s.slots) * bytes(s) + offset) / r_.l1_bank_bytes % r_.l1_banks;
        };
        for (const int read : {0, 1}) {
            for (const Size slot : {0, 1}) {
                const Size from = bank(read, slot, bytes(streams_[read]) / 2);
                streams_[read].same_bank[read] += bank(read, slot + 1, 0) == from ? 0.5 : 0;
                for (const Size other : {0, 1}) {
                    streams_[1 - read].same_bank[read] += bank(1 - read, other, 0) == from ? 0.25 : 0;
                }
            }
        }
    }

    // L2 drops what was used longest ago, so an input is found again if all that the cores touch meanwhile fits.
    void find_l2_pressure() {
        const Input& fast = streams_[plan_.n_first ? 1 : 0].in;
        const Input& slow = streams_[plan_.n_first ? 0 : 1].in;
        const double band = real(slow.base) / real(slow.single);
        const double results = real(whole_.m * whole_.n * bits_in(p_.c.type)) / 8;
        const double fast_bytes = real(fast.bytes(fast.all * whole_.k));
        const double slow_bytes = real(slow.bytes(slow.all * whole_.k));
        const auto lost = [&](double bytes) { return std::clamp((bytes / r_.l2_size - 0.75) * 2, 0.0, 1.0); };
        lost_fast_ = lost(fast_bytes + band * (slow_bytes + results));
        lost_slow_ = lost(fast_bytes * real(fast.base) / real(fast.single) + band * slow_bytes);
        written_back_ = std::max(0.0, 1 - r_.l2_size / (fast_bytes + slow_bytes + results));
    }

    // A long loop is played three times and then at its end. In between, its clocks go on at the pace of the slowest.
    template <typename Body>
    void repeat(Size count, Body body) {
        std::array<double, Clocks> first{};
        for (Size i = 0; i < count; ++i) {
            body(i);
            if (i == 0) {
                first = t_;
            } else if (i == 2 && count > 4) {
                double pace = 0;
                for (const Clock clock : {Issued, Loaded, CubeFree, FixFree}) {
                    pace = std::max(pace, (t_[clock] - first[clock]) / 2);
                }
                for (std::size_t clock = 0; clock < Clocks; ++clock) {
                    t_[clock] += t_[clock] != first[clock] ? pace * real(count - 4) : 0;
                }
                i = count - 2;
            }
        }
    }

    // Of a chunk in this tile. `seen` says that this core has had it before.
    Copy copy_for(const Stream& s, int input, Size index, bool seen, bool first_tile) const {
        const Input& in = s.in;
        const Size k = std::min(s.step * plan_.base.k, plan_.single.k);
        const Rows rows = in.rows(in.extent(index), k, in.k_major ? in.count > 1 : s.chunks > 1);
        const Size sharers = input == 0 ? splits_.n : splits_.m;
        const double cold = straggler_ && sharers > 1 ? 0 : !seen ? 1 : s.fast ? lost_fast_ : lost_slow_;
        // A row that is shorter than a line brings its neighbours too, so only some of the copies miss.
        const double width = real(rows.bytes);
        const double brought =
            std::max(width, std::min(r_.line, real(in.bytes(in.k_major ? in.single : plan_.single.k))));
        const double later = in.count > 1 ? (real(in.count) * width / brought - 1) / real(in.count - 1) : 0;
        // Unless rows start alike within their lines, each burst has one that starts a new line.
        const bool alike = rows.count == 1 || in.bytes(in.pitch) % static_cast<Size>(r_.line) == 0;
        const double misses = cold * (!in.k_major ? width / brought : index == 0 ? 1 : std::clamp(later, 0.0, 1.0));
        // Of the cores that share a line, only the first waits for all of a miss.
        const double waited = 1 - kSparedByOthers * (1 - 1 / real(sharers));
        const double visit = std::min(brought, 2 * r_.hbm_stripe) * r_.hbm_channels / r_.hbm_rate;
        const double miss_latency = r_.hbm_latency + visit + (width <= r_.hbm_stripe ? r_.hbm_page_miss : 0);
        Copy copy = copy_of(rows, r_, r_.to_l1,
                            (alike ? misses : cold) * waited * miss_latency + r_.burst / r_.to_l1.rate / 2, cores_);
        // Copies that follow each other through one line queue there with those of the other cores.
        if (!in.k_major && !straggler_) {
            copy.latency += r_.line_turn * real(sharers - 1) * (1 - width / brought);
        }
        const double rivals =
            straggler_ ? 1 : real(cores_) * real(in.all) / real(in.single) / real(splits_.m * splits_.n);
        const double waste = std::max(1.0, r_.hbm_least / std::max(width, r_.line));
        copy.hbm = misses * real(rows.count) * brought * waste * rivals / r_.hbm_rate;
        if (in.k_major && first_tile && !straggler_) {
            const double pages = real(in.bytes(k * in.pitch)) / r_.page;
            copy.window += std::min(pages, copy.window / copy.latency) * r_.page_miss;
        }
        return copy;
    }

    // Sets each stream's copy for the tile, and slows the copies and the loads by what they cost each other.
    void plan_copies(const std::array<Size, 2>& tile, bool first_tile, const Copy& store, Step& step) {
        double own = 0, l2 = store.l2 / real(steps_), hbm = store.hbm / real(steps_);  // for each step
        for (const int input : {0, 1}) {
            Stream& s = streams_[input];
            const bool seen = tile[1 - input] > 0;
            const bool held = s.slots / s.chunks >= (s.fast ? s.in.count : 1);
            s.copies = s.in.matrix.position != TPosition::TSCM && !(seen && held);
            s.copy = s.copies ? copy_for(s, input, tile[input], seen, first_tile) : Copy{};
            const double blocks = real(std::min(s.step, steps_));
            for (const int read : {0, 1}) {
                const Input& in = streams_[read].in;
                s.copy.link += s.same_bank[read] * real(in.bytes(in.extent(tile[read]) * plan_.base.k)) / r_.l1_rate *
                               s.copy.link / std::max(step.cube, s.copy.link / blocks);
            }
            own += s.copy.alone() / blocks;
            l2 += s.copy.l2 / blocks;
            hbm += s.copy.hbm / blocks;
        }
        if (own == 0) {
            return;
        }
        const double all = std::max(contended(own, hbm), l2);
        const double pace = std::max({all, step.cube, step.load[0] + step.load[1]});
        const std::array<double, 2> load = step.load;
        for (Stream& s : streams_) {
            s.copy.window = all > own ? s.copy.alone() * all / own : s.copy.window;
            s.copy.latency *= std::sqrt(all / own);
            const double duty = s.copy.alone() / real(std::min(s.step, steps_)) / pace;
            for (const int read : {0, 1}) {
                step.load[read] += load[read] * s.same_bank[read] * duty * std::min(1.0, r_.to_l1.rate / r_.l1_rate);
            }
        }
    }

    // Returns when the chunk is in L1.
    double fetch(const Stream& s, Size chunk, double earliest) {
        const Size full = std::min(s.step * plan_.base.k, plan_.single.k);
        const double part = real(std::min(full, plan_.single.k - chunk * full)) / real(full);
        const double link = part * s.copy.link;
        const double start = std::max(earliest + r_.flag, t_[Sent]);
        t_[Issued] += r_.scalar_copy;
        t_[Answered] = std::max(t_[Answered], start) + part * s.copy.window;
        t_[Arrived] = std::max({t_[Arrived] + link, start + s.copy.latency + link, t_[Answered]});
        t_[Sent] = std::max(start + link, t_[Answered] - s.copy.latency);
        return t_[Arrived] + r_.flag;
    }

    // A copy starts once MTE1 has done all that came before it. Returns when the step's blocks are in L1.
    double fill_l1(Size k, bool first_tile) {
        const double now = std::max(t_[Issued], t_[Loaded]);
        double ready = 0;
        const int sooner = streams_[0].step <= streams_[1].step ? 0 : 1;
        for (const int input : {0, 1}) {
            if (const Stream& s = streams_[input]; s.copies && k % s.step == 0) {
                const bool ahead = s.slots > 1 && (k > 0 || (!first_tile && s.chunks > 1));
                ready =
                    std::max(ready, ahead && k > 0 ? t_[NextChunkA + input]
                                                   : fetch(s, k / s.step, ahead ? t_[LastChunkEnteredA + input] : now));
            }
        }
        for (const int input : {sooner, 1 - sooner}) {
            const Stream& s = streams_[input];
            if (k % s.step == 0 && k / s.step + 1 == s.chunks) {
                t_[LastChunkEnteredA + input] = now;
            } else if (k % s.step == 0 && s.copies && s.slots > 1) {
                t_[NextChunkA + input] = fetch(s, k / s.step + 1, now);
            }
        }
        return ready;
    }

    void play_tile(const std::array<Size, 2>& tile, bool first_tile) {
        const Size m = streams_[0].in.extent(tile[0]);
        const Size n = streams_[1].in.extent(tile[1]);
        const Rows results = result_rows(p_, whole_, plan_, m, n);
        Copy store = copy_of(results, r_, r_.to_gm, 0, cores_);
        store.hbm = written_back_ * results.total() * r_.hbm_write_cost * real(straggler_ ? 1 : cores_) / r_.hbm_rate;
        const Size depth = std::min(plan_.base.k, plan_.single.k);
        Step step(p_, r_, m, n, depth);
        plan_copies(tile, first_tile, store, step);
        double load = 0;
        for (const int input : {0, 1}) {
            const Stream& s = streams_[input];
            const bool in_l0 = tile[1 - input] > 0 && (!s.fast || s.in.count == 1) && steps_ <= (s.in.doubled ? 2 : 1);
            load += in_l0 ? 0 : step.load[input];
        }
        // Under the unit flags of the Norm template, the FixPipe and the cube follow each other block by block.
        const bool flagged = p_.config.mmConfigType == 0 && r_.has_fixpipe;
        const double drained = flagged ? t_[FixFree] - step.cube : t_[Stored] + r_.flag;
        t_[CubeFree] = std::max(t_[CubeFree], plan_.doubled_c && r_.has_fixpipe ? t_[StoredBefore] : drained);
        t_[Issued] += r_.scalar_tile;

        const Clock gate = plan_.doubled_a && plan_.doubled_b ? SummedBefore : Summed;

        const auto play_step = [&](Size k) {
            const double part = real(std::min(depth, plan_.single.k - k * depth)) / real(depth);
            const double ready = fill_l1(k, first_tile);
            t_[Issued] += r_.scalar_step;
            const double begin = std::max({t_[Loaded] - r_.to_l0a.latency, ready, t_[Issued], t_[gate] + r_.flag});
            t_[Loaded] = begin + part * load + r_.to_l0a.latency;
            t_[CubeFree] = std::max(t_[CubeFree], t_[Loaded] + r_.flag) + part * step.cube;
            t_[SummedBefore] = std::exchange(t_[Summed], t_[CubeFree] + r_.cube_latency);
        };
        // The steps repeat with the longer chunk, if there are many of those.
        const Size longer = std::max(streams_[0].step, streams_[1].step);
        repeat(divide_up(steps_, longer), [&](Size round) {
            for (Size k = round * longer; k < std::min(steps_, (round + 1) * longer); ++k) {
                play_step(k);
            }
        });

        const double begin = std::max(t_[FixFree], t_[Summed] + (flagged ? -step.cube : r_.flag));
        const double busy = std::max({store.link, store.window - store.latency / 2, store.l2, store.hbm});
        t_[FixFree] = std::max(begin + busy, t_[Summed]);
        t_[StoredBefore] = std::exchange(t_[Stored], t_[FixFree] + store.latency);
    }

    const Problem& p_;
    const Shape& whole_;
    const Rates& r_;
    const Plan& plan_;
    const bool straggler_;
    const Shape splits_;
    const Size cores_, steps_;
    std::array<Stream, 2> streams_;
    double lost_fast_ = 0, lost_slow_ = 0;  // the part of an input that L2 drops before it is needed again
    double written_back_ = 0;               // the part of the result that reaches HBM during the launch
    std::array<double, Clocks> t_{};
};

}  // namespace

double CostModel::least_cycles(const Shape& single) const {
    const auto bytes = [&](const Problem::Matrix& matrix, Size x) {
        return matrix.position == TPosition::TSCM ? 0 : real(x * single.k * bits_in(matrix.type)) / 8;
    };
    return std::max(Step(problem_, rates_, single.m, single.n, single.k).cube - rates_.cube_latency,
                    (bytes(problem_.a, single.m) + bytes(problem_.b, single.n)) / rates_.to_l1.rate);
}

double CostModel::rough_cycles(const Plan& plan) const {
    const Rates& r = rates_;
    const Input a(problem_, whole_, plan, true), b(problem_, whole_, plan, false);
    const double tiles = real(a.count * b.count);
    const double steps = real(divide_up(plan.single.k, plan.base.k));
    const Size m = a.extent(0), n = b.extent(0), k = std::min(plan.base.k, plan.single.k);
    const double filled = real(a.single * b.single) / (tiles * real(m * n)) * real(plan.single.k) / (steps * real(k));
    const Step step(problem_, r, m, n, k);
    const double loads = step.load[0] + step.load[1];
    const double loop = filled * (step.cube + loads) + r.cube_latency + r.to_l0a.latency + 2 * r.flag;
    const double pace = std::max(
        {filled * std::max(step.cube, loads), r.scalar_step, plan.doubled_a && plan.doubled_b ? loop / 2 : loop});
    double copies = 0;
    for (const Input* in : {&a, &b}) {
        const Size depth = std::min(4 * k, plan.single.k);
        const Rows rows = in->rows(in->extent(0), depth, in->k_major ? in->count > 1 : depth < plan.single.k);
        const bool stays =
            in->matrix.position == TPosition::TSCM ||
            2 * in->bytes(in->base * plan.single.k) * ((in == &a) == plan.n_first ? 1 : in->count) <= r.l1_size;
        copies += copy_of(rows, r, r.to_l1, r.hbm_latency / 2, 0).alone() * real(plan.single.k) / real(depth) *
                  real(in->single) / real(in->extent(0)) * (stays ? 1 : tiles / real(in->count));
    }
    const Copy store = copy_of(result_rows(problem_, whole_, plan, m, n), r, r.to_gm, 0, 0);
    const double stores = filled * tiles * store.alone();
    const double compute =
        tiles * (steps * pace + (plan.doubled_c ? 0 : store.latency)) + (plan.doubled_c ? 0 : stores);
    return std::max({compute, stores, copies}) + 0.15 * std::min(compute, copies) + loop + store.alone();
}

double CostModel::cycles(const Plan& plan) const {
    const Shape splits = splits_of(problem_, whole_, plan.single);
    const Size shares = splits.m * splits.n * splits.k;
    const Size cores = std::min(shares, Size{problem_.cores});
    // The vector cores of a group take turns on its cube, and a kernel that fixes its share may give a core several.
    const Size per_cube = std::min(cores, divide_up(Size{problem_.cores}, rates_.cubes));
    const double turns = real(per_cube * divide_up(shares, cores));

    const double stagger = staggered_ ? real(divide_up(cores, per_cube) - 1) * rates_.block_interval : 0;
    const double together = turns * Schedule(problem_, whole_, rates_, plan, false).play();
    if (stagger < 0.01 * together) {
        return together + stagger / 2;
    }
    return std::max(together + stagger / 2, turns * Schedule(problem_, whole_, rates_, plan, true).play() + stagger);
}

}  // namespace ascsim::api::matmul
