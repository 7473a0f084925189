#include "kernels/compiler/driver/host_sources.h"

#include <algorithm>
#include <map>
#include <set>

#include "models/spec/text.h"

namespace ascsim::compiler {
namespace {

namespace fs = std::filesystem;

// The vendor's repositories keep code for one generation in a folder such as arch35.
bool is_for(const std::string& folder, std::uint64_t arch) {
    const std::multimap<std::uint64_t, std::string> folders{{1001, "arch10"}, {2002, "arch20"}, {2201, "arch22"},
                                                            {2201, "arch32"}, {3002, "arch30"}, {3510, "arch35"}};
    for (auto [entry, end] = folders.equal_range(arch); entry != end; ++entry) {
        if (entry->second == folder) {
            return true;
        }
    }
    return false;
}

// Hand-written aclnn layers and tests lie here too, and are not part of the operator.
void collect(const fs::path& folder, std::uint64_t arch, std::set<fs::path>& sources) {
    std::set<fs::path> generations;
    bool has_own_generation = false;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        const std::string name = entry.path().filename();
        const fs::path extension = entry.path().extension();
        if (!entry.is_directory() || entry.is_symlink()) {
            if ((extension == ".cpp" || extension == ".cc") && name.rfind("aclnn_", 0) != 0 && name[0] != '.') {
                sources.insert(entry);
            }
        } else if (name.rfind("arch", 0) == 0 && std::isdigit(name[4]) != 0 && !is_for(name, arch)) {
            generations.insert(entry);
        } else if (name != "op_api" && name != "tests" && name != "build" && name[0] != '.') {
            has_own_generation = has_own_generation || is_for(name, arch);
            collect(entry, arch, sources);
        }
    }
    // An operator for one generation only is tried as it is.
    if (!has_own_generation && generations.size() == 1 &&
        std::none_of(sources.begin(), sources.end(), [](const fs::path& source) {
            return source.filename().string().find("tiling") != std::string::npos;
        })) {
        collect(*generations.begin(), arch, sources);
    }
}

}  // namespace

void add_host_sources(CommandLine& line, const fs::path& project, std::uint64_t arch) {
    const fs::path folder = fs::canonical(project);
    std::set<fs::path> sources;
    collect(folder / "op_host", arch, sources);
    if (sources.empty()) {
        throw UsageError((project / "op_host").string() +
                         " has no .cpp file; put the OpDef and the tiling function there");
    }
    for (const fs::path& source : sources) {
        line.sources.push_back({source, Language::Cxx});
    }
    std::vector<fs::path> folders{folder / "op_host"};
    // A repository of operators shares headers from its top.
    for (fs::path top = folder; top.has_relative_path() && folders.size() == 1; top = top.parent_path()) {
        if (std::error_code ignored; fs::is_directory(top / "common" / "inc", ignored)) {
            folders.insert(folders.end(), {top, top / "common" / "inc"});
        }
    }
    for (const fs::path& searched : folders) {
        line.preprocess_flags.insert(line.preprocess_flags.end(), {"-I", searched});
    }
    line.preprocess_flags.insert(line.preprocess_flags.end(), {"-idirafter", folder / "op_kernel"});
}

}  // namespace ascsim::compiler
