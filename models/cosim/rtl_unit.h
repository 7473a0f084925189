// An RTL module in a unit's place. Commands that it does not declare go to the model behind it.
#pragma once

#include <deque>

#include "models/cosim/bus.h"
#include "models/cosim/reference.h"
#include "models/cosim/rtl_functions.h"
#include "models/cosim/unit_wrapper.h"

namespace ascsim::cosim {

class RtlUnit : public UnitWrapper, private Memories {
public:
    SC_HAS_PROCESS(RtlUnit);
    RtlUnit(const sc_core::sc_module_name& name, const core::UnitSlot& slot, const core::UnitFactory& make_model,
            Replacement& replacement);

private:
    tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    void observe_write(const capi::Extent& place, const std::uint8_t* data) override;
    Cycle transfer(bool writes, const capi::Extent& place, std::uint8_t* data, Cycle cycle) override;

    void run();
    Rig& rig();
    bool is_for_rtl(const isa::Ticket& ticket);
    bool can_overlap(const isa::Ticket& ticket) const;
    bool offer_next();
    void share_function(core::Command& command);
    void pass_next_to_model();
    void clock_while_busy();
    void finish_oldest();
    void pass_unit_flags(const isa::Ticket& ticket, std::uint8_t flags);
    void sleep_until(Cycle cycle);
    void report(const Violation& violation);

    core::Environment& environment_;
    Replacement& replacement_;
    const std::uint32_t core_;
    const Pipe pipe_;
    Rig* rig_ = nullptr;
    std::unique_ptr<RtlFunctions> functions_;
    Scoreboard scoreboard_;
    Bus bus_;
    std::deque<core::Command*> jobs_;  // in the RTL, or on offer to it
    core::Command* next_ = nullptr;
    Cycle next_since_ = 0;
    std::size_t in_model_ = 0;
    Cycle cycle_ = 0;  // the RTL's next, which may be ahead of the simulation
    sc_core::sc_event changed_;
};

}  // namespace ascsim::cosim
