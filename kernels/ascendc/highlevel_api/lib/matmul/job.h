// One product as plain data, so that it can travel in a message, and the order of its tiles.
#pragma once

#include "kernels/abi/caller_port.h"
#include "lib/matmul/config.h"
#pragma ascsim on_demand MatmulType* MatmulImpl

namespace ascsim::matmul {

using namespace AscendC;
using isa::Rule;
using lib::divide_up, lib::larger, lib::pad_to, lib::smaller;

constexpr int kSide = 16;
constexpr int kBlock = 32;
constexpr int kFractal = 512;
constexpr bool kHasFixpipe = ASCSIM_ARCH > 2002;
constexpr bool kNewest = ASCSIM_ARCH == 3510;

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
    int base_m, base_n, base_k, depth_a, depth_b, step_m, step_n, step_ka, step_kb;
    std::uint32_t scale_steps;  // mxTypePara
    std::int8_t buffers_a, buffers_b, buffers_c;
    bool n_first;
};

struct Job {
    Source a, b, side_a, side_b, bias, scales;  // a side holds MX scales or sparse indices
    std::uint64_t scale = 0;
    std::uint64_t user_info = 0;
    std::uint64_t user_data = 0;
    std::int32_t m = 0, n = 0, k = 0;
    Blocking blocking{};
    bool has_scale = false;
    bool pairs = false;     // two neighbouring tiles share each block of one input
    std::uint8_t hf32 = 0;  // as in isa::Mode
};

// A base block of C. `k` counts only where partial results are asked for.
struct Tile {
    std::int32_t m = -1, n = 0, k = 0;
    std::int32_t count = 1;  // 2 if its neighbour in the band is computed with it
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
inline bool advance(const Job& job, const Blocking& b, Tile& tile, Policy policy, bool partial) {
    if (partial && tile.m >= 0 && ++tile.k * b.base_k < job.k) {
        return true;
    }
    tile.k = 0;
    const bool n_first = b.n_first;
    std::int32_t& fast = n_first ? tile.n : tile.m;
    std::int32_t& slow = n_first ? tile.m : tile.n;
    const int fast_count = n_first ? divide_up(job.n, b.base_n) : divide_up(job.m, b.base_m);
    const int slow_count = n_first ? divide_up(job.m, b.base_m) : divide_up(job.n, b.base_n);
    const int band = n_first ? b.step_m : b.step_n;
    do {
        if (tile.m < 0) {
            tile.m = tile.n = 0;
        } else if ((slow += tile.count) % band == 0 || slow == slow_count) {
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
    tile.count = job.pairs && (slow + 1) % band != 0 && slow + 1 < slow_count ? 2 : 1;
    return true;
}

// The first or the second tile of a pair.
inline Tile part_of(const Job& job, const Tile& tile, int part) {
    return {tile.m + (job.blocking.n_first ? part : 0), tile.n + (job.blocking.n_first ? 0 : part), tile.k};
}

template <typename T>
struct Named {
    using Type = std::decay_t<T>;
};
Named<std::uint64_t> last_parameter(std::nullptr_t);
template <typename... Parameters>
auto last_parameter(void (*)(Parameters...)) -> decltype((Named<Parameters>{}, ...));

// What a callback wants from SetSelfDefineData.
template <auto kCallback>
using DataOf = typename decltype(last_parameter(kCallback))::Type;
template <typename First, typename Second>
using StructureOr = std::conditional_t<std::is_class_v<First>, First, Second>;

// Adds the two last arguments of every callback. What the library does afterwards belongs to Matmul's call again.
template <auto kCallback, typename... Arguments>
void call_back(const Job& job, const Arguments&... arguments) {
    const port::Caller line = port::caller();
    if constexpr (std::is_class_v<DataOf<kCallback>>) {
        // A structure stays with the object, and the job points at it.
        kCallback(arguments..., job.user_info, *reinterpret_cast<const DataOf<kCallback>*>(job.user_data));
    } else {
        kCallback(arguments..., job.user_info, job.user_data);
    }
    port::act_for(line);
}

// Everything that one Matmul object knows at compile time.
template <class AType, class BType, class CType, class BiasType, const auto& kGiven, class Callbacks, Policy kKind>
struct Traits {
    using A = AType;
    using B = BType;
    using C = CType;
    using Bias = BiasType;
    using Calls = Callbacks;
    using Data =
        StructureOr<DataOf<Calls::DataCopyOutPtr>, StructureOr<DataOf<Calls::CopyA1Ptr>, DataOf<Calls::CopyB1Ptr>>>;
    using Sum = typename GetMmDstType<typename A::T>::Type;
    static constexpr MatmulApiStaticTiling kTiling = as_static(kGiven);
    static constexpr MatmulConfig kConfig = kTiling.cfg;
    static constexpr bool kJoint = A::ibShare && B::ibShare;
    // A result that both vector cores have asked for is split between their UBs.
    static constexpr Policy kPolicy =
        kKind == Policy::Plain && kJoint && kNewest && C::pos != TPosition::GM ? Policy::SplitM : kKind;
    static constexpr bool kSplits = kPolicy == Policy::SplitM || kPolicy == Policy::SplitN;
    static constexpr bool kChunked = kConfig.doMultiDataLoad || kConfig.doSpecialMDL;
    static constexpr bool kOuter = kConfig.scheduleType == ScheduleType::OUTER_PRODUCT;
    static constexpr bool kMayPair = (kOuter || kConfig.doSpecialMDL) && kPolicy == Policy::Plain && kHasFixpipe &&
                                     !kConfig.isPartialOutput && !kConfig.isCO1Shared;
    // An 8-bit B beside a half A becomes half on its way into L1.
    static constexpr bool kAntiQuant =
        std::is_same_v<typename A::T, half> && std::is_same_v<typename B::T, std::int8_t>;
    using Right = std::conditional_t<kAntiQuant, half, typename B::T>;
    static constexpr bool kCopiesIn =
        std::is_null_pointer_v<decltype(Calls::CopyA1Ptr)> && std::is_null_pointer_v<decltype(Calls::CopyB1Ptr)>;
    static constexpr bool kBanked = kConfig.enableL1BankConflictOptimise;
    static constexpr bool kConstantBase = kTiling.baseM > 0 && kTiling.baseN > 0 && kTiling.baseK > 0;
    template <class Type>
    static constexpr bool kPlainRows = Type::pos == TPosition::GM && Type::format == CubeFormat::ND &&
                                       Type::layout == LayoutMode::NONE && !Type::kScaled && !Type::kSparse;
    // Tails become whole base blocks on their way into L1.
    static constexpr bool kPadsZeros =
        kConfig.enableStaticPadZeros && kConstantBase && kHasFixpipe && kCopiesIn && kPlainRows<A> && kPlainRows<B>;

    // What a constant tiling fixes costs the scalar unit nothing.
    static int base_m(const Job& job) { return kTiling.baseM > 0 ? kTiling.baseM : job.blocking.base_m; }
    static int base_n(const Job& job) { return kTiling.baseN > 0 ? kTiling.baseN : job.blocking.base_n; }
    static int base_k(const Job& job) { return kTiling.baseK > 0 ? kTiling.baseK : job.blocking.base_k; }
    static int height(const Job& job, const Tile& tile) { return smaller(base_m(job), job.m - tile.m * base_m(job)); }
    static int width(const Job& job, const Tile& tile) { return smaller(base_n(job), job.n - tile.n * base_n(job)); }
    // The extents that the cube works on.
    static int padded(int extent, int base) { return kPadsZeros ? pad_to(extent, base) : extent; }
    static int padded_height(const Job& job, const Tile& tile) { return kPadsZeros ? base_m(job) : height(job, tile); }
    static int padded_width(const Job& job, const Tile& tile) { return kPadsZeros ? base_n(job) : width(job, tile); }
    static int count(const Tile& tile) { return kMayPair ? tile.count : 1; }
    static bool has_bias(const Job& job) { return kConfig.enableSetBias && job.bias.place != Place::None; }

    static bool next(const Job& job, Tile& tile) {
        Blocking b = job.blocking;
        b.base_m = base_m(job);
        b.base_n = base_n(job);
        b.base_k = base_k(job);
        b.step_m = kTiling.stepM > 0 ? kTiling.stepM : b.step_m;
        b.step_n = kTiling.stepN > 0 ? kTiling.stepN : b.step_n;
        return advance(job, b, tile, kPolicy, kConfig.isPartialOutput);
    }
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
