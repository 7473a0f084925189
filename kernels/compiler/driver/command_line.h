// Sorts the vendor compiler's flags by the step that needs them.
#pragma once

#include <string>
#include <vector>

namespace ascsim::compiler {

enum class Language : std::uint8_t { AscendC, Cxx, C };

struct Source {
    std::string path;
    Language language = Language::AscendC;
};

struct CommandLine {
    // Where the build stops: -E, -fsyntax-only, -c, or nowhere.
    enum class Goal : std::uint8_t { Text, Syntax, Object, Program };

    std::vector<Source> sources;
    std::vector<std::string> preprocess_flags;
    std::vector<std::string> host_macros;    // -D and -U between -Xhost-start and -Xhost-end
    std::vector<std::string> device_macros;  // and between -Xaicore-start and -Xaicore-end
    std::vector<std::string> compile_flags;
    std::vector<std::string> link_flags;  // objects and libraries too, in order
    std::vector<std::string> inputs;      // every file that the line names for reading
    std::string output;
    std::string dependency_file;  // what -MD writes; empty if it has the default name
    std::string launch_headers;   // a folder for the aclrtlaunch_KERNEL.h files
    std::string product;          // what --npu-soc or --npu-arch names
    Goal goal = Goal::Program;
    bool lists_dependencies = false;  // -MD, -MMD, -M or -MM
    bool lists_system_headers = true;
    bool prints_dependencies = false;  // in place of the text
    bool names_target = false;         // -MT or -MQ
    bool static_library = false;
    bool auto_sync = true;
    bool frees_scratch = false;
    bool frees_spill = false;
    bool drops_cache = false;
    bool fuses = true;
};

// Throws UsageError.
CommandLine parse_command_line(const std::vector<std::string>& arguments);

}  // namespace ascsim::compiler
