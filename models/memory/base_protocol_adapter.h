// Connects a GM socket to a memory or an interconnect that knows only the TLM-2.0 base protocol.
#pragma once

#include <memory>
#include <optional>

#include "models/memory/leases.h"
#include "models/memory/protocol.h"

namespace ascsim::memory {

// The part of the adapter that does not depend on the bus width.
// Each run of a burst becomes a blocking read or write without extension or byte enables. The runs of a burst
// arrive together, and the burst is done when the last is. The target may wait, and needs neither DMI nor debug
// transport.
//
// The target's DMI is used here and not passed on. A write-back or an atomic reads old bytes and writes them again,
// and a write that went round the adapter while the target waited would be lost.
class BaseProtocolBridge : public sc_core::sc_module, public Target, public tlm::tlm_bw_transport_if<> {
public:
    struct Config {
        std::uint64_t base = 0;          // the target's address of GM address 0
        std::uint64_t max_bytes = 4096;  // no transaction crosses a multiple of this
    };

    TargetSocket in{"in"};

protected:
    SC_HAS_PROCESS(BaseProtocolBridge);
    // GM has the platform's hbm.size_bytes. Throws UsageError.
    BaseProtocolBridge(const sc_core::sc_module_name& name, const ChipSpec& spec, const Config& config);

    // One burst's progress. Several are under way if the target waits.
    struct Walk {
        tlm::tlm_generic_payload payload;
        std::vector<std::uint8_t> scratch;
        sc_core::sc_time arrival;  // absolute, like `done`
        sc_core::sc_time done;
    };

    virtual tlm::tlm_fw_transport_if<>& target() = 0;

    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;

    std::uint64_t gm_bytes() const { return size_; }
    std::uint64_t address_of(isa::Interval piece) const { return config_.base + piece.begin; }
    // As much of the run as one transaction may have.
    isa::Interval first_piece(isa::Interval run) const;
    tlm::tlm_response_status send(Walk& walk, bool writes, bool timed, isa::Interval piece, std::uint8_t* data);
    // Between these two, any other write of the same bytes waits.
    void begin_write(isa::Interval bytes);
    void end_write(isa::Interval bytes);

private:
    unsigned transport_dbg(tlm::tlm_generic_payload& payload) override;
    tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    void invalidate_direct_mem_ptr(sc_dt::uint64 begin, sc_dt::uint64 end) override;

    void fill(tlm::tlm_generic_payload& payload, bool writes, isa::Interval piece, std::uint8_t* data) const;
    std::uint8_t* direct_bytes();
    bool move_unseen(tlm::tlm_generic_payload& payload, bool writes, isa::Interval piece, std::uint8_t* data);
    tlm::tlm_response_status read(Walk& walk, const Burst::Request& request, isa::Interval piece, std::uint8_t* data);
    tlm::tlm_response_status write(Walk& walk, const Burst::Request& request, isa::Interval piece, std::uint8_t* data);
    void wake_pollers();

    const Config config_;
    const std::uint64_t size_;
    std::optional<std::uint8_t*> direct_;  // GM address 0, or null if the target refuses; empty until it is asked
    std::vector<isa::Interval> writing_;   // under way; a write that overlaps one waits for it
    sc_core::sc_event written_;
    WriteSignal writes_;
    std::vector<std::unique_ptr<Walk>> pool_;
};

template <unsigned kBusWidth = 32>
class BaseProtocolAdapter : public BaseProtocolBridge {
public:
    tlm::tlm_initiator_socket<kBusWidth> out{"out"};

    BaseProtocolAdapter(const sc_core::sc_module_name& name, const ChipSpec& spec, const Config& config = {})
        : BaseProtocolBridge(name, spec, config) {
        out.bind(*this);
    }

private:
    tlm::tlm_fw_transport_if<>& target() override { return *out[0]; }
};

}  // namespace ascsim::memory
