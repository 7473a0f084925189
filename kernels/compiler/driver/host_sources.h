// Which files of an operator project are its host code.
#pragma once

#include <filesystem>

#include "kernels/compiler/driver/command_line.h"

namespace ascsim::compiler {

// Adds the sources under op_host/ that are for this architecture, and the folders that they include from.
// Throws UsageError.
void add_host_sources(CommandLine& line, const std::filesystem::path& project, std::uint64_t arch);

}  // namespace ascsim::compiler
