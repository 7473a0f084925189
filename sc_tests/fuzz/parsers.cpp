#include "sc_tests/fuzz/parsers.h"

#include <algorithm>
#include <sstream>

#include "graph/tensor.h"
#include "kernels/acl/operators/literal.h"
#include "kernels/acl/operators/npy.h"
#include "kernels/compiler/driver/command_line.h"
#include "kernels/compiler/driver/subprocess.h"
#include "kernels/compiler/driver/translator.h"
#include "kernels/workloads/workload.h"
#include "models/capi/model.h"
#include "models/capi/recording.h"
#include "models/output/comparison.h"
#include "models/output/selection.h"
#include "models/spec/text.h"
#include "platforms/device/baseline.h"
#include "platforms/device/options.h"
#include "platforms/loader/describe.h"

namespace ascsim::fuzz {
namespace {

// A longer command is slow, which is no bug.
constexpr std::uint64_t kMaxWork = 1U << 14U;

void require(bool holds, const char* property) {
    if (!holds) {
        throw std::logic_error(property);
    }
}

std::string as_file(const char* name, const std::string& content) {
    static const compiler::TemporaryFolder folder;
    // Some file systems wait for the disk when a file is overwritten.
    std::filesystem::remove(folder / name);
    write_file(folder / name, content);
    return (folder / name).string();
}

void translator(const std::string& input) {
    using Part = compiler::TranslateOptions::Part;
    if (input.find("aclrtlaunch") != std::string::npos) {
        const compiler::TemporaryFolder headers;
        compiler::translate(input, {Part::Device, (headers / "").string()});
    } else {
        compiler::translate(input, {input.size() % 2 == 0 ? Part::Whole : Part::Host});
    }
}

void platform(const std::string& input) {
    const std::string printed = toml_of(load_platform(as_file("given.toml", input)));
    try {
        require(toml_of(load_platform(as_file("given.toml", printed))) == printed, "a printed platform is the same");
    } catch (const UsageError& error) {
        require(false, error.what());
    }
}

// A line is a word: first for `ascsim run`, then after -- for ascsim-cc.
void options(const std::string& input) {
    static const std::vector<OptionSpec> known{{"platform,p", "NAME", ""},    {"set", "KEY=VALUE", ""},
                                               {"max-cycles", "N", ""},       {"trace-cores", "LIST", ""},
                                               {"trace-window", "RANGE", ""}, {"vcd", nullptr, ""}};
    static const bool registered = run_options().empty() && (OptionRegistration(known), true);
    static_cast<void>(registered);
    static const ChipSpec usual = load_platform("atlas-a2").spec;
    std::vector<std::string> words;
    std::istringstream lines(input.substr(0, input.find('\0')));
    for (std::string word; std::getline(lines, word);) {
        words.push_back(word);
    }
    const auto separator = std::find(words.begin(), words.end(), "--");
    compiler::parse_command_line({separator, words.end()});
    const Options given = Options::parse({words.begin(), separator}, known);

    setenv("ASCSIM_OPTIONS", given.for_environment().c_str(), 1);
    const Options inherited = Options::from_environment();
    for (const char* name : {"platform", "set", "max-cycles", "trace-cores", "trace-window", "vcd"}) {
        require(inherited.has(name) == given.has(name) && inherited.all(name) == given.all(name),
                "a program inherits the options of its run");
    }
    given.number("max-cycles", 1, 1);
    const bool edits = given.has("platform") || given.has("set");
    output::Selection(edits ? load_platform(given.text("platform", "atlas-a2"), given.all("set")).spec : usual,
                      given.text("trace-cores"), given.text("trace-window"));
}

void execute(capi::Model& model, const capi::CommandBytes& bytes) {
    const isa::Instruction instruction = capi::decode(bytes);
    const isa::Work work = model.describe(instruction).work;
    if (work.bytes < kMaxWork && work.repeats < kMaxWork / 64) {
        model.execute(instruction);
    }
}

void recording(const std::string& input) {
    capi::RecordingReader reader(as_file("given.rec", input));
    capi::Model model(reader.spec());
    while (const std::optional<capi::Record> record = reader.next()) {
        for (const capi::Segment& segment : record->inputs) {
            std::copy(segment.bytes.begin(), segment.bytes.end(),
                      model.at(segment.space, segment.address, segment.bytes.size()));
        }
        execute(model, record->command);
    }
}

// The bytes of one command, as the C library takes them. Hexadecimal digits would hide their values from the fuzzer.
void command(const std::string& input) {
    static const ChipSpec specs[] = {load_platform("atlas-a2").spec, load_platform("atlas-350").spec,
                                     load_platform("atlas-inference").spec};
    capi::CommandBytes bytes{};
    std::copy_n(input.begin(), std::min(input.size(), bytes.size()), bytes.begin());
    capi::Model model(specs[input.size() % std::size(specs)]);
    execute(model, bytes);
}

// Two reports, a line each; or one, compared with itself.
void report(const std::string& input) {
    const std::size_t split = input.find("\n{");
    output::compare_runs(as_file("before.json", input.substr(0, split)), as_file("after.json", input.substr(split + 1)),
                         8);
}

void baseline(const std::string& input) { Baseline({as_file("known.json", input)}); }

// The file, and after a line of -- its arguments, a line each.
void workload(const char* name, const std::string& input) {
    const std::size_t split = std::min(input.find("\n--\n"), input.size());
    std::vector<std::string> words;
    std::istringstream lines(input.substr(std::min(split + 4, input.size())));
    for (std::string word; std::getline(lines, word);) {
        words.push_back(word);
    }
    const workloads::Workload read = workloads::read_workload(as_file(name, input.substr(0, split)), words);
    require(!read.layers.empty(), "a workload has layers");
    for (const workloads::Layer& layer : read.layers) {
        require(layer.count != 0, "each layer occurs");
    }
}
void topology(const std::string& input) { workload("net.csv", input); }
void decoder(const std::string& input) { workload("config.json", input); }

void npy(const std::string& input) {
    const std::optional<ge::DataType> types[] = {std::nullopt, ge::DT_BF16, ge::DT_INT4, ge::DT_FLOAT};
    const operators::Array array =
        operators::read_npy(as_file("x.npy", input), types[input.size() / 4 % std::size(types)]);
    const std::string again = as_file("y.npy", "");
    operators::write_npy(again, array);
    require(operators::read_npy(again, std::nullopt).shape == array.shape, "a written array keeps its shape");
}

// The values of an operator's argument.
void literal(const std::string& input) {
    if (!operators::read_literal(input)) {
        throw UsageError("no literal");
    }
}

template <void (*kParse)(const std::string&)>
bool accepts(const std::string& input) {
    try {
        kParse(input);
        return true;
    } catch (const UsageError&) {
        return false;
    } catch (const compiler::BuildError&) {
        return false;
    }
}

}  // namespace

const std::map<std::string, Parser>& parsers() {
    static const std::map<std::string, Parser> all{
        {"translator", accepts<translator>}, {"platform", accepts<platform>},
        {"options", accepts<options>},       {"recording", accepts<recording>},
        {"command", accepts<command>},       {"report", accepts<report>},
        {"baseline", accepts<baseline>},     {"topology", accepts<topology>},
        {"decoder", accepts<decoder>},       {"npy", accepts<npy>},
        {"literal", accepts<literal>}};
    return all;
}

}  // namespace ascsim::fuzz
