// Turns the history of a failure into the shortest recording that repeats it from reset.
#pragma once

#include "models/cosim/history.h"
#include "models/cosim/replay.h"

namespace ascsim::cosim {

struct Reproducer {
    std::filesystem::path file;
    std::size_t commands = 0;
    bool fails = false;  // as a replay of the saved file has shown
    std::string advice;  // with the command line, if it fails
};

// A record of a unit that has no outputs gets the model's. If no replay fails with a violation of this kind, the
// file holds the whole history. Throws UsageError.
Reproducer save_reproducer(const Design& design, const RigSettings& settings, const Violation& violation,
                           History& history, std::uint32_t instance, const std::filesystem::path& file);

}  // namespace ascsim::cosim
