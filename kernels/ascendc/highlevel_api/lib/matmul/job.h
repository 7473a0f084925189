// One product as plain data, so that it can travel in a message, and the order of its tiles.
#pragma once

#include "lib/matmul/config.h"
#pragma ascsim on_demand MatmulType* MatmulImpl

namespace ascsim::matmul {

using namespace AscendC;
using isa::Rule;

constexpr int kSide = 16;
constexpr int kBlock = 32;
constexpr int kFractal = 512;
constexpr bool kHasFixpipe = __NPU_ARCH__ > 2002;
constexpr bool kNewest = __NPU_ARCH__ == 3510;

constexpr int parts(int value, int unit) { return (value + unit - 1) / unit; }
constexpr int up(int value, int unit) { return parts(value, unit) * unit; }
constexpr int least(int a, int b) { return a < b ? a : b; }
constexpr int most(int a, int b) { return a < b ? b : a; }
// Elements in 32 bytes.
template <typename T>
constexpr int kC0 = 8 * kBlock / api::kBits<T>;

enum class Place : std::uint8_t { None, GM, L1, UB, Scalar };

struct Source {
    std::uint64_t address = 0;  // a pointer in GM, an offset in a local memory, or the bits of a scalar
    std::int32_t inner = 0;     // elements from one row to the next
    std::int32_t outer = 0;     // rows
    std::uint32_t version = 0;  // changes whenever the bytes may have
    Place place = Place::None;
    bool transposed = false;
    bool bypasses_l2 = false;
};

// The part of the tiling that shapes the buffers.
struct Blocking {
    std::int16_t base_m, base_n, base_k, depth_a, depth_b, step_m, step_n, step_ka, step_kb;
    std::int8_t scale_steps_a, scale_steps_b, n_first, buffers_a, buffers_b, buffers_c;
};

struct Job {
    Source a, b, side_a, side_b, bias, scales;  // a side holds MX scales or sparse indices
    std::uint64_t scale = 0;
    std::uint64_t user_info = 0;
    std::uint64_t user_data = 0;
    std::int32_t m = 0, n = 0, k = 0;
    Blocking blocking{};
    bool has_scale = false;
    std::uint8_t hf32 = 0;  // as in isa::Mode
};

// A base block of C. `k` counts only where partial results are asked for.
struct Tile {
    std::int32_t m = -1, n = 0, k = 0;
};

struct Target {
    enum class Order : std::uint8_t { InPlace, AtStart, Packed };

    std::uint64_t address = 0;
    std::int32_t inner = 0;
    std::int32_t outer = 0;
    Place place = Place::GM;
    Order order = Order::InPlace;  // a tile goes to its place in the matrix, to the address, or after the last tile
    std::uint8_t atomic = 0;
    std::uint8_t vector_core = 0;
    bool bypasses_l2 = false;
};

// Where matrix number `index` of a batch starts, in elements.
struct BatchStride {
    std::int64_t step = 0;
    std::int64_t row_step = 0;
    std::int32_t per_row = 1;

    std::int64_t offset(int index) const { return index / per_row * row_step + index % per_row * step; }
};

struct Batch {
    BatchStride a, b, c;
    std::int32_t count_a = 1, count_b = 1, loops = 1;
    std::int32_t summed = 1;  // products that add up to one result
    std::int32_t bias_step = 0;
};

// Goes along the fast direction through a band of step_n (or step_m) tiles. Returns false after the last.
inline bool advance(const Job& job, Tile& tile, Policy policy, bool partial) {
    const Blocking& b = job.blocking;
    if (partial && tile.m >= 0 && ++tile.k * b.base_k < job.k) {
        return true;
    }
    tile.k = 0;
    const bool n_first = b.n_first != 0;
    std::int32_t& fast = n_first ? tile.n : tile.m;
    std::int32_t& slow = n_first ? tile.m : tile.n;
    const int fast_count = n_first ? parts(job.n, b.base_n) : parts(job.m, b.base_m);
    const int slow_count = n_first ? parts(job.m, b.base_m) : parts(job.n, b.base_n);
    const int band = n_first ? b.step_m : b.step_n;
    do {
        if (tile.m < 0) {
            tile.m = tile.n = 0;
        } else if (++slow % band == 0 || slow == slow_count) {
            slow = (slow - 1) / band * band;
            if (++fast == fast_count) {
                fast = 0;
                slow += band;
            }
        }
        if (slow >= slow_count || fast_count <= 0 || job.k <= 0) {
            tile = {};
            return false;
        }
    } while ((policy == Policy::Upper && tile.m > tile.n) || (policy == Policy::Lower && tile.m < tile.n));
    return true;
}

inline int height_of(const Job& job, const Tile& tile) {
    return least(job.blocking.base_m, job.m - tile.m * job.blocking.base_m);
}
inline int width_of(const Job& job, const Tile& tile) {
    return least(job.blocking.base_n, job.n - tile.n * job.blocking.base_n);
}

// Everything that one Matmul object knows at compile time.
template <class AType, class BType, class CType, class BiasType, const auto& kGiven, class Callbacks, Policy kKind>
struct Traits {
    using A = AType;
    using B = BType;
    using C = CType;
    using Bias = BiasType;
    using Calls = Callbacks;
    using Sum = typename GetMmDstType<typename A::T>::Type;
    static constexpr MatmulApiStaticTiling kTiling = as_static(kGiven);
    static constexpr MatmulConfig kConfig = kTiling.cfg;
    static constexpr Policy kPolicy = kKind;
    static constexpr bool kSplits = kKind == Policy::SplitM || kKind == Policy::SplitN;

    static bool next(const Job& job, Tile& tile) { return advance(job, tile, kPolicy, kConfig.isPartialOutput); }
};

// Lets one pipe wait for all that another has been given.
template <HardEvent kEvent>
void order() {
    const TEventID id = GetTPipePtr()->FetchEventID(kEvent);
    SetFlag<kEvent>(id);
    WaitFlag<kEvent>(id);
}

template <typename T>
LocalTensor<T> local(Space space, std::uint64_t address) {
    return LocalTensor<T>(api::LocalView{{address, 0, 0, space, DataType::None, 0, isa::Operand::kTensor}});
}

template <typename T>
GlobalTensor<T> global(std::uint64_t address, bool bypasses_l2 = false) {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<T*>(address));
    if (bypasses_l2) {
        tensor.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
    }
    return tensor;
}

constexpr std::uint16_t narrow(std::int64_t value) { return static_cast<std::uint16_t>(value); }

}  // namespace ascsim::matmul
