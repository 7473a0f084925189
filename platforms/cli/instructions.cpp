// ascsim instructions: the element types that each instruction takes on each product.
#include <algorithm>
#include <iostream>
#include <map>

#include "models/isa/listed_forms.h"
#include "models/spec/text.h"
#include "platforms/cli/command.h"
#include "platforms/loader/platform.h"

namespace ascsim::cli {
namespace {

constexpr const char* kUsage = R"(usage: ascsim instructions [--unlisted] [PLATFORM...]

Prints a line for each instruction that a platform has: its name, the platform and its element types, with tabs
between them. The default is every product.

  --unlisted  print instead the other calls, overloads, types and modes that the vendor does not list for a platform:
              the name, the platform, `error` or `warning`, and for a name with a T the types that are meant

Example:
  ascsim instructions atlas-a2 | grep Mmad
  ascsim instructions --unlisted atlas-350
)";

std::string names_in(isa::TypeSet set) {
    std::vector<std::string> names;
    for (unsigned type = 1; type < index_of(DataType::Count); ++type) {
        if (((set >> type) & 1U) != 0) {
            names.emplace_back(name_of(static_cast<DataType>(type)));
        }
    }
    return set == isa::types::kAny ? "any" : join(names, " ");
}

void list_unlisted(const std::string& platform) {
    const ChipSpec spec = load_platform(platform).spec;
    const auto print = [&](const std::string& name, isa::Enforcement enforcement, const std::string& types) {
        std::cout << name << '\t' << platform << '\t'
                  << (enforcement == isa::Enforcement::Warning ? "warning" : "error") << '\t' << types << '\n';
    };
    for (const isa::ListedCalls& row : isa::kListedCalls) {
        isa::for_each_name(row.names, [&](std::string_view name) {
            if (const isa::ListedCalls* denial = isa::find_unlisted_call(name, spec).row) {
                print(isa::spelt(name), denial->enforcement, "");
            }
        });
    }
    for (const isa::ListedForm& form : isa::listed_forms()) {
        if (const isa::TypeSet lacking = ~form.support.on(spec); lacking != 0) {
            print(form.text(), form.enforcement, names_in(lacking));
        }
    }
}

int list_instructions(const Arguments& arguments) {
    if (!arguments.empty() && (arguments[0] == "--help" || arguments[0] == "-h")) {
        std::cout << kUsage;
        return 0;
    }
    const bool unlisted = !arguments.empty() && arguments[0] == "--unlisted";
    const Arguments named(arguments.begin() + (unlisted ? 1 : 0), arguments.end());
    const Arguments platforms = named.empty() ? product_names() : named;
    if (unlisted) {
        std::for_each(platforms.begin(), platforms.end(), list_unlisted);
        return 0;
    }
    std::map<std::pair<std::string, std::string>, isa::TypeSet> table;
    for (const std::string& platform : platforms) {
        const ChipSpec spec = load_platform(platform).spec;
        for (const isa::Definition* definition : isa::all_definitions()) {
            const isa::TypeSet set = definition->support.on(spec);
            if (set != 0 && (definition->engine != isa::Engine::Cube || spec.has_cube())) {
                table[{definition->name, platform}] |= set;
            }
        }
    }
    for (const auto& [key, set] : table) {
        std::cout << key.first << '\t' << key.second << '\t' << names_in(set) << '\n';
    }
    return 0;
}

const CommandRegistration kCommand{
    {"instructions", "list each product's instructions and their types", list_instructions}};

}  // namespace
}  // namespace ascsim::cli
