// Global memory: interleaved channels that reads and writes share. Latency under load comes from their queues.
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
    bool is_prompt() override { return storage_.allows_dmi; }

private:
    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
    bool get_direct_mem_ptr(tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi) override {
        return storage_.grant(payload, dmi);
    }

    Channel& channel_of(std::uint64_t stripe);

    const ChipSpec::Hbm spec_;
    const Cycle latency_;
    const Cycle page_miss_;
    const unsigned stripe_shift_;
    const Divisor channel_count_;
    const Clock& clock_;
    Storage storage_;
    std::vector<Channel> channels_;
};

}  // namespace ascsim::memory
