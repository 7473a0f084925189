// ascsim platforms
#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <iomanip>
#include <iostream>

#include "models/spec/keys.h"
#include "models/spec/text.h"
#include "platforms/cli/command.h"
#include "platforms/loader/describe.h"
#include "platforms/loader/platform.h"

namespace ascsim::cli {
namespace {

namespace json = boost::json;

json::value json_of(const Key& key) {
    if (const auto* whole = std::get_if<std::uint64_t*>(&key.field)) {
        return **whole;
    }
    if (const auto* flag = std::get_if<bool*>(&key.field)) {
        return **flag;
    }
    if (const auto* real = std::get_if<double*>(&key.field)) {
        const auto whole = static_cast<std::uint64_t>(**real);
        return static_cast<double>(whole) == **real ? json::value(whole) : json::value(**real);
    }
    return json::value(key.text());
}

json::object json_of(Platform platform) {
    json::object root{{"name", platform.spec.name}};
    for (const Key& key : keys_of(platform.spec)) {
        if (!key.present) {
            continue;
        }
        json::object* table = &root;
        std::size_t start = 0;
        for (std::size_t dot = 0; (dot = key.name.find('.', start)) != std::string::npos; start = dot + 1) {
            json::value& child = (*table)[key.name.substr(start, dot - start)];
            table = child.is_object() ? &child.as_object() : &child.emplace_object();
        }
        (*table)[key.name.substr(start)] = json_of(key);
    }
    return root;
}

const char* type_of(const Key& key) {
    return std::holds_alternative<std::uint64_t*>(key.field) ? "whole"
           : std::holds_alternative<double*>(key.field)      ? "real"
           : std::holds_alternative<bool*>(key.field)        ? "switch"
                                                             : "choice";
}

json::object key_table_of(Platform platform) {
    json::array keys;
    for (const Key& key : keys_of(platform.spec)) {
        keys.push_back({{"key", key.name},
                        {"type", type_of(key)},
                        {"text", key.text()},
                        {"unit", key.unit},
                        {"meaning", key.meaning},
                        {"min", key.min},
                        {"max", key.max},
                        {"provenance", provenance_of(platform, key)},
                        {"timing", key.timing},
                        {"present", key.present}});
    }
    return {{"format", 1}, {"name", platform.spec.name}, {"keys", std::move(keys)}};
}

void print_platform(const Options& options) {
    const Platform platform =
        load_platform(options.positional().empty() ? "atlas-a2" : options.positional()[0], options.all("set"));
    std::cout << (options.has("keys")   ? json::serialize(key_table_of(platform)) + "\n"
                  : options.has("json") ? json::serialize(json_of(platform)) + "\n"
                  : options.has("toml") ? toml_of(platform)
                                        : listing_of(platform));
}

void print_list() {
    for (const std::string& name : product_names()) {
        const ChipSpec spec = load_platform(name).spec;
        std::cout << std::left << std::setw(24) << name << std::setw(18) << spec.chip.soc << "dav-" << spec.chip.arch
                  << "  " << spec.chip.cores;
        std::cout << (spec.is_split()
                          ? " cube + " + std::to_string(spec.chip.cores * spec.chip.vector_cores_per_core) + " vector"
                      : spec.has_cube() ? " coupled"
                                        : " vector")
                  << (spec.standalone_cores() != 0 ? " + " + std::to_string(spec.standalone_cores()) + " vector" : "")
                  << " cores, " << spec.chip.clock_mhz << " MHz\n";
    }
    std::cout << "\nSoC names: " << join(soc_names(), " ") << '\n';
}

int run(const Arguments& arguments) {
    const std::vector<OptionSpec> known{{"set", "KEY=VALUE", "change one value"},
                                        {"json", nullptr, "print the values as nested JSON"},
                                        {"toml", nullptr, "print a platform file that needs no other"},
                                        {"keys", nullptr, "print every key with its type, range and meaning, as JSON"},
                                        {"reference", nullptr, "print the reference page of all products, as Markdown"},
                                        {"help,h", nullptr, "print this help"}};
    const Options options = Options::parse(arguments, known);
    if (options.has("help")) {
        std::cout << "usage: ascsim platforms [PLATFORM] [OPTIONS]\n\nLists the platforms, or prints the resolved "
                     "values of one.\n\n"
                  << Options::help(known)
                  << "\nExample:\n  ascsim platforms atlas-a2 --set l0c.size_bytes=256KiB --json\n";
    } else if (options.positional().size() > 1) {
        throw UsageError("platforms takes one platform, but \"" + options.positional()[1] + "\" follows it");
    } else if (options.has("reference")) {
        std::cout << reference_page();
    } else if (!options.positional().empty() || options.has("set") || options.has("toml") || options.has("keys")) {
        print_platform(options);
    } else if (options.has("json")) {
        json::object all;
        for (const std::string& name : product_names()) {
            all[name] = json_of(load_platform(name));
        }
        std::cout << json::serialize(all) << '\n';
    } else {
        print_list();
    }
    return 0;
}

const CommandRegistration kRegistration{{"platforms", "list the platforms, or print one", run}};

}  // namespace
}  // namespace ascsim::cli
