#include "kernels/compiler/driver/subprocess.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

#include "models/spec/text.h"

namespace ascsim::compiler {
namespace {

std::vector<char*> argv_of(const std::vector<std::string>& command) {
    std::vector<char*> argv;
    argv.reserve(command.size() + 1);
    for (const std::string& word : command) {
        argv.push_back(const_cast<char*>(word.c_str()));
    }
    argv.push_back(nullptr);
    return argv;
}

[[noreturn]] void cannot(const char* verb, const std::string& what, int error) {
    throw UsageError(std::string("cannot ") + verb + " " + what + ": " + std::strerror(error));
}

}  // namespace

int run_program(const std::vector<std::string>& command, const std::filesystem::path& error_file) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (!error_file.empty()) {
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, error_file.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                         0600);
    }
    pid_t child = 0;
    const int error = posix_spawnp(&child, command[0].c_str(), &actions, nullptr, argv_of(command).data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        cannot("run", command[0], error);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void become_program(const std::vector<std::string>& command) {
    execvp(command[0].c_str(), argv_of(command).data());
    cannot("run", command[0], errno);
}

TemporaryFolder::TemporaryFolder(const std::filesystem::path& parent) {
    std::string name = (parent / "ascsim-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) {
        cannot("make a temporary folder in", parent.string(), errno);
    }
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

}  // namespace ascsim::compiler
