// ascsim compare
#include <iostream>

#include "models/output/comparison.h"
#include "models/spec/text.h"
#include "platforms/cli/command.h"
#include "platforms/device/options.h"

namespace ascsim::cli {
namespace {

constexpr std::uint64_t kDefaultLines = 8;

int compare(const Arguments& arguments) {
    const std::vector<OptionSpec> known{{"lines", "N", "list up to N source lines per launch (default: 8)"},
                                        {"help,h", nullptr, "print this help"}};
    const Options options = Options::parse(arguments, known);
    if (options.has("help")) {
        std::cout << "usage: ascsim compare DIR DIR\n\nSays what changed between two runs: by launch, pipe and source "
                     "line.\n\n"
                  << Options::help(known)
                  << "\nExample:\n  ascsim run add.asc -o before\n  ascsim run add.asc -DTILE=4096 -o after\n"
                     "  ascsim compare before after\n";
        return 0;
    }
    if (options.positional().size() != 2) {
        throw UsageError("compare takes two output folders, but is given " +
                         std::to_string(options.positional().size()) + "; see --help");
    }
    std::cout << output::compare_runs(options.positional()[0], options.positional()[1],
                                      options.number("lines", kDefaultLines));
    return 0;
}

const CommandRegistration kCompare{{"compare", "say what changed between two runs", compare}};

}  // namespace
}  // namespace ascsim::cli
