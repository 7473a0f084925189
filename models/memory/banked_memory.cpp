#include "models/memory/banked_memory.h"

#include <utility>

namespace ascsim::memory {
namespace {

constexpr std::uint64_t kUnitFlagBytes = 512;

template <typename Visit>
void for_each_flag(const isa::Region& region, Visit visit) {
    region.for_each_run([&](isa::Interval run) {
        for (std::uint64_t block = run.begin / kUnitFlagBytes; block * kUnitFlagBytes < run.end; ++block) {
            visit(block);
        }
    });
}

}  // namespace

BankedMemory::BankedMemory(const sc_core::sc_module_name& name, const MemorySpec& spec, Space space,
                           std::uint32_t owner, const Clock& clock, const isa::Observers& observers)
    : sc_module(name),
      spec_(spec),
      space_(space),
      owner_(owner),
      clock_(clock),
      observers_(observers),
      storage_(spec.size_bytes),
      banks_(spec) {
    in.bind(*this);
}

// The cube may write a block while its flag is clear and the FixPipe read it while it is set. Both walk the blocks
// in order, so the returned start is the earliest at which neither catches up with the other.
Cycle BankedMemory::pass_unit_flags(const Burst::Request& request, Cycle arrival) {
    unit_flags_.resize(ceil_div(storage_.size(), kUnitFlagBytes));
    if (request.unit_flag == isa::Access::kUnitFlag) {  // both bits: clear them all
        std::fill(unit_flags_.begin(), unit_flags_.end(), decltype(unit_flags_)::value_type{false, arrival});
        unit_flag_changed_.notify(sc_core::SC_ZERO_TIME);
        return arrival;
    }
    std::uint64_t count = 0;
    for (bool ready = false; !ready;) {
        ready = true;
        count = 0;
        for_each_flag(request.region, [&](std::uint64_t block) {
            ready = ready && unit_flags_[block].full != request.produces;
            ++count;
        });
        if (!ready) {
            wait(unit_flag_changed_);
        }
    }
    Cycle start = std::max(arrival, clock_.now());
    const double step = static_cast<double>(request.duration) / static_cast<double>(count);
    double offset = 0;
    for_each_flag(request.region, [&](std::uint64_t block) {
        const auto reached = static_cast<Cycle>(offset);
        start = std::max(start + reached, unit_flags_[block].since) - reached;
        offset += step;
    });
    if ((request.unit_flag & isa::Access::kUnitFlagFlip) != 0) {
        offset = 0;
        for_each_flag(request.region, [&](std::uint64_t block) {
            offset += step;
            unit_flags_[block] = {request.produces, start + static_cast<Cycle>(offset) + request.latency + 1};
        });
        unit_flag_changed_.notify(sc_core::SC_ZERO_TIME);
    }
    return start;
}

// Returns the cycles that the transfer has lost to reads.
Cycle BankedMemory::take_inflow(const Burst::Request& request, Cycle arrival) {
    const Cycle lost = std::exchange(inflow_.lost, 0);
    const Cycle duration = std::max<Cycle>(1, request.duration + lost);
    const std::uint64_t needed = ceil_div(request.region.bytes(), spec_.bank_groups * spec_.row_bytes);
    // Bursts are announced well before they arrive, so only a pause that is already here starts a new inflow.
    inflow_ = {bank_of(request.region), inflow_.end < clock_.now() ? arrival : inflow_.begin, arrival + duration,
               std::min(1.0, static_cast<double>(needed) / static_cast<double>(duration))};
    return lost;
}

void BankedMemory::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    Burst& burst = burst_of(payload);
    const Burst::Request& request = burst.request;
    if (request.unit_flag != 0 && request.region.hull().end <= storage_.size()) {
        // The flags only gate the unit; the bytes and the banks are the business of its next transactions.
        delay = clock_.delay_to(pass_unit_flags(request, clock_.cycle_of(delay)));
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
        return;
    }
    if (!storage_.serve(payload) || request.untimed) {
        return;
    }

    const Cycle now = clock_.now();
    const Cycle arrival = now + clock_.cycles_in(delay);
    if (request.inflow) {
        burst.response.collisions = take_inflow(request, arrival);
        return;
    }
    const bool writes = payload.is_write();
    const Cycle start = std::max(arrival, free_at_[writes ? 1 : 0]);
    Cycle end = 0;
    if (request.streams != nullptr) {
        end = start + banks_.cycles_for(*request.streams, request.repeats);
        burst.response.stall = end - arrival - std::min(request.repeats, end - start);
        // A stream leaves banks free between its own accesses, so it does not make others queue.
    } else {
        end = start + banks_.cycles_for(request.region, writes);
        burst.response.stall = start - arrival;
        free_at_[writes ? 1 : 0] = end;
        if (!writes && start >= inflow_.begin && start < inflow_.end && bank_of(request.region) == inflow_.bank) {
            inflow_.lost += end - start;
            burst.response.collisions = static_cast<Cycle>(inflow_.share * static_cast<double>(request.duration));
        }
    }
    delay = clock_.duration(end - now);
    observers_.publish(&isa::Observer::bank_activity, isa::BankActivity{owner_, space_, writes, request.region.bytes(),
                                                                        start, end, burst.response.stall});
}

}  // namespace ascsim::memory
