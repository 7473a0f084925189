// ascsim replay: a recording against an RTL plug-in, with no kernel.
#include "models/cosim/replay.h"

#include <iostream>

#include "models/spec/text.h"
#include "platforms/cli/command.h"
#include "platforms/device/rtl_options.h"

namespace ascsim::cli {
namespace {

constexpr int kFailureStatus = 3;

int replay(const Arguments& arguments) {
    std::vector<OptionSpec> known{{"rtl", "LIBRARY", "the plug-in (default: our sample of the recorded unit)"}};
    known.insert(known.end(), rig_options().begin(), rig_options().end());
    known.push_back({"vcd", "FILE", "write the RTL's signals; time counts half cycles"});
    known.push_back({"help,h", nullptr, "print this help"});
    const Options options = Options::parse(arguments, known);
    if (options.has("help")) {
        std::cout << "usage: ascsim replay RECORDING [OPTIONS]\n\nRECORDING comes from `ascsim run --record`, or is a "
                     "lock-step reproducer.\nThe exit status is 0, 2 for bad input, or 3 if the RTL fails.\n\n"
                  << Options::help(known) << "\nExample:\n  ascsim replay ascsim-out/fixpipe.rec --rtl-stall 30\n";
        return 0;
    }
    if (options.positional().size() != 1) {
        throw UsageError("give one recording; see --help");
    }
    capi::RecordingReader recording(options.positional()[0]);
    const cosim::Plugin plugin = load_rtl(recording.unit(), options.text("rtl"));
    if (options.has("vcd") && !std::ofstream(options.text("vcd"))) {
        throw UsageError("--vcd " + options.text("vcd") + ": cannot write this file; choose another");
    }
    cosim::Rig rig(plugin, rig_settings_of(options), 0, options.text("vcd"));
    const cosim::ReplayResult result = cosim::replay(recording, rig);
    if (result.failure || result.passed == 0) {
        std::cout << "FAIL: "
                  << result.failure.value_or("the RTL supports none of the " + std::to_string(result.unsupported) +
                                             " commands")
                  << '\n';
        return kFailureStatus;
    }
    std::cout << "PASS: " << result.passed << " commands replayed in " << result.cycles << " cycles, "
              << result.unsupported << " unsupported\n";
    return 0;
}

const CommandRegistration kReplay{{"replay", "run a recording against an RTL plug-in", replay}};

}  // namespace
}  // namespace ascsim::cli
