#include "platforms/device/rtl_options.h"

#include "models/spec/text.h"
#include "platforms/loader/installation.h"

namespace ascsim {

const std::vector<OptionSpec>& rig_options() {
    static const std::vector<OptionSpec> options{
        {"rtl-stall", "PERCENT", "random back-pressure on every port of the RTL (default: 0)"},
        {"rtl-seed", "N", "the seed of that back-pressure (default: 1)"},
        {"rtl-timeout", "CYCLES", "the RTL hangs if no port moves for this long (default: 100000)"},
        {"rtl-arg", "+NAME[=VALUE]", "a plusarg for the RTL"},
    };
    return options;
}

cosim::RigSettings rig_settings_of(const Options& options) {
    cosim::RigSettings settings;
    settings.stall_percent = static_cast<unsigned>(options.number("rtl-stall", 0, 0, 99));
    settings.seed = static_cast<std::uint32_t>(options.number("rtl-seed", settings.seed, 0, UINT32_MAX));
    settings.timeout = options.number("rtl-timeout", settings.timeout, 100, std::uint64_t{1} << 40U);
    settings.arguments = options.all("rtl-arg");
    for (const std::string& argument : settings.arguments) {
        if (argument.rfind('+', 0) != 0) {
            throw UsageError("--rtl-arg " + argument + ": a plusarg starts with +");
        }
    }
    return settings;
}

cosim::Plugin load_rtl(const std::string& unit, const std::string& library) {
    if (!library.empty()) {
        return cosim::Plugin(library);
    }
    if (unit != "fixpipe" && unit != "vector") {
        throw UsageError("only fixpipe and vector have sample RTL; name your plug-in for " + unit + " with --rtl");
    }
    const std::filesystem::path sample = installation_root() / "lib" / ("libascsim_rtl_" + unit + ".so");
    if (!std::filesystem::exists(sample)) {
        throw UsageError("the sample RTL " + sample.string() +
                         " is not built; install Verilator (Debian: apt install verilator), then configure and build "
                         "ascsim again");
    }
    return cosim::Plugin(sample);
}

}  // namespace ascsim
