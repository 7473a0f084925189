// ascsim run, and ascsim build, which stops short of running.
#include <unistd.h>

#include <boost/json/array.hpp>
#include <boost/json/value.hpp>
#include <iostream>

#include "kernels/compiler/driver/build_cache.h"
#include "kernels/workloads/workload.h"
#include "models/output/report.h"
#include "models/spec/text.h"
#include "platforms/cli/command.h"
#include "platforms/device/simulation.h"
#include "platforms/loader/installation.h"
#include "platforms/loader/platform.h"

namespace ascsim::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kRunUsage = R"(usage: ascsim run PROGRAM [OPTIONS] [-- ARGUMENTS]

PROGRAM is an .asc or .cpp source, an executable built by ascsim-cc, a .py file, or an operator project:
a folder with op_host and op_kernel, whose ARGUMENTS are NAME=VALUE for its inputs, attributes and outputs.
It may also be a workload: the config.json of a language model, or a SCALE-Sim topology in a .csv file.
The exit status is the program's own, 2 for bad input, or 3 if the kernel broke a rule.

)";
constexpr const char* kRunExamples = R"(
Examples:
  ascsim run config.json --no-data -- phase=decode batch=8 tokens=4096
  ascsim run add.asc -DTILE=1024 --vcd
  ascsim run matmul.asc -p Ascend910B4 --set l0c.size_bytes=256KiB -o bigger-l0c
  ascsim run my_op -- x=float16:33x100 y=y.npy alpha=0.5
)";

Options parse(const Arguments& arguments, const char* usage, const char* examples) {
    std::vector<OptionSpec> known = run_options();
    for (const OptionSpec& option : compiler_options()) {
        known.push_back(option);
    }
    known.push_back({"help,h", nullptr, "print this help"});
    Options options = Options::parse(arguments, known);
    if (options.has("help")) {
        std::cout << usage << Options::help(known) << examples;
    } else {
        require_program(options);
    }
    return options;
}

int report_build_error(const Options& options, const compiler::BuildError& error) {
    boost::json::object report = output::start_report(platform_of(options, "atlas-a2").name);
    report["compile_error"] = true;
    for (const auto& broken : error.broken_rules) {
        report["faults"].as_array().push_back({{"rule", broken.rule},
                                               {"severity", "error"},
                                               {"file", analysis::valid_utf8(broken.file)},
                                               {"line", broken.line},
                                               {"message", broken.message},
                                               {"fix", broken.fix},
                                               {"related", boost::json::array()}});
    }
    output::write_report(report, take_output_folder(options).path());
    return error.exit_status();
}

// Runs a file under asctile's launcher, with this installation's package first on the path.
Arguments python_arguments(const fs::path& program) {
    const char* inherited = std::getenv("PYTHONPATH");
    const std::string path = (installation_root() / "share" / "ascsim" / "python").string() +
                             (inherited == nullptr || *inherited == 0 ? "" : std::string(":") + inherited);
    setenv("PYTHONPATH", path.c_str(), 1);
    setenv("ASCSIM_ROOT", installation_root().c_str(), 1);
    return {"-P", "-m", "asc", program.string()};
}

int run(const Arguments& arguments) {
    const auto separator = std::find(arguments.begin(), arguments.end(), "--");
    const Options options = parse({arguments.begin(), separator}, kRunUsage, kRunExamples);
    if (options.has("help")) {
        return 0;
    }
    if (workloads::is_workload(options.positional()[0])) {
        return dispatch(workload_command(options, {arguments.begin(), separator}, {separator, arguments.end()}));
    }
    const fs::path program = options.positional()[0];
    if (is_project(program)) {
        Options chosen = options;
        try {
            run_project(chosen, {separator + (separator == arguments.end() ? 0 : 1), arguments.end()});
            return 0;
        } catch (const compiler::BuildError& error) {
            return report_build_error(chosen, error);
        } catch (const compiler::DialectError&) {
            report_build_error(chosen, {});
            throw;
        }
    }
    const std::string extension = lower_case(program.extension().string());
    Arguments command;
    if (extension == ".asc" || extension == ".cpp" || extension == ".cc") {
        try {
            command = {build(options).string()};
        } catch (const compiler::BuildError& error) {
            return report_build_error(options, error);
        } catch (const compiler::DialectError&) {
            report_build_error(options, {});
            throw;
        }
    } else if (options.has("define") || options.has("include") || options.has("compiler-flag") ||
               options.has("cce-auto-sync")) {
        throw UsageError("compiler options need an .asc or .cpp source, but the program is " + program.string());
    } else if (extension == ".py") {
        command = python_arguments(program);
    } else if (access(program.c_str(), X_OK) == 0) {
        command = {fs::absolute(program).string()};
    } else {
        throw UsageError(program.string() + " is neither an .asc, .cpp or .py source nor an executable");
    }
    command.insert(command.end(), separator + (separator == arguments.end() ? 0 : 1), arguments.end());
    setenv("ASCSIM_OPTIONS", options.for_environment().c_str(), 1);
    // The state of all cores is spread over more small pages than the host's TLB holds.
    setenv("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1", 0);
    if (extension == ".py") {
        become_python(command);
    }
    compiler::become_program(command);
}

int build_only(const Arguments& arguments) {
    const Options options = parse(arguments,
                                  "usage: ascsim build SOURCE [OPTIONS]\n\nBuilds as `run` does, and prints the path "
                                  "of the cached executable.\n\n",
                                  "\nExample:\n  gdb \"$(ascsim build add.asc -X-g)\"\n");
    try {
        std::cout << (options.has("help") ? "" : build(options).string() + "\n");
        return 0;
    } catch (const compiler::BuildError& error) {
        return error.exit_status();
    }
}

const CommandRegistration kRun{{"run", "build a kernel program and run it on the simulated chip", run}};
const CommandRegistration kBuild{
    {"build", "build a source into the cache and print the executable's path", build_only}};

}  // namespace

std::vector<OptionSpec> compiler_options() {
    return {{"define,D", "NAME[=VALUE]", "define a macro"},
            {"include,I", "DIR", "search a folder for headers"},
            {"compiler-flag,X", "FLAG", "pass a flag to ascsim-cc, as in -X-g"},
            {"cce-auto-sync", "on|off", "automatic synchronisation (default: on)"}};
}

Arguments compiler_flags(const Options& options, const ChipSpec& spec) {
    Arguments flags{"--npu-arch=dav-" + std::to_string(spec.chip.arch),
                    "--cce-auto-sync=" + options.text("cce-auto-sync", "on")};
    for (const auto& [name, prefix] : {std::pair{"define", "-D"}, {"include", "-I"}, {"compiler-flag", ""}}) {
        for (const std::string& value : options.all(name)) {
            flags.push_back(prefix + value);
        }
    }
    return flags;
}

fs::path build(const Options& options) {
    if (is_project(options.positional()[0])) {
        return build_host_code(options);
    }
    const ChipSpec spec = platform_of(options, "atlas-a2");
    return compiler::build_cached(compiler::parse_command_line(compiler_flags(options, spec)), spec,
                                  options.positional()[0]);
}

void become_python(Arguments arguments) {
    arguments.insert(arguments.begin(), python_program());
    try {
        compiler::become_program(arguments);
    } catch (const UsageError& error) {
        throw UsageError(std::string(error.what()) +
                         "; install Python 3.11 or later with numpy (Debian: apt install python3-numpy), or name it in "
                         "ASCSIM_PYTHON");
    }
}

void require_program(const Options& options) {
    if (options.positional().size() != 1) {
        throw UsageError(options.positional().empty()
                             ? "no program is given; see --help"
                             : "\"" + options.positional()[1] +
                                   "\" follows the program; put the program's own arguments after --");
    }
    const std::string& program = options.positional()[0];
    if (!fs::is_regular_file(program) && !is_project(program)) {
        throw UsageError(program +
                         (fs::is_directory(program)
                              ? ": a folder is run as an operator project, and needs op_host and op_kernel in it"
                              : ": no such file"));
    }
}

}  // namespace ascsim::cli
