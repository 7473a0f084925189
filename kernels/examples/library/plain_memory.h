// Stands for your own memory: b_transport of the base protocol and nothing else. It knows nothing of ascsim.
#pragma once

#include <tlm_utils/simple_target_socket.h>

#include <cstring>
#include <vector>

class PlainMemory : public sc_core::sc_module {
public:
    tlm_utils::simple_target_socket<PlainMemory, 64> socket{"socket"};
    std::vector<std::uint8_t> bytes;

    PlainMemory(const sc_core::sc_module_name& name, std::size_t size, const sc_core::sc_time& latency)
        : sc_module(name), bytes(size), latency_(latency) {
        socket.register_b_transport(this, &PlainMemory::b_transport);
    }

private:
    void b_transport(tlm::tlm_generic_payload& access, sc_core::sc_time& delay) {
        const std::size_t length = access.get_data_length();
        if (access.get_address() + length > bytes.size()) {
            access.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
            return;
        }
        std::uint8_t* own = &bytes[access.get_address()];
        std::uint8_t* theirs = access.get_data_ptr();
        std::memcpy(access.is_write() ? own : theirs, access.is_write() ? theirs : own, length);
        delay += latency_;
        access.set_response_status(tlm::TLM_OK_RESPONSE);
    }

    const sc_core::sc_time latency_;
};
