// Routes a core's transactions to the memory of their space. It adds no delay.
#pragma once

#include <array>
#include <memory>

#include "models/memory/protocol.h"

namespace ascsim::memory {

class Crossbar : public sc_core::sc_module, public Target, public Initiator {
    // Before the sockets, so that a transaction reads few lines of the host's cache.
    std::array<tlm::tlm_fw_transport_if<MemoryProtocol>*, kSpaces + 1> targets_{};

public:
    TargetSocket in{"in"};

    explicit Crossbar(const sc_core::sc_module_name& name);

    // Bind the spaces that the core can reach; the others answer with an address error.
    InitiatorSocket& out(Space space) { return *out_[index_of(space)]; }
    // What it is bound to, or null. Known after elaboration.
    tlm::tlm_fw_transport_if<MemoryProtocol>* target(Space space) const { return targets_[index_of(space)]; }

private:
    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
    bool get_direct_mem_ptr(tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi) override;
    void invalidate_direct_mem_ptr(sc_dt::uint64 begin, sc_dt::uint64 end) override;
    void end_of_elaboration() override;

    std::array<std::unique_ptr<InitiatorSocket>, kSpaces> out_;
};

}  // namespace ascsim::memory
