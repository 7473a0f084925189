// One instance of an RTL unit with its clock, its command port and its memory ports. It knows nothing of SystemC.
#pragma once

#include <deque>

#include "models/capi/command_format.h"
#include "models/cosim/port.h"

namespace ascsim::cosim {

struct RigSettings {
    std::vector<std::string> arguments;  // plusargs
    unsigned stall_percent = 0;
    std::uint32_t seed = 1;
    Cycle timeout = 100000;  // cycles without progress
};

class Rig {
public:
    struct Events {
        bool accepted = false;  // the offered command
        bool done = false;      // the oldest command in flight
    };

    // Throws UsageError if the pins do not follow the protocols. `stream` sets the back-pressure of instances apart.
    Rig(const Plugin& plugin, const RigSettings& settings, std::uint32_t stream = 0,
        const std::filesystem::path& waveform = {});

    // The calls below may throw a Violation. Only while no command is on offer:
    // whether the unit has the ports that the command needs, and declares that it can do it.
    bool supports(const capi::CommandBytes& command, const isa::Description& description);
    void offer(const capi::CommandBytes& command, const isa::Description& description);
    // Runs one clock cycle. The clock stands still while the unit is not busy.
    Events step(Cycle cycle, Memories& memories);

    bool busy() const { return offering_ || in_flight_ != 0; }
    bool wants_command() const { return wanted_command_; }

private:
    void reset();
    void evaluate();
    void dump(std::uint64_t time);
    void check_progress(Port::Activity activity);
    void finish_command();

    Module module_;
    const Pin clock_, reset_n_, valid_, ready_, command_, supported_, done_;
    Ports ports_;
    std::seed_seq seed_;
    BackPressure pressure_;
    const Cycle timeout_;
    const bool traced_;
    bool was_reset_ = false;
    bool offering_ = false;
    bool wanted_command_ = false;
    std::size_t in_flight_ = 0;
    std::deque<std::vector<isa::Access>> writes_;  // of each command in flight or on offer
    std::uint64_t time_ = 0;                       // half cycles
    std::uint64_t next_dump_ = 0;
    Cycle silent_cycles_ = 0;
    std::uint64_t transfer_cycles_ = 0;  // since the unit was last idle
    std::uint64_t footprint_bytes_ = 0;
};

}  // namespace ascsim::cosim
