// Rules `bounds` and `alignment` for SIMT threads: an access stays in its allocation, its array and the kernel's part
// of UB, and starts at a multiple of its size.
#pragma once

#include "models/check/bounds.h"
#include "models/isa/simt_run.h"

namespace ascsim::check {

class ThreadBounds {
public:
    ThreadBounds(const Bounds& bounds, isa::FaultLog& faults) : bounds_(bounds), faults_(faults) {}

    void allocated(isa::Interval bytes) { allocations_[bytes.begin] = bytes.end; }
    void freed(isa::Interval bytes) { allocations_.erase(bytes.begin); }
    void access(const isa::Ticket& function, const isa::WarpEvent& event);

private:
    bool lies_in_allocation(isa::Interval bytes, std::uint64_t tag) const;
    void check_gm(const isa::Ticket& function, const isa::WarpEvent& event, std::uint32_t lane);
    void check_ub(const isa::Ticket& function, const isa::WarpEvent& event);
    void report(isa::Fault fault, const isa::Ticket& function, const isa::WarpEvent& event, std::uint32_t lane);

    const Bounds& bounds_;
    isa::FaultLog& faults_;
    std::map<std::uint64_t, std::uint64_t> allocations_;  // ends by beginning
};

}  // namespace ascsim::check
