// One input's way from its source through L1 into L0.
#pragma once

#include "lib/matmul/copy_in.h"
#include "lib/matmul/load.h"
#pragma ascsim on_demand MatmulType* MatmulImpl

namespace ascsim::matmul {

template <class Traits, bool kLeft>
class Input {
    using Type = std::conditional_t<kLeft, typename Traits::A, typename Traits::B>;
    using T = typename Type::T;
    static constexpr bool kHasSide = Type::kScaled || Type::kSparse;
    static constexpr int kThinning = Type::kSparse ? 2 : 1;
    static constexpr bool kChunked = Traits::kConfig.doMultiDataLoad || Traits::kConfig.doSpecialMDL;
    static constexpr int kL0Bytes = kLeft ? ASCSIM_L0A_BYTES : ASCSIM_L0B_BYTES;

public:
    static constexpr bool kFlat = kLeft && Type::format == CubeFormat::VECTOR;

    static bool is_k_major(const Source& source) { return !kFlat && source.transposed == kLeft; }
    bool k_major() const { return k_major_; }
    bool is_single() const { return buffers_ == 1; }
    int step_k() const { return cache_.step_k; }

    // Lays out L1 from `address` on, and returns where that ends.
    std::uint32_t shape(const Job& job, std::uint32_t address) {
        const Blocking& b = job.blocking;
        const Source& source = kLeft ? job.a : job.b;
        k_major_ = is_k_major(source);
        base_x_ = kLeft ? b.base_m : b.base_n;
        base_k_ = b.base_k / kThinning;
        const int block = bytes_of(base_x_, base_k_);
        if (block > kL0Bytes) {
            port::fail(Rule::Capacity, "choose a smaller base block",
                       "Matmul's base block takes %d bytes of %s, which has %d", block, kLeft ? "L0A" : "L0B",
                       kL0Bytes);
        }
        buffers_ = (kLeft ? b.buffers_a : b.buffers_b) == 2 && 2 * block <= kL0Bytes ? 2 : 1;
        const int step_x = !kChunked ? 1 : kLeft ? b.step_m : b.step_n;
        const int step_k = !kChunked ? 1 : kLeft ? b.step_ka : b.step_kb;
        const int slots = (kLeft ? b.depth_a : b.depth_b) / (step_x * step_k);
        address = cache_.shape(address, source.place == Place::L1 ? 0 : bytes_of(step_x * base_x_, step_k * base_k_),
                               slots, step_x, step_k);
        if constexpr (kHasSide) {
            const int steps = step_k * (!kChunked ? 1 : kLeft ? b.scale_steps_a : b.scale_steps_b);
            const int bytes = up(step_x * base_x_, kSide) * up(steps * base_k_, kScalePair) / (Type::kSparse ? 4 : 32);
            address = side_.shape(address, (kLeft ? job.side_a : job.side_b).place == Place::L1 ? 0 : bytes, slots,
                                  step_x, steps);
        }
        in_l0_[0] = in_l0_[1] = -1;
        return address;
    }

    // Starts on the tiles in row or column `x`. The next are in `next_x`, or it is -1.
    void begin(const Job& job, int x, int next_x, int first_k, int k_blocks) {
        job_ = &job;
        source_ = kLeft ? &job.a : &job.b;
        extent_ = kLeft ? job.m : job.n;
        depth_ = parts(job.k, kThinning);
        x_ = x;
        next_x_ = next_x;
        first_k_ = first_k;
        k_blocks_ = k_blocks;
        if (source_->address != address_ || source_->version != version_) {
            in_l0_[0] = in_l0_[1] = -1;
        }
        address_ = source_->address;
        version_ = source_->version;
        cache_.bind(*source_, k_blocks);
        if constexpr (kHasSide) {
            side_.bind(kLeft ? job.side_a : job.side_b, k_blocks);
        }
    }

    // Each step along K calls these three for both inputs in turn, and then load().
    void demand(int k) {
        entered_ = source_->place != Place::L1 && !cache_.holds(k);
        if (entered_) {
            cache_.demand(x_, k, [this](std::uint32_t to, int x, int first) { copy(to, x, first); });
        }
    }
    void request() {
        if (entered_) {
            request_next(cache_, [this](std::uint32_t to, int x, int first) { copy(to, x, first); });
        }
    }
    void await(int k) {
        cache_.await();
        if constexpr (kHasSide) {
            if (side().place != Place::L1 && !side_.holds(k)) {
                const auto fill = [this](std::uint32_t to, int x, int first) { copy_side(to, x, first); };
                side_.demand(x_, k, fill);
                side_.await();
                request_next(side_, fill);
            }
        }
    }

    bool is_loaded(int k) const { return in_l0_[0] == key(k) || in_l0_[1] == key(k); }

    // Returns the block's address in L0.
    std::uint32_t load(int k) {
        const bool loaded = is_loaded(k);
        slot_ = loaded ? (in_l0_[0] == key(k) ? 0 : 1) : (slot_ + 1) % buffers_;
        const std::uint32_t address = slot_ * (kL0Bytes / 2);
        if (loaded) {
            return address;
        }
        in_l0_[slot_] = key(k);
        Panel p = panel(cache_, *source_, k);
        p.rows =
            source_->place == Place::L1 ? up(source_->outer, kSide) : rows_of(cache_, cache_.first_x, cache_.first_k);
        if constexpr (kFlat) {
            load_vector<T>(address, p);
        } else if constexpr (Type::kSparse) {
            Panel indices = panel(side_, side(), k);
            indices.rows = up(span_x(side_, side_.first_x), kSide);
            load_sparse(address, p, indices);
        } else {
            p.k = Type::kScaled ? up(p.k, kScalePair) : p.k;
            matmul::load<T, kLeft>(address, p);
        }
        if constexpr (Type::kScaled) {
            Panel scales = panel(side_, side(), k);
            scales.rows = parts(side().place == Place::L1 ? depth_ : span_k(side_, side_.first_k), kScalePair);
            load_scales<T, kLeft>(address, scales);
        }
        return address;
    }

private:
    const Source& side() const { return kLeft ? job_->side_a : job_->side_b; }
    std::int64_t key(int k) const { return std::int64_t{x_} << 32 | k; }
    int span_x(const Cache& cache, int x) const { return least(cache.step_x * base_x_, extent_ - x * base_x_); }
    int span_k(const Cache& cache, int k) const { return least(cache.step_k * base_k_, depth_ - k * base_k_); }
    int padded_k(int k) const { return up(k, Type::kScaled ? kScalePair : k_major_ ? kSquare<T> : kC0<T>); }
    int bytes_of(int x, int k) const {
        return kFlat ? up(api::byte_count<T>(padded_k(k)), kFractal) + kFractal
                     : api::byte_count<T>(padded_x<T>(x, k_major_) * padded_k(k));
    }
    int rows_of(const Cache& cache, int x, int k) const {
        return kFlat ? 1 : k_major_ ? padded_k(span_k(cache, k)) : up(span_x(cache, x), kSide);
    }

    Panel panel(const Cache& cache, const Source& source, int k) const {
        const bool whole = source.place == Place::L1;
        return {whole ? static_cast<std::uint32_t>(source.address) : cache.address(),
                0,
                (x_ - (whole ? 0 : cache.first_x)) * base_x_,
                (k - (whole ? 0 : cache.first_k)) * base_k_,
                least(base_x_, extent_ - x_ * base_x_),
                least(base_k_, depth_ - k * base_k_),
                k_major_};
    }

    template <typename Copy>
    void request_next(Cache& cache, Copy fill) {
        const int k = cache.end_k < k_blocks_ ? cache.end_k : 0;
        if (Traits::kConfig.isPartialOutput) {
            return;
        }
        if (first_k_ < k || first_k_ >= k + cache.step_k) {
            cache.request(x_, k, fill);
        } else if (next_x_ >= 0 &&
                   (!kChunked || cache.step_k < k_blocks_ || Traits::kConfig.doMTE2Preload == (kLeft ? 1 : 2))) {
            cache.request(next_x_, first_k_, fill);
        }
    }

    void copy(std::uint32_t to, int x, int k) const {
        constexpr auto kCallback = [] {
            if constexpr (kLeft) {
                return Traits::Calls::CopyA1Ptr;
            } else {
                return Traits::Calls::CopyB1Ptr;
            }
        }();
        const Source& s = *source_;
        const int xs = span_x(cache_, x);
        const int ks = span_k(cache_, k);
        if constexpr (!std::is_null_pointer_v<decltype(kCallback)>) {
            const int x_chunk = x / cache_.step_x;
            const int k_chunk = k / cache_.step_k;
            kCallback(local<std::int8_t>(Space::L1, to), reinterpret_cast<const void*>(s.address),
                      kLeft ? x_chunk : k_chunk, kLeft ? k_chunk : x_chunk, kLeft ? xs : ks, kLeft ? ks : xs,
                      job_->user_info, job_->user_data);
            return;
        }
        const int stride = rows_of(cache_, x, k);
        const std::int64_t row = k_major_ ? k * base_k_ : x * base_x_;
        const std::int64_t column = k_major_ ? x * base_x_ : k * base_k_;
        const int rows = k_major_ ? ks : xs;
        const int columns = k_major_ ? xs : ks;
        if (s.place == Place::Scalar) {
            const auto word = static_cast<std::uint32_t>(sizeof(T) == 2 ? s.address * 0x10001 : s.address);
            Fill(local<std::uint32_t>(Space::L1, to), {1, narrow(stride * parts(columns, kC0<T>)), 0, word});
        } else if constexpr (Type::format == CubeFormat::NZ) {
            const std::int64_t all_rows = up(s.outer, kSide);
            copy_runs(to, s.address + (column / kC0<T> * all_rows + row) * kBlock, s.bypasses_l2,
                      parts(columns, kC0<T>), up(rows, kSide), stride, all_rows);
        } else {
            using Unit = std::conditional_t<(sizeof(T) > 1), T, std::int8_t>;
            constexpr int kPacked = api::kBits<T> == 4 ? 2 : 1;
            copy_rows<Unit>(to, s.address + api::byte_count<T>(row * s.inner + column), s.bypasses_l2, rows,
                            parts(columns, kPacked), s.inner / kPacked, stride);
        }
        if constexpr (Type::kScaled) {
            pad_depth(to, stride, Type::format == CubeFormat::NZ ? up(rows, kSide) : rows, columns);
        }
    }

    // MmadMx works in whole pairs of scale groups, so the rest of the last pair must be zero.
    void pad_depth(std::uint32_t to, int stride, int rows, int columns) const {
        const int blocks = parts(columns, kC0<T>);
        if (k_major_ && rows < stride) {
            Fill(local<std::uint16_t>(Space::L1, to + rows * kBlock),
                 {narrow(blocks), narrow(stride - rows), narrow(rows), 0});
        } else if (!k_major_ && blocks * kC0<T> < padded_k(columns)) {
            Fill(local<std::uint16_t>(Space::L1, to + blocks * stride * kBlock), {1, narrow(stride), 0, 0});
        }
    }

    void copy_side(std::uint32_t to, int x, int k) const {
        const Source& s = side();
        const std::int64_t first = x * base_x_;
        const int xs = span_x(side_, x);
        if constexpr (Type::kSparse) {
            const std::int64_t all = up(s.outer, kSide) / 4;
            const int blocks = up(xs, kSide) / 4;
            copy_runs(to, s.address + (k * base_k_ / kBlock * all + first / 4) * kBlock, s.bypasses_l2,
                      parts(span_k(side_, k), kBlock), blocks, blocks, all);
        } else if constexpr (Type::kScaled) {
            // Two scales that follow each other along K move as one 16-bit element.
            const int pairs = parts(span_k(side_, k), kScalePair);
            const std::int64_t pair = k * base_k_ / kScalePair;
            if (Type::scaleFormat == CubeFormat::NZ) {
                copy_runs(to, s.address + (first / kSide * s.inner + pair) * kBlock, s.bypasses_l2, parts(xs, kSide),
                          pairs, pairs, s.inner);
            } else if (s.transposed == kLeft) {
                copy_rows<half>(to, s.address + 2 * (pair * s.outer + first), s.bypasses_l2, pairs, xs, s.outer, pairs);
            } else {
                copy_across<T>(to, s.address + 2 * (first * s.inner + pair), s, xs, pairs);
            }
        }
    }

    template <typename>
    static void copy_across(std::uint32_t to, std::uint64_t from, const Source& s, int xs, int pairs) {
        DataCopy(local<half>(Space::L1, to), global<half>(from, s.bypasses_l2),
                 Dn2NzParams(1, narrow(pairs), xs, 0, s.inner, narrow(pairs), 1, 0));
    }

    Cache cache_;
    std::conditional_t<kHasSide, Cache, char> side_;
    const Job* job_ = nullptr;
    const Source* source_ = nullptr;
    std::uint64_t address_ = 0;
    std::uint32_t version_ = 0;
    std::int64_t in_l0_[2] = {-1, -1};
    int base_x_ = 0, base_k_ = 0, extent_ = 0, depth_ = 0, buffers_ = 1, slot_ = 0;
    int x_ = 0, next_x_ = -1, first_k_ = 0, k_blocks_ = 0;
    bool k_major_ = false, entered_ = false;
};

}  // namespace ascsim::matmul
