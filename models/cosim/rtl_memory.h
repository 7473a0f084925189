// An RTL module as the banks and the arbiter of one local memory.
#pragma once

#include "models/cosim/replacement.h"
#include "models/memory/banked_memory.h"

namespace ascsim::cosim {

// It observes which instructions are running, so that a fault can name one.
class RtlMemory : public memory::Banks, public isa::Observer {
public:
    RtlMemory(core::Environment& environment, std::uint32_t core, Replacement& replacement)
        : environment_(environment), replacement_(replacement), core_(core) {}

    Cycle serve(const memory::Burst::Request& request, bool writes, std::uint8_t* bytes, Cycle start) override;

    void started(const isa::Ticket& ticket) override;
    void finished(const isa::Ticket& ticket) override;

private:
    MemoryRig& rig();
    void add_streams(const memory::VectorOperands& operands);
    void remember(const isa::Region& region, bool writes, const std::uint8_t* bytes, Cycle cycle);
    const isa::Ticket* user_of(const memory::Burst::Request& request, bool writes) const;
    Cycle pass(Cycle start);

    core::Environment& environment_;
    Replacement& replacement_;
    const std::uint32_t core_;
    MemoryRig* rig_ = nullptr;
    std::vector<const isa::Ticket*> running_;  // on the cores that reach this memory
    isa::Issuer last_issuer_;
};

}  // namespace ascsim::cosim
