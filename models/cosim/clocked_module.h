// An instance of an RTL module with its clock and reset.
#pragma once

#include "models/cosim/module.h"
#include "models/spec/chip_spec.h"

namespace ascsim::cosim {

struct RigSettings {
    std::vector<std::string> arguments;  // the user's plusargs
    unsigned stall_percent = 0;
    std::uint32_t seed = 1;
    Cycle timeout = 100000;  // cycles without progress
    bool reorders = false;   // AXI responses with different IDs
    unsigned error_percent = 0;
    // Only in a replay.
    Cycle latency = 1;  // of GM
    bool serial = false;
};

// What tells one instance from the others.
struct Instance {
    std::uint32_t stream = 0;  // of random back-pressure
    std::filesystem::path waveform;
    std::filesystem::path coverage;  // is written only by a module that Verilator built for it
};

// Its calls throw a Violation if the RTL stops itself.
class ClockedModule : public Module {
public:
    // The module gets the platform's values as plusargs: +ascsim.KEY=VALUE.
    ClockedModule(const Plugin& plugin, const ChipSpec& spec, const RigSettings& settings, const Instance& instance);

    void reset_once();
    void settle();
    // The first part of a cycle: the inputs are driven, and afterwards the outputs can be sampled.
    void settle(Cycle cycle);
    void rise();
    // Before the clock stands still, so that the waveform has the last edge.
    void pause();

private:
    const Pin clock_, reset_n_;
    const bool traced_;
    bool was_reset_ = false;
    std::uint64_t time_ = 0;  // half cycles
    std::uint64_t next_dump_ = 0;
};

}  // namespace ascsim::cosim
