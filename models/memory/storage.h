// The bytes of one memory. Pages that nothing has touched take no host memory.
#pragma once

#include "models/memory/leases.h"
#include "models/memory/protocol.h"

namespace ascsim::memory {

class Storage {
public:
    explicit Storage(std::uint64_t size_bytes);
    ~Storage();
    Storage(const Storage&) = delete;
    Storage& operator=(const Storage&) = delete;

    std::uint8_t* data() const { return data_; }
    std::uint64_t size() const { return size_; }

    // All these bytes are about to be written, so huge pages for them waste nothing, and spare the host's TLB.
    void will_fill(isa::Interval bytes);

    // Checks the bounds, moves the bytes that the transaction carries and sets its response. Returns whether it
    // goes on to take time.
    bool serve(tlm::tlm_generic_payload& payload, const Burst::Request& request) {
        const isa::Region& region = request.region;
        if (region.base() > size_ || region.span() > size_ - region.base()) {
            payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
            return false;
        }
        if (payload.get_data_ptr() != nullptr) {
            move_bytes(payload, request);
        }
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
        if (request.is<Watch>()) {
            burst_of(payload).response.writes = &writes_;
            return false;
        }
        return !request.is<Untimed>();
    }
    bool grant(tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi);

    bool allows_dmi = true;

private:
    void move_bytes(const tlm::tlm_generic_payload& payload, const Burst::Request& request);

    std::uint64_t size_;
    std::uint8_t* data_;
    Leases leases_{writes_};
    WriteSignal writes_;
};

}  // namespace ascsim::memory
