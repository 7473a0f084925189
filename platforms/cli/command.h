// The subcommands of `ascsim`. Each lives in its own file and registers itself.
#pragma once

#include <string>
#include <vector>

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

}  // namespace ascsim::cli
