// Cooperative groups: a block, its tiles, and the lanes of a warp that run together.
#pragma once

#include "simt_api/mathematics.h"

#pragma ascsim on_demand cooperative_groups

namespace ascsim::simt {

constexpr bool is_power_of_two(unsigned int size) { return size != 0 && (size & (size - 1)) == 0; }
constexpr std::uint32_t lowest_lanes(unsigned int count) { return count >= 32 ? UINT32_MAX : (1U << count) - 1; }

// The lane of the mask's member of this rank.
inline std::uint32_t lane_of_rank(std::uint32_t mask, std::uint32_t rank) {
    std::uint32_t found = 0;
#pragma unroll
    for (std::uint32_t width = 16; width != 0; width /= 2) {
        found += __builtin_popcount(mask & lowest_lanes(found + width)) <= rank ? width : 0;
    }
    return found;
}

}  // namespace ascsim::simt

namespace cooperative_groups {

// The vendor's tiles of several warps meet in this. Here they meet as a block does.
template <unsigned int kMostThreads = 1024>
struct alignas(8) block_tile_memory {
    unsigned char storage[40 + kMostThreads / 4];
};

enum class group_type : unsigned int { thread_block_type, tiled_group_type, coalesced_group_type };

class thread_group {
public:
    // A group of one warp's lanes has their mask. A larger one has none.
    thread_group(group_type type, std::uint32_t lanes, std::uint32_t size, std::uint32_t index = 0,
                 std::uint32_t count = 1)
        : type_(type), lanes_(lanes), size_(size), index_(index), count_(count) {}

    group_type get_type() const { return type_; }
    unsigned long long size() const { return size_; }
    unsigned long long num_threads() const { return size_; }
    unsigned long long thread_rank() const {
        return lanes_ != 0 ? __popc(lanes_ & lanemask_lt())
                           : ascsim::simt::read<ascsim::simt::SimtRegister::Rank>() % size_;
    }
    void sync() const {
        // A warp's lanes run in step, but the compiler must not move their accesses across this.
        lanes_ != 0 ? void(asc_activemask()) : void(ascsim::simt::operate<ascsim::isa::SimtCode::Barrier>(size_));
    }

    // The part of this size that the calling thread lies in.
    thread_group tile(unsigned int size) const {
        using namespace ascsim::simt;
        const auto rank = static_cast<std::uint32_t>(thread_rank());
        const std::uint32_t first = rank / size * size;
        const std::uint32_t members = size < size_ - first ? size : size_ - first;
        const bool is_scattered = type_ == group_type::coalesced_group_type;
        const std::uint32_t lanes = size > warpSize ? 0
                                    : is_scattered  ? lanes_ & ~lowest_lanes(lane_of_rank(lanes_, first)) &
                                                         lowest_lanes(lane_of_rank(lanes_, first + members - 1) + 1)
                                                   : lowest_lanes(members) << (lane() - (rank - first));
        return {is_scattered ? type_ : group_type::tiled_group_type, lanes, members, rank / size,
                (size_ + size - 1) / size};
    }

    // The members that give the same answer as the calling thread.
    thread_group side(bool predicate) const {
        const std::uint32_t lanes = (asc_ballot(predicate) ^ (predicate ? 0 : UINT32_MAX)) & lanes_;
        return {group_type::coalesced_group_type, lanes, static_cast<std::uint32_t>(__popc(lanes)), predicate, 2};
    }

protected:
    group_type type_;
    std::uint32_t lanes_;
    std::uint32_t size_;
    std::uint32_t index_;  // among its parent's parts
    std::uint32_t count_;
};

class thread_block : public thread_group {
public:
    thread_block() : thread_group(group_type::thread_block_type, 0, size()) {}

    static void sync() { asc_syncthreads(); }
    static unsigned int thread_rank() { return ascsim::simt::read<ascsim::simt::SimtRegister::Rank>(); }
    static unsigned int size() { return blockDim.x * blockDim.y * blockDim.z; }
    static unsigned int num_threads() { return size(); }
    static dim3 group_index() { return blockIdx; }
    static dim3 thread_index() { return threadIdx; }
    static dim3 dim_threads() { return blockDim; }
    static dim3 group_dim() { return blockDim; }
};

inline thread_block this_thread_block() { return {}; }
template <unsigned int kMostThreads>
thread_block this_thread_block(block_tile_memory<kMostThreads>& /*scratch*/) {
    return {};
}

class coalesced_group : public thread_group {
public:
    explicit coalesced_group(const thread_group& group) : thread_group(group) {}

    unsigned long long meta_group_rank() const { return index_; }
    unsigned long long meta_group_size() const { return count_; }

    template <typename T>
    T shfl(T value, int rank) const {
        return ascsim::simt::take_from_lane(value, ascsim::simt::lane_of_rank(lanes_, rank % size_));
    }
    template <typename T>
    T shfl_up(T value, unsigned int delta) const {
        return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0));
    }
    template <typename T>
    T shfl_down(T value, unsigned int delta) const {
        return shfl(value, thread_rank() + (delta < size_ - thread_rank() ? delta : 0));
    }
    int any(int predicate) const { return (asc_ballot(predicate) & lanes_) != 0; }
    int all(int predicate) const { return (asc_ballot(predicate) & lanes_) == lanes_; }
    // A bit per rank.
    unsigned int ballot(int predicate) const {
        const std::uint32_t votes = asc_ballot(predicate);
        std::uint32_t packed = 0;
        for (std::uint32_t rest = lanes_, bit = 1; rest != 0; rest &= rest - 1, bit *= 2) {
            packed |= (votes & rest & -rest) != 0 ? bit : 0;
        }
        return packed;
    }
};

inline coalesced_group coalesced_threads() {
    const std::uint32_t lanes = asc_activemask();
    return coalesced_group({group_type::coalesced_group_type, lanes, static_cast<std::uint32_t>(__popc(lanes))});
}

template <unsigned int kSize, typename Parent = void>
class thread_block_tile : public thread_group {
    static_assert(ascsim::simt::is_power_of_two(kSize) && kSize <= ascsim::isa::kMostThreads,
                  "[parameter] a tile's size is a power of two up to 2048; choose another");
    using Code = ascsim::isa::SimtCode;
    using Function = ascsim::isa::SimtFunction;
    static constexpr bool kOneWarp = kSize <= warpSize;

public:
    explicit thread_block_tile(const thread_group& parent) : thread_group(parent.tile(kSize)) {}
    template <typename Other>
    thread_block_tile(const thread_block_tile<kSize, Other>& same) : thread_group(same) {}

    static constexpr unsigned long long size() { return kSize; }
    static constexpr unsigned long long num_threads() { return kSize; }
    static unsigned long long thread_rank() { return thread_block::thread_rank() % kSize; }
    unsigned int meta_group_rank() const { return index_; }
    unsigned int meta_group_size() const { return count_; }

    template <typename T>
    T shfl(T value, int rank) const {
        if constexpr (kOneWarp) {
            return asc_shfl(value, rank, kSize);
        } else {
            return ascsim::simt::operate<Code::Barrier, Function::Pick, T>(kSize, value, rank & (kSize - 1));
        }
    }
    int any(int predicate) const {
        return kOneWarp ? (asc_ballot(predicate) & lanes_) != 0
                        : ascsim::simt::operate<Code::Barrier, Function::Or, int>(kSize, predicate);
    }
    int all(int predicate) const {
        return kOneWarp ? (asc_ballot(predicate) & lanes_) == lanes_
                        : ascsim::simt::operate<Code::Barrier, Function::And, int>(kSize, predicate);
    }

#define ASCSIM_ONE_WARP static_assert(kOneWarp, "[unsupported] only a tile of at most 32 threads has this; use shfl")
    template <typename T>
    T shfl_up(T value, unsigned int delta) const {
        ASCSIM_ONE_WARP;
        return asc_shfl_up(value, delta, kSize);
    }
    template <typename T>
    T shfl_down(T value, unsigned int delta) const {
        ASCSIM_ONE_WARP;
        return asc_shfl_down(value, delta, kSize);
    }
    template <typename T>
    T shfl_xor(T value, unsigned int mask) const {
        ASCSIM_ONE_WARP;
        return asc_shfl_xor(value, mask, kSize);
    }
    unsigned int ballot(int predicate) const {
        ASCSIM_ONE_WARP;
        return (asc_ballot(predicate) & lanes_) >> __builtin_ctz(lanes_);
    }
#undef ASCSIM_ONE_WARP
};

template <unsigned int kSize, typename Parent>
thread_block_tile<kSize, Parent> tiled_partition(const Parent& parent) {
    return thread_block_tile<kSize, Parent>(parent);
}

inline thread_group tiled_partition(const thread_group& parent, unsigned int size) {
    if (!ascsim::simt::is_power_of_two(size) || size > warpSize) {
        ascsim::port::fail(ascsim::isa::Rule::Parameter, "pass 1, 2, 4, 8, 16 or 32",
                           "tiled_partition has a size of %u", size);
    }
    return parent.tile(size);
}

inline coalesced_group tiled_partition(const coalesced_group& parent, unsigned int size) {
    return coalesced_group(tiled_partition(static_cast<const thread_group&>(parent), size));
}

inline coalesced_group binary_partition(const coalesced_group& parent, bool predicate) {
    return coalesced_group(parent.side(predicate));
}

template <unsigned int kSize, typename Parent>
coalesced_group binary_partition(const thread_block_tile<kSize, Parent>& parent, bool predicate) {
    static_assert(kSize <= warpSize, "[unsupported] binary_partition takes one warp at most; tile the group first");
    return coalesced_group(parent.side(predicate));
}

}  // namespace cooperative_groups
