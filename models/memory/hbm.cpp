#include "models/memory/hbm.h"

#include <utility>

namespace ascsim::memory {

Hbm::Hbm(const sc_core::sc_module_name& name, const ChipSpec& spec, const Clock& clock)
    : sc_module(name),
      spec_(spec.hbm),
      latency_(spec.from_memory_clock(spec_.latency_cycles)),
      page_miss_(spec.from_memory_clock(spec_.page_miss_cycles)),
      stripe_shift_(static_cast<unsigned>(__builtin_ctzll(spec_.interleave_bytes))),
      channel_count_(spec_.channels),
      clock_(clock),
      storage_(spec_.size_bytes),
      channels_(spec_.channels,
                Channel(spec.bytes_per_cycle(spec_.bandwidth_gb_per_s) / static_cast<double>(spec_.channels))) {
    in.bind(*this);
}

// Consecutive stripes take the channels in turn. Each round starts at another, so that no stride favours a few.
Channel& Hbm::channel_of(std::uint64_t stripe) {
    std::uint64_t hash = channel_count_.quotient(stripe) * 0x9e3779b97f4a7c15ULL;
    hash = (hash ^ hash >> 32U) * 0x9e3779b97f4a7c15ULL;
    return channels_[channel_count_.remainder(stripe + (hash >> 32U))];
}

void Hbm::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    const Burst::Request& request = burst_of(payload).request;
    if (!storage_.serve(payload, request)) {
        return;
    }
    const Cycle now = clock_.now();
    const Cycle arrival = clock_.cycle_of(delay);
    const double cost = payload.is_read() ? 1 : spec_.write_cost;
    Cycle done = arrival;
    // The pieces that follow each other within one stripe are one visit to its channel.
    std::uint64_t stripe = 0;
    std::uint64_t bytes = 0;
    const auto end_visit = [&] {
        if (bytes != 0) {
            const double held = cost * static_cast<double>(std::max(bytes, spec_.least_request_bytes));
            done = std::max(done, channel_of(stripe).reserve(now, arrival, held));
            bytes = 0;
        }
    };
    std::uint64_t total = 0;
    std::uint64_t jumps = 0;
    std::uint64_t next = UINT64_MAX;
    const auto add = [&](isa::Interval piece) {
        total += piece.end - piece.begin;
        jumps += piece.begin != std::exchange(next, piece.end) ? 1 : 0;
        while (!piece.empty()) {
            if (piece.begin >> stripe_shift_ != stripe) {
                end_visit();
                stripe = piece.begin >> stripe_shift_;
            }
            const std::uint64_t end = std::min(piece.end, (stripe + 1) << stripe_shift_);
            bytes += end - piece.begin;
            piece.begin = end;
        }
    };
    request.for_each_run(add);
    end_visit();
    // A stream finds its DRAM pages open. Runs that are no longer than a stripe must each open their own.
    const Cycle latency = latency_ + (total <= jumps * spec_.interleave_bytes ? page_miss_ : 0);
    // A write is posted: it is done once the channels have taken it.
    delay = clock_.delay_to(done + (payload.is_read() ? latency : 0));
}

}  // namespace ascsim::memory
