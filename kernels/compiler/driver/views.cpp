#include "kernels/compiler/driver/views.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "kernels/compiler/driver/tokens.h"
#include "kernels/compiler/marks.h"
#include "models/spec/files.h"
#include "models/spec/text.h"

namespace ascsim::compiler {
namespace {

using Words = std::vector<std::string>;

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
        if (const SourceFile& file = tokens.file_of(i); file.is_users) {
            files.insert(file.path);
        }
    }
    return files;
}

Words common_macros(const CommandLine& line, const ChipSpec& spec) {
    Words macros{"-D__CCE__",
                 "-DASCSIM_ARCH=" + std::to_string(spec.chip.arch),
                 "-DASCSIM_PRODUCT=\"" + line.product + "\"",
                 std::string("-DASCSIM_AUTO_SYNC=") + (line.auto_sync ? "1" : "0"),
                 std::string("-DASCSIM_FREES_SCRATCH=") + (line.frees_scratch ? "1" : "0"),
                 std::string("-DASCSIM_FREES_SPILL=") + (line.frees_spill ? "1" : "0"),
                 std::string("-DASCSIM_DROPS_CACHE=") + (line.drops_cache ? "1" : "0"),
                 std::string("-DASCSIM_FUSES=") + (line.fuses ? "1" : "0"),
                 "-DASCSIM_VECTOR_CORES_PER_CORE=" + std::to_string(spec.chip.vector_cores_per_core),
                 "-DASCSIM_UB_RESERVED_BYTES=" + std::to_string(spec.memory(Space::UB).reserved_bytes)};
    for (const auto& [name, space] : {std::pair{"UB", Space::UB},
                                      {"L1", Space::L1},
                                      {"L0A", Space::L0A},
                                      {"L0B", Space::L0B},
                                      {"L0C", Space::L0C},
                                      {"BT", Space::BT},
                                      {"FB", Space::FB}}) {
        macros.push_back(std::string("-DASCSIM_") + name + "_BYTES=" + std::to_string(spec.size_of(space)));
    }
    return macros;
}

}  // namespace

ViewMacros macros_for(const CommandLine& line, const ChipSpec& spec) {
    const std::uint64_t arch = spec.chip.arch;
    const std::string family = arch == 1001   ? "C100"
                               : arch == 2002 ? "M200"
                               : arch == 3002 ? "M300"
                               : arch == 2201 ? "C220"
                                              : "C310";
    ViewMacros macros{
        common_macros(line, spec),
        {"-D__NPU_HOST__", "-D__ASC_NPU_HOST__"},
        {"-D__NPU_DEVICE__", "-D__CCE_IS_AICORE__", "-D__NPU_ARCH__=" + std::to_string(arch),
         "-D__CCE_AICORE__=" + family.substr(1), "-D__DAV_" + family + (spec.has_cube() ? "__" : "_VEC__")}};
    macros.host.insert(macros.host.end(), line.host_macros.begin(), line.host_macros.end());
    macros.device.insert(macros.device.end(), line.device_macros.begin(), line.device_macros.end());
    if (spec.is_split()) {
        macros.vector = {"-D__DAV_VEC__", "-D__DAV_" + family + "_VEC__", "-DSPLIT_CORE_VEC", "-DASCSIM_VECTOR_PASS"};
        macros.cube = {"-D__DAV_CUBE__", "-D__DAV_" + family + "_CUBE__", "-DSPLIT_CORE_CUBE", "-DASCSIM_CUBE_PASS"};
    }
    return macros;
}

Distinctions distinctions_in(std::string_view preprocessed, const CommandLine& line) {
    std::string text = join(line.preprocess_flags, " ");
    for (const std::string& file : user_files(preprocessed)) {
        std::error_code ignored;
        text += std::filesystem::is_regular_file(file, ignored) ? read_file(file) : "";
    }
    const auto names = [&](std::initializer_list<const char*> macros) {
        return std::any_of(macros.begin(), macros.end(),
                           [&](const char* macro) { return text.find(macro) != std::string::npos; });
    };
    const bool cores =
        names({"__DAV_CUBE__", "__DAV_VEC__", "0_CUBE__", "0_VEC__", "SPLIT_CORE_CUBE", "SPLIT_CORE_VEC"});
    const bool sides = cores || line.host_macros != line.device_macros ||
                       names({"__NPU_", "__ASC_NPU_HOST__", "__CCE_AICORE__", "__CCE_IS_AICORE__", "__DAV_"});
    // In the vendor's CPU mode the whole program is one ordinary compile.
    const bool debugs_on_cpu = preprocessed.find(marks::kCpuDebug) != std::string_view::npos;
    return {sides && !debugs_on_cpu, cores || names({"g_coreType"})};
}

}  // namespace ascsim::compiler
