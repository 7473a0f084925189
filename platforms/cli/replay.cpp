// ascsim replay: a recording against an RTL plug-in, with no kernel.
#include <iostream>

#include "models/cosim/reproducer.h"
#include "models/spec/text.h"
#include "platforms/cli/command.h"
#include "platforms/device/rtl_options.h"

namespace ascsim::cli {
namespace {

constexpr int kFailureStatus = 3;
constexpr const char* kUsage = R"(usage: ascsim replay RECORDING [OPTIONS]

RECORDING comes from `ascsim run --record` or `ascsim stimulus`, or is a reproducer.
The exit status is 0, 2 for bad input, or 3 if the RTL fails.

)";

std::filesystem::path writable(const Options& options, const std::string& name) {
    const std::string path = options.text(name);
    if (options.has(name) && capi::is_recording(path)) {
        throw UsageError("--" + name + " " + path + " is a recording, and would be replaced; choose another file");
    }
    if (options.has(name) && !std::ofstream(path)) {
        throw UsageError("--" + name + " " + path + ": cannot write this file; choose another");
    }
    return path;
}

void shrink(const cosim::Design& design, const cosim::RigSettings& settings, const cosim::ReplayResult& result,
            const std::filesystem::path& recording, const std::filesystem::path& file) {
    if (std::error_code ignored; std::filesystem::equivalent(recording, file, ignored)) {
        throw UsageError("--shrink " + file.string() + " is the recording itself; choose another file");
    }
    capi::RecordingReader again(recording);
    cosim::History history;
    for (std::optional<capi::Record> record; history.of(0).size() < result.taken && (record = again.next());) {
        history.add(0, std::move(*record));
    }
    std::cout << cosim::save_reproducer(design, settings, *result.violation, history, 0, file).advice << '\n';
}

int replay(const Arguments& arguments) {
    std::vector<OptionSpec> known{{"rtl", "LIBRARY", "the plug-in (default: our sample of the recorded unit)"}};
    known.insert(known.end(), rig_options().begin(), rig_options().end());
    known.insert(known.end(), {{"latency", "CYCLES", "how long GM takes to answer (default: 1)"},
                               {"serial", nullptr, "offer a command only when the one before it is done"},
                               {"shrink", "FILE", "after a failure, save the fewest commands that repeat it"},
                               {"vcd", "FILE", "write the RTL's signals; time counts half cycles"},
                               {"coverage", "FILE", "write the code coverage of a plug-in that was built for it"},
                               {"help,h", nullptr, "print this help"}});
    const Options options = Options::parse(arguments, known);
    if (options.has("help")) {
        std::cout << kUsage << Options::help(known)
                  << "\nExample:\n  ascsim replay ascsim-out/fixpipe.rec --rtl-stall 30 --shrink short.rec\n";
        return 0;
    }
    if (options.positional().size() != 1) {
        throw UsageError("give one recording; see --help");
    }
    const std::string& path = options.positional()[0];
    capi::RecordingReader recording(path);
    const cosim::Block block = cosim::Block::named(path + ": unit", recording.unit(), recording.spec(), false);
    const cosim::Plugin plugin = load_rtl(block, options.text("rtl"));
    const cosim::Design design{plugin, recording.spec(), block};
    cosim::RigSettings settings = rig_settings_of(options);
    settings.latency = options.number("latency", settings.latency, 1, 1000000);
    settings.serial = options.has("serial");
    const cosim::ReplayResult result = cosim::replay(design, settings, [&] { return recording.next(); },
                                                     {0, writable(options, "vcd"), writable(options, "coverage")});
    if (result.violation) {
        std::cout << "FAIL: " << result.origin << ": in cycle " << result.cycles << " of the replay, the RTL "
                  << result.violation->what() << std::endl;
        if (options.has("shrink")) {
            shrink(design, settings, result, path, options.text("shrink"));
        }
        return kFailureStatus;
    }
    if (result.passed == 0) {
        std::cout << "FAIL: the RTL supports none of the " << result.unsupported << " commands\n";
        return kFailureStatus;
    }
    if (std::error_code ignored;
        options.has("coverage") && std::filesystem::is_empty(options.text("coverage"), ignored)) {
        throw UsageError("--coverage: " + plugin.path().string() +
                         " counts nothing; build it with VERILATOR_ARGS --coverage-line");
    }
    std::cout << "PASS: " << result.passed << " commands replayed in " << result.cycles << " cycles, "
              << result.unsupported << " unsupported\n";
    return 0;
}

const CommandRegistration kReplay{{"replay", "run a recording against an RTL plug-in", replay}};

}  // namespace
}  // namespace ascsim::cli
