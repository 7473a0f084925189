// Runs programs in temporary folders. No shell is involved, so arguments stay text.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "models/spec/files.h"

namespace ascsim::compiler {

// A bare name is looked up on PATH. Returns an empty path if there is no such program.
std::filesystem::path find_program(const std::string& name);
// Returns the exit status. With `error_file`, stderr goes there. `variables` are added to the environment.
// Throws UsageError if the program cannot start.
int run_program(const std::vector<std::string>& command, const std::filesystem::path& error_file = {},
                const std::map<std::string, std::string>& variables = {});
// Replaces this process. Throws UsageError if the program cannot start.
[[noreturn]] void become_program(const std::vector<std::string>& command);

class TemporaryFolder {
public:
    explicit TemporaryFolder(const std::filesystem::path& parent = std::filesystem::temp_directory_path());
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

private:
    std::filesystem::path path_;
};

}  // namespace ascsim::compiler
