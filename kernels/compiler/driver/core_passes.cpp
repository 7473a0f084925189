#include "kernels/compiler/driver/core_passes.h"

#include <filesystem>
#include <set>

#include "kernels/compiler/driver/subprocess.h"
#include "kernels/compiler/driver/tokens.h"
#include "models/spec/text.h"

namespace ascsim::compiler {
namespace {

// The preprocessor has taken the conditions out, so the files themselves are read.
std::set<std::string> user_files(std::string_view preprocessed) {
    std::string markers;
    for (std::size_t at = 0; at < preprocessed.size();) {
        const std::string_view line = preprocessed.substr(at, preprocessed.find('\n', at) - at);
        if (line.substr(0, 5) == "# 1 \"") {
            markers.append(line).append("\nfile\n");
        }
        at += line.size() + 1;
    }
    const Tokens tokens(markers);
    std::set<std::string> files;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (!tokens.file_of(i).is_system) {
            files.insert(tokens.file_of(i).path);
        }
    }
    return files;
}

}  // namespace

bool tests_core_kind(std::string_view preprocessed) {
    for (const std::string& file : user_files(preprocessed)) {
        std::error_code ignored;
        const std::string text = std::filesystem::is_regular_file(file, ignored) ? read_file(file) : "";
        for (const char* name : {"g_coreType", "__DAV_CUBE__", "__DAV_VEC__", "0_CUBE__", "0_VEC__", "SPLIT_CORE_"}) {
            if (text.find(name) != std::string::npos) {
                return true;
            }
        }
    }
    return false;
}

std::vector<std::string> core_macros(const ChipSpec& spec, CoreKind kind) {
    const std::uint64_t arch = spec.chip.arch;
    const std::string family = arch == 1001   ? "C100"
                               : arch == 2002 ? "M200"
                               : arch == 3002 ? "M300"
                               : arch == 2201 ? "C220"
                                              : "C310";
    if (kind == CoreKind::Coupled) {
        return {"-D__DAV_" + family + (spec.has_cube() ? "__" : "_VEC__")};
    }
    const std::string unit = kind == CoreKind::Cube ? "CUBE" : "VEC";
    return {"-D__DAV_" + unit + "__", "-D__DAV_" + family + "_" + unit + "__", "-DSPLIT_CORE_" + unit,
            kind == CoreKind::Cube ? "-DASCSIM_CUBE_PASS" : "-DASCSIM_VECTOR_PASS"};
}

}  // namespace ascsim::compiler
