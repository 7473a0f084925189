// ascsim instructions: the element types that each instruction takes on each product.
#include <iostream>
#include <map>

#include "models/isa/definition.h"
#include "models/spec/text.h"
#include "platforms/cli/command.h"
#include "platforms/loader/platform.h"

namespace ascsim::cli {
namespace {

constexpr const char* kUsage = R"(usage: ascsim instructions [PLATFORM...]

Prints a line for each instruction that a platform has: its name, the platform and its element types, with tabs
between them. The default is every product.

Example:
  ascsim instructions atlas-a2 | grep Mmad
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

int list_instructions(const Arguments& arguments) {
    if (!arguments.empty() && (arguments[0] == "--help" || arguments[0] == "-h")) {
        std::cout << kUsage;
        return 0;
    }
    std::map<std::pair<std::string, std::string>, isa::TypeSet> table;
    for (const std::string& platform : arguments.empty() ? product_names() : arguments) {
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
