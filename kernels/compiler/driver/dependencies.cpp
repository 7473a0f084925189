#include "kernels/compiler/driver/dependencies.h"

#include <sys/stat.h>
#include <xxhash.h>

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <iomanip>
#include <set>
#include <sstream>

#include "models/spec/files.h"

namespace ascsim::compiler {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

constexpr const char* kNeverMatches = "unsettled";

// The change time cannot be set back, so it notices even an edit that restores size and modification time.
std::pair<std::int64_t, std::int64_t> change_time(const fs::path& file) {
    struct stat status{};
    stat(file.c_str(), &status);
    return {status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

// Which of the names a folder holds. Other files, such as a run's outputs, may come and go.
std::string listing_of(const fs::path& folder, const Names& names, fs::path* newest = nullptr) {
    Names found;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder / ".", ignored)) {
        if (const std::string name = entry.path().filename(); names.count(name) != 0 && entry.exists(ignored)) {
            found.insert(name + (entry.is_directory(ignored) ? "/" : ""));
            if (newest != nullptr && !entry.is_directory(ignored) && change_time(entry) > change_time(*newest)) {
                *newest = entry;
            }
        }
    }
    std::string text;
    for (const std::string& name : found) {
        text += name + "\n";
    }
    return digest(text);
}

// Adds the headers that __has_include asks about. Returns false if the text depends on more than files.
bool read_probes(const std::string& text, Names& headers) {
    for (std::size_t at = text.find("__has_include"); at != std::string::npos;
         at = text.find("__has_include", at + 1)) {
        const std::size_t open = text.find_first_not_of("_hasincludext \t", at);
        if (open == std::string::npos || text[open] != '(') {
            continue;
        }
        const std::size_t quote = text.find_first_not_of(" \t", open + 1);
        if (quote == std::string::npos || (text[quote] != '<' && text[quote] != '"')) {
            return false;
        }
        headers.insert(text.substr(quote + 1, text.find_first_of(">\"\n", quote + 1) - quote - 1));
    }
    static constexpr const char* kClocks[] = {"__DATE__", "__TIME__", "__TIMESTAMP__"};
    return std::none_of(std::begin(kClocks), std::end(kClocks),
                        [&](const char* macro) { return text.find(macro) != std::string::npos; });
}

// The ways in which an #include may have named the files.
Names spellings_of(const std::vector<std::string>& files, const Names& folders) {
    Names headers;
    for (const std::string& file : files) {
        for (const std::string& folder : folders) {
            // The rule leaves out a leading "./".
            const std::string prefix =
                (fs::path(folder) / "").string().substr(folder == "." || folder.rfind("./", 0) == 0 ? 2 : 0);
            if (file.rfind(prefix, 0) == 0 && file[prefix.size()] != '/') {
                headers.insert(file.substr(prefix.size()));
            }
        }
    }
    return headers;
}

// Where a header of one of these spellings would show up, if it were made.
Names folders_to_watch(const Names& folders, const Names& headers) {
    Names subfolders;
    for (const std::string& header : headers) {
        for (fs::path parent = fs::path(header).parent_path(); parent.has_relative_path();
             parent = parent.parent_path()) {
            subfolders.insert(parent);
        }
    }
    Names watched = folders;
    for (const std::string& folder : folders) {
        for (const std::string& subfolder : subfolders) {
            std::error_code ignored;
            if (const fs::path path = fs::path(folder) / subfolder;
                subfolder[0] == '/' || fs::is_directory(path, ignored)) {
                watched.insert(path);
            }
        }
    }
    return watched;
}

}  // namespace

std::string digest(std::string_view bytes) {
    XXH128_canonical_t hash;
    XXH128_canonicalFromHash(&hash, XXH3_128bits(bytes.data(), bytes.size()));
    std::string text;
    boost::algorithm::hex_lower(std::begin(hash.digest), std::end(hash.digest), std::back_inserter(text));
    return text;
}

std::string stamp_of(const fs::path& file) {
    struct stat status{};
    if (stat(file.c_str(), &status) != 0) {
        return "missing";
    }
    return std::to_string(status.st_size) + ":" + std::to_string(status.st_ino) + ":" +
           std::to_string(status.st_ctim.tv_sec) + "." + std::to_string(status.st_ctim.tv_nsec);
}

std::vector<std::string> prerequisites_of(const std::string& rule) {
    std::vector<std::string> files(1);
    for (std::size_t i = rule.find(": ") + 1; i < rule.size(); ++i) {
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

std::string join_rules(const std::string& first, const std::string& second) {
    if (first.empty()) {
        return second;
    }
    // With -MP, a rule for each header follows the line of the prerequisites.
    std::size_t end = first.find('\n');
    while (first[end - 1] == '\\') {
        end = first.find('\n', end + 1);
    }
    return first.substr(0, end) + second.substr(second.find(": ") + 1) + first.substr(end + 1);
}

// A record is a list of a kind, a stamp and a quoted name: the names that matter, then files and folders.
std::string record_inputs(const std::vector<std::string>& files, const std::vector<std::string>& search_folders,
                          const std::string& flags, const fs::path& started) {
    Names folders(search_folders.begin(), search_folders.end());
    folders.insert(".");
    for (const std::string& file : files) {
        folders.insert(fs::path(file).has_parent_path() ? fs::path(file).parent_path() : ".");
    }
    Names headers = spellings_of(files, folders);
    bool repeatable = read_probes(flags, headers);
    std::ostringstream stamps;
    fs::path newest;
    for (const std::string& file : Names(files.begin(), files.end())) {
        stamps << "file " << stamp_of(file) << ' ' << std::quoted(file) << '\n';
        std::error_code ignored;
        repeatable = repeatable && fs::is_regular_file(file, ignored) && read_probes(read_file(file), headers);
        newest = change_time(file) > change_time(newest) ? fs::path(file) : newest;
    }
    Names names;
    for (const std::string& header : headers) {
        const fs::path path = header;
        names.insert(path.begin(), path.end());
    }
    for (const std::string& folder : folders_to_watch(folders, headers)) {
        stamps << "folder " << listing_of(folder, names, &newest) << ' ' << std::quoted(folder) << '\n';
    }
    std::ostringstream record;
    // A file that changed while the preprocessor ran may have been seen in either state.
    if (!repeatable || change_time(newest) >= change_time(started)) {
        record << "file " << kNeverMatches << " \"\"\n";
    }
    for (const std::string& name : names) {
        record << "name - " << std::quoted(name) << '\n';
    }
    return record.str() + stamps.str() + "end\n";
}

bool inputs_are_unchanged(std::istream& record) {
    Names names;
    std::string kind;
    for (std::string stamp, name; record >> kind >> stamp >> std::quoted(name);) {
        if (kind == "name") {
            names.insert(name);
        } else if (stamp != (kind == "file" ? stamp_of(name) : listing_of(name, names))) {
            return false;
        }
    }
    return kind == "end";
}

}  // namespace ascsim::compiler
