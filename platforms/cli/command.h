// The subcommands of `ascsim`. Each lives in its own file and registers itself.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "models/spec/chip_spec.h"
#include "platforms/device/options.h"

namespace ascsim::cli {

using Arguments = std::vector<std::string>;

struct Command {
    const char* name;
    const char* summary;
    int (*run)(const Arguments& arguments);  // may throw UsageError
};

class CommandRegistration {
public:
    explicit CommandRegistration(const Command& command) noexcept;
};

// Runs the command that the first word names.
int dispatch(const Arguments& words);

// For the commands that take a PROGRAM.
std::vector<OptionSpec> compiler_options();
void require_program(const Options& options);  // throws UsageError
Arguments compiler_flags(const Options& options, const ChipSpec& spec);
// The next three also throw compiler::BuildError. Of a project, `build` gives the library of its host code.
std::filesystem::path build(const Options& options);
std::filesystem::path build_host_code(const Options& options);
void run_project(Options& options, const Arguments& words);
bool is_project(const std::string& program);
// Replaces this process with the Python of python_program(). Throws UsageError if there is none.
[[noreturn]] void become_python(Arguments arguments);
// Turns `run` of a workload into `run` of the workloads' program. `after` starts with "--". Throws UsageError.
Arguments workload_command(const Options& options, Arguments before, const Arguments& after);

}  // namespace ascsim::cli
