// A local memory. Reads queue behind reads and writes behind writes, each for as long as it needs the banks.
// A bank does one access per cycle, so a read and a transfer that is flowing into the same bank delay each other.
#pragma once

#include "models/isa/bank_model.h"
#include "models/isa/observer.h"
#include "models/memory/clock.h"
#include "models/memory/storage.h"
#include "models/memory/unit_flag_table.h"
#include "models/spec/bank_map.h"

namespace ascsim::memory {

class BankedMemory : public sc_core::sc_module, public Target {
public:
    TargetSocket in{"in"};

    BankedMemory(const sc_core::sc_module_name& name, const MemorySpec& spec, Space space, std::uint32_t owner,
                 const Clock& clock, const isa::Observers& observers);

    Storage& storage() { return storage_; }
    void reset_unit_flags() { unit_flags_.clear(); }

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
    std::uint64_t bank_of(const isa::Region& region) const { return bank_address(spec_, region.base()).bank; }
    Cycle take_inflow(const isa::Region& region, const Inflow& inflow, Cycle arrival);

    const MemorySpec spec_;
    const Space space_;
    const std::uint32_t owner_;
    const Clock& clock_;
    const isa::Observers& observers_;
    Storage storage_;
    isa::BankModel banks_;
    Cycle free_at_[2] = {};  // reads, writes
    Arriving inflow_;
    UnitFlagTable unit_flags_;
};

}  // namespace ascsim::memory
