// --no-data: only small copies move bytes. Everything else marks its destination unknown, and a kernel that would
// decide something from an unknown value is stopped, since its time could then be wrong.
#pragma once

#include <map>

#include "models/core/data_policy.h"
#include "models/isa/byte_set.h"
#include "models/isa/observer.h"

namespace ascsim::core {

// Follows the bytes that were not computed.
class UnknownBytes : public isa::Observer {
public:
    UnknownBytes(const ChipSpec& spec, isa::FaultLog& faults)
        : spec_(spec), faults_(faults), local_(spec.core_count()) {}

    // Stops the run if the instruction would take its addresses from unknown bytes.
    bool refuses_indices(const isa::Ticket& ticket);

    void host_wrote(isa::Interval bytes) override { mark_gm(bytes, false); }
    void host_copied(isa::Interval from, isa::Interval to) override;
    void gm_freed(isa::Interval bytes) override { mark_gm(bytes, false); }
    void warp_step(const isa::Ticket& function, const isa::WarpEvent& event) override;
    void finished(const isa::Ticket& ticket) override;
    void micro_operations(const isa::Ticket& function, const isa::MicroTrace& trace) override;

private:
    isa::ByteSet& local(std::uint32_t core, Space space);
    bool is_unknown(std::uint32_t core, const isa::Access& access);
    const isa::Access* unknown_source(const isa::Ticket& ticket);
    void follow(const isa::Ticket& function, const isa::MicroEvent& event, std::vector<bool>& registers);
    void mark_gm(isa::Interval bytes, bool unknown);
    void stop(const isa::Ticket& ticket, const isa::Access& access, const char* use);

    const ChipSpec& spec_;
    isa::FaultLog& faults_;
    std::vector<std::array<isa::ByteSet, kSpaces>> local_;
    std::map<std::uint64_t, std::vector<bool>> registers_;  // the unknown ones of each running vector function
    std::map<std::uint64_t, std::uint64_t> gm_;             // the beginnings of unknown stretches, by their ends
};

class NoData : public DataPolicy {
public:
    explicit NoData(UnknownBytes& unknown) : unknown_(unknown) {}

    Choice choose(const isa::Ticket& ticket) override;
    bool skips_known_functions() const override { return true; }

private:
    UnknownBytes& unknown_;
};

}  // namespace ascsim::core
