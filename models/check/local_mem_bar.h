// The rules inside a vector function: `local-mem-bar`, and the alignment and use of its loads and stores.
//
// Accesses to UB are ordered by a LocalMemBar of their direction, by a value that flows from one to the other, by
// using one register, and by any chain of these. The loads into one register form a chain, and so do the stores from
// it; every value and access has a clock that says how far along each chain its predecessors are.
#pragma once

#include <memory>
#include <vector>

#include "models/isa/micro_trace.h"

namespace ascsim::check {

class LocalMemBar {
public:
    LocalMemBar(const ChipSpec& spec, isa::FaultLog& faults);
    ~LocalMemBar();

    void micro_operations(const isa::Ticket& function, const isa::MicroTrace& trace);

private:
    class Function;

    const ChipSpec& spec_;
    isa::FaultLog& faults_;
    std::vector<std::unique_ptr<Function>> functions_;  // per core
    isa::ShapeSet blameless_;
};

}  // namespace ascsim::check
