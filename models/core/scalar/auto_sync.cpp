#include "models/core/scalar/auto_sync.h"

#include <algorithm>

namespace ascsim::core {
namespace {

constexpr Pipe kPartners[] = {Pipe::V, Pipe::MTE2, Pipe::MTE3};
constexpr std::size_t kMaxRanges = 32;

template <typename Visit>
void for_each_visible(const isa::Ticket& ticket, std::uint8_t ignored, Visit visit) {
    for (const isa::Access& access : ticket.description.accesses) {
        const isa::Operand& operand = ticket.instruction.operands[access.operand];
        const bool visible = access.space == Space::SPR ? (operand.flags & isa::Operand::kRawRegister) == 0
                                                        : (operand.flags & isa::Operand::kTensor) != 0;
        if (visible && (access.flags & ignored) == 0) {
            const std::uint64_t origin = std::uint64_t{index_of(access.space)} << 56U;
            const isa::Interval hull = access.region.hull();
            visit(isa::Interval{origin + hull.begin, origin + hull.end}, access.writes());
        }
    }
    // Where addresses come from data, a compiler has to assume all of the tensors.
    if (ticket.description.data_dependent != Space::None) {
        for (const isa::Operand& operand : ticket.instruction.operands) {
            const std::uint64_t origin = std::uint64_t{index_of(operand.space)} << 56U;
            if ((operand.flags & isa::Operand::kTensor) != 0) {
                visit(isa::Interval{origin + operand.tensor_begin, origin + operand.tensor_end},
                      &operand == ticket.instruction.operands);
            }
        }
    }
}

}  // namespace

void AutoSync::Ranges::add(isa::Interval range) {
    isa::Interval* nearest = nullptr;
    std::uint64_t shortest = UINT64_MAX;
    for (isa::Interval& known : ranges_) {
        const std::uint64_t gap = range.begin > known.end   ? range.begin - known.end
                                  : known.begin > range.end ? known.begin - range.end
                                                            : 0;
        if (gap < shortest) {
            shortest = gap;
            nearest = &known;
        }
        if (gap == 0) {
            break;
        }
    }
    if (nearest != nullptr && (shortest == 0 || ranges_.size() == kMaxRanges)) {
        nearest->include(range);
    } else {
        ranges_.push_back(range);
    }
}

bool AutoSync::Ranges::overlaps(isa::Interval range) const {
    return std::any_of(ranges_.begin(), ranges_.end(),
                       [&](const isa::Interval& known) { return known.overlaps(range); });
}

void AutoSync::Pending::add(const isa::Ticket& ticket, std::uint8_t ignored) {
    for_each_visible(ticket, ignored,
                     [&](isa::Interval range, bool is_write) { (is_write ? writes : reads).add(range); });
}

bool AutoSync::Pending::settle(const isa::Ticket& ticket) {
    if (reads.empty() && writes.empty()) {
        return false;
    }
    bool depends = false;
    for_each_visible(ticket, 0, [&](isa::Interval range, bool is_write) {
        depends = depends || writes.overlaps(range) || (is_write && reads.overlaps(range));
    });
    if (depends) {
        clear();
    }
    return depends;
}

void AutoSync::reset() {
    since_barrier_.clear();
    for (const Pipe pipe : kPartners) {
        unseen_by_scalar_[index_of(pipe)].clear();
        scalar_unseen_by_[index_of(pipe)].clear();
    }
}

AutoSync::Needs AutoSync::visit(const isa::Ticket& ticket) {
    Needs needs;
    const Pipe pipe = ticket.pipe();
    if (pipe == Pipe::S) {
        for (const Pipe other : kPartners) {
            needs.flags_from |= unseen_by_scalar_[index_of(other)].settle(ticket) ? 1U << index_of(other) : 0;
            scalar_unseen_by_[index_of(other)].add(ticket);
        }
    } else if (std::find(std::begin(kPartners), std::end(kPartners), pipe) != std::end(kPartners)) {
        needs.flags_from = scalar_unseen_by_[index_of(pipe)].settle(ticket) ? 1U << index_of(Pipe::S) : 0;
        unseen_by_scalar_[index_of(pipe)].add(ticket);
        if (pipe == Pipe::V && !vector_is_ordered_) {
            needs.barrier = since_barrier_.settle(ticket);
            since_barrier_.add(ticket, isa::Access::kOrderedInPipe);
        }
    }
    return needs;
}

}  // namespace ascsim::core
