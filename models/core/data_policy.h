// Decides where, and whether, the bytes of an instruction are computed. It changes no cycle.
#pragma once

#include "models/execute/execute.h"
#include "models/isa/ticket.h"

namespace ascsim::core {

class DataPolicy {
public:
    enum class Choice : std::uint8_t { Execute, Skip, PutOff };

    virtual ~DataPolicy() = default;

    // When the instruction retires. With Execute, the unit does so at once; with PutOff, the policy does it later.
    virtual Choice choose(const isa::Ticket& ticket, const execute::Bases& bases) = 0;
    // Completes what it has put off for this core.
    virtual void settle(std::uint32_t /*core*/) {}
};

}  // namespace ascsim::core
