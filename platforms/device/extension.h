// An optional part of a run: an observer with its output files, or units that replace ours.
#pragma once

#include <filesystem>
#include <map>
#include <memory>

#include "models/core/unit.h"
#include "platforms/device/options.h"

namespace boost::json {
class object;
}

namespace ascsim {

namespace chip {
class Chip;
}

struct RunContext {
    const Options& options;
    const std::filesystem::path& output_folder;
    core::Environment& environment;                               // attach observers here
    core::UnitFactory& make_unit;                                 // wrap this to replace units
    std::map<std::string, std::filesystem::path>& rtl_waveforms;  // by scope, to join the trace
};

class Extension {
public:
    virtual ~Extension() = default;
    virtual void chip_built(chip::Chip& /*chip*/) {}
    // Completes its files and adds its part to report.json. Called once, also after a fault or Ctrl-C.
    virtual void finish(boost::json::object& /*report*/) {}
};

// Called before the chip is built. Returns null if the options do not ask for the extension; may throw UsageError.
using ExtensionFactory = std::unique_ptr<Extension> (*)(const RunContext&);

// A namespace-scope object of this class adds an extension. Lower orders start and finish first.
class ExtensionRegistration {
public:
    ExtensionRegistration(int order, ExtensionFactory factory) noexcept;
};

std::vector<std::unique_ptr<Extension>> start_extensions(const RunContext& context);

}  // namespace ascsim
