// The protocol between units and memories: blocking transport of a generic payload with a mandatory Burst.
#pragma once

#include <algorithm>
#include <systemc>
#include <tlm>

#include "models/memory/carrier.h"
#include "models/memory/messages.h"

namespace ascsim::memory {

class Leases;
class WriteSignal;

// Its own traits, because a target that ignored the extension would move the wrong bytes.
struct MemoryProtocol {
    using tlm_payload_type = tlm::tlm_generic_payload;
    using tlm_phase_type = tlm::tlm_phase;
};

// The payload's address is the region's base. Its data pointer is an image of the region's hull, with the same
// strides, or null when DMI moves the bytes and the transaction only takes the time.
struct Burst : tlm::tlm_extension<Burst> {
    struct Request {
        isa::Region region;
        Space space = Space::GM;
        std::uint32_t core = 0;
        isa::Mode mode;  // a write combines with memory if this is atomic
        Message message;

        template <typename Kind>
        bool is() const {
            return std::holds_alternative<Kind>(message);
        }
        // Null for a message of another kind.
        template <typename Kind>
        const Kind* as() const {
            return std::get_if<Kind>(&message);
        }
        // The bytes that it is about: the region's runs, or all of L2's lines.
        template <typename Visit>
        void for_each_run(Visit visit) const {
            if (const auto* lines = as<Lines>()) {
                std::for_each(lines->bytes->begin(), lines->bytes->end(), visit);
            } else {
                region.for_each_run(visit);
            }
        }
    } request;

    struct Response {
        Cycle stall = 0;                // the part of the delay that an idle memory, or an L2 hit, would not have
        Leases* leases = nullptr;       // granted with DMI
        Cycle collisions = 0;           // a read and an inflow met in a bank, and the unit loses this long
        WriteSignal* writes = nullptr;  // answers a Watch
    } response;

    tlm::tlm_extension_base* clone() const override { return new Burst(*this); }
    void copy_from(const tlm::tlm_extension_base& other) override { *this = static_cast<const Burst&>(other); }
};

constexpr unsigned kBusBits = 256;
using InitiatorSocket = tlm::tlm_initiator_socket<kBusBits, MemoryProtocol, 1, sc_core::SC_ZERO_OR_MORE_BOUND>;
using TargetSocket = tlm::tlm_target_socket<kBusBits, MemoryProtocol, 0, sc_core::SC_ZERO_OR_MORE_BOUND>;

inline Burst& burst_of(const tlm::tlm_generic_payload& payload) { return Carrier<Burst>::extension_of(payload); }

// A payload with its extension. An initiator keeps one and uses it for every transaction.
class Transaction {
public:
    Transaction() = default;
    ~Transaction();
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;

    // Starts a new request. The caller may then give it an atomic mode.
    Burst::Request& prepare(bool writes, Space space, const isa::Region& region, std::uint8_t* data, std::uint32_t core,
                            const Message& message = Transfer{});

    Burst burst;
    Carrier<Burst> payload{burst};
};

inline Burst::Request& Transaction::prepare(bool writes, Space space, const isa::Region& region, std::uint8_t* data,
                                            std::uint32_t core, const Message& message) {
    const auto length = static_cast<unsigned>(region.span());
    payload.set_command(writes ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
    payload.set_address(region.base());
    payload.set_data_ptr(data);
    payload.set_data_length(length);
    payload.set_streaming_width(length);
    payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    // By member, since a copy of a fresh temporary stalls the host's CPU.
    burst.request.region = region;
    burst.request.mode = {};
    burst.request.message = message;
    burst.request.space = space;
    burst.request.core = core;
    burst.response = {};
    return burst.request;
}

// Copies a region between two images whose address 0 is at `to` and `from`, combining if `mode` is atomic.
void copy_region(std::uintptr_t to, std::uintptr_t from, const isa::Region& region, const isa::Mode& mode = {});

// The parts of the TLM interfaces that memories and their initiators have in common.
class Target : public tlm::tlm_fw_transport_if<MemoryProtocol> {
public:
    tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    unsigned transport_dbg(tlm::tlm_generic_payload& payload) override;
    bool get_direct_mem_ptr(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_dmi& /*dmi*/) override { return false; }

    // Whether it grants DMI, and neither waits nor answers late, so that a unit needs no thread to use it.
    // UnitFlags are the exception: they may wait in any memory.
    virtual bool is_prompt() { return false; }
};

// The same, for whatever a socket is bound to. Known after elaboration.
inline bool is_prompt(tlm::tlm_fw_transport_if<MemoryProtocol>* bound) {
    auto* target = dynamic_cast<Target*>(bound);
    return target != nullptr && target->is_prompt();
}

class Initiator : public tlm::tlm_bw_transport_if<MemoryProtocol> {
public:
    tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_phase& /*phase*/,
                                       sc_core::sc_time& /*delay*/) override {
        return tlm::TLM_COMPLETED;
    }
    void invalidate_direct_mem_ptr(sc_dt::uint64 /*begin*/, sc_dt::uint64 /*end*/) override {}
};

}  // namespace ascsim::memory
