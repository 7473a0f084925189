#include "platforms/loader/installation.h"

#include <dlfcn.h>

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
    static const std::filesystem::path root = find_root();
    return root;
}

const char* version() { return ASCSIM_VERSION; }

}  // namespace ascsim
