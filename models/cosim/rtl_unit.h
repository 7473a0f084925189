// An RTL module in a unit's place. Commands that it does not declare go to the model behind it.
#pragma once

#include <deque>
#include <map>

#include "models/cosim/bus.h"
#include "models/cosim/reference.h"
#include "models/cosim/rig.h"
#include "models/cosim/scoreboard.h"
#include "models/cosim/unit_wrapper.h"
#include "models/cosim/waveform_merge.h"

namespace ascsim::cosim {

// What the instances of one replaced unit on all cores share.
struct Replacement {
    struct Failure {
        std::string kind;
        Cycle cycle = 0;
        isa::Issuer issuer;
        std::string command;
        std::filesystem::path reproducer;  // empty if there is none
    };

    std::string unit;
    Plugin plugin;
    RigSettings settings;
    bool lockstep = false;
    std::vector<bool> traced;  // by core
    std::filesystem::path output_folder;

    std::vector<std::unique_ptr<Rig>> rigs;  // made on first use
    std::vector<RtlWaveform> waveforms;
    std::map<std::string, std::uint64_t> rtl_commands;  // by name
    std::map<std::string, std::uint64_t> model_commands;
    Cycle clocked_cycles = 0;
    std::optional<Failure> failure;
};

class RtlUnit : public UnitWrapper, private Memories {
public:
    SC_HAS_PROCESS(RtlUnit);
    RtlUnit(const sc_core::sc_module_name& name, const core::UnitSlot& slot, const core::UnitFactory& make_model,
            Replacement& replacement);

private:
    struct Job {
        core::Command* command;
        std::unique_ptr<Reference> reference;
    };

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
    Scoreboard scoreboard_;
    Bus bus_;
    std::deque<Job> jobs_;  // in the RTL, or on offer to it
    core::Command* next_ = nullptr;
    Cycle next_since_ = 0;
    std::size_t in_model_ = 0;
    Cycle cycle_ = 0;  // the RTL's next, which may be ahead of the simulation
    sc_core::sc_event changed_;
};

}  // namespace ascsim::cosim
