// The cube's schedule: the loop along K for one tile, and the loops over tiles and batches.
// No flag stays set between calls, apart from the two M_MTE1 flags that a TPipe keeps set.
#pragma once

#include "lib/matmul/copy_out.h"
#include "lib/matmul/input.h"
#pragma ascsim on_demand MatmulType* MatmulImpl

namespace ascsim::matmul {

// All objects of a core share its buffers. The one that used them last may still find its data there.
struct Tenancy {
    const void* owner;
    std::uint32_t steps;
};

template <class Traits>
class Engine {
    using A = Input<Traits, true>;
    using B = Input<Traits, false>;
    using TA = typename Traits::A::T;
    using TB = typename Traits::B::T;
    using TBias = typename Traits::Bias::T;
    using Sum = typename Traits::Sum;
    using Out = Output<Traits>;
    static constexpr MatmulConfig kConfig = Traits::kConfig;
    static constexpr std::uint32_t kOwnResults = ~0U;

public:
    api::LocalView room;  // UB that the chips without a FixPipe work in

    bool holds_result() const { return api::state<Tenancy>().owner == this; }

    // Leaves the tile in L0C: in the library's buffer, or at `results`. `next` is the tile after it, if that is sure to
    // come.
    void compute(const Job& job, const Tile& tile, const Tile& next, bool accumulates, bool stored_at_once,
                 std::uint32_t results = kOwnResults) {
        bind(job);
        const Blocking& b = job.blocking;
        const bool unit_flag = stored_at_once && !accumulates && may_use_unit_flags();
        if (unit_flag != unit_flag_ && kHasFixpipe) {
            order<HardEvent::FIX_M>();
        }
        unit_flag_ = unit_flag;
        half_ = accumulates ? half_ : (half_ + 1) % buffers_c_;
        results_ = results != kOwnResults ? results : half_ * (ASCSIM_L0C_BYTES / 2);

        MmadParams mmad(narrow(mmad_extent<TA>(height_of(job, tile), a_.k_major())),
                        narrow(mmad_extent<TB>(width_of(job, tile), b_.k_major())), 0, 0, false, !accumulates);
        mmad.m = A::kFlat ? 1 : most(mmad.m, 2);
        mmad.kDirectionAlign = std::is_same_v<TA, float> && a_.k_major();
        rows_ = up(mmad.m, kSide);
        const bool small = mmad.m / kSide * (mmad.n / kSide) < 10;
        const int k_blocks = parts(job.k, b.base_k);
        const int steps = kConfig.isPartialOutput ? 1 : k_blocks;
        int k = kConfig.isPartialOutput ? tile.k : first_block(k_blocks);
        a_.begin(job, tile.m, next.m, k, k_blocks);
        b_.begin(job, tile.n, next.m < 0 ? -1 : next.n, k, k_blocks);
        const bool biased = job.bias.place != Place::None && !accumulates && tile.k == 0;
        const bool new_bias = biased && fetch_bias(job, tile, mmad.n);
        if constexpr (std::is_same_v<TA, float> && kHasFixpipe) {
            if (job.hf32 != hf32_) {
                hf32_ = job.hf32;
                SetHF32TransMode(hf32_ == 2);
                SetHF32Mode(hf32_ != 0);
            }
        }

        std::uint32_t& count = api::state<Tenancy>().steps;
        const TEventID loaded = GetTPipePtr()->FetchEventID(HardEvent::MTE1_M);
        const TEventID gates[2] = {open_gate(0), open_gate(1)};
        for (int step = 0; step < steps; ++step, ++count, k = k + 1 == k_blocks ? 0 : k + 1) {
            a_.demand(k);
            b_.demand(k);
            // The input whose next chunk is needed sooner asks first.
            a_.step_k() <= b_.step_k() ? (a_.request(), b_.request()) : (b_.request(), a_.request());
            a_.await(k);
            b_.await(k);

            // A gate opens when the Mmad before the last is done. A single buffer needs the last one done too.
            const bool writes_bias = new_bias && step == 0;
            WaitFlag<HardEvent::M_MTE1>(gates[count % 2]);
            if (cold_ || (a_.is_single() && !a_.is_loaded(k)) || (b_.is_single() && !b_.is_loaded(k)) ||
                (writes_bias && count == bias_step_ + 1)) {
                WaitFlag<HardEvent::M_MTE1>(gates[(count + 1) % 2]);
                SetFlag<HardEvent::M_MTE1>(gates[(count + 1) % 2]);
                cold_ = false;
            }
            const std::uint32_t left = a_.load(k);
            const std::uint32_t right = b_.load(k);
            if (writes_bias) {
                load_bias(job, tile);
            }
            SetFlag<HardEvent::MTE1_M>(loaded);
            WaitFlag<HardEvent::MTE1_M>(loaded);

            mmad.k = narrow(up(least(b.base_k, job.k - k * b.base_k), Traits::A::kScaled ? kScalePair : 1));
            mmad.unitFlag = !unit_flag ? 0 : step + 1 == steps ? 3 : 2;
            mmad.cmatrixInitVal = step == 0 && !accumulates && !biased;
            mmad.cmatrixSource = step == 0 && biased && kHasFixpipe;
            bias_step_ = mmad.cmatrixSource ? count : bias_step_;
            multiply(left, right, mmad);
            if (small || (step + 1 == steps && !stored_at_once)) {
                PipeBarrier<PIPE_M>();
            }
            SetFlag<HardEvent::M_MTE1>(gates[count % 2]);
        }
        close_gates(gates);
    }

    void store(const Job& job, const Tile& tile, const Target& to) {
        if (to.atomic != 0) {
            Out::set_atomic(to.atomic);
        }
        if constexpr (kHasFixpipe) {
            const std::uint32_t scales = fetch_scales(job, tile);
            // With two buffers the cube need only wait for the tile before this one.
            if (!unit_flag_) {
                if (buffers_c_ == 2) {
                    order<HardEvent::FIX_M>();
                }
                order<HardEvent::M_FIX>();
            }
            Out::fixpipe(job, tile, to, results_, rows_, scales, unit_flag_);
            if (!unit_flag_ && buffers_c_ == 1) {
                order<HardEvent::FIX_M>();
            }
        } else {
            order<HardEvent::M_V>();
            Out::through_ub(job, tile, to, results_, rows_, workspace());
            order<HardEvent::V_M>();
        }
        if (to.atomic != 0) {
            SetAtomicNone();
        }
    }

    // Calls between(false) before each tile is stored, and between(true) after.
    template <typename Between>
    void run(Job job, const Batch& batch, Target to, bool accumulates, Between between) {
        const int count = most(batch.count_a, batch.count_b);
        const Job first = job;
        const std::uint64_t results = to.address;
        const auto select = [&](int index) {
            job.a.address = first.a.address + api::byte_count<TA>(batch.a.offset(index / (count / batch.count_a)));
            job.b.address = first.b.address + api::byte_count<TB>(batch.b.offset(index / (count / batch.count_b)));
        };
        for (int matrix = 0; matrix < batch.loops * count / batch.summed; ++matrix) {
            job.bias.address = first.bias.address + std::int64_t{matrix} * batch.bias_step * sizeof(TBias);
            to.address = to.order == Target::Order::Packed ? to.address
                                                           : results + batch.c.offset(matrix) * sizeof(typename Out::T);
            Tile next;
            for (bool more = Traits::next(job, next); more;) {
                const Tile tile = next;
                more = Traits::next(job, next);
                for (int term = 0; term < batch.summed; ++term) {
                    select(matrix * batch.summed + term);
                    compute(job, tile, batch.summed == 1 ? next : Tile{}, accumulates || term != 0, batch.summed == 1);
                }
                between(false);
                store(job, tile, to);
                between(true);
                if (to.order == Target::Order::Packed) {
                    const Patch p = Out::patch(job, tile, to);
                    to.address += std::int64_t{p.runs} * p.stride * sizeof(typename Out::T);
                }
            }
        }
    }

    void release() {
        if (Tenancy& tenancy = api::state<Tenancy>(); tenancy.owner == this) {
            tenancy.owner = nullptr;
        }
        if (hf32_ != 0) {
            hf32_ = 0;
            SetHF32Mode(false);
        }
    }

private:
    void bind(const Job& job) {
        Tenancy& tenancy = api::state<Tenancy>();
        const int kinds = (job.a.place == Place::L1) | (job.b.place == Place::L1) << 1 |
                          (job.scales.place == Place::GM) << 2 | A::is_k_major(job.a) << 3 | B::is_k_major(job.b) << 4 |
                          (job.bias.place == Place::GM) << 5;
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
        const int bias_bytes = job.bias.place == Place::GM ? up(b.base_n * sizeof(TBias), 2 * kBlock) : 0;
        const int scale_bytes = job.scales.place == Place::GM ? b.base_n * sizeof job.scale : 0;
        const std::uint32_t bytes = b_.shape(job, a_.shape(job, 0)) + bias_bytes + scale_bytes;
        const std::uint32_t free = ASCSIM_L1_BYTES - api::stack_buffer(TPosition::A1).place.address;
        if (bytes > free) {
            port::fail(Rule::Capacity, "lower depthA1 and depthB1, or give the tiler less of L1 with SetBufferSpace",
                       "Matmul's tiling takes %u bytes of L1, but %u are free", bytes, free);
        }
        bias_at_ = b_.shape(job, a_.shape(job, ASCSIM_L1_BYTES - bytes));
        scales_at_ = bias_at_ + bias_bytes;
        const int tile_bytes =
            padded_x<TA>(b.base_m, a_.k_major()) * padded_x<TB>(b.base_n, b_.k_major()) * sizeof(Sum);
        if (tile_bytes > ASCSIM_L0C_BYTES) {
            port::fail(Rule::Capacity, "choose a smaller baseM or baseN",
                       "Matmul's base block takes %d bytes of L0C, which has %d", tile_bytes,
                       static_cast<int>(ASCSIM_L0C_BYTES));
        }
        buffers_c_ = b.buffers_c == 2 && 2 * tile_bytes <= ASCSIM_L0C_BYTES ? 2 : 1;
        half_ = 0;
        bias_ = scales_ = {};
        cold_ = true;
        if constexpr (kHasFixpipe) {
            SetLoadDataRepeat({});
            order<HardEvent::FIX_M>();
            if (api::state<Tenancy>().steps != 0) {
                order<HardEvent::FIX_MTE2>();
            }
        }
    }

    // Every block that Mmad writes under a unit flag must be read out, so padded results do without.
    bool may_use_unit_flags() const {
        return kConfig.enUnitFlag && (__NPU_ARCH__ == 2201 || kNewest) && !Out::kChannelSplit && !Traits::kSplits &&
               Out::kColumn == kSide && std::is_null_pointer_v<decltype(Traits::Calls::DataCopyOutPtr)> &&
               (api::kBits<TA> > 8 || (!a_.k_major() && !b_.k_major()));
    }

    template <typename T>
    static int mmad_extent(int x, bool k_major) {
        return padded_x<T>(x, k_major) > up(x, kSide) ? padded_x<T>(x, k_major) : x;
    }

    // Cores that share an input start at different chunks of it.
    int first_block(int k_blocks) const {
        const int step = most(a_.step_k(), b_.step_k());
        const bool staggers =
            kConfig.enableKdimReorderLoad && step % least(a_.step_k(), b_.step_k()) == 0 && !Traits::A::kScaled;
        return staggers ? static_cast<int>(GetBlockIdx() % parts(k_blocks, step)) * step : 0;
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

    void multiply(std::uint32_t left, std::uint32_t right, const MmadParams& params) const {
        const auto c = local<Sum>(Space::L0C, results_);
        if constexpr (Traits::A::kScaled) {
            MmadMx(c, local<TA>(Space::L0A, left), local<TB>(Space::L0B, right), params);
        } else if constexpr (Traits::B::kSparse) {
            MmadWithSparse(c, local<TA>(Space::L0A, left), local<TB>(Space::L0B, right), params);
        } else {
            Mmad(c, local<TA>(Space::L0A, left), local<TB>(Space::L0B, right), params);
        }
    }

    api::LocalView workspace() const { return room.bytes != 0 ? room : api::stack_buffer(TPosition::VECCALC); }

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
    bool fetch_bias(const Job& job, const Tile& tile, int columns) {
        const std::int64_t offset = std::int64_t{tile.n} * job.blocking.base_n * sizeof(TBias);
        const int n = width_of(job, tile);
        if constexpr (kHasFixpipe) {
            if (!bias_.replace(job.bias, offset)) {
                return false;
            }
            if (job.bias.place == Place::GM) {
                order<HardEvent::MTE1_MTE2>();
                copy_rows<TBias>(bias_at_, job.bias.address + offset, job.bias.bypasses_l2, 1, n, n, 1);
                order<HardEvent::MTE2_MTE1>();
            }
            return true;
        } else if constexpr (std::is_same_v<TBias, Sum>) {
            const auto row = local<Sum>(
                Space::UB, job.bias.place == Place::UB ? job.bias.address + offset : workspace().place.address);
            if (job.bias.place == Place::GM) {
                order<HardEvent::MTE3_MTE2>();
                order<HardEvent::V_MTE2>();
                DataCopy(row, global<Sum>(job.bias.address + offset), up(n, kC0<Sum>));
                order<HardEvent::MTE2_V>();
            }
            PipeBarrier<PIPE_V>();
            for (int i = 0; i < rows_ / kSide; ++i) {
                BroadCastVecToMM(local<Sum>(Space::L0C, results_)[i * kSide * kSide], row, parts(columns, kSide), 1, 0,
                                 rows_ / kSide - 1);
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
            const int bytes = up(width_of(job, tile), kSide) * sizeof(TBias);
            DataCopy(local<Sum>(Space::BT, 0), local<TBias>(Space::L1, from),
                     DataCopyParams(1, narrow(parts(bytes, kNewest ? kBlock : 2 * kBlock)), 0, 0));
        }
    }

    std::uint32_t fetch_scales(const Job& job, const Tile& tile) {
        const std::int64_t offset = std::int64_t{tile.n} * job.blocking.base_n * sizeof job.scale;
        if (job.scales.place == Place::GM && scales_.replace(job.scales, offset)) {
            const int words = 2 * width_of(job, tile);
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
    std::uint32_t bias_at_ = 0, scales_at_ = 0, results_ = 0, bias_step_ = 0;
    int kinds_ = -1, buffers_c_ = 1, half_ = 0, rows_ = 0;
    std::uint8_t hf32_ = 0;
    bool cold_ = true, unit_flag_ = false;
};

}  // namespace ascsim::matmul
