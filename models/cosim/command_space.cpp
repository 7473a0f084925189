#include "models/cosim/command_space.h"

#include <algorithm>
#include <cstring>

#include "models/capi/command_format.h"
#include "models/core/unit.h"
#include "models/spec/text.h"

namespace ascsim::cosim {

std::int64_t Parameter::get(const isa::Instruction& instruction) const {
    std::uint64_t value = 0;
    std::memcpy(&value, reinterpret_cast<const std::uint8_t*>(&instruction) + offset, bytes);
    const std::size_t spare = facts->least < 0 ? 64 - 8 * bytes : 0;
    return static_cast<std::int64_t>(value << spare) >> spare;
}

void Parameter::set(isa::Instruction& instruction, std::int64_t value) const {
    std::memcpy(reinterpret_cast<std::uint8_t*>(&instruction) + offset, &value, bytes);
}

std::vector<Form> forms_on(const ChipSpec& spec) {
    std::vector<Form> forms;
    for (const capi::Section& section : capi::format_sections()) {
        for (const capi::Section::Constant& constant : section.constants) {
            const auto opcode = static_cast<isa::Opcode>(constant.value);
            const isa::Definition* definition = section.prefix.empty() ? nullptr : isa::find_definition(opcode);
            if (definition == nullptr || !capi::is_self_contained(opcode) || definition->support.on(spec) == 0) {
                continue;
            }
            Form& form = forms.emplace_back(Form{definition, constant.name, section.prefix});
            for (const capi::Section::Field& field : section.fields) {
                const capi::FieldFacts& facts = capi::facts_of(field.name);
                const bool applies =
                    (facts.opcodes.empty() || std::count(facts.opcodes.begin(), facts.opcodes.end(), opcode) != 0) &&
                    (!facts.needs_reg || spec.has(Feature::Reg));
                const std::size_t bytes = field.bytes / facts.elements;
                for (unsigned i = 0; i < facts.elements; ++i) {
                    form.parameters.push_back({field.name, &facts, field.offset + i * bytes, bytes, i, applies});
                }
            }
        }
    }
    return forms;
}

Block Block::named(const std::string& place, const std::string& name, const ChipSpec& spec, bool on_chip) {
    std::vector<Block> blocks;
    for (std::size_t i = index_of(Pipe::S) + 1; i < kPipes; ++i) {
        const auto pipe = static_cast<Pipe>(i);
        if (!on_chip || spec.has_pipe(spec.kind_of(0), pipe) ||
            spec.has_pipe(spec.kind_of(spec.cores_per_group() - 1), pipe)) {
            blocks.push_back({core::unit_name(pipe), pipe});
        }
    }
    for (std::size_t i = index_of(Space::UB); i < index_of(Space::SPR); ++i) {
        if (const auto space = static_cast<Space>(i); spec.has(space)) {
            blocks.push_back({key_of(space), Pipe::None, space});
        }
    }
    std::vector<std::string> names;
    for (const Block& block : blocks) {
        if (block.name == lower_case(name)) {
            return block;
        }
        names.push_back(block.name);
    }
    throw UsageError(place + " " + name + ": " + spec.name + " has no such unit; choose one of " + join(names, ", "));
}

bool Block::takes(const isa::Description& description) const {
    return is_memory() ? std::any_of(description.accesses.begin(), description.accesses.end(),
                                     [&](const isa::Access& access) { return access.space == memory; })
                       : description.pipe == pipe;
}

}  // namespace ascsim::cosim
