// ascsim stimulus draws random legal commands, and ascsim coverage counts the kinds of command in recordings.
#include <fmt/format.h>

#include <iostream>

#include "models/cosim/coverage.h"
#include "models/cosim/random_data.h"
#include "models/cosim/rig.h"
#include "models/output/selection.h"
#include "models/spec/text.h"
#include "platforms/cli/command.h"
#include "platforms/device/rtl_options.h"
#include "platforms/loader/platform.h"

namespace ascsim::cli {
namespace {

constexpr std::uint64_t kMaxCount = 10000000;
constexpr std::uint64_t kMaxVainDraws = 1000;

constexpr const char* kStimulusUsage = R"(usage: ascsim stimulus UNIT [OPTIONS] -o FILE.rec

Writes a recording of random legal commands for a unit or a local memory, for `ascsim replay`.

)";
constexpr const char* kCoverageUsage = R"(usage: ascsim coverage RECORDING... [OPTIONS]

Counts the opcodes, types, modes and field values in recordings of one unit, and lists the bins that none has hit.
The exit status is 0, 1 if the coverage is below --at-least, or 2 for bad input.

)";

// Returns nothing if it has printed the help.
std::optional<Options> parse(const Arguments& arguments, std::vector<OptionSpec> known, const char* usage,
                             const char* example) {
    known.insert(known.end(),
                 {{"opcode", "NAME,...", "only these opcodes; a name may end in *"},
                  {"field", "NAME=VALUE", "only commands with this value, or this range LEAST..MOST, in a field"},
                  {"rtl", "LIBRARY", "only commands that this plug-in supports; \"sample\" is ours"},
                  {"help,h", nullptr, "print this help"}});
    Options options = Options::parse(arguments, known);
    if (options.has("help")) {
        std::cout << usage << Options::help(known) << "\nExample:\n  " << example << '\n';
        return std::nullopt;
    }
    return options;
}

cosim::Constraints constraints_of(const Options& options, const cosim::Block& block, const ChipSpec& spec) {
    cosim::Constraints constraints;
    for (const std::string& name : output::items_of(join(options.all("opcode"), ","))) {
        constraints.opcodes.push_back(name);
    }
    for (const std::string& field : options.all("field")) {
        constraints.add_field(field);
    }
    // A memory takes whatever the units ask of it.
    if (options.has("rtl") && !block.is_memory()) {
        const auto plugin = std::make_shared<cosim::Plugin>(load_rtl(block, options.text("rtl")));
        const auto rig = std::make_shared<cosim::Rig>(*plugin, spec, cosim::RigSettings{});
        constraints.accepts = [plugin, rig](const isa::Instruction& command, const isa::Description& description) {
            return rig->supports(capi::encode(command), description);
        };
    }
    return constraints;
}

int stimulus(const Arguments& arguments) {
    const auto options = parse(arguments,
                               {{"platform,p", "PLATFORM", "a product, an SoC name or a TOML file (default: atlas-a2)"},
                                {"set", "KEY=VALUE", "change one platform value"},
                                {"count", "N", "how many commands (default: 1000)"},
                                {"seed", "S", "the same seed gives the same file (default: 1)"},
                                {"output,o", "FILE", "the recording"}},
                               kStimulusUsage,
                               "ascsim stimulus vector --count 500 --opcode 'OP_VECTOR_MA*' --field "
                               "OPERAND0_TYPE=TYPE_HALF -o random.rec");
    if (!options) {
        return 0;
    }
    if (options->positional().size() != 1 || !options->has("output")) {
        throw UsageError("give one unit and -o FILE.rec; see --help");
    }
    const ChipSpec spec = load_platform(options->text("platform", "atlas-a2"), options->all("set")).spec;
    const cosim::Block block = cosim::Block::named("stimulus", options->positional()[0], spec);
    const std::uint64_t count = options->number("count", 1000, 1, kMaxCount);
    const std::uint64_t seed = options->number("seed", 1);
    cosim::RandomCommands commands(spec, block, constraints_of(*options, block, spec), seed);
    cosim::RandomData data(spec, block, seed);
    capi::RecordingWriter writer(options->text("output"), block.name, spec);
    for (std::uint64_t in_vain = 0; writer.count() < count;) {
        const cosim::Drawn drawn = commands.next();
        if (std::optional<capi::Record> record = data.record(drawn.instruction, drawn.description)) {
            record->origin = fmt::format("{}, command {} of seed {}", drawn.form->name, writer.count(), seed);
            writer.add(*record);
            in_vain = 0;
        } else if (++in_vain == kMaxVainDraws) {
            throw UsageError("found no data with which these commands are legal; loosen --opcode or --field");
        }
    }
    writer.close();
    fmt::print(stderr, "ascsim: {} holds {} commands, drawn from {} opcode{}\n", writer.path().string(), count,
               commands.opcodes(), commands.opcodes() == 1 ? "" : "s");
    return 0;
}

int coverage(const Arguments& arguments) {
    const auto options = parse(arguments,
                               {{"all", nullptr, "list every bin with its hits, not only the holes"},
                                {"at-least", "PERCENT", "fail below this coverage"}},
                               kCoverageUsage, "ascsim coverage random.rec ascsim-out/vector.rec --rtl sample");
    if (!options) {
        return 0;
    }
    const std::vector<std::string>& paths = options->positional();
    if (paths.empty()) {
        throw UsageError("give a recording from `ascsim run --record` or `ascsim stimulus`; see --help");
    }
    const std::uint64_t least = options->number("at-least", 0, 0, 100);
    const capi::RecordingReader first(paths[0]);
    const cosim::Block block = cosim::Block::named(paths[0] + ": unit", first.unit(), first.spec());
    const cosim::Constraints constraints = constraints_of(*options, block, first.spec());
    cosim::Coverage counted(first.spec(), block, constraints);
    std::uint64_t commands = 0, left_out = 0;
    for (const std::string& path : paths) {
        capi::RecordingReader recording(path);
        if (recording.unit() != first.unit() || recording.spec().name != first.spec().name) {
            throw UsageError(fmt::format("{} is for {} on {}, but {} is for {} on {}; count them apart", path,
                                         recording.unit(), recording.spec().name, paths[0], first.unit(),
                                         first.spec().name));
        }
        while (const std::optional<capi::Record> record = recording.next()) {
            ++(counted.add(capi::decode(record->command)) ? commands : left_out);
        }
    }
    std::size_t hit = 0;
    for (const auto& [bin, hits] : counted.bins()) {
        hit += hits != 0 ? 1 : 0;
        if (hits == 0 || options->has("all")) {
            fmt::print("{:>8}  {}\n", hits == 0 ? "hole" : std::to_string(hits), bin);
        }
    }
    const std::size_t bins = counted.bins().size();
    fmt::print("{}: {} of {} bins ({:.1f}%) by {} commands; {} left out\n", block.name, hit, bins,
               100.0 * static_cast<double>(hit) / static_cast<double>(bins), commands, left_out);
    return 100 * hit >= least * bins ? 0 : 1;
}

const CommandRegistration kStimulus{{"stimulus", "write a recording of random legal commands for a unit", stimulus}};
const CommandRegistration kCoverage{
    {"coverage", "count the kinds of command in recordings, and list the holes", coverage}};

}  // namespace
}  // namespace ascsim::cli
