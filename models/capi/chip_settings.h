// The part of a chip that decides what commands do, as lines of text: what a recording and the C library keep of it.
#pragma once

#include <string>
#include <vector>

#include "models/spec/chip_spec.h"

namespace ascsim::capi {

// KEY=VALUE for each key that is not a timing and differs from its default.
std::vector<std::string> settings_of(ChipSpec spec);
// Throws UsageError.
ChipSpec chip_from(const std::string& name, const std::vector<std::string>& settings);

}  // namespace ascsim::capi
