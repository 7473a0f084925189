#include "models/capi/command_format.h"

#include <algorithm>
#include <boost/crc.hpp>
#include <cctype>
#include <cstring>
#include <map>

#include "models/capi/micro_format.h"
#include "models/isa/definition.h"
#include "models/isa/families/copy.h"
#include "models/isa/families/fixpipe.h"
#include "models/isa/families/load.h"
#include "models/isa/families/load3d.h"
#include "models/spec/text.h"

namespace ascsim::capi {
namespace {

using isa::Instruction;
using isa::Mode;
using isa::Operand;

constexpr std::size_t kParams = offsetof(Instruction, param_bytes);

// The second use of a name is NAME_2. Opcodes are only ever appended, so the numbers stay.
class UniqueNames {
public:
    std::string operator()(const std::string& name) {
        const unsigned use = ++uses_[name];
        return use == 1 ? name : name + "_" + std::to_string(use);
    }

private:
    std::map<std::string, unsigned> uses_;
};

// Overloads of one call, which a number would not tell apart.
const char* telling_name(isa::Opcode opcode) {
    static constexpr std::pair<isa::Opcode, const char*> kNames[] = {
        {isa::kCopyBlocks, "OP_COPY_BLOCKS"},     {isa::kCopyBias, "OP_COPY_BIAS"},
        {isa::kCopyFractals, "OP_COPY_FRACTALS"}, {isa::kLoad2dV2, "OP_LOAD_GRID"},
        {isa::kLoadScales, "OP_LOAD_MX_SCALES"},  {isa::kLoadTransposedV2, "OP_LOAD_TRANSPOSED_PARTS"},
        {isa::kLoad3dV2, "OP_LOAD3D_WINDOW"}};
    const auto* found =
        std::find_if(std::begin(kNames), std::end(kNames), [&](const auto& entry) { return entry.first == opcode; });
    return found != std::end(kNames) ? found->second : nullptr;
}

void add_fields(Section& section, const std::string& prefix, std::size_t base, const std::vector<isa::Field>& fields) {
    for (const isa::Field& field : fields) {
        section.fields.push_back({prefix + identifier(field.name), base + field.offset, field.bytes});
    }
}

const std::vector<isa::Field>& mode_fields() {
    static const auto* const fields = new std::vector<isa::Field>{ASCSIM_FIELD(Mode, atomic),
                                                                  ASCSIM_FIELD(Mode, atomic_type),
                                                                  ASCSIM_FIELD(Mode, saturate_floats),
                                                                  ASCSIM_FIELD(Mode, saturate_integers),
                                                                  ASCSIM_FIELD(Mode, wrap_integer_casts),
                                                                  ASCSIM_FIELD(Mode, hf32)};
    return *fields;
}

const Section& frame() {
    static const auto* const section = [] {
        auto* built = new Section{"The frame of every command. Operand 0 is the destination; addresses are in bytes."};
        add_fields(*built, "", 0, {ASCSIM_FIELD(Instruction, opcode), ASCSIM_FIELD(Instruction, mode)});
        add_fields(*built, "MODE_", offsetof(Instruction, mode), mode_fields());
        for (std::size_t i = 0; i < isa::kMaxOperands; ++i) {
            add_fields(
                *built, "OPERAND" + std::to_string(i) + "_", offsetof(Instruction, operands) + i * sizeof(Operand),
                {ASCSIM_FIELD(Operand, address), ASCSIM_FIELD(Operand, tensor_begin), ASCSIM_FIELD(Operand, tensor_end),
                 ASCSIM_FIELD(Operand, space), ASCSIM_FIELD(Operand, type), ASCSIM_FIELD(Operand, flags)});
        }
        built->fields.push_back({"PARAMS", kParams, isa::kParamBytes});
        return built;
    }();
    return *section;
}

Section enumerations() {
    Section section{"Values of the byte-wide fields."};
    const auto add = [&](const std::string& name, auto value) {
        section.constants.push_back({identifier(name), index_of(value)});
    };
    for (std::size_t i = 0; i <= kSpaces; ++i) {
        add(std::string("space_") + key_of(static_cast<Space>(i)), i);
    }
    add("type_none", DataType::None);
    for (std::size_t i = 1; i < index_of(DataType::Count); ++i) {
        std::string name = name_of(static_cast<DataType>(i));
        name.resize(name.size() - (name.compare(name.size() - 2, 2, "_t") == 0 ? 2 : 0));
        add("type_" + name, i);
    }
    add("atomic_none", isa::AtomicOp::None);
    add("atomic_add", isa::AtomicOp::Add);
    add("atomic_max", isa::AtomicOp::Max);
    add("atomic_min", isa::AtomicOp::Min);
    add("round_nearest_even", Rounding::NearestEven);
    add("round_nearest_away", Rounding::NearestAway);
    add("round_floor", Rounding::Floor);
    add("round_ceil", Rounding::Ceil);
    add("round_truncate", Rounding::Truncate);
    add("round_odd", Rounding::Odd);
    add("layout_nz", isa::FixpipeLayout::Nz);
    add("layout_row_major", isa::FixpipeLayout::RowMajor);
    add("layout_column_major", isa::FixpipeLayout::ColumnMajor);
    return section;
}

void require(bool holds, const char* field, std::size_t value) {
    if (!holds) {
        throw UsageError(std::string("the command has the unknown ") + field + " " + hex(value) +
                         "; use the values of the generated command format");
    }
}

const isa::Layout* layout_of(isa::Opcode opcode) {
    return opcode == kMicroOperation ? &micro_layout() : isa::find_definition(opcode)->layout;
}

// Reading any other value as a bool would be undefined.
void require_flags(const CommandBytes& command, std::size_t base, const std::vector<isa::Field>& fields) {
    for (const isa::Field& field : fields) {
        for (std::size_t i = 0; field.is_flag && i < field.bytes; ++i) {
            if (const unsigned value = command[base + field.offset + i]; value > 1) {
                throw UsageError("the command's " + identifier(field.name) + " is " + hex(value) +
                                 "; a flag is 0 or 1");
            }
        }
    }
}

}  // namespace

std::string identifier(const std::string& name) {
    std::string result;
    unsigned char previous = 0;
    for (const unsigned char letter : name) {
        const bool new_word = std::isalnum(previous) == 0 || (std::isupper(letter) != 0 && std::islower(previous) != 0);
        if (std::isalnum(letter) != 0) {
            result += new_word && !result.empty() ? "_" : "";
            result += static_cast<char>(std::toupper(letter));
        }
        previous = letter;
    }
    return result;
}

CommandBytes encode(const Instruction& instruction) {
    CommandBytes command{};
    const auto copy = [&](std::size_t offset, std::size_t bytes) {
        std::memcpy(&command[offset], reinterpret_cast<const std::uint8_t*>(&instruction) + offset, bytes);
    };
    for (const Section::Field& field : frame().fields) {
        if (field.offset != kParams) {
            copy(field.offset, field.bytes);
        }
    }
    if (const isa::Layout* layout = layout_of(instruction.opcode)) {
        for (const isa::Field& field : layout->fields) {
            copy(kParams + field.offset, field.bytes);
        }
    }
    return command;
}

Instruction decode(const CommandBytes& command) {
    Instruction instruction;
    std::memcpy(static_cast<void*>(&instruction), command.data(), kCommandBytes);
    require(instruction.opcode == kMicroOperation || isa::find_definition(instruction.opcode) != nullptr, "opcode",
            instruction.opcode);
    require_flags(command, offsetof(Instruction, mode), mode_fields());
    if (const isa::Layout* layout = layout_of(instruction.opcode)) {
        require_flags(command, kParams, layout->fields);
    }
    const Mode& mode = instruction.mode;
    require(mode.atomic <= isa::AtomicOp::Min, "atomic mode", index_of(mode.atomic));
    require(mode.atomic_type < DataType::Count, "atomic type", index_of(mode.atomic_type));
    for (const Operand& operand : instruction.operands) {
        require(operand.space <= Space::None, "memory", index_of(operand.space));
        require(operand.type < DataType::Count, "element type", index_of(operand.type));
    }
    if (instruction.opcode == kMicroOperation) {
        check_micro_record(instruction.params<MicroParams>().record);
    }
    return instruction;
}

bool is_self_contained(isa::Opcode opcode) {
    const isa::Engine engine = isa::find_definition(opcode)->engine;
    return engine != isa::Engine::Sync && engine != isa::Engine::Scalar &&
           opcode >> 8U != index_of(isa::Family::VectorFunction);
}

std::vector<Section> format_sections() {
    std::vector<Section> sections{frame(), enumerations()};
    std::map<const isa::Layout*, std::pair<std::size_t, std::string>> seen;
    UniqueNames unique;
    for (const isa::Definition* definition : isa::all_definitions()) {
        if (!is_self_contained(definition->opcode)) {
            continue;
        }
        const isa::Layout* layout = definition->layout;
        if (seen.count(layout) == 0) {
            const std::string name = unique(identifier(layout != nullptr ? layout->name : "plain"));
            seen[layout] = {sections.size(), name};
            sections.push_back({"The " + name + " commands: parameters, then opcodes.", {}, 16, {}, name});
            if (layout != nullptr) {
                add_fields(sections.back(), name + "_", kParams, layout->fields);
            }
        }
        const auto& [index, name] = seen[layout];
        const std::string call = identifier(definition->name);
        const std::string numbered =
            unique(call == name ? "OP_" + name : std::string("OP_").append(name).append("_").append(call));
        const char* telling = telling_name(definition->opcode);
        sections[index].constants.push_back(
            {telling != nullptr ? telling : numbered, definition->opcode, telling != nullptr ? numbered : ""});
    }
    sections.push_back(
        {"A micro-operation of a vector function. It has no operands; register numbers have 16 bits each.",
         {},
         16,
         {{"OP_MICRO", kMicroOperation}},
         "MICRO"});
    add_fields(sections.back(), "MICRO_", kParams, micro_layout().fields);
    const std::vector<Section> values = micro_values();
    sections.insert(sections.end(), values.begin(), values.end());
    return sections;
}

std::uint32_t format_fingerprint() {
    static const std::uint32_t fingerprint = [] {
        boost::crc_32_type crc;
        const auto add = [&](const std::string& name, std::uint64_t first, std::uint64_t second) {
            const std::string line = name + " " + std::to_string(first) + " " + std::to_string(second) + "\n";
            crc.process_bytes(line.data(), line.size());
        };
        for (const Section& section : format_sections()) {
            for (const Section::Field& field : section.fields) {
                add(field.name, field.offset, field.bytes);
            }
            for (const Section::Constant& constant : section.constants) {
                add(constant.synonym.empty() ? constant.name : constant.synonym, constant.value, section.constant_bits);
            }
        }
        return crc.checksum();
    }();
    return fingerprint;
}

}  // namespace ascsim::capi
