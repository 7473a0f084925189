#include "kernels/acl/operators/variant.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "kernels/acl/operators/registry.h"
#include "models/spec/files.h"
#include "models/spec/text.h"
#include "platforms/loader/installation.h"

namespace ascsim::operators {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

fs::path run_build_command(const Words& words) {
    Words command{(installation_root() / "bin" / "ascsim").string(), "build"};
    command.insert(command.end(), words.begin(), words.end());
    std::vector<char*> argv(command.size() + 1);
    std::transform(command.begin(), command.end(), argv.begin(), [](std::string& word) { return word.data(); });
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        throw UsageError("cannot run " + command[0] + ": " + std::strerror(errno));
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    pid_t child = 0;
    const int error = posix_spawn(&child, argv[0], &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    std::string output;
    char piece[256];
    for (ssize_t bytes = 0; (bytes = TEMP_FAILURE_RETRY(read(ends[0], piece, sizeof piece))) > 0;) {
        output.append(piece, bytes);
    }
    close(ends[0]);
    if (error != 0) {
        throw UsageError("cannot run " + command[0] + ": " + std::strerror(error));
    }
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    if (output.empty()) {
        throw BuildFailure{WIFEXITED(status) && WEXITSTATUS(status) == 3 ? 3 : 2};
    }
    return output.substr(0, output.size() - 1);
}

std::string entry_name_of(const Operator& op) {
    const std::string& stated = op.registered->config.kernel_name;
    return stated.empty() ? snake_case(op.type) : stated;
}

// Lower is better, and 0 means that the file is not a candidate.
int rank_of(const fs::path& file, const Operator& op) {
    const std::string& stated = op.registered->config.kernel_file;
    const std::string usual = snake_case(op.type);
    const bool has_registers = op.family == "ascend950";
    const Words stems{stated, usual + (has_registers ? "_apt" : ""), usual, usual + "_kernel"};
    const auto found = std::find(stems.begin(), stems.end(), file.stem().string());
    const std::string folder = file.parent_path().filename();
    const bool is_for_other_cores = folder.rfind("arch", 0) == 0 && (folder == "arch35") != has_registers;
    if (found != stems.end()) {
        return 1 + static_cast<int>(found - stems.begin()) + (is_for_other_cores ? 10 : 0);
    }
    const std::string text = read_file(file);
    const bool names_it = text.find(" " + entry_name_of(op) + "(") != std::string::npos;
    return text.find("__global__") == std::string::npos ? 0 : names_it ? 20 : 30;
}

// The kernel's structure for a class that the host defines with BEGIN_TILING_DATA_DEF.
void declare(const TilingClass& tiling, std::set<std::string>& declared, std::string& text) {
    if (!declared.insert(tiling.name).second) {
        return;
    }
    std::string members;
    std::string checks;
    bool follows_structure = false;
    for (const TilingField& field : tiling.fields) {
        // The kernel has a TCubeTiling of its own.
        if (field.describe != nullptr && field.describe().name != std::string("TCubeTiling")) {
            declare(field.describe(), declared, text);
        }
        // A library's record is padded to 8 bytes on the host only.
        const std::string type = field.type.substr(field.type.rfind(':') + 1);
        members += fmt::format("{}{} {}{}; ",
                               (field.is_structure || follows_structure) && field.offset % 8 == 0 ? "alignas(8) " : "",
                               type, field.name, field.count != 0 ? fmt::format("[{}]", field.count) : "");
        checks +=
            fmt::format("static_assert(__builtin_offsetof({}, {}) == {}); ", tiling.name, field.name, field.offset);
        follows_structure = field.is_structure;
    }
    text += fmt::format("struct alignas(8) {} {{ {}}}; {}", tiling.name, members, checks);
}

// The host registers a class as `Type` for all keys, and as `Type_KEY` for one.
std::string tiling_declarations(const Operator& op, std::uint64_t key) {
    const auto& classes = op.registered->tiling_classes;
    std::set<std::string> declared;
    std::string text;
    for (const auto& [name, describe] : classes) {
        if (name == op.type || (name.rfind(op.type + "_", 0) == 0 && std::isdigit(name[op.type.size() + 1]) != 0)) {
            declare(describe(), declared, text);
        }
    }
    for (const std::string& name : {fmt::format("{}_{}", op.type, key), op.type}) {
        if (classes.count(name) != 0) {
            return text + "using AscsimHostTiling_Chosen = " + classes.at(name)().name + ";";
        }
    }
    return text;
}

Words macros_for(const Operator& op, const Combination& combination, std::uint64_t key) {
    Words names;
    Words macros{fmt::format("-DTILING_KEY_VAR={}UL", key), "-DASCSIM_OPERATOR_KERNEL=\"" + entry_name_of(op) + "\""};
    for (std::size_t i = 0; i < combination.types.size(); ++i) {
        std::string name = (i < op.inputs.size() ? op.inputs[i] : op.outputs[i - op.inputs.size()]).name;
        names.push_back(name);
        if (i >= op.inputs.size() && input_named(op, name)) {
            continue;
        }
        std::transform(name.begin(), name.end(), name.begin(),
                       [](unsigned char letter) { return std::toupper(letter); });
        const ge::DataType type = combination.types[i];
        macros.push_back("-DDTYPE_" + name + "=" + kernel_name_of(type));
        macros.push_back("-DORIG_DTYPE_" + name + "=" +
                         (type == ge::DT_BF16 ? "DT_BF16" : ge::TypeUtils::DataTypeToSerialString(type)));
        // FORMAT_MAX, for an input called max, is taken.
        if (ge::TypeUtils::SerialStringToFormat(name) == ge::FORMAT_RESERVED) {
            macros.push_back("-DFORMAT_" + name + "=FORMAT_" + ge::GetFormatName(combination.formats[i]));
        }
    }
    macros.push_back("-DASCSIM_OPERATOR_ARGUMENTS=\"" + join(names, ", ") + (returns_shapes(op) ? ", shapes" : "") +
                     ", workspace, tiling\"");
    if (const std::string declarations = tiling_declarations(op, key); !declarations.empty()) {
        macros.push_back("-DASCSIM_OPERATOR_TILING=" + declarations);
    }
    return macros;
}

}  // namespace

Builder& builder() {
    static Builder chosen = run_build_command;
    return chosen;
}

bool returns_shapes(const Operator& op) {
    const ops::OpParamDefs& outputs = op.registered->definition.defined_outputs;
    return std::any_of(outputs.begin(), outputs.end(),
                       [](const ops::OpParamDef& output) { return output.has_computed_shape; });
}

fs::path kernel_source_of(const Operator& op) {
    for (const fs::path& place : op.registered->kernel_sources) {
        std::error_code ignored;
        if (fs::is_regular_file(place, ignored)) {
            return place;
        }
        std::multimap<int, fs::path> candidates;
        for (const auto& entry : fs::recursive_directory_iterator(place, ignored)) {
            const fs::path extension = entry.path().extension();
            if ((extension == ".cpp" || extension == ".asc" || extension == ".cc") && entry.is_regular_file(ignored)) {
                candidates.emplace(rank_of(entry, op), entry);
            }
        }
        const auto best = candidates.upper_bound(0);
        if (best != candidates.end() && candidates.count(best->first) == 1) {
            return best->second;
        }
        if (!fs::exists(place, ignored)) {
            throw UsageError("the kernel of " + op.type + " is built from " + place.string() +
                             ", which is not there; put it back, or build the package again");
        }
    }
    const std::string& stated = op.registered->config.kernel_file;
    throw UsageError("the kernel of " + op.type + " cannot be found; put it in op_kernel/" +
                     (stated.empty() ? snake_case(op.type) : stated) + ".cpp");
}

Variant load_variant(const Operator& op, const Combination& combination, std::uint64_t tiling_key) {
    const Words macros = macros_for(op, combination, tiling_key);
    Variant& variant = op.registered->variants[join(macros, " ")];
    if (variant.entry != nullptr) {
        return variant;
    }
    const fs::path source = kernel_source_of(op);
    Words words = platform_words();
    words.insert(words.end(), {source.string(), "-X-shared", "-X-include", "-Xkernel_operator_variant.h",
                               "-I" + source.parent_path().string()});
    for (const fs::path& place : op.registered->kernel_sources) {
        words.push_back("-I" + (fs::is_directory(place) ? place : place.parent_path()).string());
    }
    words.insert(words.end(), macros.begin(), macros.end());
    words.insert(words.end(), op.registered->kernel_options.begin(), op.registered->kernel_options.end());
    void* library = dlopen(builder()(words).c_str(), RTLD_NOW | RTLD_LOCAL);
    void* entry = library != nullptr ? dlsym(library, "ascsim_operator_entry") : nullptr;
    if (entry == nullptr) {
        throw UsageError("cannot load the kernel of " + op.type + ": " + dlerror());
    }
    return variant = {entry_name_of(op), reinterpret_cast<Entry>(entry)};
}

}  // namespace ascsim::operators
