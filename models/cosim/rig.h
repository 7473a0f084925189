// One instance of an RTL unit with its clock, its command port and its memory ports. It knows nothing of SystemC.
#pragma once

#include <deque>

#include "models/capi/command_format.h"
#include "models/cosim/clocked_module.h"
#include "models/cosim/port.h"

namespace ascsim::cosim {

// Whether two commands share a byte that one of them writes.
bool depends(const isa::Description& later, const isa::Description& earlier);

class Rig {
public:
    struct Events {
        bool accepted = false;  // the offered command
        bool done = false;      // the oldest command in flight
    };

    // Throws UsageError if the pins do not follow the protocols.
    Rig(const Plugin& plugin, const ChipSpec& spec, const RigSettings& settings, const Instance& instance = {});

    // The calls below may throw a Violation. Only while no command is on offer:
    // whether the unit has the ports that the command needs, and declares that it can do it.
    bool supports(const capi::CommandBytes& command, const isa::Description& description);
    void offer(const capi::CommandBytes& command, const isa::Description& description);
    // Runs one clock cycle. The clock stands still while the unit is not busy.
    Events step(Cycle cycle, Memories& memories);

    bool busy() const { return offering_ || in_flight_ != 0; }
    bool offering() const { return offering_; }
    bool wants_command() const { return wanted_command_; }
    // Whether a command may be offered while others are in flight.
    bool takes_overlap() const { return takes_overlap_; }
    bool has_port(Space space, bool writes) const;

private:
    void check_progress(Port::Activity activity);
    void check_error();
    void finish_command();

    ClockedModule module_;
    const Pin valid_, ready_, command_, supported_, done_, error_;
    Ports ports_;
    std::seed_seq seed_;
    BackPressure pressure_;
    const Cycle timeout_;
    const bool takes_overlap_;
    bool offering_ = false;
    bool wanted_command_ = false;
    std::size_t in_flight_ = 0;
    std::deque<std::vector<isa::Access>> writes_;  // of each command in flight or on offer
    Cycle silent_cycles_ = 0;
    std::uint64_t transfer_cycles_ = 0;  // since the unit was last idle
    std::uint64_t footprint_bytes_ = 0;
};

}  // namespace ascsim::cosim
