// ascsim sweep: checks the options, and hands them to the Python package in platforms/sweep.
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <iostream>
#include <thread>

#include "models/spec/text.h"
#include "platforms/cli/command.h"
#include "platforms/device/simulation.h"
#include "platforms/loader/installation.h"

namespace ascsim::cli {
namespace {

constexpr const char* kUsage = R"(usage: ascsim sweep PROGRAM [OPTIONS] --vary KEY=A,B,C... -o DIR [-- ARGUMENTS]

Runs PROGRAM at every point, and writes DIR/results.csv, DIR/best.csv and DIR/plots. The same command resumes.
The exit status is 0 if any point is ok, 1 if none is, and 2 for bad input.

)";
constexpr const char* kExamples = R"(
Examples:
  ascsim sweep matmul.asc --vary l0c.size_bytes=128KiB,256KiB --vary=-DTILE_M=128,256 -o l0c
  ascsim sweep add.asc --points chips.csv --scheduler tcp://head:8786 -o chips
  ascsim sweep matmul.asc --sensitivity -o knobs
)";

std::vector<OptionSpec> sweep_options() {
    return {{"vary", "KEY=A,B,C",
             "a platform key, platform, arg.NAME of an operator, or a macro as in --vary=-DTILE=64,128"},
            {"points", "FILE", "a CSV with a key per column and a point per row"},
            {"sensitivity", nullptr, "rank the keys by what 20% less and more do; --vary KEY names keys"},
            {"jobs,j", "N", "points at a time (default: the host's cores)"},
            {"scheduler", "ADDRESS", "run the points on a Dask cluster"},
            {"input", "PATH", "give each point its own copy of this file or folder"},
            {"timeout", "SECONDS", "stop a point that takes longer"},
            {"plots", "FORMAT", "svg (default), png, pdf or none"},
            {"retry", nullptr, "run the points that crashed or timed out again"},
            {"fresh", nullptr, "discard the folder's earlier results"}};
}

void check(const Options& options) {
    if (!options.has("vary") && !options.has("points") && !options.has("sensitivity")) {
        throw UsageError("nothing is varied; give --vary KEY=A,B,C, --points FILE or --sensitivity");
    }
    if (options.has("jobs") && options.has("scheduler")) {
        throw UsageError("--jobs and --scheduler exclude each other; a cluster runs a point per worker thread");
    }
    const std::string plots = lower_case(options.text("plots", "svg"));
    if (plots != "svg" && plots != "png" && plots != "pdf" && plots != "none") {
        throw UsageError("--plots " + options.text("plots") + ": write svg, png, pdf or none");
    }
    options.number("timeout", 1, 1, 1000000);
}

// The request as NAME=VALUE words. Those named `build` and `run` are options of these commands.
Arguments request_of(const Options& options) {
    output_folder_of(options);
    const std::uint64_t jobs = options.number("jobs", std::max(1U, std::thread::hardware_concurrency()), 1, 4096);
    Arguments words{"ascsim=" + (installation_root() / "bin" / "ascsim").string(), std::string("version=") + version(),
                    "program=" + options.positional()[0], "output=" + options.text("output", "ascsim-out")};
    const auto pass = [&](const OptionSpec& option, const std::string& prefix) {
        const std::string name = std::string(option.name).substr(0, std::string(option.name).find(','));
        if (option.value == nullptr && options.has(name)) {
            words.push_back(prefix + name);
        }
        for (const std::string& value : options.all(name)) {
            words.push_back(name == "define" ? "build=-D" + value : (prefix + name).append("=").append(value));
        }
    };
    for (const OptionSpec& option : sweep_options()) {
        pass(option, "");
    }
    words.push_back("jobs=" + std::to_string(jobs));
    for (const OptionSpec& option : compiler_options()) {
        pass(option, "build=--");
    }
    for (const OptionSpec& option : run_options()) {
        const std::string name = option.name;
        if (name == "threads" && !options.has(name)) {
            words.emplace_back("run=--threads=1");  // the points themselves fill the host's cores
        } else if (name != "output,o") {
            pass(option, name == "platform,p" || name == "set" ? "" : "run=--");
        }
    }
    return words;
}

int run(const Arguments& arguments) {
    if (arguments.size() > 2 && arguments[0] == "--child-of") {
        // The sweep starts each point this way, so that none outlives a sweep or a worker that is killed.
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        return std::to_string(getppid()) == arguments[1] ? dispatch({arguments.begin() + 2, arguments.end()}) : 1;
    }
    std::vector<OptionSpec> known = sweep_options();
    for (const std::vector<OptionSpec>& more : {run_options(), compiler_options()}) {
        known.insert(known.end(), more.begin(), more.end());
    }
    known.push_back({"help,h", nullptr, "print this help"});
    const auto separator = std::find(arguments.begin(), arguments.end(), "--");
    // Joined, so that `--vary -DTILE=1,2` is not read as a definition.
    Arguments words;
    for (auto word = arguments.begin(); word != separator; ++word) {
        words.push_back(*word == "--vary" && word + 1 != separator ? "--vary=" + *++word : *word);
    }
    const Options options = Options::parse(words, known);
    if (options.has("help")) {
        std::cout << kUsage << Options::help(known) << kExamples;
        return 0;
    }
    require_program(options);
    check(options);

    // Loaded by its path, so that neither the current folder nor PYTHONPATH has a say, and the points inherit nothing.
    Arguments command{"-c",
                      "import runpy, sys; sys.path[0] = sys.argv.pop(1); "
                      "runpy.run_module('ascsim_sweep', run_name='__main__')",
                      (installation_root() / "share" / "ascsim" / "tools").string()};
    const Arguments request = request_of(options);
    command.insert(command.end(), request.begin(), request.end());
    for (auto word = separator; word != arguments.end() && ++word != arguments.end();) {
        command.push_back("argument=" + *word);
    }
    become_python(command);
}

const CommandRegistration kRegistration{{"sweep", "run a program over platforms, keys and macros", run}};

}  // namespace
}  // namespace ascsim::cli
