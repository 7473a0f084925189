// Builds a source into a program once. The cache is private to the user, bounded, and safe for concurrent runs:
// every entry appears by a rename.
#pragma once

#include "kernels/compiler/driver/toolchain.h"

namespace ascsim::compiler {

// $ASCSIM_CACHE_DIR, else ascsim under the user's cache folder. Throws UsageError.
std::filesystem::path cache_folder();

// Returns what a fresh build would give, and prints its warnings. Throws BuildError or UsageError.
std::filesystem::path build_cached(CommandLine line, const ChipSpec& spec, const std::string& source);

// The same for a shared library of the line's sources, which are an operator's host code.
std::filesystem::path build_host_library(CommandLine line, const ChipSpec& spec);

}  // namespace ascsim::compiler
