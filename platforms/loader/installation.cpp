#include "platforms/loader/installation.h"

#include <dlfcn.h>

#include <cstdlib>

namespace ascsim {
namespace {

std::filesystem::path find_root() {
    // This code is either in lib/libascsim.so or linked into a program in bin/.
    static const char kAnchor = 0;
    Dl_info info{};
    const bool in_library = dladdr(&kAnchor, &info) != 0 &&
                            std::filesystem::path(info.dli_fname).filename().string().rfind("libascsim.", 0) == 0;
    return std::filesystem::canonical(in_library ? info.dli_fname : "/proc/self/exe").parent_path().parent_path();
}

}  // namespace

const std::filesystem::path& installation_root() {
    // Never destroyed: a program that launches nothing first needs it while it exits.
    static const auto* root = new std::filesystem::path(find_root());
    return *root;
}

const char* version() { return ASCSIM_VERSION; }

std::string python_program() {
    if (const char* chosen = std::getenv("ASCSIM_PYTHON"); chosen != nullptr && *chosen != 0) {
        return chosen;
    }
    const char* active = std::getenv("VIRTUAL_ENV");
    const std::filesystem::path python =
        (active != nullptr ? active : installation_root().parent_path() / ".venv") / "bin" / "python3";
    std::error_code ignored;
    return std::filesystem::exists(python, ignored) ? python.string() : "python3";
}

}  // namespace ascsim
