#include "models/cosim/recorder.h"

namespace ascsim::cosim {

Recorder::Recorder(const sc_core::sc_module_name& name, const core::UnitSlot& slot, const core::UnitFactory& make_inner,
                   Recording& recording)
    : UnitWrapper(name, slot, make_inner), environment_(slot.environment), recording_(recording) {
    if (slot.pipe == Pipe::V && environment_.spec.has(Feature::Reg)) {
        if (!recording.functions) {
            recording.functions = std::make_unique<MicroRecorder>(environment_, recording.writer, recording.left_out);
            slot.environment.observers.attach(*recording.functions);
        }
        recording.functions->watch(slot.core, memory);
    }
}

// A command's inputs are complete once the unit's earlier commands have finished.
void Recorder::capture_oldest() {
    oldest_.reset();
    if (!running_.empty() && Reference::covers(*running_.front())) {
        oldest_.emplace(environment_, *running_.front(), memory);
    }
}

tlm::tlm_sync_enum Recorder::nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                             sc_core::sc_time& delay) {
    running_.push_back(&core::Command::of(payload).ticket);
    if (running_.size() == 1) {
        capture_oldest();
    }
    return to_inner_->nb_transport_fw(payload, phase, delay);
}

tlm::tlm_sync_enum Recorder::nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                             sc_core::sc_time& delay) {
    if (phase == tlm::BEGIN_RESP) {
        if (oldest_ && !running_.front()->description.refused()) {
            oldest_->reread_flagged_sources(memory);
            recording_.writer.add(oldest_->record(*running_.front()));
        } else if (running_.front()->instruction.opcode != isa::kVectorFunction) {
            ++recording_.left_out;
        }
        running_.pop_front();
        capture_oldest();
    }
    return commands->nb_transport_bw(payload, phase, delay);
}

}  // namespace ascsim::cosim
