#include "models/isa/region.h"

#include <algorithm>
#include <tuple>

namespace ascsim::isa {
namespace {

// Keeps absurd parameters from wrapping round: the region then fails the bounds check instead.
constexpr std::uint64_t kFar = std::uint64_t{1} << 56U;

bool reaches_far(const Axis& axis) {
    std::uint64_t reach = 0;
    return __builtin_mul_overflow(axis.count - 1, axis.stride, &reach) || reach > kFar;
}

auto fields_of(const Region& r) {
    return std::make_tuple(r.base(), r.run(), r.axis(0).count, r.axis(0).stride, r.axis(1).count, r.axis(1).stride,
                           r.axis(2).count, r.axis(2).stride);
}

}  // namespace

Region::Region(std::uint64_t base, std::uint64_t run, std::initializer_list<Axis> axes)
    : base_(base), run_(std::min(run, kFar)) {
    Axis sorted[kMaxAxes];
    unsigned count = 0;
    for (const Axis& axis : axes) {
        if (axis.count == 0 || run_ == 0) {
            run_ = 0;
            return;
        }
        if (axis.count == 1 || axis.stride == 0) {
            continue;
        }
        unsigned at = count++;
        for (; at > 0 && sorted[at - 1].stride > axis.stride; --at) {
            sorted[at] = sorted[at - 1];
        }
        sorted[at] = reaches_far(axis) ? Axis{2, kFar} : axis;
    }
    for (unsigned i = 0; i < count; ++i) {
        const Axis& axis = sorted[i];
        if (rank_ == 0 && axis.stride <= run_) {
            run_ += (axis.count - 1) * axis.stride;
        } else if (rank_ > 0 && axes_[rank_ - 1].stride * axes_[rank_ - 1].count == axis.stride) {
            axes_[rank_ - 1].count *= axis.count;
        } else {
            axes_[rank_++] = axis;
        }
    }
    span_ = run_;
    for (const Axis& axis : axes_) {
        span_ += (axis.count - 1) * axis.stride;
    }
}

Region Region::slice(std::uint64_t first, std::uint64_t count) const {
    Region part = *this;
    Axis& outer = part.axes_[rank_ - 1];
    part.base_ += first * outer.stride;
    part.span_ -= (outer.count - count) * outer.stride;
    outer.count = count;
    if (count == 1) {
        outer = {};
        --part.rank_;
    }
    return part;
}

bool Region::operator<(const Region& other) const { return fields_of(*this) < fields_of(other); }

std::optional<Interval> find_overlap(const Region& a, const Region& b) {
    const Interval x = a.hull();
    const Interval y = b.hull();
    if (a.empty() || b.empty() || !x.overlaps(y)) {
        return std::nullopt;
    }
    if (a.rank() == 0 && b.rank() == 0) {
        return Interval{std::max(x.begin, y.begin), std::min(x.end, y.end)};
    }
    const auto outer_stride = [](const Region& r) { return r.rank() == 0 ? 0 : r.axis(r.rank() - 1).stride; };
    if (outer_stride(a) < outer_stride(b)) {
        return find_overlap(b, a);
    }
    // Only the steps of a's outer axis that reach b's hull.
    const Axis& outer = a.axis(a.rank() - 1);
    const std::uint64_t first_end = x.end - (outer.count - 1) * outer.stride;
    const std::uint64_t first = y.begin < first_end ? 0 : (y.begin - first_end) / outer.stride + 1;
    for (std::uint64_t i = first; i < outer.count && x.begin + i * outer.stride < y.end; ++i) {
        if (const auto found = find_overlap(a.slice(i, 1), b)) {
            return found;
        }
    }
    return std::nullopt;
}

}  // namespace ascsim::isa
