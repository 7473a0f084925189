#include "platforms/formats/systemverilog.h"

#include <algorithm>
#include <sstream>

#include "models/capi/command_format.h"
#include "models/capi/field_table.h"
#include "models/spec/text.h"

namespace ascsim {
namespace {

using capi::Section;

constexpr std::size_t kParams = offsetof(isa::Instruction, param_bytes);

// The constants with these prefixes become enums; the others stay parameters.
constexpr std::pair<const char*, const char*> kEnums[] = {{"OP_", "opcode_t"},         {"SPACE_", "space_t"},
                                                          {"TYPE_", "element_type_t"}, {"ATOMIC_", "atomic_t"},
                                                          {"ROUND_", "rounding_t"},    {"LAYOUT_", "layout_t"}};

bool starts(const std::string& name, const std::string& prefix) { return name.rfind(prefix, 0) == 0; }

std::string literal(unsigned bits, std::uint64_t value) { return std::to_string(bits) + "'h" + hex(value).substr(2); }

void write_enums(std::ostream& out, const std::vector<Section>& sections) {
    for (const auto& [prefix, type] : kEnums) {
        std::vector<std::string> members;
        unsigned bits = 0;
        for (const Section& section : sections) {
            for (const Section::Constant& constant : section.constants) {
                if (starts(constant.name, prefix)) {
                    bits = section.constant_bits;
                    members.push_back(constant.name + " = " + literal(bits, constant.value));
                }
            }
        }
        out << "\n  typedef enum logic [" << bits - 1 << ":0] {\n    " << join(members, ",\n    ") << "\n  } " << type
            << ";\n";
    }
}

void write_parameters(std::ostream& out, const Section& section) {
    out << "\n  // " << section.title << '\n';
    for (const Section::Field& field : section.fields) {
        out << "  localparam int " << field.name << "_LSB = " << 8 * field.offset << ", " << field.name
            << "_BITS = " << 8 * field.bytes << ";\n";
    }
    for (const Section::Constant& constant : section.constants) {
        const bool in_enum = std::any_of(std::begin(kEnums), std::end(kEnums),
                                         [&](const auto& entry) { return starts(constant.name, entry.first); });
        if (const std::string& name = in_enum ? constant.synonym : constant.name; !name.empty()) {
            out << "  localparam logic [" << section.constant_bits - 1 << ":0] " << name << " = "
                << literal(section.constant_bits, constant.value) << ";\n";
        }
    }
}

struct Member {
    std::string type;
    std::string name;
    std::size_t offset;
    std::size_t bytes;
    std::string comment;
};

std::string vector_of(std::size_t bits) { return "logic [" + std::to_string(bits - 1) + ":0]"; }

// A packed struct lists its highest member first.
void write_struct(std::ostream& out, const std::string& name, std::size_t bytes, std::vector<Member> members) {
    std::sort(members.begin(), members.end(), [](const Member& a, const Member& b) { return a.offset > b.offset; });
    out << "\n  typedef struct packed {\n";
    for (const Member& member : members) {
        if (const std::size_t end = member.offset + member.bytes; end != bytes) {
            out << "    " << vector_of(8 * (bytes - end)) << " unused" << end << ";\n";
        }
        out << "    " << member.type << ' ' << member.name << ';' << (member.comment.empty() ? "" : "  // ")
            << member.comment << '\n';
        bytes = member.offset;
    }
    out << "  } " << name << ";\n";
}

// Its fields that start with `prefix`, from `base` on.
std::vector<Member> members_of(const Section& section, const std::string& prefix, std::size_t base) {
    std::vector<Member> members;
    for (const Section::Field& field : section.fields) {
        if (!starts(field.name, prefix)) {
            continue;
        }
        const std::string name = lower_case(field.name.substr(prefix.size()));
        Member& member = members.emplace_back(Member{vector_of(8 * field.bytes), name == "type" ? "element_type" : name,
                                                     field.offset - base, field.bytes});
        if (name == "type" || name == "atomic_type" || name == "source_type") {
            member.type = "element_type_t";
        } else if (name == "space" || name == "atomic" || field.name == "FIXPIPE_LAYOUT") {
            member.type = name + "_t";
        }
        if (!section.prefix.empty()) {
            const capi::FieldFacts& facts = capi::facts_of(field.name);
            member.comment = capi::range_text(facts) + ". " + facts.meaning;
            if (facts.elements > 1) {
                member.type = vector_of(facts.elements) + vector_of(8 * field.bytes / facts.elements).substr(5);
            }
        }
    }
    return members;
}

void write_structs(std::ostream& out, const std::vector<Section>& sections) {
    constexpr std::size_t kMode = offsetof(isa::Instruction, mode);
    constexpr std::size_t kOperands = offsetof(isa::Instruction, operands);
    write_struct(out, "mode_t", sizeof(isa::Mode), members_of(sections.front(), "MODE_", kMode));
    write_struct(out, "operand_t", sizeof(isa::Operand), members_of(sections.front(), "OPERAND0_", kOperands));
    for (const Section& section : sections) {
        if (!section.prefix.empty() && !section.fields.empty()) {
            write_struct(out, lower_case(section.prefix) + "_params_t", isa::kParamBytes,
                         members_of(section, section.prefix + "_", kParams));
        }
    }
    std::vector<Member> frame{{"opcode_t", "opcode", 0, sizeof(isa::Opcode)},
                              {"mode_t", "mode", kMode, sizeof(isa::Mode)},
                              {vector_of(8 * isa::kParamBytes), "params", kParams, isa::kParamBytes,
                               "assign it to the _params_t of the opcode's family"}};
    for (std::size_t i = 0; i < isa::kMaxOperands; ++i) {
        frame.push_back(
            {"operand_t", "operand" + std::to_string(i), kOperands + i * sizeof(isa::Operand), sizeof(isa::Operand)});
    }
    write_struct(out, "command_fields_t", capi::kCommandBytes, frame);
}

}  // namespace

std::string sv_package(const std::string& preamble) {
    const std::vector<Section> sections = capi::format_sections();
    std::ostringstream out;
    out << preamble
        << "// Assign a command_t to a command_fields_t, or take a field as command[NAME_LSB +: NAME_BITS].\n"
        << "// Bits of no field are zero.\n/* verilator lint_off UNUSEDPARAM */\npackage ascsim_command_pkg;\n"
        << "  localparam int FORMAT_VERSION = " << capi::kFormatVersion
        << ";\n  localparam logic [31:0] FORMAT_FINGERPRINT = " << literal(32, capi::format_fingerprint())
        << ";\n  localparam int COMMAND_BITS = " << 8 * capi::kCommandBytes << ";\n  typedef "
        << vector_of(8 * capi::kCommandBytes) << " command_t;\n";
    write_enums(out, sections);
    write_structs(out, sections);
    for (const Section& section : sections) {
        write_parameters(out, section);
    }
    out << "endpackage\n/* verilator lint_on UNUSEDPARAM */\n";
    return out.str();
}

}  // namespace ascsim
