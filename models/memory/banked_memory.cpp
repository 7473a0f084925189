#include "models/memory/banked_memory.h"

#include <cstring>
#include <utility>

namespace ascsim::memory {
namespace {

// What one core's memory has worked out about a pattern serves the others.
std::shared_ptr<isa::BankModel> shared_model(const MemorySpec& spec) {
    static_assert(std::has_unique_object_representations_v<MemorySpec>);
    static std::vector<std::shared_ptr<isa::BankModel>> models;
    const auto known = std::find_if(models.begin(), models.end(), [&](const auto& model) {
        return std::memcmp(&model->spec(), &spec, sizeof spec) == 0;
    });
    return known != models.end() ? *known : models.emplace_back(std::make_shared<isa::BankModel>(spec));
}

}  // namespace

BankedMemory::BankedMemory(const sc_core::sc_module_name& name, const MemorySpec& spec, Space space,
                           std::uint32_t owner, const Clock& clock, const isa::Observers& observers)
    : sc_module(name),
      space_(space),
      owner_(owner),
      clock_(clock),
      observers_(observers),
      banks_(shared_model(spec)),
      storage_(spec.size_bytes),
      unit_flags_(spec.size_bytes, clock) {
    in.bind(*this);
}

// Returns the cycles that the transfer has lost to reads.
Cycle BankedMemory::take_inflow(const isa::Region& region, const Inflow& inflow, Cycle arrival) {
    const Cycle lost = std::exchange(inflow_.lost, 0);
    const Cycle duration = std::max<Cycle>(1, inflow.duration + lost);
    const std::uint64_t needed = ceil_div(region.bytes(), banks_->spec().bank_groups * banks_->spec().row_bytes);
    // Bursts are announced well before they arrive, so only a pause that is already here starts a new inflow.
    inflow_ = {bank_of(region), inflow_.end < clock_.now() ? arrival : inflow_.begin, arrival + duration,
               std::min(1.0, static_cast<double>(needed) / static_cast<double>(duration))};
    return lost;
}

// A write gives them the bytes as our own storage has combined them.
Cycle BankedMemory::serve_other_banks(tlm::tlm_generic_payload& payload, Cycle start) {
    const Burst::Request& request = burst_of(payload).request;
    std::uint8_t* bytes = payload.get_data_ptr();
    return other_banks_->serve(request, payload.is_write(),
                               payload.is_write() && bytes != nullptr ? storage_.data() + request.region.base() : bytes,
                               start);
}

void BankedMemory::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    Burst& burst = burst_of(payload);
    const Burst::Request& request = burst.request;
    if (!storage_.serve(payload, request)) {
        if (other_banks_ != nullptr && request.is<Untimed>() && payload.is_response_ok()) {
            serve_other_banks(payload, clock_.now());
        }
        return;
    }
    const bool writes = payload.is_write();
    const Cycle now = clock_.now();
    const Cycle arrival = now + clock_.cycles_in(delay);
    if (const auto* flags = request.as<UnitFlags>()) {
        delay = clock_.delay_to(unit_flags_.pass(request.region, writes, *flags, arrival));
        return;
    }
    if (const auto* inflow = request.as<Inflow>()) {
        burst.response.collisions = take_inflow(request.region, *inflow, arrival);
        return;
    }
    const Cycle start = std::max(arrival, free_at_[writes ? 1 : 0]);
    Cycle end = 0;
    if (const auto* operands = request.as<VectorOperands>()) {
        end = start + (other_banks_ != nullptr ? serve_other_banks(payload, start)
                                               : banks_->cycles_for(*operands->streams, operands->repeats));
        burst.response.stall = end - arrival - std::min(operands->repeats, end - start);
        // A stream leaves banks free between its own accesses, so it does not make others queue.
    } else {
        end = start + (other_banks_ != nullptr ? serve_other_banks(payload, start)
                                               : banks_->cycles_for(request.region, writes));
        burst.response.stall = start - arrival;
        free_at_[writes ? 1 : 0] = end;
        if (!writes && start >= inflow_.begin && start < inflow_.end && bank_of(request.region) == inflow_.bank) {
            inflow_.lost += end - start;
            const auto* transfer = request.as<Transfer>();
            const Cycle duration = transfer != nullptr ? transfer->duration : 0;
            burst.response.collisions = static_cast<Cycle>(inflow_.share * static_cast<double>(duration));
        }
    }
    delay = clock_.duration(end - now);
    observers_.publish<&isa::Observer::bank_activity>(
        isa::BankActivity{owner_, space_, writes, request.region.bytes(), start, end, burst.response.stall});
}

}  // namespace ascsim::memory
