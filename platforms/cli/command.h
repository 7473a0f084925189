// The subcommands of `ascsim`. Each lives in its own file and registers itself.
#pragma once

#include <string>
#include <vector>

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
// Replaces this process with the Python of python_program(). Throws UsageError if there is none.
[[noreturn]] void become_python(Arguments arguments);
// Turns `run` of a workload into `run` of the workloads' program. `after` starts with "--". Throws UsageError.
Arguments workload_command(const Options& options, Arguments before, const Arguments& after);

}  // namespace ascsim::cli
