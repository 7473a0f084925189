// The options that the commands for RTL share.
#pragma once

#include "models/cosim/clocked_module.h"
#include "models/cosim/command_space.h"
#include "platforms/device/options.h"

namespace ascsim {

const std::vector<OptionSpec>& rig_options();

// These throw UsageError.
cosim::RigSettings rig_settings_of(const Options& options);
// The plug-in at `library`, or for none or "sample" our sample of the block.
cosim::Plugin load_rtl(const cosim::Block& block, const std::string& library);

}  // namespace ascsim
