// One command run by the model on a private copy of its bytes: the reference for lock-step and recordings.
#pragma once

#include "models/capi/recording.h"
#include "models/core/environment.h"
#include "models/core/shadow.h"
#include "models/memory/protocol.h"

namespace ascsim::cosim {

// The origin line of a record.
std::string origin_of(const char* call, const isa::Issuer& issuer, Cycle cycle, const ChipSpec& spec);

class Reference {
public:
    // Whether the command has an effect, and one that a copy of its bytes can reproduce.
    static bool covers(const isa::Ticket& ticket);

    // Copies the bytes now, in no simulated time.
    Reference(const core::Environment& environment, const isa::Ticket& ticket, memory::InitiatorSocket& memory);

    const std::uint8_t* before(Space space, std::uint64_t address) const { return before_.at(space, address); }

    // Copies again the sources that unit flags guard: their producer runs beside the command, not before it.
    void reread_flagged_sources(memory::InitiatorSocket& memory);

    struct Result {
        isa::Description description;  // with the accesses whose addresses came from data
        std::vector<capi::Segment> outputs;
    };
    // What the unit must write. For an atomic command, that is before memory combines it.
    Result unit_result() const;
    capi::Record record_inputs(const isa::Ticket& ticket, const isa::Description& footprint) const;
    capi::Record record(const isa::Ticket& ticket) const;

private:
    template <typename Visit>
    void for_each_region(Visit visit) const;
    void read(memory::InitiatorSocket& memory, Space space, const isa::Region& region) const;
    Result run(const isa::Instruction& instruction) const;

    const ChipSpec& spec_;
    const isa::Instruction instruction_;
    const isa::Description description_;
    const std::uint32_t core_;
    const core::Shadow before_;
};

}  // namespace ascsim::cosim
