// Operator projects: their part of `ascsim run` and `ascsim build`, and ascsim aclnn.
#include <iostream>

#include "kernels/acl/operators/project.h"
#include "kernels/acl/operators/variant.h"
#include "kernels/compiler/driver/build_cache.h"
#include "kernels/compiler/driver/host_sources.h"
#include "platforms/cli/command.h"
#include "platforms/device/simulation.h"

namespace ascsim::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kUsage = R"(usage: ascsim aclnn PROJECT [OPTIONS] -o DIR
       ascsim aclnn HOST_SOURCE... [OPTIONS] -o DIR

Writes aclnn_NAME.h for each operator. That of a project is all that a program needs to call it.
With host sources, it also writes aclnn_NAME.cpp, for a package that compiles them.

)";
constexpr const char* kExample = R"(
Example:
  ascsim aclnn my_op -o api && ascsim run test_my_op.cpp -Iapi
)";

Arguments build_words(const Options& options) {
    Arguments words;
    for (const char* name : {"define", "include", "compiler-flag", "cce-auto-sync"}) {
        for (const std::string& value : options.all(name)) {
            words.push_back(std::string("--").append(name).append("=").append(value));
        }
    }
    return words;
}

int write_aclnn(const Arguments& arguments) {
    std::vector<OptionSpec> known = compiler_options();
    known.insert(known.end(), {{"output,o", "DIR", "where the files go"}, {"help,h", nullptr, "print this help"}});
    const Options options = Options::parse(arguments, known);
    if (options.has("help")) {
        std::cout << kUsage << Options::help(known) << kExample;
        return 0;
    }
    if (options.positional().empty() || !options.has("output")) {
        throw UsageError("name a project or its host sources, and a folder with -o; see --help");
    }
    const fs::path first = options.positional()[0];
    if (fs::is_directory(first)) {
        require_program(options);
        if (!build_words(options).empty()) {
            throw UsageError(
                "a header for a project holds no compiler options; build a package with CMake to give some");
        }
    }
    try {
        operators::write_aclnn(build_host_code(options), fs::is_directory(first) ? fs::canonical(first) : "",
                               options.text("output"));
        return 0;
    } catch (const compiler::BuildError& error) {
        return error.exit_status();
    }
}

const CommandRegistration kRegistration{{"aclnn", "write the aclnn calls of an operator project", write_aclnn}};

}  // namespace

bool is_project(const std::string& program) { return operators::Project::is_one(program); }

fs::path build_host_code(const Options& options) {
    const ChipSpec spec = platform_of(options, "atlas-a2");
    compiler::CommandLine line = compiler::parse_command_line(compiler_flags(options, spec));
    for (const std::string& name : options.positional()) {
        if (is_project(name)) {
            compiler::add_host_sources(line, name, spec.chip.arch);
        } else {
            line.sources.push_back({name, compiler::Language::Cxx});
        }
    }
    return compiler::build_host_library(std::move(line), spec);
}

void run_project(Options& options, const Arguments& words) {
    operators::builder() = [](const Arguments& request) {
        std::vector<OptionSpec> known = compiler_options();
        known.insert(known.end(), run_options().begin(), run_options().end());
        return build(Options::parse(request, known));
    };
    const fs::path folder = options.positional()[0];
    const Arguments build_options = build_words(options);
    // The host code may ask about the platform as soon as it is loaded.
    setenv("ASCSIM_OPTIONS", options.for_environment().c_str(), 1);
    if (!options.has("platform")) {
        options.set("platform", {operators::default_platform(folder, build_options, operators::chosen_type(words))});
        setenv("ASCSIM_OPTIONS", options.for_environment().c_str(), 1);
    }
    operators::run_from_words(operators::Project(folder, build_options), words, !options.has("no-data"));
}

}  // namespace ascsim::cli
