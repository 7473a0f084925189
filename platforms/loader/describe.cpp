#include "platforms/loader/describe.h"

#include <algorithm>
#include <charconv>
#include <iomanip>
#include <sstream>

#include "models/spec/text.h"
#include "platforms/loader/installation.h"

namespace ascsim {
namespace {

constexpr const char* kIntroduction = R"(# Platform reference

<!-- Generated: build/bin/ascsim platforms --reference > docs/platform-reference.md -->

Every key of a platform file, with its value on each product. [exploration.md](exploration.md) shows how to change them.

A plain value is published, *an italic one* is assumed, and **a bold one** is fitted to measured times;
`ascsim platforms NAME` says to which. A dash means that the product lacks the memory, path or position.
The column names leave out `atlas-`.
)";

std::string group_of(const Key& key) { return key.name.substr(0, key.name.rfind('.')); }
std::string leaf_of(const Key& key) { return key.name.substr(key.name.rfind('.') + 1); }

std::string exact(double value) {
    char digits[400];
    return {digits, std::to_chars(digits, digits + sizeof digits, value, std::chars_format::fixed).ptr};
}

// A size as people write it.
std::string readable(const Key& key, double value) {
    const auto bytes = static_cast<std::uint64_t>(value);
    for (const auto& [shift, unit] : {std::pair{30U, "GiB"}, {20U, "MiB"}, {10U, "KiB"}}) {
        if (key.unit == "bytes" && bytes != 0 && bytes % (std::uint64_t{1} << shift) == 0) {
            return std::to_string(bytes >> shift) + unit;
        }
    }
    return exact(value);
}

bool is_quantity(const Key& key) { return key.max != 0; }
std::string readable(const Key& key) { return is_quantity(key) ? readable(key, key.number().value_or(0)) : key.text(); }

std::string toml_string(const std::string& text) {
    std::string result = "\"";
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        const bool plain = code >= ' ' && code != 0x7f && letter != '"' && letter != '\\';
        result += plain ? std::string{letter} : "\\u" + hex(code | 0x10000U).substr(3);
    }
    return result + "\"";
}

std::string cell_of(const Platform& platform, const Key& key) {
    const std::string provenance = provenance_of(platform, key);
    const std::string mark = provenance == "fitted" ? "**" : provenance == "assumed" ? "*" : "";
    return key.present ? mark + readable(key) + mark : "–";
}

}  // namespace

std::string provenance_of(const Platform& platform, const Key& key) {
    const auto origin = platform.origins.find(key.name);
    if (origin == platform.origins.end()) {
        // A feature, a path or a reserve that a file leaves out is one that the product does not have.
        return key.timing || key.number().value_or(0) != 0 ? "assumed" : "published";
    }
    if (!origin->second.provenance.empty()) {
        return origin->second.provenance;
    }
    const std::string shipped = (installation_root() / "share" / "ascsim" / "").string();
    return origin->second.place.rfind(shipped, 0) != 0 ? "edited" : key.timing ? "assumed" : "published";
}

std::string listing_of(Platform platform) {
    std::ostringstream out;
    out << platform.spec.name << '\n' << std::left;
    for (const Key& key : keys_of(platform.spec)) {
        if (!key.present) {
            continue;
        }
        const std::string note = platform.origins.count(key.name) != 0 ? platform.origins.at(key.name).note : "";
        out << "  " << std::setw(48) << key.name << std::setw(22) << key.text() + " " + key.unit + " " << std::setw(11)
            << provenance_of(platform, key) << key.meaning << (note.empty() ? "" : " (fitted to " + note + ")") << '\n';
    }
    return out.str();
}

std::string toml_of(Platform platform) {
    std::vector<std::pair<std::string, std::string>> groups;
    for (const Key& key : keys_of(platform.spec)) {
        if (!key.present && platform.origins.count(key.name) == 0) {
            continue;
        }
        const std::string value = readable(key);
        const bool bare = key.number().has_value() && value.back() != 'B';
        auto group = std::find_if(groups.begin(), groups.end(), [&](auto& g) { return g.first == group_of(key); });
        if (group == groups.end()) {
            group = groups.insert(group, {group_of(key), ""});
        }
        group->second += leaf_of(key) + " = " + (bare ? value : toml_string(value)) + "\n";
    }
    std::string text = "format = 1\n";
    for (const auto& [name, lines] : groups) {
        text.append("\n[").append(name).append("]\n").append(lines);
    }
    return text;
}

std::string reference_page() {
    const std::vector<std::string> names = product_names();
    std::vector<Platform> products;
    std::vector<std::vector<Key>> keys;
    products.reserve(names.size());  // the keys point into them
    std::string header = "| Key | Meaning | Range |";
    std::string rule = "|---|---|---|";
    for (const std::string& name : names) {
        keys.push_back(keys_of(products.emplace_back(load_platform(name)).spec));
        header += " " + name.substr(name.find('-') + 1) + " |";
        rule += "--:|";
    }
    std::ostringstream out;
    out << kIntroduction;
    for (std::size_t i = 0; i < keys[0].size(); ++i) {
        const Key& key = keys[0][i];
        if (i == 0 || group_of(key) != group_of(keys[0][i - 1])) {
            out << "\n## `" << group_of(key) << "`\n\n" << header << '\n' << rule << '\n';
        }
        out << "| `" << leaf_of(key) << "` | " << key.meaning << " | ";
        if (is_quantity(key)) {
            out << readable(key, key.min) << " to " << readable(key, key.max)
                << (key.unit.empty() || key.unit == "bytes" ? "" : " " + key.unit) << ' ';
        }
        out << '|';
        for (std::size_t product = 0; product < products.size(); ++product) {
            out << ' ' << cell_of(products[product], keys[product][i]) << " |";
        }
        out << '\n';
    }
    return out.str();
}

}  // namespace ascsim
