#include "models/isa/definition.h"

#include <algorithm>
#include <array>
#include <deque>
#include <string_view>

#include "models/spec/text.h"

namespace ascsim::isa {
namespace {

// Never destroyed: reports are written while the process exits.
std::array<std::vector<const Definition*>, 256>& families() {
    static auto* table = new std::array<std::vector<const Definition*>, 256>;
    return *table;
}

// The overloads of a call are separate instructions under one name.
bool has_another_form(const Definition& definition, const ChipSpec& spec) {
    const std::vector<const Definition*> all = all_definitions();
    return std::any_of(all.begin(), all.end(), [&](const Definition* other) {
        return std::string_view(other->name) == definition.name && other->support.on(spec) != 0;
    });
}

bool check_support(const Definition& definition, const Instruction& instruction, const ChipSpec& spec,
                   Description& description) {
    const TypeSet set = definition.support.on(spec);
    const DataType type = instruction.operands[definition.support.operand].type;
    if ((set & type_set(type)) != 0) {
        return true;
    }
    if (set == 0) {
        const std::string form = has_another_form(definition, spec) ? "with these parameters " : "";
        description.refuse(Rule::Unsupported, form + "does not exist on " + spec.name,
                           "guard the call with __NPU_ARCH__, or choose another platform");
    } else {
        description.refuse(Rule::Unsupported, std::string("does not take ") + name_of(type) + " on " + spec.name,
                           "use one of " + names_in(set, ", "));
    }
    return false;
}

void check_route(const ChipSpec& spec, Description& description) {
    const Work& work = description.work;
    if (description.pipe != Pipe::None) {
        return;
    }
    if (work.from == Space::None || work.to == Space::None) {
        description.refuse(Rule::Bounds, "is given a tensor or pointer that lies in no device memory",
                           "allocate the tensor first, and pass memory from aclrtMalloc as GM");
        return;
    }
    description.pipe = spec.path(work.from, work.to).pipe;
    if (description.pipe == Pipe::None) {
        description.refuse(Rule::Unsupported,
                           std::string("needs a path from ") + name_of(work.from) + " to " + name_of(work.to) +
                               ", which " + spec.name + " lacks",
                           "move the data through a memory that has both paths, such as GM");
    } else if (description.pipe != Pipe::FIX && work.from == Space::L0C &&
               std::any_of(description.accesses.begin(), description.accesses.end(),
                           [](const Access& access) { return (access.flags & Access::kUnitFlag) != 0; })) {
        description.refuse(Rule::Unsupported,
                           std::string("uses unit flags, which only the FixPipe follows, but this path runs on ") +
                               name_of(description.pipe),
                           "set the path's pipe to FIX, or order the copy with flags");
    }
}

void check_bounds(const ChipSpec& spec, Description& description) {
    for (const Access& access : description.accesses) {
        const std::uint64_t size = spec.size_of(access.space);
        if (access.region.base() < size && access.region.span() <= size - access.region.base()) {
            continue;
        }
        const Interval hull = access.region.hull();
        if (access.space == Space::None) {
            description.refuse(Rule::Bounds, "is given a tensor or pointer that lies in no device memory",
                               "allocate the tensor first, and pass memory from aclrtMalloc as GM");
        } else if (size == 0) {
            description.refuse(Rule::Unsupported,
                               std::string("uses ") + name_of(access.space) + ", which " + spec.name + " lacks",
                               "choose another position or platform");
        } else {
            description.refuse(Rule::Bounds,
                               std::string(access.writes() ? "writes " : "reads ") + name_of(access.space) + " " +
                                   hex(hull.begin) + ".." + hex(hull.end - 1) + ", but that memory ends at " +
                                   hex(size - 1),
                               "check the offset, the length and the strides");
        }
        return;
    }
}

}  // namespace

Registration::Registration(const std::vector<Definition>& definitions) noexcept {
    static auto* storage = new std::deque<Definition>;
    for (const Definition& definition : definitions) {
        std::vector<const Definition*>& family = families()[definition.opcode >> 8U];
        const std::size_t index = definition.opcode & 0xffU;
        family.resize(std::max(family.size(), index + 1));
        family[index] = &storage->emplace_back(definition);
    }
}

const Definition* find_definition(Opcode opcode) {
    const std::vector<const Definition*>& family = families()[opcode >> 8U];
    return (opcode & 0xffU) < family.size() ? family[opcode & 0xffU] : nullptr;
}

std::vector<const Definition*> all_definitions() {
    std::vector<const Definition*> all;
    for (const auto& family : families()) {
        for (const Definition* definition : family) {
            if (definition != nullptr) {
                all.push_back(definition);
            }
        }
    }
    return all;
}

void describe(const Definition& definition, const Instruction& instruction, const ChipSpec& spec,
              Description& description) {
    description.clear();
    if (!check_support(definition, instruction, spec, description)) {
        return;
    }
    description.pipe = definition.engine == Engine::Vector   ? Pipe::V
                       : definition.engine == Engine::Cube   ? Pipe::M
                       : definition.engine == Engine::Scalar ? Pipe::S
                                                             : Pipe::None;
    definition.describe(instruction, spec, description);
    if (definition.engine == Engine::Transfer && !description.refused()) {
        check_route(spec, description);
    }
    if (!description.refused()) {
        check_bounds(spec, description);
    }
}

}  // namespace ascsim::isa
