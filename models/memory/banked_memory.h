// A local memory. Reads queue behind reads and writes behind writes, each for as long as it needs the banks.
// A bank does one access per cycle, so a read and a transfer that is flowing into the same bank delay each other.
#pragma once

#include <memory>

#include "models/isa/bank_model.h"
#include "models/isa/observers.h"
#include "models/memory/clock.h"
#include "models/memory/storage.h"
#include "models/memory/unit_flag_table.h"

namespace ascsim::memory {

// Other banks than ours, with their arbiter.
class Banks {
public:
    virtual ~Banks() = default;
    // Stores or fetches `bytes`, which is null or an image of the region, and returns the cycles that the request
    // needs.
    virtual Cycle serve(const Burst::Request& request, bool writes, std::uint8_t* bytes, Cycle start) = 0;
};

class BankedMemory : public sc_core::sc_module, public Target {
public:
    BankedMemory(const sc_core::sc_module_name& name, const MemorySpec& spec, Space space, std::uint32_t owner,
                 const Clock& clock, const isa::Observers& observers);

    Storage& storage() { return storage_; }
    // Before the simulation starts. Every byte then passes through them, so the memory grants no DMI.
    void use(Banks& banks) {
        other_banks_ = &banks;
        storage_.allows_dmi = false;
    }
    void reset_unit_flags() { unit_flags_.clear(); }
    bool is_prompt() override { return storage_.allows_dmi; }

private:
    struct Arriving {
        std::uint64_t bank = 0;
        Cycle begin = 0;
        Cycle end = 0;
        double share = 0;  // of the bank's cycles
        Cycle lost = 0;    // to reads since its last burst
    };

    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
    bool get_direct_mem_ptr(tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi) override {
        return storage_.grant(payload, dmi);
    }
    std::uint64_t bank_of(const isa::Region& region) const { return banks_->bank_of(region.base()); }
    Cycle serve_other_banks(tlm::tlm_generic_payload& payload, Cycle start);
    Cycle take_inflow(const isa::Region& region, const Inflow& inflow, Cycle arrival);

    const Space space_;
    const std::uint32_t owner_;
    const Clock& clock_;
    const isa::Observers& observers_;
    const std::shared_ptr<isa::BankModel> banks_;  // one for all memories that are built alike
    Banks* other_banks_ = nullptr;
    Cycle free_at_[2] = {};  // reads, writes
    Arriving inflow_;
    Storage storage_;
    UnitFlagTable unit_flags_;

public:
    // After the state, which then lies in the same lines of the host's cache as the interface.
    TargetSocket in{"in"};
};

}  // namespace ascsim::memory
