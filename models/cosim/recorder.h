// Records the commands that pass to a unit. It changes no cycle and no byte.
#pragma once

#include <deque>

#include "models/cosim/micro_recorder.h"
#include "models/cosim/reference.h"
#include "models/cosim/unit_wrapper.h"

namespace ascsim::cosim {

// What the recorders of one unit on all cores share.
struct Recording {
    capi::RecordingWriter writer;
    std::uint64_t left_out = 0;                // commands that have no effect, or are refused
    std::unique_ptr<MicroRecorder> functions;  // for the vector unit, where it runs them
};

class Recorder : public UnitWrapper {
public:
    Recorder(const sc_core::sc_module_name& name, const core::UnitSlot& slot, const core::UnitFactory& make_inner,
             Recording& recording);

private:
    tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    void capture_oldest();

    const core::Environment& environment_;
    Recording& recording_;
    std::deque<const isa::Ticket*> running_;
    std::optional<Reference> oldest_;
};

}  // namespace ascsim::cosim
