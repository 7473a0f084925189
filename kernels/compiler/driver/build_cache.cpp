#include "kernels/compiler/driver/build_cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <boost/uuid/detail/sha1.hpp>
#include <fstream>
#include <optional>

#include "models/spec/text.h"

namespace ascsim::compiler {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kMaxBytes = 1U << 30U;
constexpr std::size_t kMaxEntries = 4000;

std::string digest(const std::string& text) {
    boost::uuids::detail::sha1 hash;
    hash.process_bytes(text.data(), text.size());
    boost::uuids::detail::sha1::digest_type words;
    hash.get_digest(words);
    std::string name;
    for (const auto word : words) {
        name += hex(word | std::uint64_t{1} << (8 * sizeof word)).substr(3);
    }
    return name;
}

// The change time cannot be set back, so it notices even an edit that restores size and modification time.
std::string stamp_of(const std::string& file) {
    struct stat status{};
    if (stat(file.c_str(), &status) != 0) {
        return "missing";
    }
    return std::to_string(status.st_size) + ":" + std::to_string(status.st_ino) + ":" +
           std::to_string(status.st_ctim.tv_sec) + "." + std::to_string(status.st_ctim.tv_nsec);
}

// The prerequisites of a make rule, as clang writes it.
std::vector<std::string> read_dependencies(const std::string& rule) {
    std::vector<std::string> files(1);
    for (std::size_t i = rule.find(':') + 1; i < rule.size(); ++i) {
        const char next = i + 1 < rule.size() ? rule[i + 1] : '\n';
        if ((rule[i] == '\\' && (next == ' ' || next == '#')) || (rule[i] == '$' && next == '$')) {
            files.back() += rule[++i];
        } else if (rule[i] != ' ' && rule[i] != '\n' && (rule[i] != '\\' || next != '\n')) {
            files.back() += rule[i];
        } else if (!files.back().empty()) {
            files.emplace_back();
        }
    }
    files.pop_back();
    return files;
}

// A manifest names the program, then each file that went into it after its stamp.
std::optional<fs::path> look_up(const fs::path& manifest) {
    std::ifstream in(manifest);
    std::string name;
    if (!std::getline(in, name)) {
        return std::nullopt;
    }
    for (std::string stamp, file; std::getline(in, stamp) && std::getline(in, file);) {
        if (stamp_of(file) != stamp) {
            return std::nullopt;
        }
    }
    const fs::path program = manifest.parent_path() / name;
    std::error_code missing;
    fs::last_write_time(program, fs::file_time_type::clock::now(), missing);
    return missing ? std::nullopt : std::optional(program);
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

fs::path build_cached(const Toolchain& toolchain, const std::string& source) {
    const fs::path folder = cache_folder();
    const fs::path manifest =
        folder /
        (digest(toolchain.translate_identity() + "\n" + fs::current_path().string() + "\n" + source) + ".files");
    if (const std::optional<fs::path> program = look_up(manifest)) {
        return *program;
    }

    const TemporaryFolder scratch(folder);
    write_file(scratch / "started", {});
    const std::string translated =
        toolchain.translate(source, scratch, {"-MD", "-MT", "program", "-MF", (scratch / "files").string()});
    const std::string name = digest(toolchain.compile_identity() + translated);
    std::string entry = name + "\n";
    for (const std::string& file : read_dependencies(read_file(scratch / "files"))) {
        // A file that changed while it was being read gets a stamp that never matches.
        std::error_code ignored;
        const bool settled = fs::last_write_time(file, ignored) < fs::last_write_time(scratch / "started");
        entry.append(settled ? stamp_of(file) : "unsettled").append("\n").append(file).append("\n");
    }
    if (const CompileLock lock(folder.parent_path(), name); !fs::exists(folder / name)) {
        toolchain.compile(translated, scratch / "program.o", scratch);
        toolchain.link({(scratch / "program.o").string()}, scratch / "program");
        fs::rename(scratch / "program", folder / name);
    }
    write_file(scratch / "manifest", entry);
    fs::rename(scratch / "manifest", manifest);
    trim(folder);
    return folder / name;
}

}  // namespace ascsim::compiler
