// Runs a recording against an RTL plug-in, with no chip around it: memory answers in the next cycle.
#pragma once

#include <optional>

#include "models/capi/recording.h"
#include "models/cosim/rig.h"

namespace ascsim::cosim {

struct ReplayResult {
    std::uint64_t passed = 0;
    std::uint64_t unsupported = 0;
    Cycle cycles = 0;
    std::optional<std::string> failure;
};

// Stops at the first failure. Throws UsageError for a command that the recorded chip refuses.
ReplayResult replay(capi::RecordingReader& recording, Rig& rig);

}  // namespace ascsim::cosim
