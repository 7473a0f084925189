// Runs records against an RTL plug-in, with no chip around it.
#pragma once

#include <optional>

#include "models/capi/recording.h"
#include "models/cosim/clocked_module.h"
#include "models/cosim/command_space.h"
#include "models/cosim/violation.h"

namespace ascsim::cosim {

// An RTL module in a block's place on some chip.
struct Design {
    const Plugin& plugin;
    const ChipSpec& spec;
    Block block;
};

struct ReplayResult {
    std::uint64_t taken = 0;  // records
    std::uint64_t passed = 0;
    std::uint64_t unsupported = 0;
    Cycle cycles = 0;
    std::optional<Violation> violation;
    std::string origin;  // of the record at fault
};

// Gives nothing at the end.
using RecordSource = std::function<std::optional<capi::Record>()>;

// A unit gets its commands back to back, as in a kernel. A memory gets each record's inputs written, and the places
// of its outputs read. Stops at the first violation. Throws UsageError for a command that the chip refuses.
ReplayResult replay(const Design& design, const RigSettings& settings, const RecordSource& next,
                    const Instance& instance = {});

}  // namespace ascsim::cosim
