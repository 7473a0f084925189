#include "models/memory/protocol.h"

#include <cstring>

#include "models/memory/late_answer.h"

namespace ascsim::memory {

// The payload would delete the extension, and a simulation may stop in the middle of a transport call.
Transaction::~Transaction() { payload.clear_extension<LateAnswer>(); }

void copy_region(std::uintptr_t to, std::uintptr_t from, const isa::Region& region, const isa::Mode& mode) {
    region.for_each_run([&](isa::Interval run) {
        auto* result = reinterpret_cast<void*>(to + run.begin);
        const auto* data = reinterpret_cast<const void*>(from + run.begin);
        if (mode.atomic == isa::AtomicOp::None) {
            std::memcpy(result, data, run.end - run.begin);
        } else {
            isa::combine(mode, result, data, run.end - run.begin);
        }
    });
}

tlm::tlm_sync_enum Target::nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& /*phase*/,
                                           sc_core::sc_time& /*delay*/) {
    // The protocol is blocking only.
    payload.set_response_status(tlm::TLM_COMMAND_ERROR_RESPONSE);
    return tlm::TLM_COMPLETED;
}

unsigned Target::transport_dbg(tlm::tlm_generic_payload& payload) {
    if (payload.get_command() == tlm::TLM_IGNORE_COMMAND) {
        return 0;
    }
    Transaction access;
    access.prepare(payload.is_write(), Space::GM, {payload.get_address(), payload.get_data_length()},
                   payload.get_data_ptr(), 0, Untimed{});
    sc_core::sc_time delay;
    b_transport(access.payload, delay);
    return access.payload.is_response_ok() ? payload.get_data_length() : 0;
}

}  // namespace ascsim::memory
