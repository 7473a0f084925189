#include "models/isa/families/distinct.h"

#include <algorithm>
#include <array>

namespace ascsim::isa {
namespace {

using Axes = std::array<Axis, Region::kMaxAxes>;

// From the smallest stride up: an axis repeats all that lies inside it, and no repeat may meet the first.
bool overlaps_itself(std::uint64_t run, Axes axes) {
    std::sort(axes.begin(), axes.end(), [](const Axis& a, const Axis& b) { return a.stride < b.stride; });
    Axes inner;
    std::uint64_t span = run;
    for (unsigned i = 0; i < axes.size(); ++i) {
        const Axis& axis = axes[i];
        if (axis.count > 1 && axis.stride < span) {
            const Region first(0, run, {inner[0], inner[1]});
            if (find_overlap(first, Region(axis.stride, run, {inner[0], inner[1], {axis.count - 1, axis.stride}}))) {
                return true;
            }
        }
        inner[i] = axis;
        span += (axis.count - 1) * axis.stride;
    }
    return false;
}

}  // namespace

void require_distinct(const Instruction& instruction, std::uint64_t run, std::initializer_list<Axis> axes,
                      const char* fix, Description& description) {
    const bool atomic = instruction.mode.atomic != AtomicOp::None && instruction.operands[0].space == Space::GM;
    const bool empty = run == 0 || std::any_of(axes.begin(), axes.end(), [](const Axis& a) { return a.count == 0; });
    Axes all;
    std::copy(axes.begin(), axes.end(), all.begin());
    if (!atomic && !empty && overlaps_itself(run, all)) {
        description.object(Rule::Overlap, "writes some bytes of its destination twice, in no defined order", fix);
    }
}

}  // namespace ascsim::isa
