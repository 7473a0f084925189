#include <iomanip>
#include <iostream>
#include <map>

#include "models/spec/text.h"
#include "platforms/cli/command.h"
#include "platforms/loader/installation.h"

namespace ascsim::cli {
namespace {

constexpr const char* kClosingHelp = R"(
Exit status, unless a command's own help says otherwise:
  0, or the program's own   no error was found
  2                         bad input: an option, a file, or a source that does not compile
  3                         the kernel broke a rule, or the RTL failed

Environment:
  ASCSIM_OPTIONS            options of `run`, for a built program or a Python script that is started by itself
  ASCSIM_CACHE_DIR          the build cache (default: $XDG_CACHE_HOME/ascsim, else ~/.cache/ascsim)
  ASCSIM_CLANG              the clang 19 that compiles kernels
  ASCSIM_PYTHON             the Python for sweeps and .py programs (default: that of $VIRTUAL_ENV, else of the
                            checkout's .venv, else python3)
  ASCSIM_ROOT               the prefix or build folder that `import ascsim` uses
  ASCEND_GLOBAL_LOG_LEVEL   from 0 to 3: the least level of an operator's log lines that is shown

Examples:
  ascsim run add.asc -p atlas-350 --vcd
  ascsim platforms atlas-a2

`ascsim COMMAND --help` says more; `ascsim --version` prints the version.
)";

std::map<std::string, Command>& commands() {
    static std::map<std::string, Command> all;
    return all;
}

void print_help(std::ostream& out) {
    out << "usage: ascsim COMMAND [ARGUMENTS]\n\nRuns Ascend C and asctile kernels on a SystemC model of the Ascend AI "
           "Core.\n\n";
    for (const auto& [name, command] : commands()) {
        out << "  " << std::left << std::setw(14) << name << command.summary << '\n';
    }
    out << kClosingHelp;
}

}  // namespace

int dispatch(const Arguments& words) {
    if (words.empty() || words[0] == "--help" || words[0] == "-h") {
        print_help(words.empty() ? std::cerr : std::cout);
        return words.empty() ? 2 : 0;
    }
    if (words[0] == "--version") {
        std::cout << "ascsim " << version() << '\n';
        return 0;
    }
    std::vector<std::string> names;
    for (const auto& [name, command] : commands()) {
        if (name == words[0]) {
            return command.run({words.begin() + 1, words.end()});
        }
        names.push_back(name);
    }
    throw UsageError("unknown command \"" + words[0] + "\"; did you mean \"" + nearest(words[0], names) + "\"?");
}

CommandRegistration::CommandRegistration(const Command& command) noexcept { commands().emplace(command.name, command); }

}  // namespace ascsim::cli

int main(int argc, char** argv) {
    try {
        return ascsim::cli::dispatch({argv + 1, argv + argc});
    } catch (const std::exception& error) {
        std::cerr << "ascsim: error: " << error.what() << '\n';
        return 2;
    }
}
