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

    // Checks the bounds, moves the bytes that the transaction carries and sets its response. Returns whether it
    // goes on to take time.
    bool serve(tlm::tlm_generic_payload& payload);
    bool grant(tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi);

    bool allows_dmi = true;

private:
    std::uint64_t size_;
    std::uint8_t* data_;
    WriteSignal writes_;
    Leases leases_{writes_};
};

}  // namespace ascsim::memory
