// The cube's schedule: the loop along K for one tile, and the loops over tiles and batches.
// No flag stays set between calls, apart from the two M_MTE1 flags that a TPipe keeps set.
#pragma once

#include "lib/matmul/batch.h"
#include "lib/matmul/copy_out.h"
#include "lib/matmul/input.h"
#include "lib/matmul/result_through_ub.h"
#pragma ascsim on_demand MatmulType* MatmulImpl

namespace ascsim::matmul {

// All objects of a core share its buffers. The one that used them last may still find its data there.
struct Tenancy {
    const void* owner;
    std::uint32_t steps, bias_step;
    int slot_a, slot_b;  // with isA2B2Shared: the halves of L0A and L0B that were used last
    int slot_c;          // the half of L0C that was used last, where a partial sum lies
    // With isCO1Shared: a bit for each part of L0C whose tile is not yet fetched, and for the one fetched last.
    std::uint32_t unfetched, draining;
};

constexpr int common_divisor(int a, int b) { return b == 0 ? a : common_divisor(b, a % b); }

template <class Traits>
class Engine {
    using A = Input<Traits, true>;
    using B = Input<Traits, false>;
    using TA = typename Traits::A::T;
    using TB = typename Traits::Right;
    using TBias = typename Traits::Bias::T;
    using Sum = typename Traits::Sum;
    using Out = Output<Traits>;
    static constexpr MatmulConfig kConfig = Traits::kConfig;
    static constexpr std::uint32_t kOwnResults = ~0U;
    static constexpr int kQueueBits = 4;
    // With a constant tiling, chunks start only at multiples of this many steps along K.
    static constexpr int kRun = A::kStepK > 0 && B::kStepK > 0 && !Traits::kMayPair && !kConfig.isPartialOutput
                                    ? common_divisor(A::kStepK, B::kStepK)
                                    : 0;

public:
    UbWork work;

    bool holds_result() const { return kConfig.isCO1Shared || api::state<Tenancy>().owner == this; }

    // Leaves the tile in L0C: in the library's buffer, or at `results`. `next` is the tile after it, if that is sure to
    // come.
    void compute(const Job& job, const Tile& tile, const Tile& next, bool accumulates, bool stored_at_once,
                 std::uint32_t results = kOwnResults) {
        bind(job);
        // MDL has unit flags only on request, and the reference then wants a GetTensorC after each Iterate.
        const bool unit_flag = (stored_at_once || kConfig.doMultiDataLoad) && !accumulates && may_use_unit_flags(job);
        if (unit_flag != unit_flag_ && kHasFixpipe) {
            order<HardEvent::FIX_M>();
        }
        unit_flag_ = unit_flag;
        Tenancy& tenancy = api::state<Tenancy>();
        tenancy.slot_c = accumulates ? tenancy.slot_c : (tenancy.slot_c + 1) % buffers_c_;
        results_ = results != kOwnResults        ? results
                   : !kConfig.isCO1Shared        ? tenancy.slot_c * (ASCSIM_L0C_BYTES / 2)
                   : accumulates && queued_ != 0 ? results_
                                                 : enqueue_result();

        const int base_k = Traits::base_k(job);
        const int k_blocks = divide_up(job.k, base_k);
        const int steps = kConfig.isPartialOutput ? 1 : k_blocks;
        int k = kConfig.isPartialOutput ? tile.k : first_block(k_blocks);
        a_.begin(job, work, tile.m, next.m, k, k_blocks);
        b_.begin(job, work, tile.n, next.m < 0 ? -1 : next.n, k, k_blocks);
        MmadParams mmads[Traits::kMayPair ? 2 : 1];
        for (int part = 0; part < Traits::count(tile); ++part) {
            mmads[part] = extents(job, part_of(job, tile, part));
        }
        const bool biased = Traits::has_bias(job) && !accumulates && tile.k == 0;
        const bool new_bias = biased && fetch_bias(job, tile);
        if constexpr (std::is_same_v<TA, float> && kHasFixpipe) {
            if (job.hf32 != hf32_) {
                hf32_ = job.hf32;
                SetHF32TransMode(hf32_ == 2);
                SetHF32Mode(hf32_ != 0);
            }
        }

        std::uint32_t& count = tenancy.steps;
        const TEventID loaded = GetTPipePtr()->FetchEventID(HardEvent::MTE1_M);
        const TEventID gates[2] = {open_gate(0), open_gate(1)};
        const auto fill_l1 = [&] {
            a_.demand(k);
            b_.demand(k);
            // The input whose next chunk is needed sooner asks first.
            a_.step_k() <= b_.step_k() ? (a_.request(), b_.request()) : (b_.request(), a_.request());
            a_.await(k);
            b_.await(k);
        };
        // A gate opens when the Mmad before the last is done. A single buffer needs the last one done too.
        const auto enter_l0 = [&](bool waits_for_last) {
            WaitFlag<HardEvent::M_MTE1>(gates[count % 2]);
            if (waits_for_last) {
                WaitFlag<HardEvent::M_MTE1>(gates[(count + 1) % 2]);
                SetFlag<HardEvent::M_MTE1>(gates[(count + 1) % 2]);
                cold_ = false;
            }
        };
        const auto add_product = [&](int part, std::uint32_t left, std::uint32_t right, const MmadParams& mmad,
                                     bool last) {
            SetFlag<HardEvent::MTE1_M>(loaded);
            WaitFlag<HardEvent::MTE1_M>(loaded);
            multiply(results_ + part * tile_bytes_, left, right, mmad);
            const bool small = mmad.m / kSide * (mmad.n / kSide) < 10;
            if (small || (last && !stored_at_once)) {
                PipeBarrier<PIPE_M>();
            }
            SetFlag<HardEvent::M_MTE1>(gates[count++ % 2]);
        };
        // L0 may still hold the blocks of a short K, which only the general step finds.
        const bool whole = kRun > 0 && k_blocks > 2 && is_whole(job, tile);
        for (int step = 0; step < steps; ++step, k = k + 1 == k_blocks ? 0 : k + 1) {
            // The first step brings the bias and starts the sum. The others of a whole tile differ only in addresses.
            if (whole && step != 0) {
                MmadParams mmad = mmads[0];
                mmad.k = narrow(base_k);
                mmad.cmatrixInitVal = mmad.cmatrixSource = false;
                const int run = smaller(kRun - k % larger(kRun, 1), k_blocks - k);
                fill_l1();
                a_.enter(k);
                b_.enter(k);
                for (int i = 0; i < run; ++i) {
                    const bool last = step + i + 1 == steps;
                    enter_l0(a_.is_single() || b_.is_single());
                    const std::uint32_t left = a_.load_whole(k + i, i);
                    const std::uint32_t right = b_.load_whole(k + i, i);
                    mmad.unitFlag = !unit_flag ? 0 : last ? 3 : 2;
                    add_product(0, left, right, mmad, last);
                }
                step += run - 1;
                k += run - 1;
                continue;
            }
            fill_l1();
            for (int part = 0; part < Traits::count(tile); ++part) {
                const int row = job.blocking.n_first ? part : 0;
                const int column = part - row;
                const bool writes_bias =
                    step == 0 && (part == 0 ? new_bias : biased && fetch_bias(job, part_of(job, tile, part)));
                enter_l0(cold_ || (a_.is_single() && !a_.is_loaded(k, row)) ||
                         (b_.is_single() && !b_.is_loaded(k, column)) ||
                         (writes_bias && count == tenancy.bias_step + 1));
                const std::uint32_t left = a_.load(k, row);
                const std::uint32_t right = b_.load(k, column);
                if (writes_bias) {
                    load_bias(job, part_of(job, tile, part));
                }
                MmadParams& mmad = mmads[part];
                mmad.k = narrow(Traits::kPadsZeros
                                    ? base_k
                                    : pad_to(smaller(base_k, job.k - k * base_k), Traits::A::kScaled ? kScalePair : 1));
                mmad.unitFlag = !unit_flag ? 0 : step + 1 == steps ? 3 : 2;
                mmad.cmatrixInitVal = step == 0 && !accumulates && !biased;
                mmad.cmatrixSource = step == 0 && biased && kHasFixpipe;
                tenancy.bias_step = mmad.cmatrixSource ? count : tenancy.bias_step;
                add_product(part, left, right, mmad, step + 1 == steps);
            }
        }
        close_gates(gates);
        if constexpr (kConfig.isA2B2Shared) {
            tenancy.slot_a = a_.slot;
            tenancy.slot_b = b_.slot;
        }
    }

    // Returns where a packed tile after this one goes.
    Target store(const Job& job, const Tile& tile, Target to) {
        if (to.atomic != 0) {
            Out::set_atomic(to.atomic);
        }
        if constexpr (kHasFixpipe) {
            if constexpr (kConfig.isCO1Shared) {
                bind(job);
            }
            const std::uint32_t from = kConfig.isCO1Shared ? dequeue_result() : results_;
            for (int part = 0; part < Traits::count(tile); ++part) {
                const Tile one = part_of(job, tile, part);
                const std::uint32_t scales = fetch_scales(job, one);
                // With two buffers the cube need only wait for the tile before this one.
                if (!unit_flag_ && part == 0) {
                    if (buffers_c_ == 2) {
                        order<HardEvent::FIX_M>();
                    }
                    order<HardEvent::M_FIX>();
                }
                Out::fixpipe(job, one, to, from + part * tile_bytes_, rows_of(job, one), scales, unit_flag_);
                to = Out::after(job, one, to);
            }
            if (!unit_flag_ && buffers_c_ == 1) {
                order<HardEvent::FIX_M>();
            }
        } else {
            order<HardEvent::M_V>();
            ResultThroughUb<Traits>::copy(job, tile, to, results_, rows_of(job, tile), work.room());
            order<HardEvent::V_M>();
            to = Out::after(job, tile, to);
        }
        if (to.atomic != 0) {
            SetAtomicNone();
        }
        return to;
    }

    // Calls between(false) before each tile is stored, and between(true) after.
    template <typename Between>
    void run(const Job& job, const Batch& batch, const Target& to, bool accumulates, Between between) {
        const auto in_place = [&](Job& one, int a, int b) {
            one.a.address = job.a.address + api::byte_count<TA>(batch.a.offset(a));
            one.b.address = job.b.address + api::byte_count<typename Traits::B::T>(batch.b.offset(b));
        };
        if constexpr (Shelves<Traits>::kUsed) {
            Shelves<Traits> shelves(job, batch);
            const std::uint32_t end = ASCSIM_L1_BYTES - scale_bytes(job);
            // Terms that add up in L0C are visited once for each tile, so they stream.
            const bool shelved = batch.summed == 1 && batch.loops * larger(batch.count_a, batch.count_b) > 1 &&
                                 shelves.shape(batch, end, std::int64_t{free_l1()} - scale_bytes(job) - kFractal);
            if (shelved) {
                order<HardEvent::FIX_MTE2>();
            }
            multiply_all(job, batch, to, accumulates, between, [&](Job& one, int a, int b, int bias) {
                shelved ? shelves.select(one, a, b, bias) : in_place(one, a, b);
            });
        } else {
            multiply_all(job, batch, to, accumulates, between,
                         [&](Job& one, int a, int b, int /*bias*/) { in_place(one, a, b); });
        }
    }

    // Gives up the tiles that nobody fetched.
    void drop_results() {
        while (queued_ != 0) {
            dequeue_result();
        }
    }

    void release() {
        drop_results();
        if (Tenancy& tenancy = api::state<Tenancy>(); tenancy.owner == this) {
            tenancy.owner = nullptr;
        }
        if (hf32_ != 0) {
            hf32_ = 0;
            SetHF32Mode(false);
        }
    }

private:
    // select(job, a, b, bias) points the job at the inputs with these numbers.
    template <typename Between, typename Select>
    void multiply_all(Job job, const Batch& batch, Target to, bool accumulates, Between between, Select select) {
        const int count = larger(batch.count_a, batch.count_b);
        const std::uint64_t biases = job.bias.address;
        const std::uint64_t results = to.address;

        for (int matrix = 0; matrix < batch.loops * count / batch.summed; ++matrix) {
            job.bias.address = biases + std::int64_t{matrix} * batch.bias_step * sizeof(TBias);
            to.address = to.order == Target::Order::Packed ? to.address
                                                           : results + batch.c.offset(matrix) * sizeof(typename Out::T);
            Tile next;
            int selected = -1;
            for (bool more = Traits::next(job, next); more;) {
                const Tile tile = next;
                more = Traits::next(job, next);
                for (int term = 0; term < batch.summed; ++term) {
                    if (const int index = matrix * batch.summed + term; index != selected) {
                        selected = index;
                        select(job, index / (count / batch.count_a), index / (count / batch.count_b),
                               batch.bias_step == 0 ? 0 : matrix);
                    }
                    compute(job, tile, batch.summed == 1 ? next : Tile{}, accumulates || term != 0, batch.summed == 1);
                }
                between(false);
                to = store(job, tile, to);
                between(true);
            }
        }
    }

    static std::uint32_t free_l1() { return ASCSIM_L1_BYTES - api::stack_buffer(TPosition::A1).place.address; }
    static int scale_bytes(const Job& job) {
        return job.scales.place == Place::GM ? job.blocking.base_n * sizeof job.scale : 0;
    }

    // With isCO1Shared, tiles wait in L0C in the order in which they were computed.
    std::uint32_t enqueue_result() {
        constexpr int kParts = ASCSIM_L0C_BYTES / kConfig.sharedCO1BufferSize;
        Tenancy& tenancy = api::state<Tenancy>();
        int part = __builtin_ctz(~(tenancy.unfetched | tenancy.draining));
        if (part >= kParts) {
            order<HardEvent::FIX_M>();
            tenancy.draining = 0;
            part = __builtin_ctz(~tenancy.unfetched);
        }
        if (part >= kParts) {
            port::fail(Rule::Capacity, "call GetTensorC first, or lower sharedCO1BufferSize",
                       "Iterate finds all %d parts of L0C taken by tiles that are not yet fetched", kParts);
        }
        tenancy.unfetched |= 1U << part;
        queue_ |= std::uint64_t{static_cast<std::uint32_t>(part)} << (kQueueBits * queued_++);
        return part * kConfig.sharedCO1BufferSize;
    }
    std::uint32_t dequeue_result() {
        const std::uint32_t part = queue_ % (1U << kQueueBits);
        queue_ >>= kQueueBits;
        --queued_;
        Tenancy& tenancy = api::state<Tenancy>();
        tenancy.draining = 1U << part;
        tenancy.unfetched &= ~tenancy.draining;
        return part * kConfig.sharedCO1BufferSize;
    }

    void bind(const Job& job) {
        Tenancy& tenancy = api::state<Tenancy>();
        const int kinds = (job.a.place == Place::L1) | (job.b.place == Place::L1) << 1 |
                          (job.scales.place == Place::GM) << 2 | A::is_k_major(job.a) << 3 | B::is_k_major(job.b) << 4 |
                          (job.bias.place == Place::GM) << 5 | job.pairs << 6;
        if (tenancy.owner != this || kinds != kinds_ ||
            __builtin_memcmp(&blocking_, &job.blocking, sizeof blocking_) != 0) {
            tenancy.owner = this;
            kinds_ = kinds;
            blocking_ = job.blocking;
            reshape(job);
        }
    }

    // The library takes the top of L1, so that the kernel's own tensors have the bottom.
    void reshape(const Job& job) {
        const Blocking& b = job.blocking;
        const int bias_bytes = job.bias.place == Place::GM ? pad_to(b.base_n * sizeof(TBias), 2 * kBlock) : 0;

        // The larger input goes below the other, where its buffers more often lie in two banks.
        const bool b_below = b.depth_b * b.base_n > b.depth_a * b.base_m;
        const auto lay_out = [&](Halves free) {
            b_below ? b_.shape(job, free) : a_.shape(job, free);
            b_below ? a_.shape(job, free) : b_.shape(job, free);
            bias_at_ = std::exchange(free.first, free.first + bias_bytes);
            std::uint32_t& last = Traits::kBanked ? free.second : free.first;
            scales_at_ = std::exchange(last, last + scale_bytes(job));
            return free;
        };
        const Halves bytes = lay_out({});
        const std::uint32_t free = free_l1();
        if constexpr (Traits::kBanked) {
            constexpr std::uint32_t kHalf = ASCSIM_L1_BYTES / 2;
            const std::uint32_t free_in_first = free - smaller(free, kHalf);
            if (bytes.first > free_in_first || bytes.second > kHalf) {
                port::fail(
                    Rule::Capacity,
                    "set enableL1BankConflictOptimise only if the tiler's EnableL1BankConflictOptimise allows it",
                    "Matmul's tiling takes %u and %u bytes of the halves of L1, but %u and %u are free", bytes.first,
                    bytes.second, free_in_first, smaller(free, kHalf));
            }
            lay_out({kHalf - bytes.first, 2 * kHalf - bytes.second});
        } else if (bytes.first > free) {
            port::fail(Rule::Capacity, "lower depthA1 and depthB1, or give the tiler less of L1 with SetBufferSpace",
                       "Matmul's tiling takes %u bytes of L1, but %u are free", bytes.first, free);
        } else {
            lay_out({ASCSIM_L1_BYTES - bytes.first});
        }
        tile_bytes_ = padded_x<TA>(b.base_m, a_.k_major()) * padded_x<TB>(b.base_n, b_.k_major()) * sizeof(Sum);
        const int room = kConfig.isCO1Shared ? kConfig.sharedCO1BufferSize : ASCSIM_L0C_BYTES;
        if (tile_bytes_ > room) {
            port::fail(Rule::Capacity, "choose a smaller baseM or baseN",
                       "Matmul's base block takes %d bytes of L0C, which has %d%s", tile_bytes_, room,
                       kConfig.isCO1Shared ? " for each tile" : "");
        }
        buffers_c_ = kConfig.isCO1Shared || (b.buffers_c == 2 && (job.pairs ? 4 : 2) * tile_bytes_ <= room) ? 2 : 1;
        bias_ = scales_ = {};
        // Objects that share the double buffers of L0 carry on where the last one stopped, without draining the cube.
        cold_ = !kConfig.isA2B2Shared;
        a_.slot = api::state<Tenancy>().slot_a;
        b_.slot = api::state<Tenancy>().slot_b;
        if constexpr (kHasFixpipe) {
            SetLoadDataRepeat({});
            order<HardEvent::FIX_M>();
            if (api::state<Tenancy>().steps != 0) {
                order<HardEvent::FIX_MTE2>();
            }
        }
    }

    // Every block that Mmad writes under a unit flag must be read out, so padded results do without.
    bool may_use_unit_flags(const Job& job) const {
        const bool padded =
            Traits::kPadsZeros && (job.m % Traits::base_m(job) != 0 || job.n % Traits::base_n(job) != 0);
        const auto fills_pairs = [](bool k_major, int length, int base) {
            return api::kBits<TA> > 8 || !k_major || (api::kBits<TA> == 8 && (length | base) % (2 * kSide) == 0);
        };
        return kConfig.enUnitFlag && !padded && (ASCSIM_ARCH == 2201 || kNewest) && !Out::kChannelSplit &&
               !Traits::kSplits && !kConfig.isCO1Shared && Out::kColumn == kSide &&
               std::is_null_pointer_v<decltype(Traits::Calls::DataCopyOutPtr)> &&
               fills_pairs(a_.k_major(), job.m, Traits::base_m(job)) &&
               fills_pairs(b_.k_major(), job.n, Traits::base_n(job));
    }

    template <typename T>
    static int mmad_extent(int x, bool k_major) {
        return padded_x<T>(x, k_major) > pad_to(x, kSide) ? padded_x<T>(x, k_major) : x;
    }

    static MmadParams extents(const Job& job, const Tile& tile) {
        const int m = mmad_extent<TA>(Traits::padded_height(job, tile), A::is_k_major(job.a));
        const int n = mmad_extent<TB>(Traits::padded_width(job, tile), B::is_k_major(job.b));
        MmadParams mmad(narrow(A::kFlat ? 1 : larger(m, 2)), narrow(n), 0, 0, false, true);
        mmad.kDirectionAlign = std::is_same_v<TA, float> && A::is_k_major(job.a);
        return mmad;
    }
    static bool is_whole(const Job& job, const Tile& tile) {
        return Traits::kPadsZeros ||
               ((A::kFlat || Traits::height(job, tile) == Traits::base_m(job)) &&
                Traits::width(job, tile) == Traits::base_n(job) && job.k % Traits::base_k(job) == 0);
    }
    // The tile's height in L0C.
    static int rows_of(const Job& job, const Tile& tile) {
        return padded_x<TA>(Traits::padded_height(job, tile), A::is_k_major(job.a));
    }

    // Cores that share an input start at different chunks of it.
    int first_block(int k_blocks) const {
        const int step = larger(a_.step_k(), b_.step_k());
        const bool staggers = kConfig.enableKdimReorderLoad && Traits::kChunked &&
                              step % smaller(a_.step_k(), b_.step_k()) == 0 && !Traits::A::kScaled;
        return staggers ? static_cast<int>(GetBlockIdx() % divide_up(k_blocks, step)) * step : 0;
    }

    static TEventID open_gate(TEventID preset) {
        if constexpr (kHasFixpipe) {
            return preset;
        }
        const TEventID id = GetTPipePtr()->AllocEventID<HardEvent::M_MTE1>();
        SetFlag<HardEvent::M_MTE1>(id);
        return id;
    }
    static void close_gates(const TEventID (&gates)[2]) {
        for (int i = 0; !kHasFixpipe && i < 2; ++i) {
            WaitFlag<HardEvent::M_MTE1>(gates[i]);
            GetTPipePtr()->ReleaseEventID<HardEvent::M_MTE1>(gates[i]);
        }
    }

    static void multiply(std::uint32_t results, std::uint32_t left, std::uint32_t right, const MmadParams& params) {
        const auto c = local<Sum>(Space::L0C, results);
        if constexpr (Traits::A::kScaled) {
            MmadMx(c, local<TA>(Space::L0A, left), local<TB>(Space::L0B, right), params);
        } else if constexpr (Traits::B::kSparse) {
            MmadWithSparse(c, local<TA>(Space::L0A, left), local<TB>(Space::L0B, right), params);
        } else {
            Mmad(c, local<TA>(Space::L0A, left), local<TB>(Space::L0B, right), params);
        }
    }

    // The part of a row vector that is on chip.
    struct Held {
        std::uint64_t address = 0;
        std::uint32_t version = 0;

        bool replace(const Source& source, std::int64_t offset) {
            const bool same = address == source.address + offset + 1 && version == source.version;
            *this = {source.address + offset + 1, source.version};
            return !same;
        }
    };

    // Returns whether BiasTable needs loading. Without one, the bias is spread over the tile in L0C.
    bool fetch_bias(const Job& job, const Tile& tile) {
        const std::int64_t offset = std::int64_t{tile.n} * job.blocking.base_n * sizeof(TBias);
        const int n = Traits::width(job, tile);
        if constexpr (kHasFixpipe) {
            if (!bias_.replace(job.bias, offset)) {
                return false;
            }
            if (job.bias.place == Place::GM) {
                order<HardEvent::MTE1_MTE2>();
                copy_rows<TBias>(bias_at_, job.bias.address + offset, job.bias.bypasses_l2, 1, n, n, 1);
                // An NZ result has whole fractals, whose last columns get this part of the bias.
                if constexpr (Traits::C::format == CubeFormat::NZ) {
                    pad_with_zeros(bias_at_, 1, divide_up(n, kC0<TBias>), 1, divide_up(pad_to(n, kSide), kC0<TBias>));
                }
                order<HardEvent::MTE2_MTE1>();
            }
            return true;
        } else if constexpr (std::is_same_v<TBias, Sum>) {
            const auto row = local<Sum>(
                Space::UB, job.bias.place == Place::UB ? job.bias.address + offset : work.room().place.address);
            if (job.bias.place == Place::GM) {
                order<HardEvent::MTE3_MTE2>();
                order<HardEvent::V_MTE2>();
                DataCopy(row, global<Sum>(job.bias.address + offset), pad_to(n, kC0<Sum>));
                order<HardEvent::MTE2_V>();
            }
            PipeBarrier<PIPE_V>();
            const int rows = rows_of(job, tile);
            for (int i = 0; i < rows / kSide; ++i) {
                BroadCastVecToMM(local<Sum>(Space::L0C, results_)[i * kSide * kSide], row, divide_up(n, kSide), 1, 0,
                                 rows / kSide - 1);
            }
            order<HardEvent::V_M>();
            return false;
        } else {
            port::not_modelled("Matmul without BiasTable, with a bias that is not of the accumulator's type");
        }
    }

    void load_bias(const Job& job, const Tile& tile) const {
        if constexpr (kHasFixpipe && sizeof(TBias) > 1) {
            const std::uint64_t from = job.bias.place == Place::GM
                                           ? bias_at_
                                           : job.bias.address + tile.n * job.blocking.base_n * sizeof(TBias);
            const int bytes = pad_to(Traits::padded_width(job, tile), kSide) * sizeof(TBias);
            DataCopy(local<Sum>(Space::BT, 0), local<TBias>(Space::L1, from),
                     DataCopyParams(1, narrow(divide_up(bytes, kNewest ? kBlock : 2 * kBlock)), 0, 0));
        }
    }

    std::uint32_t fetch_scales(const Job& job, const Tile& tile) {
        const std::int64_t offset = std::int64_t{tile.n} * job.blocking.base_n * sizeof job.scale;
        if (job.scales.place == Place::GM && scales_.replace(job.scales, offset)) {
            const int words = 2 * Traits::width(job, tile);
            order<HardEvent::FIX_MTE2>();
            copy_rows<std::int32_t>(scales_at_, job.scales.address + offset, job.scales.bypasses_l2, 1, words, words,
                                    1);
            order<HardEvent::MTE2_FIX>();
        }
        return job.scales.place == Place::L1 ? job.scales.address + offset : scales_at_;
    }

    A a_;
    B b_;
    Blocking blocking_{};
    Held bias_, scales_;
    std::uint32_t bias_at_ = 0, scales_at_ = 0, results_ = 0;
    std::uint64_t queue_ = 0;
    int kinds_ = -1, buffers_c_ = 1, tile_bytes_ = 0, queued_ = 0;
    std::uint8_t hf32_ = 0;
    bool cold_ = true, unit_flag_ = false;
};

}  // namespace ascsim::matmul
