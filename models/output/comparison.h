// What changed between two runs: by launch, pipe and line.
#pragma once

#include <filesystem>
#include <string>

namespace ascsim::output {

// Each path is an output folder or its report.json. At most `max_lines` source lines are listed for a launch.
// Throws UsageError.
std::string compare_runs(const std::filesystem::path& before, const std::filesystem::path& after,
                         std::size_t max_lines);

}  // namespace ascsim::output
