#include "models/memory/four_phase_initiator.h"

#include <algorithm>
#include <utility>

namespace ascsim::memory {

FourPhaseInitiator::FourPhaseInitiator(const sc_core::sc_module_name& name, Link target)
    : sc_module(name), target_(std::move(target)) {
    SC_METHOD(finish);
    sensitive << responses_.get_event();
    dont_initialize();
}

void FourPhaseInitiator::request(std::uint64_t address, unsigned length, const std::uint8_t* data, Done done) {
    if (spare_.empty()) {
        tlm::tlm_mm_interface* manager = this;
        spare_.push_back(requests_.emplace_back(std::make_unique<Request>(manager)).get());
    }
    Request& next = *spare_.back();
    spare_.pop_back();
    next.acquire();
    next.done = std::move(done);
    next.bytes.resize(length);
    if (data != nullptr) {
        std::copy_n(data, length, next.bytes.begin());
    }
    next.set_command(data != nullptr ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
    next.set_address(address);
    next.set_data_ptr(next.bytes.data());
    next.set_data_length(length);
    next.set_streaming_width(length);
    next.set_dmi_allowed(false);
    next.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);

    unaccepted_ = &next;
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    sc_core::sc_time delay;
    const tlm::tlm_sync_enum answer = target_().nb_transport_fw(next, phase, delay);
    next.completed = answer == tlm::TLM_COMPLETED;
    if (answer != tlm::TLM_ACCEPTED) {
        receive(next, next.completed ? tlm::tlm_phase(tlm::BEGIN_RESP) : phase, delay);
    }
    wait(accepted_);
}

// BEGIN_RESP implies END_REQ. Any other phase is an ignorable one.
tlm::tlm_sync_enum FourPhaseInitiator::receive(tlm::tlm_generic_payload& payload, const tlm::tlm_phase& phase,
                                               const sc_core::sc_time& delay) {
    if (&payload == unaccepted_ && (phase == tlm::END_REQ || phase == tlm::BEGIN_RESP)) {
        unaccepted_ = nullptr;
        accepted_.notify(delay);
    }
    if (phase == tlm::BEGIN_RESP) {
        responses_.notify(static_cast<Request&>(payload), delay);
    }
    return tlm::TLM_ACCEPTED;
}

void FourPhaseInitiator::finish() {
    while (Request* answered = responses_.get_next_transaction()) {
        const tlm::tlm_response_status status = answered->get_response_status();
        if (!answered->completed) {
            tlm::tlm_phase phase = tlm::END_RESP;
            sc_core::sc_time delay;
            target_().nb_transport_fw(*answered, phase, delay);
        }
        std::exchange(answered->done, nullptr)(status);
        answered->release();
    }
}

// The target may hold a transaction for longer than we do.
void FourPhaseInitiator::free(tlm::tlm_generic_payload* payload) {
    payload->reset();
    spare_.push_back(static_cast<Request*>(payload));
}

}  // namespace ascsim::memory
