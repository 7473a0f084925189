#include "kernels/compiler/driver/subprocess.h"

#include <unistd.h>

#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/io.hpp>
#include <boost/process/search_path.hpp>
#include <cstring>

#include "models/spec/text.h"

namespace ascsim::compiler {
namespace {

namespace process = boost::process;

[[noreturn]] void cannot(const char* verb, const std::string& what, int error) {
    throw UsageError(std::string("cannot ") + verb + " " + what + ": " + std::strerror(error));
}

}  // namespace

std::filesystem::path find_program(const std::string& name) {
    if (name.find('/') == std::string::npos) {
        return process::search_path(name);
    }
    return access(name.c_str(), X_OK) == 0 ? name : "";
}

int run_program(const std::vector<std::string>& command, const std::filesystem::path& error_file,
                const std::map<std::string, std::string>& variables) {
    process::environment environment = boost::this_process::environment();
    for (const auto& [name, value] : variables) {
        environment[name] = value;
    }
    const auto run = [&](auto... redirections) {
        std::error_code error;
        process::child child(process::exe = find_program(command[0]).string(),
                             process::args = std::vector(command.begin() + 1, command.end()), environment, error,
                             redirections...);
        if (error) {
            cannot("run", command[0], error.value());
        }
        child.wait();
        const int status = child.native_exit_code();
        return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    };
    if (error_file.empty()) {
        return run();
    }
    const std::unique_ptr<FILE, int (*)(FILE*)> errors(std::fopen(error_file.c_str(), "we"), std::fclose);
    if (!errors) {
        cannot("write", error_file.string(), errno);
    }
    return run(process::std_err > errors.get());
}

void become_program(const std::vector<std::string>& command) {
    std::vector<char*> argv(command.size() + 1);
    std::transform(command.begin(), command.end(), argv.begin(),
                   [](const std::string& word) { return const_cast<char*>(word.c_str()); });
    execvp(argv[0], argv.data());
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
