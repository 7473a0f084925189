// An exact set of bytes: one run, repeated along up to three axes.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>

namespace ascsim::isa {

struct Interval {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;

    bool empty() const { return begin >= end; }
    bool overlaps(const Interval& other) const { return begin < other.end && other.begin < end; }
    void include(const Interval& other) {
        const bool first = empty();
        begin = first || other.begin < begin ? other.begin : begin;
        end = first || other.end > end ? other.end : end;
    }
};

struct Axis {
    std::uint64_t count = 1;
    std::uint64_t stride = 0;  // bytes
};

class Region {
public:
    static constexpr unsigned kMaxAxes = 3;

    Region() = default;
    Region(std::uint64_t base, std::uint64_t run) : base_(base), span_(run), run_(run) {}
    // Axes may come in any order. They are sorted by stride and merged where runs touch.
    Region(std::uint64_t base, std::uint64_t run, std::initializer_list<Axis> axes);

    std::uint64_t base() const { return base_; }
    std::uint64_t run() const { return run_; }
    unsigned rank() const { return rank_; }
    const Axis& axis(unsigned index) const { return axes_[index]; }  // beyond the rank: one step
    bool empty() const { return run_ == 0; }
    std::uint64_t runs() const { return axes_[0].count * axes_[1].count * axes_[2].count; }
    std::uint64_t bytes() const { return run_ * runs(); }
    std::uint64_t span() const { return span_; }
    Interval hull() const { return {base_, base_ + span_}; }

    void shift(std::uint64_t bytes) { base_ += bytes; }
    Region moved_to(std::uint64_t base) const {
        Region moved = *this;
        moved.base_ = base;
        return moved;
    }
    // Steps [first, first + count) of the outermost axis.
    Region slice(std::uint64_t first, std::uint64_t count) const;

    template <typename Visit>
    void for_each_run(Visit&& visit) const {
        for (std::uint64_t k = 0; run_ != 0 && k < axes_[2].count; ++k) {
            for (std::uint64_t j = 0; j < axes_[1].count; ++j) {
                std::uint64_t at = base_ + k * axes_[2].stride + j * axes_[1].stride;
                for (std::uint64_t i = 0; i < axes_[0].count; ++i, at += axes_[0].stride) {
                    visit(Interval{at, at + run_});
                }
            }
        }
    }

    bool operator==(const Region& other) const {
        // The axes beyond the rank are all alike.
        return base_ == other.base_ && run_ == other.run_ && rank_ == other.rank_ &&
               (rank_ == 0 || __builtin_memcmp(axes_, other.axes_, sizeof axes_) == 0);
    }
    bool operator<(const Region& other) const;

private:
    std::uint64_t base_ = 0;
    std::uint64_t span_ = 0;  // follows from the rest, but every unit and rule asks for the hull
    std::uint64_t run_ = 0;
    unsigned rank_ = 0;
    Axis axes_[kMaxAxes];
};

// Some bytes that both hold, if there are any.
std::optional<Interval> find_overlap(const Region& a, const Region& b);

}  // namespace ascsim::isa
