// The options that `ascsim run --rtl` and `ascsim replay` share.
#pragma once

#include "models/cosim/rig.h"
#include "platforms/device/options.h"

namespace ascsim {

const std::vector<OptionSpec>& rig_options();

// These throw UsageError.
cosim::RigSettings rig_settings_of(const Options& options);
// The plug-in at `library`, or without one our sample of the unit.
cosim::Plugin load_rtl(const std::string& unit, const std::string& library);

}  // namespace ascsim
