// Global memory: one channel that reads and writes share, and a fixed latency.
#pragma once

#include "models/memory/channel.h"
#include "models/memory/clock.h"
#include "models/memory/storage.h"

namespace ascsim::memory {

class Hbm : public sc_core::sc_module, public Target {
public:
    TargetSocket in{"in"};

    Hbm(const sc_core::sc_module_name& name, const ChipSpec& spec, const Clock& clock);

    Storage& storage() { return storage_; }

private:
    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
    bool get_direct_mem_ptr(tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi) override {
        return storage_.grant(payload, dmi);
    }

    const Cycle latency_;
    const double write_cost_;
    const Clock& clock_;
    Storage storage_;
    Channel channel_;
};

}  // namespace ascsim::memory
