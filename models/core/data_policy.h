// Decides where, and whether, the bytes of an instruction are computed. It changes no cycle.
#pragma once

#include "models/execute/batch.h"
#include "models/isa/ticket.h"
#include "models/memory/leases.h"

namespace ascsim::core {

class DataPolicy {
public:
    enum class Choice : std::uint8_t { Execute, Skip, PutOff };
    using LeasesBySpace = std::array<memory::Leases*, kSpaces>;

    virtual ~DataPolicy() = default;

    // When the instruction retires. With Execute, the unit does so at once.
    virtual Choice choose(const isa::Ticket& ticket) = 0;
    // After PutOff. The policy executes the instruction before the memories' leases let anybody tell.
    virtual void put_off(const isa::Ticket& /*ticket*/, execute::Batch::Extras /*extras*/,
                         const execute::Bases& /*bases*/, const LeasesBySpace& /*leases*/) {}
    // Whether a vector function whose shape is known need not execute.
    virtual bool skips_known_functions() const { return false; }
};

}  // namespace ascsim::core
