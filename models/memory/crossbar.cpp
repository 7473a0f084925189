#include "models/memory/crossbar.h"

namespace ascsim::memory {

Crossbar::Crossbar(const sc_core::sc_module_name& name) : sc_module(name) {
    in.bind(*this);
    for (std::size_t i = 0; i < kSpaces; ++i) {
        out_[i] = std::make_unique<InitiatorSocket>(key_of(static_cast<Space>(i)));
        out_[i]->bind(*this);
    }
}

void Crossbar::end_of_elaboration() {
    for (std::size_t i = 0; i < kSpaces; ++i) {
        targets_[i] = out_[i]->size() == 0 ? nullptr : (*out_[i])[0];
    }
}

void Crossbar::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    if (auto* target = targets_[index_of(burst_of(payload).request.space)]) {
        target->b_transport(payload, delay);
    } else {
        payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    }
}

bool Crossbar::get_direct_mem_ptr(tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi) {
    auto* target = targets_[index_of(burst_of(payload).request.space)];
    return target != nullptr && target->get_direct_mem_ptr(payload, dmi);
}

void Crossbar::invalidate_direct_mem_ptr(sc_dt::uint64 begin, sc_dt::uint64 end) {
    for (int i = 0; i < in.size(); ++i) {
        in[i]->invalidate_direct_mem_ptr(begin, end);
    }
}

}  // namespace ascsim::memory
