#include "kernels/compiler/driver/build_cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <optional>
#include <sstream>

#include "kernels/compiler/driver/dependencies.h"
#include "models/spec/text.h"
#include "platforms/loader/installation.h"

namespace ascsim::compiler {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kMaxBytes = 1U << 30U;
constexpr std::size_t kMaxEntries = 4000;
constexpr const char* kNoUndefined = "-Wl,--no-undefined";

// Marks a file as used, so that it is not trimmed. Returns false if it is gone.
bool touch(const fs::path& file) {
    std::error_code missing;
    fs::last_write_time(file, fs::file_time_type::clock::now(), missing);
    return !missing;
}

// What compiling a source gave. `file` is a program, or an object if the user's own objects or libraries are linked in.
struct Entry {
    std::string file;
    std::string warnings;
};

// A manifest holds an entry, then the record of what went into it.
std::optional<Entry> look_up(const fs::path& manifest) {
    std::ifstream in(manifest);
    Entry entry;
    in >> entry.file >> std::quoted(entry.warnings);
    const bool holds = in && inputs_are_unchanged(in) && touch(manifest.parent_path() / entry.file) && touch(manifest);
    return holds ? std::optional(entry) : std::nullopt;
}

// Drops what was used longest ago. A running program survives the removal of its file.
void trim(const fs::path& folder) {
    std::vector<std::pair<fs::file_time_type, fs::path>> entries;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(folder)) {
        entries.emplace_back(entry.last_write_time(ignored), entry.path());
    }
    std::sort(entries.rbegin(), entries.rend());
    std::uintmax_t bytes = 0;
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const auto& [used, path] = entries[i];
        std::error_code not_a_file;
        const std::uintmax_t size = fs::file_size(path, not_a_file);
        bytes += not_a_file ? 0 : size;
        // A folder is some build's scratch; after a day it was killed.
        const bool stale = not_a_file ? fs::file_time_type::clock::now() - used > std::chrono::hours(24)
                                      : i > 1 && (bytes > kMaxBytes || i >= kMaxEntries);
        if (stale) {
            fs::remove_all(path, ignored);
        }
    }
}

// Runs that want the same program wait for one compile. Each program locks its own byte of one file.
class CompileLock {
public:
    CompileLock(const fs::path& folder, const std::string& name)
        : file_(open((folder / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)) {
        struct flock range{};
        range.l_type = F_WRLCK;
        range.l_start = std::stol(name.substr(0, 7), nullptr, 16);
        range.l_len = 1;
        fcntl(file_, F_SETLKW, &range);  // without locks both compile, which only costs time
    }
    ~CompileLock() { close(file_); }
    CompileLock(const CompileLock&) = delete;
    CompileLock& operator=(const CompileLock&) = delete;

private:
    int file_;
};

class Builder {
public:
    Builder(const Toolchain& toolchain, fs::path folder) : toolchain_(toolchain), folder_(std::move(folder)) {}

    fs::path build(const std::string& source) const {
        const std::string identity = toolchain_.preprocess_identity();
        const fs::path manifest =
            folder_ / (digest(identity + "\n" + fs::current_path().string() + "\n" + source) + ".files");
        std::optional<Entry> entry = look_up(manifest);
        if (!entry) {
            const TemporaryFolder scratch(folder_);
            write_file(scratch / "started", {});
            const Preprocessed text = toolchain_.preprocess(source, "program", scratch);
            const std::string inputs =
                record_inputs(prerequisites_of(text.rule), text.search_folders, identity, scratch / "started");
            // The assembler's .incbin and .include read files that no rule lists.
            const bool reads_files = text.views.device.find(".incbin") != std::string::npos ||
                                     text.views.device.find(".include \\\"") != std::string::npos;
            entry = compile(text.views, reads_files ? (scratch / "").string() : "", scratch);
            entry->warnings.insert(0, text.warnings);
            std::ostringstream record;
            record << entry->file << ' ' << std::quoted(entry->warnings) << '\n' << (reads_files ? "" : inputs);
            publish(record.str(), manifest, scratch);
            trim(folder_);
        }
        std::cerr << entry->warnings;
        return links_more() ? link({folder_ / entry->file}) : folder_ / entry->file;
    }

    fs::path build_host_library() const {
        const fs::path precompiled = compile_host(installation_root() / "include" / "op_framework" / "op_def.h", {});
        std::vector<std::string> objects;
        for (const Source& source : toolchain_.line().sources) {
            objects.push_back(compile_host(source.path, precompiled));
        }
        fs::path library = folder_ / digest(join(objects, "\n") + toolchain_.compile_identity());
        if (links_more()) {
            return link(objects);
        }
        if (!touch(library)) {
            fs::rename(link(objects), library);
            trim(folder_);
        }
        return library;
    }

private:
    // Whether the user's own objects or libraries are linked in.
    bool links_more() const {
        const std::vector<std::string>& flags = toolchain_.line().link_flags;
        return std::any_of(flags.begin(), flags.end(),
                           [](const std::string& flag) { return flag != "-shared" && flag != kNoUndefined; });
    }

    fs::path compile_host(const std::string& source, const fs::path& precompiled) const {
        const std::string identity = toolchain_.host_identity(precompiled);
        const std::string place = precompiled.empty() ? "" : fs::current_path();
        const fs::path manifest = folder_ / (digest(identity + "\n" + place + "\n" + source) + ".files");
        std::optional<Entry> entry = look_up(manifest);
        if (!entry) {
            const TemporaryFolder scratch(folder_);
            write_file(scratch / "started", {});
            const Preprocessed done = toolchain_.compile_host(source, precompiled, scratch / "object", scratch);
            entry = {digest(read_file(scratch / "object")) + (precompiled.empty() ? ".pch" : ".o"), done.warnings};
            fs::rename(scratch / "object", folder_ / entry->file);
            // The precompiled header is part of the identity, and its time changes with each use.
            std::vector<std::string> files = prerequisites_of(done.rule);
            files.erase(std::remove(files.begin(), files.end(), precompiled), files.end());
            std::ostringstream record;
            record << entry->file << ' ' << std::quoted(entry->warnings) << '\n'
                   << record_inputs(files, done.search_folders, identity, scratch / "started");
            publish(record.str(), manifest, scratch);
        }
        std::cerr << entry->warnings;
        return folder_ / entry->file;
    }

    static void publish(const std::string& content, const fs::path& file, const TemporaryFolder& scratch) {
        write_file(scratch / "entry", content);
        fs::rename(scratch / "entry", file);
    }

    // Sources that translate to the same text share an entry, unless they have another `salt`.
    Entry compile(const Views& preprocessed, const std::string& salt, const TemporaryFolder& scratch) const {
        const auto name_of = [&](const Views& views) {
            return digest(toolchain_.compile_identity() + salt + digest(views.device) + digest(views.cube) +
                          digest(views.host));
        };
        Views translated = toolchain_.translate(preprocessed);
        const std::string names[] = {name_of(translated), name_of(preprocessed)};
        const CompileLock lock(folder_.parent_path(), names[0]);
        for (const std::string& name : names) {
            if (touch(folder_ / name) && touch(folder_ / (name + ".warnings"))) {
                return {name, read_file(folder_ / (name + ".warnings"))};
            }
        }
        const Compiled compiled =
            toolchain_.compile(preprocessed, std::move(translated), scratch / "program.o", scratch);
        if (!links_more()) {
            toolchain_.link({scratch / "program.o"}, scratch / "program");
        }
        const std::string& name = names[compiled.repaired ? 1 : 0];
        publish(compiled.warnings, folder_ / (name + ".warnings"), scratch);
        fs::rename(scratch / (links_more() ? "program.o" : "program"), folder_ / name);
        return {name, compiled.warnings};
    }

    // Only the linker knows which files it reads, so it runs every time.
    fs::path link(const std::vector<std::string>& objects) const {
        const TemporaryFolder scratch(folder_);
        toolchain_.link(objects, scratch / "program");
        fs::path program = folder_ / digest(read_file(scratch / "program"));
        fs::rename(scratch / "program", program);
        return program;
    }

    const Toolchain& toolchain_;
    const fs::path folder_;
};

}  // namespace

fs::path cache_folder() {
    const auto variable = [](const char* name) {
        const char* value = std::getenv(name);
        return fs::path(value == nullptr ? "" : value);
    };
    fs::path folder = variable("ASCSIM_CACHE_DIR");
    if (folder.empty()) {
        folder = !variable("XDG_CACHE_HOME").empty() ? variable("XDG_CACHE_HOME") / "ascsim"
                 : !variable("HOME").empty()         ? variable("HOME") / ".cache" / "ascsim"
                                             : fs::temp_directory_path() / ("ascsim-" + std::to_string(getuid()));
    }
    folder = fs::absolute(folder) / "programs";
    std::error_code ignored;
    fs::create_directories(folder.parent_path(), ignored);
    mkdir(folder.c_str(), 0700);
    struct stat status{};
    if (stat(folder.c_str(), &status) != 0 || status.st_uid != getuid() || (status.st_mode & 0022U) != 0) {
        throw UsageError("the build cache " + folder.string() +
                         " cannot be made, or others can write to it; set ASCSIM_CACHE_DIR to a folder of your own");
    }
    return folder;
}

fs::path build_host_library(CommandLine line, const ChipSpec& spec) {
    line.link_flags.insert(line.link_flags.end(), {"-shared", kNoUndefined});
    return Builder(Toolchain(std::move(line), spec), cache_folder()).build_host_library();
}

fs::path build_cached(CommandLine line, const ChipSpec& spec, const std::string& source) {
    if (!line.sources.empty()) {
        throw UsageError(line.sources[0].path +
                         " is a second source; compile it with ascsim-cc -c, and pass its object");
    }
    line.lists_system_headers = true;
    return Builder(Toolchain(std::move(line), spec), cache_folder()).build(source);
}

}  // namespace ascsim::compiler
