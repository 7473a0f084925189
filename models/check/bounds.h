// Rules `bounds` and `capacity`: an access must stay in its tensor or allocation, and a buffer in its memory.
#pragma once

#include <map>
#include <optional>

#include "models/isa/observer.h"

namespace ascsim::check {

class Bounds {
public:
    Bounds(const ChipSpec& spec, isa::FaultLog& faults) : spec_(spec), faults_(faults), buffers_(spec.core_count()) {}

    void allocated(isa::Interval bytes) { allocations_[bytes.begin] = bytes.end; }
    void freed(isa::Interval bytes) { allocations_.erase(bytes.begin); }
    void block_began(std::uint32_t core) { buffers_[core].clear(); }
    void buffer_event(const isa::Issuer& issuer, const isa::BufferEvent& event);
    // Allocating too much does no harm until this happens.
    void overran(const isa::Issuer& issuer, Space space, isa::Interval bytes);

    // A quick test. If it fails, `check` has the last word.
    bool is_plainly_inside(const isa::Operand& operand, const isa::Access& access) const;
    // Nothing if the access keeps within its bounds.
    std::optional<isa::Fault> check(const isa::Ticket& ticket, const isa::Access& access) const;

private:
    // What a kernel has allocated or placed in a local memory.
    struct Buffer {
        std::uint64_t end = 0;
        isa::Issuer issuer;
        bool placed = false;
        std::uint64_t age = 0;  // a later buffer may take the bytes of an earlier one
    };
    using Buffers = std::map<std::pair<Space, std::uint64_t>, Buffer>;  // by beginning

    const Buffers::value_type* buffer_at(std::uint32_t core, Space space, std::uint64_t address) const;
    [[gnu::cold]] isa::Fault leaves_tensor(const isa::Ticket& ticket, const isa::Access& access) const;
    std::optional<isa::Fault> check_gm(const isa::Ticket& ticket, const isa::Access& access) const;
    std::optional<isa::Interval> allocation_before(std::uint64_t address) const;
    std::optional<isa::Interval> nearest_tagged(std::uint32_t tag, std::uint64_t address) const;

    const ChipSpec& spec_;
    isa::FaultLog& faults_;
    std::vector<Buffers> buffers_;
    std::uint64_t buffers_made_ = 0;
    std::map<std::uint64_t, std::uint64_t> allocations_;  // ends by beginning
};

// The end of an allocation with the bytes that aclrtMalloc adds to it.
std::uint64_t rounded_end(const ChipSpec& spec, isa::Interval allocation);

// The bytes that an operand's tensor owns. Hardware moves whole blocks, so that includes the rest of the last one.
inline isa::Interval bytes_of_tensor(const isa::Operand& operand) {
    return {operand.tensor_begin, round_up(operand.tensor_end, 32)};
}

inline bool Bounds::is_plainly_inside(const isa::Operand& operand, const isa::Access& access) const {
    const isa::Interval hull = access.region.hull();
    if (access.space != Space::GM) {
        return (hull.begin >= operand.tensor_begin && hull.end <= operand.tensor_end) ||
               operand.tensor_begin == operand.tensor_end;
    }
    const std::optional<isa::Interval> own = allocation_before(hull.begin);
    return own && hull.end <= own->end && isa::allocation_tag(own->begin) == operand.allocation;
}

}  // namespace ascsim::check
