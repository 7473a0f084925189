#include "platforms/loader/platform.h"

#include <toml++/toml.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "models/spec/files.h"
#include "models/spec/keys.h"
#include "models/spec/text.h"
#include "platforms/loader/installation.h"
#include "platforms/loader/values.h"

namespace ascsim {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kFormat = 1;
constexpr std::size_t kMaxFileBytes = 1U << 20U;
constexpr std::size_t kMaxExtends = 16;
constexpr std::ptrdiff_t kMaxDots = 4096;
constexpr std::size_t kMaxKeyLength = 200;

fs::path shipped(const char* folder) { return installation_root() / "share" / "ascsim" / folder; }

std::vector<std::string> names_in(const char* folder) {
    std::vector<std::string> names;
    for (const auto& entry : fs::directory_iterator(shipped(folder))) {
        names.push_back(entry.path().stem().string());
    }
    std::sort(names.begin(), names.end());
    return names;
}

// A shipped name wins over a file, unless it is written as a path.
fs::path locate(const std::string& name, const fs::path& beside, const std::string& place) {
    std::vector<std::string> known;
    for (const char* folder : {"products", "socs"}) {
        for (const std::string& candidate : names_in(folder)) {
            if (lower_case(candidate) == lower_case(name)) {
                return shipped(folder) / (candidate + ".toml");
            }
            known.push_back(candidate);
        }
    }
    std::error_code ignored;
    for (const fs::path& file : {beside / name, beside / (name + ".toml")}) {
        if (fs::is_regular_file(file, ignored)) {
            return file;
        }
    }
    throw UsageError(place + "no platform or file \"" + name + "\"; did you mean \"" + nearest(name, known) +
                     "\"? `ascsim platforms` lists them");
}

toml::table parse(const fs::path& file) {
    if (fs::file_size(file) > kMaxFileBytes) {
        throw UsageError(file.string() + ": a platform file may have 1 MiB at most");
    }
    const std::string text = read_file(file);
    // toml++ limits the depth of brackets, but recurses once for each part of a dotted key.
    if (std::count(text.begin(), text.end(), '.') > kMaxDots) {
        throw UsageError(file.string() +
                         ": a platform file may have 4096 dots at most; group its keys under [sections]");
    }
    try {
        return toml::parse(text, file.string());
    } catch (const toml::parse_error& error) {
        const std::string cause(error.description());
        const auto saw = [&](char letter) {
            return cause.find(std::string("saw '") + letter + "'") != std::string::npos;
        };
        const bool has_unit =
            (cause.find("expected digit") != std::string::npos || cause.find("or whitespace") != std::string::npos) &&
            (saw('K') || saw('M') || saw('G'));
        throw UsageError(file.string() + ":" + std::to_string(error.source().begin.line) + ": " +
                         (saw(';')
                              ? "a semicolon is not TOML; write one KEY = VALUE per line, and start comments with #"
                          : has_unit ? "in TOML a size with a unit needs quotes, as in \"96MiB\""
                                     : cause));
    }
}

std::string text_of(const toml::node& node) {
    if (const auto* text = node.as_string()) {
        return text->get();
    }
    std::ostringstream text;
    text << toml::node_view<const toml::node>(node);
    return text.str();
}

class Loader {
public:
    explicit Loader(Platform& platform) : platform_(platform), keys_(keys_of(platform.spec)) {}

    void read(const fs::path& file) {
        chain_.push_back(fs::canonical(file));
        const toml::table table = parse(file);
        for (const auto& [name, node] : table) {
            const std::string word = lower_case(std::string(name.str()));
            if (word == "format" && node.value_or<std::int64_t>(0) != kFormat) {
                throw UsageError(place_of(file, node) + ": format " + text_of(node) +
                                 " is not known; this ascsim reads format 1");
            }
            if (word == "extends") {
                extend(file, node);
            }
        }
        read_table(file, table, "");
        // A file that gives a latency beside its own clock has counted it in that clock.
        if (sets(file, "chip.clock_mhz") && !sets(file, "l2.clock_mhz") &&
            (sets(file, "l2.latency_cycles") || sets(file, "hbm.latency_cycles"))) {
            platform_.spec.l2.clock_mhz = platform_.spec.chip.clock_mhz;
        }
        chain_.pop_back();
    }

    void set(const std::string& name, const std::string& text, Origin origin) {
        const Key* key = find(name);
        if (key == nullptr && lower_case(name) == "name") {
            throw UsageError(origin.place + ": unknown key \"" + name + "\" (value " + text +
                             "); a platform is named after its file, so remove the key");
        }
        if (key == nullptr) {
            std::vector<std::string> names{"extends"};
            for (const Key& known : keys_) {
                names.push_back(known.name);
            }
            throw UsageError(origin.place + ": unknown key \"" + name + "\" (value " + text + "); did you mean \"" +
                             nearest(name, names) + "\"?");
        }
        const std::string problem = assign(*key, text);
        if (!problem.empty()) {
            throw UsageError(origin.place + ": " + key->name + " = " + text + " is not valid; " + problem);
        }
        // TOML tells letter cases apart and we do not, so one file could hold a key twice.
        Origin& last = platform_.origins[key->name];
        if (origin.place != "--set" && file_of(last.place) == file_of(origin.place)) {
            throw UsageError(origin.place + ": " + key->name + " is set twice, also at " + last.place + "; keep one");
        }
        last = std::move(origin);
    }

    void validate(const fs::path& file) const {
        for (const Key& key : keys_) {
            if (key.number().value_or(key.min) < key.min) {
                throw UsageError(file.string() + ": " + key.name +
                                 " is missing; set it, or start the file with extends = \"atlas-a2\"");
            }
        }
        if (const auto found = find_contradiction(platform_.spec)) {
            const auto origin = platform_.origins.find(found->key);
            throw UsageError((origin == platform_.origins.end() ? file.string() : origin->second.place) + ": " +
                             found->key + " = " + find(found->key)->text() + " is impossible: " + found->reason);
        }
    }

private:
    static std::string place_of(const fs::path& file, const toml::node& node) {
        return file.string() + ":" + std::to_string(node.source().begin.line);
    }

    static std::string file_of(const std::string& place) { return place.substr(0, place.rfind(':')); }

    bool sets(const fs::path& file, const std::string& key) const {
        const auto origin = platform_.origins.find(key);
        return origin != platform_.origins.end() && file_of(origin->second.place) == file.string();
    }

    const Key* find(const std::string& name) const {
        const std::string wanted = lower_case(name);
        for (const Key& key : keys_) {
            if (key.name.size() == wanted.size() && lower_case(key.name) == wanted) {
                return &key;
            }
        }
        return nullptr;
    }

    void extend(const fs::path& file, const toml::node& node) {
        const std::string place = place_of(file, node) + ": ";
        const fs::path base = locate(text_of(node), file.parent_path(), place);
        if (std::find(chain_.begin(), chain_.end(), fs::canonical(base)) != chain_.end()) {
            std::vector<std::string> names;
            for (const fs::path& link : chain_) {
                names.push_back(link.filename().string());
            }
            throw UsageError(place + "extends = \"" + text_of(node) + "\" closes a cycle: " + join(names, " -> ") +
                             " -> " + base.filename().string() + "; extend a product such as \"atlas-a2\"");
        }
        if (chain_.size() >= kMaxExtends) {
            throw UsageError(place + "extends = \"" + text_of(node) +
                             "\" makes a chain of more than 16 files; merge some");
        }
        read(base);
    }

    void read_table(const fs::path& file, const toml::table& table, const std::string& prefix) {
        for (const auto& [word, node] : table) {
            const std::string name = prefix + std::string(word.str());
            if (lower_case(name) == "extends" || lower_case(name) == "format") {
                continue;
            }
            if (!node.is_table() || name.size() > kMaxKeyLength) {
                set(name, text_of(node), {place_of(file, node)});
            } else if (find(name) == nullptr) {
                read_table(file, *node.as_table(), name + ".");
            } else {
                read_marked(name, *node.as_table(), place_of(file, node));
            }
        }
    }

    // key = { fitted = 23, to = "the add rows" }
    void read_marked(const std::string& name, const toml::table& table, const std::string& place) {
        for (const char* mark : {"published", "fitted", "assumed"}) {
            if (table.contains(mark) && table.size() == (table.contains("to") ? 2U : 1U)) {
                set(name, text_of(*table.get(mark)), {place, mark, table["to"].value_or("")});
                return;
            }
        }
        throw UsageError(
            place + ": " + name +
            " takes a value, or one of { published = V }, { assumed = V } and { fitted = V, to = \"what\" }");
    }

    Platform& platform_;
    std::vector<Key> keys_;
    std::vector<fs::path> chain_;
};

std::string trimmed(const std::string& text) {
    const std::size_t first = text.find_first_not_of(" \t\"");
    return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \t\"") - first + 1);
}

}  // namespace

Platform load_platform(const std::string& name_or_file, const std::vector<std::string>& overrides) {
    Platform platform;
    Loader loader(platform);
    const fs::path file = locate(name_or_file, {}, "");
    loader.read(file);
    if (platform.spec.l2.clock_mhz == 0) {
        platform.spec.l2.clock_mhz = platform.spec.chip.clock_mhz;
    }
    platform.unedited = platform.spec;
    for (const std::string& setting : overrides) {
        const std::size_t equals = setting.find('=');
        if (equals == std::string::npos) {
            throw UsageError("--set " + setting + ": write KEY=VALUE, such as ub.size_bytes=256KiB");
        }
        loader.set(trimmed(setting.substr(0, equals)), trimmed(setting.substr(equals + 1)), {"--set"});
    }
    loader.validate(file);
    platform.spec.name = file.stem().string();
    return platform;
}

std::vector<std::string> product_names() { return names_in("products"); }
std::vector<std::string> soc_names() { return names_in("socs"); }

std::string product_for_arch(std::uint64_t arch) {
    for (const std::string& name : product_names()) {
        if (load_platform(name).spec.chip.arch == arch) {
            return name;
        }
    }
    throw UsageError("no product has architecture " + std::to_string(arch) +
                     "; use dav-1001, dav-2002, dav-2201, dav-3002 or dav-3510");
}

}  // namespace ascsim
