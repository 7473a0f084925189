// What the `ascsim` command does with an operator project. All throw UsageError or BuildFailure.
#pragma once

#include "kernels/acl/operators/operator.h"

namespace ascsim::operators {

// atlas-a2, unless the operator has configs for other SoCs only. It leaves the platform of this process open.
std::string default_platform(const std::filesystem::path& folder, const std::vector<std::string>& options,
                             const std::string& type = {});

// The NAME of the last op=NAME, if there is one.
std::string chosen_type(const std::vector<std::string>& words);
// Runs the operator on NAME=VALUE words, and writes its tensors into the output folder.
void run_from_words(const Project& project, const std::vector<std::string>& words, bool has_results);

// Writes aclnn_NAME.h for each operator of a library of host code. With `project`, the header is complete and loads
// that folder. Otherwise aclnn_NAME.cpp goes with it, for a library that also holds the host code.
void write_aclnn(const std::filesystem::path& library, const std::filesystem::path& project,
                 const std::filesystem::path& folder);

}  // namespace ascsim::operators
