// The vendor's compiler reads a source once for the host and once for each kind of core, with other macros each time.
// Here one view serves all three, unless the source tells them apart.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernels/compiler/driver/command_line.h"
#include "models/spec/chip_spec.h"

namespace ascsim::compiler {

struct Views {
    std::string device;  // for the vector cores, if there is a view for the cube cores
    std::string cube;    // these two are empty where the first serves
    std::string host;
};

struct ViewMacros {
    std::vector<std::string> common;
    std::vector<std::string> host;
    std::vector<std::string> device;
    std::vector<std::string> vector;  // in addition to the device's; empty unless the chip is split
    std::vector<std::string> cube;
};
ViewMacros macros_for(const CommandLine& line, const ChipSpec& spec);

struct Distinctions {
    bool host_from_device = false;
    bool cube_from_vector = false;
};
// Which views may differ: the flags, or the user's files that went into this text, name a macro that tells them apart.
Distinctions distinctions_in(std::string_view preprocessed, const CommandLine& line);

}  // namespace ascsim::compiler
