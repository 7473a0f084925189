// From GM to L1: the copies, and the cache that decides which are needed.
#pragma once

#include "lib/matmul/job.h"
#pragma ascsim on_demand MatmulType* MatmulImpl

namespace ascsim::matmul {

constexpr std::int64_t kLongestGap = 65535;

// `count` runs of `blocks` 32-byte blocks; strides count blocks too.
inline void copy_runs(std::uint32_t to, std::uint64_t from, bool bypasses_l2, int count, int blocks, int to_stride,
                      std::int64_t from_stride) {
    const bool together = from_stride - blocks <= kLongestGap;
    for (int i = 0; i < (together ? 1 : count); ++i) {
        DataCopy(local<std::uint8_t>(Space::L1, to + i * to_stride * kBlock),
                 global<std::uint8_t>(from + i * from_stride * kBlock, bypasses_l2),
                 DataCopyParams(narrow(together ? count : 1), narrow(blocks),
                                narrow(together ? from_stride - blocks : 0), narrow(to_stride - blocks)));
    }
}

// Rows of `width` elements, `pitch` apart, become an Nz matrix with `stride` rows.
template <typename T>
void copy_rows(std::uint32_t to, std::uint64_t from, bool bypasses_l2, int rows, int width, std::int64_t pitch,
               int stride) {
    const int blocks = divide_up(width, kC0<T>);
    if constexpr (ASCSIM_ARCH == 1001) {
        // No copy changes the layout here, so each moves one row.
        for (int row = 0; row < rows; ++row) {
            copy_runs(to + row * kBlock, from + row * pitch * sizeof(T), bypasses_l2, blocks, 1, stride, 1);
        }
    } else {
        const bool together = kNewest || pitch <= kLongestGap;
        for (int row = 0; row < (together ? 1 : rows); ++row) {
            DataCopy(
                local<T>(Space::L1, to + row * kBlock), global<T>(from + row * pitch * sizeof(T), bypasses_l2),
                Nd2NzParams(1, narrow(together ? rows : 1), width, 0, together ? pitch : width, narrow(stride), 1, 0));
        }
    }
}

// Zeroes what lies around `rows` rows of `blocks` blocks in an Nz matrix of `stride` rows and `all_blocks` blocks.
inline void pad_with_zeros(std::uint32_t matrix, int rows, int blocks, int stride, int all_blocks) {
    if (rows < stride) {
        Fill(local<std::uint16_t>(Space::L1, matrix + rows * kBlock),
             {narrow(blocks), narrow(stride - rows), narrow(rows), 0});
    }
    if (blocks < all_blocks) {
        Fill(local<std::uint16_t>(Space::L1, matrix + blocks * stride * kBlock),
             {1, narrow((all_blocks - blocks) * stride), 0, 0});
    }
}

// Where the next buffer goes in each half of L1. Without enableL1BankConflictOptimise, `first` runs through both.
struct Halves {
    std::uint32_t first = 0, second = 0;
};

constexpr int kMaxSlots = 64;

// Slots of L1 that each hold a chunk: step_x() by step_k() base blocks, brought in by one copy.
// A chunk is asked for, the next one is requested, and only then does MTE1 wait, so that MTE2 never idles.
// A step that is positive here is constant. With `kBanked`, the slots take the halves of L1 in turn.
template <int kStepX = 0, int kStepK = 0, bool kBanked = false>
class Cache {
public:
    // Moves `free` past the slots.
    void shape(Halves& free, int slot_bytes, int slots, int x_blocks, int k_blocks) {
        base_ = free;
        slot_bytes_ = slot_bytes;
        slots_ = smaller(larger(slots, 1), kMaxSlots);
        step_x_ = x_blocks;
        step_k_ = k_blocks;
        forget();
        const int odd = kBanked ? slots_ / 2 : 0;
        free.first += (slots_ - odd) * slot_bytes;
        free.second += odd * slot_bytes;
    }

    int step_x() const { return kStepX > 0 ? kStepX : step_x_; }
    int step_k() const { return kStepK > 0 ? kStepK : step_k_; }

    bool came_from(const Source& source) const { return source.address == address_ && source.version == version_; }

    // Drops the contents if they came from other bytes.
    void bind(const Source& source, int k_blocks) {
        if (!came_from(source)) {
            forget();
        }
        address_ = source.address;
        version_ = source.version;
        chunks_ = divide_up(k_blocks, step_k());
        first_k = end_k = 0;
    }

    bool holds(int k) const { return k >= first_k && k < end_k; }
    bool is_resident() const { return chunks_ <= slots_; }
    std::uint32_t address() const { return address_of(current_); }

    // copy(address, first x block, first k block) fills a slot.
    template <typename Copy>
    void demand(int x, int k, Copy copy) {
        first_x = x / step_x() * step_x();
        first_k = k / step_k() * step_k();
        end_k = first_k + step_k();
        const int slot = slot_of(first_x, first_k);
        if (tags_[slot] != key(first_x, first_k)) {
            arrive(requested_);
            fill(slot, first_x, first_k, copy);
        }
        current_ = slot;
        awaited_ = requested_;
        requested_ = -1;
    }

    template <typename Copy>
    void request(int x, int k, Copy copy) {
        x = x / step_x() * step_x();
        k = k / step_k() * step_k();
        if (const int slot = slot_of(x, k); slot != current_ && tags_[slot] != key(x, k)) {
            fill(slot, x, k, copy);
        }
    }

    void await() { arrive(awaited_); }

    int first_x = 0, first_k = 0, end_k = 0;  // the current chunk

private:
    static std::int64_t key(int x, int k) { return std::int64_t{x} << 32 | k; }

    std::uint32_t address_of(int slot) const {
        return kBanked ? (slot % 2 == 0 ? base_.first : base_.second) + slot / 2 * slot_bytes_
                       : base_.first + slot * slot_bytes_;
    }

    void forget() {
        for (int i = 0; i < slots_; ++i) {
            tags_[i] = -1;
        }
    }

    // What does not all fit keeps its first chunks, and streams the rest through the last two slots.
    int slot_of(int x, int k) const {
        const int chunk = k / step_k();
        if (is_resident()) {
            return x / step_x() % (slots_ / chunks_) * chunks_ + chunk;
        }
        const int kept = slots_ - 2;
        if (kept < 0 || chunk < kept) {
            return kept < 0 ? 0 : chunk;
        }
        return tags_[kept] == key(x, k) || (tags_[kept + 1] != key(x, k) && current_ != kept) ? kept : kept + 1;
    }

    template <typename Copy>
    void fill(int slot, int x, int k, Copy copy) {
        order<HardEvent::MTE1_MTE2>();
        copy(address_of(slot), x, k);
        tags_[slot] = key(x, k);
        requested_ = GetTPipePtr()->AllocEventID<HardEvent::MTE2_MTE1>();
        SetFlag<HardEvent::MTE2_MTE1>(requested_);
    }

    static void arrive(TEventID& id) {
        if (id >= 0) {
            WaitFlag<HardEvent::MTE2_MTE1>(id);
            GetTPipePtr()->ReleaseEventID<HardEvent::MTE2_MTE1>(id);
            id = -1;
        }
    }

    std::int64_t tags_[kMaxSlots];
    std::uint64_t address_ = 0;
    std::uint32_t version_ = 0;
    Halves base_;
    int step_x_ = 1, step_k_ = 1;
    int slot_bytes_ = 0, slots_ = 0, chunks_ = 1, current_ = 0;
    TEventID requested_ = -1, awaited_ = -1;
};

}  // namespace ascsim::matmul
