#include "models/memory/hbm.h"

namespace ascsim::memory {

Hbm::Hbm(const sc_core::sc_module_name& name, const ChipSpec& spec, const Clock& clock)
    : sc_module(name),
      latency_(spec.hbm.latency_cycles),
      write_cost_(spec.hbm.write_cost),
      clock_(clock),
      storage_(spec.hbm.size_bytes),
      channel_(spec.bytes_per_cycle(spec.hbm.bandwidth_gb_per_s)) {
    in.bind(*this);
}

void Hbm::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    const Burst::Request& request = burst_of(payload).request;
    if (storage_.serve(payload) && !request.untimed) {
        // A write is posted: it is done once the channel has taken it.
        const double bytes = static_cast<double>(request.region.bytes()) * (payload.is_read() ? 1 : write_cost_);
        delay = clock_.delay_to(channel_.reserve(clock_.now(), clock_.cycle_of(delay), bytes) +
                                (payload.is_read() ? latency_ : 0));
    }
}

}  // namespace ascsim::memory
