#include "kernels/compiler/driver/build.h"

#include <algorithm>
#include <iostream>
#include <set>

#include "kernels/compiler/driver/dependencies.h"
#include "kernels/compiler/driver/toolchain.h"
#include "models/spec/text.h"
#include "platforms/loader/platform.h"

namespace ascsim::compiler {
namespace {

namespace fs = std::filesystem;
using Goal = CommandLine::Goal;
using Words = std::vector<std::string>;

// The files that -l may stand for in the folders that -L names.
Words libraries_of(const Words& flags) {
    Words files;
    for (const std::string& folder : flags) {
        for (const std::string& library : flags) {
            if (folder.rfind("-L", 0) == 0 && library.rfind("-l", 0) == 0) {
                const fs::path place = folder.substr(2);
                files.insert(files.end(), {place / ("lib" + library.substr(2) + ".so"),
                                           place / ("lib" + library.substr(2) + ".a"), place / library.substr(3)});
            }
        }
    }
    return files;
}

class Build {
public:
    explicit Build(const CommandLine& line) : line_(line), toolchain_(line, load_platform(line.product).spec) {}

    void run() {
        const std::string program = line_.output.empty() && line_.goal == Goal::Program ? "a.out" : line_.output;
        outputs_ = {program, line_.dependency_file};
        for (const Source& source : line_.sources) {
            outputs_.insert(outputs_.end(), {object_of(source), dependency_file_of(source)});
        }
        protect(line_.inputs);
        protect(libraries_of(line_.link_flags));
        protect_sources();
        for (const Source& source : line_.sources) {
            const std::string object = line_.goal == Goal::Object
                                           ? object_of(source)
                                           : (scratch_ / (std::to_string(objects_.size()) + ".o")).string();
            source.language == Language::AscendC ? compile(source, object) : compile_plain(source, object);
            objects_.push_back(object);
        }
        if (line_.goal == Goal::Text) {
            line_.output.empty() || line_.output == "-" ? void(std::cout << text_) : write_file(line_.output, text_);
        } else if (line_.goal == Goal::Program) {
            line_.static_library ? archive() : toolchain_.link(objects_, program);
        }
    }

private:
    std::string object_of(const Source& source) const {
        return !line_.output.empty() || line_.goal != Goal::Object ? line_.output
                                                                   : fs::path(source.path).stem().string() + ".o";
    }

    std::string dependency_file_of(const Source& source) const {
        if (!line_.lists_dependencies || line_.prints_dependencies || !line_.dependency_file.empty()) {
            return line_.dependency_file;
        }
        return (line_.output.empty() ? fs::path(source.path).filename() : fs::path(line_.output))
            .replace_extension(".d");
    }

    void protect(const Words& inputs) const {
        for (const std::string& output : outputs_) {
            std::error_code ignored;
            if (fs::is_regular_file(output, ignored) &&
                std::any_of(inputs.begin(), inputs.end(),
                            [&](const std::string& input) { return fs::equivalent(input, output, ignored); })) {
                throw UsageError(output + " is an input of this build, and would be overwritten; name another output");
            }
        }
    }

    // As in `ascsim-cc -o add.asc main.asc`, where the name after -o was forgotten. What -E wrote may be
    // written again: it starts with a line marker.
    void protect_sources() const {
        static const std::set<std::string> extensions{".asc", ".cce", ".cpp", ".cc", ".cxx", ".c", ".h", ".hpp"};
        for (const std::string& output : outputs_) {
            std::error_code ignored;
            if (extensions.count(lower_case(fs::path(output).extension())) != 0 &&
                fs::is_regular_file(output, ignored) && read_file(output).rfind("# 1 \"", 0) != 0) {
                throw UsageError(output + " is a source file, and would be overwritten; name another output");
            }
        }
    }

    void compile(const Source& source, const std::string& object) {
        const bool has_target = !object_of(source).empty() && !line_.prints_dependencies;
        const Preprocessed text = toolchain_.preprocess(
            source.path, has_target ? object_of(source) : fs::path(source.path).stem().string() + ".o", scratch_);
        protect(prerequisites_of(text.rule));
        std::cerr << text.warnings;
        const std::string rule_file = line_.lists_dependencies ? dependency_file_of(source) : "";
        if (!rule_file.empty()) {
            write_file(rule_file, text.rule);
        }
        if (line_.prints_dependencies) {
            text_ += rule_file.empty() ? text.rule : "";
        } else if (line_.goal == Goal::Text) {
            text_ += toolchain_.translate(text.views).device;
        } else {
            const std::string wanted = line_.goal == Goal::Syntax ? "" : object;
            std::cerr << toolchain_.compile(text.views, toolchain_.translate(text.views), wanted, scratch_).warnings;
        }
    }

    void compile_plain(const Source& source, const std::string& object) {
        toolchain_.compile_plain(source, object);
        text_ += line_.goal == Goal::Text && fs::exists(object) ? read_file(object) : "";
    }

    void archive() const {
        if (line_.output.empty()) {
            throw UsageError("-lib needs -o, with the name of the library");
        }
        fs::remove(line_.output);
        Words command{"ar", "qcs", line_.output};
        command.insert(command.end(), objects_.begin(), objects_.end());
        std::copy_if(line_.link_flags.begin(), line_.link_flags.end(), std::back_inserter(command),
                     [](const std::string& word) { return fs::path(word).extension() == ".o"; });
        if (run_program(command) != 0) {
            throw BuildError{};
        }
    }

    const CommandLine& line_;
    const Toolchain toolchain_;
    const TemporaryFolder scratch_;
    Words outputs_;
    Words objects_;
    std::string text_;
};

}  // namespace

void build(const CommandLine& line) {
    if (line.sources.empty() && line.link_flags.empty()) {
        throw UsageError("no source is given; see --help");
    }
    if (line.goal == Goal::Object && line.sources.size() > 1 && !line.output.empty()) {
        throw UsageError("-c with -o takes one source");
    }
    Build(line).run();
}

}  // namespace ascsim::compiler
