// ascsim instructions: the element types that each instruction takes on each product.
#include <algorithm>
#include <iostream>
#include <map>

#include "models/isa/capabilities/table.h"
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

std::string names_in(isa::TypeSet set) { return set == isa::types::kAny ? "any" : isa::names_in(set, " "); }

void list_unlisted(const std::string& platform) {
    isa::CapabilityTable table(load_platform(platform).spec);
    for (const isa::Lack& lack : table.lacks()) {
        if (lack.row->enforcement != isa::Enforcement::NeedsReserve) {
            // Of the rows that deny a call, the first one counts.
            const bool is_form = lack.row->form != nullptr;
            const isa::Lack& first = is_form ? lack : *table.find(lack.name).call;
            std::cout << lack.text() << '\t' << platform << '\t'
                      << (first.row->enforcement == isa::Enforcement::Warning ? "warning" : "error") << '\t'
                      << (is_form ? names_in(lack.types) : "") << '\n';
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
        const isa::CapabilityTable capabilities(load_platform(platform).spec);
        for (const auto& [name, set] : capabilities.instructions()) {
            table[{name, platform}] = set;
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
