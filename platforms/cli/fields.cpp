// ascsim fields: the opcodes of the command format, and the meaning, unit and range of each parameter.
#include <fmt/format.h>

#include <algorithm>

#include "models/capi/command_format.h"
#include "models/capi/field_table.h"
#include "models/isa/definition.h"
#include "models/spec/text.h"
#include "platforms/cli/command.h"

namespace ascsim::cli {
namespace {

constexpr const char* kUsage = R"(usage: ascsim fields [FAMILY...]

Prints, as Markdown, the opcodes of each family of RTL commands and the meaning, unit and range of its parameters.

Example:
  ascsim fields copy fixpipe
)";

void print_family(const capi::Section& family) {
    std::vector<std::string> opcodes;
    for (const capi::Section::Constant& opcode : family.constants) {
        opcodes.push_back("`" + opcode.name + "`");
    }
    fmt::print(
        "\n## {}\n\nThe opcodes are {}.\n\n| Field | Bits | Range | Meaning | Read by |\n|---|---|---|---|---|\n",
        family.prefix, join(opcodes, ", "));
    for (const capi::Section::Field& field : family.fields) {
        const capi::FieldFacts& facts = capi::facts_of(field.name);
        std::vector<std::string> readers;
        for (const capi::Section::Constant& opcode : family.constants) {
            if (std::count(facts.opcodes.begin(), facts.opcodes.end(), opcode.value) != 0) {
                readers.push_back("`" + opcode.name + "`");
            }
        }
        fmt::print("| `{}` | {}{} | {} | {} | {} |\n", field.name,
                   facts.elements > 1 ? fmt::format("{} × ", facts.elements) : "", 8 * field.bytes / facts.elements,
                   capi::range_text(facts), facts.meaning, facts.opcodes.empty() ? "all" : join(readers, ", "));
    }
}

int fields(const Arguments& arguments) {
    if (!arguments.empty() && (arguments[0] == "--help" || arguments[0] == "-h")) {
        fmt::print("{}", kUsage);
        return 0;
    }
    std::vector<capi::Section> families;
    std::vector<std::string> names;
    for (const capi::Section& section : capi::format_sections()) {
        if (!section.prefix.empty() && !section.fields.empty()) {
            families.push_back(section);
            names.push_back(lower_case(section.prefix));
        }
    }
    for (const std::string& name : arguments.empty() ? names : arguments) {
        const auto found = std::find(names.begin(), names.end(), lower_case(name));
        if (found == names.end()) {
            throw UsageError("no family of commands is called " + name + "; choose among " + join(names, ", "));
        }
        print_family(families[static_cast<std::size_t>(found - names.begin())]);
    }
    return 0;
}

const CommandRegistration kCommand{{"fields", "describe the fields of the commands that RTL units get", fields}};

}  // namespace
}  // namespace ascsim::cli
