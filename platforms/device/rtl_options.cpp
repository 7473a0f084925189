#include "platforms/device/rtl_options.h"

#include "models/spec/text.h"
#include "platforms/loader/installation.h"

namespace ascsim {

const std::vector<OptionSpec>& rig_options() {
    static const std::vector<OptionSpec> options{
        {"rtl-stall", "PERCENT", "random back-pressure on every port of the RTL (default: 0)"},
        {"rtl-seed", "N", "the seed of back-pressure, reordering and errors (default: 1)"},
        {"rtl-reorder", nullptr, "give AXI responses with different IDs in random order"},
        {"rtl-errors", "PERCENT", "give this share of AXI responses as SLVERR (default: 0)"},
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
    settings.reorders = options.has("rtl-reorder");
    settings.error_percent = static_cast<unsigned>(options.number("rtl-errors", 0, 0, 100));
    settings.arguments = options.all("rtl-arg");
    for (const std::string& argument : settings.arguments) {
        if (argument.rfind('+', 0) != 0) {
            throw UsageError("--rtl-arg " + argument + ": a plusarg starts with +");
        }
    }
    return settings;
}

cosim::Plugin load_rtl(const cosim::Block& block, const std::string& library) {
    if (!library.empty() && library != "sample") {
        return cosim::Plugin(library);
    }
    // One sample serves every MTE, and one every memory.
    const std::string name = block.is_memory() ? "ub" : block.name.rfind("mte", 0) == 0 ? "mte" : block.name;
    const std::filesystem::path sample = installation_root() / "lib" / ("libascsim_rtl_" + name + ".so");
    if (!std::filesystem::exists(sample)) {
        throw UsageError("the sample RTL " + sample.string() +
                         " is not built; install Verilator (Debian: apt install verilator), then configure and build "
                         "ascsim again");
    }
    return cosim::Plugin(sample);
}

}  // namespace ascsim
