// A core's write-back data cache for scalar GM access. It holds real bytes and is coherent with nothing.
#pragma once

#include <list>
#include <unordered_map>

#include "models/memory/clock.h"
#include "models/memory/protocol.h"

namespace ascsim::memory {

class ScalarCache : public sc_core::sc_module, public Target, public Initiator {
public:
    // A read or write goes through the cache. It fails if a fill or a write-back that it causes does.
    TargetSocket in{"in"};
    InitiatorSocket out{"out"};

    ScalarCache(const sc_core::sc_module_name& name, const ChipSpec::Scalar& spec, std::uint64_t size_bytes,
                const Clock& clock);

private:
    struct Line {
        std::uint64_t address = 0;
        bool dirty = false;
        std::vector<std::uint8_t> bytes;
    };
    using Lines = std::list<Line>;  // most recently used first

    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
    Line* fetch(std::uint64_t address, std::uint32_t core, sc_core::sc_time& delay);
    void flush(isa::Interval bytes, std::uint32_t core, sc_core::sc_time& delay);
    bool exchange(Line& line, bool writes, std::uint32_t core, sc_core::sc_time& delay);

    const ChipSpec::Scalar spec_;
    const std::size_t capacity_;
    const Clock& clock_;
    Lines lines_;
    std::unordered_map<std::uint64_t, Lines::iterator> index_;
    Transaction refill_;
    tlm::tlm_response_status status_ = tlm::TLM_OK_RESPONSE;  // of the access under way
};

}  // namespace ascsim::memory
