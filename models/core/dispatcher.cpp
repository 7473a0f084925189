#include "models/core/dispatcher.h"

#include <utility>

#include "models/core/unit.h"

namespace ascsim::core {

Dispatcher::Dispatcher(const sc_core::sc_module_name& name) : sc_module(name) {
    in.bind(*this);
    plain.bind(*this);
    rest.bind(*this);
    SC_METHOD(pass_held);
    sensitive << drained_;
    dont_initialize();
}

tlm::tlm_sync_enum Dispatcher::nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                               sc_core::sc_time& delay) {
    CommandInitiatorSocket* wanted = is_plain(Command::of(payload).ticket) ? &plain : &rest;
    if (unfinished_ != 0 && wanted != active_) {
        held_ = &payload;
        return tlm::TLM_ACCEPTED;
    }
    active_ = wanted;
    ++unfinished_;
    return (*active_)->nb_transport_fw(payload, phase, delay);
}

tlm::tlm_sync_enum Dispatcher::nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                               sc_core::sc_time& delay) {
    if (phase == tlm::BEGIN_RESP && --unfinished_ == 0 && held_ != nullptr) {
        drained_.notify(sc_core::SC_ZERO_TIME);
    }
    return in->nb_transport_bw(payload, phase, delay);
}

void Dispatcher::pass_held() {
    tlm::tlm_generic_payload& payload = *std::exchange(held_, nullptr);
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    sc_core::sc_time delay;
    if (nb_transport_fw(payload, phase, delay) == tlm::TLM_UPDATED) {
        in->nb_transport_bw(payload, phase, delay);
    }
}

}  // namespace ascsim::core
