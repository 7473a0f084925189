// A queue for the hot path. Unlike std::deque it stops allocating once it has grown, and a short queue stays in the
// same few lines of the host's cache. Growing moves the elements.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace ascsim {

template <typename T>
class Fifo {
public:
    bool empty() const { return size_ == 0; }
    std::size_t size() const { return size_; }
    T& operator[](std::size_t index) { return ring_[(first_ + index) & mask_]; }
    const T& operator[](std::size_t index) const { return ring_[(first_ + index) & mask_]; }
    T& front() { return ring_[first_]; }
    const T& front() const { return ring_[first_]; }
    T& back() { return (*this)[size_ - 1]; }

    void push_back(T value) { append() = std::move(value); }
    // The new element holds what an earlier one has left.
    T& append() {
        if (size_ == mask_ + 1) {
            grow();
        }
        return (*this)[size_++];
    }
    // The element keeps its value, and whatever that owns, until its place is used again.
    void drop_front() { first_ = --size_ == 0 ? 0 : (first_ + 1) & mask_; }
    T pop_front() {
        T& oldest = front();
        drop_front();
        return std::move(oldest);
    }

    template <typename Visit>
    void for_each(Visit&& visit) {
        for (std::size_t i = 0; i < size_; ++i) {
            visit((*this)[i]);
        }
    }

private:
    [[gnu::cold, gnu::noinline]] void grow() {
        std::vector<T> larger(size_ == 0 ? 2 : 2 * std::size_t{size_});
        for (std::size_t i = 0; i < size_; ++i) {
            larger[i] = std::move((*this)[i]);
        }
        ring_ = std::move(larger);
        first_ = 0;
        mask_ = static_cast<std::uint32_t>(ring_.size() - 1);
    }

    std::vector<T> ring_;  // a power of two
    std::uint32_t first_ = 0;
    std::uint32_t size_ = 0;
    std::uint32_t mask_ = UINT32_MAX;  // one less than the ring's size
};

}  // namespace ascsim
