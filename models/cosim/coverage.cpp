#include "models/cosim/coverage.h"

#include <algorithm>

#include "models/cosim/port.h"
#include "models/isa/lanes.h"

namespace ascsim::cosim {
namespace {

using Kind = capi::FieldFacts::Kind;

constexpr std::uint64_t kSearchSeed = 0x5eed;

std::string bin_of(const capi::FieldFacts& facts, std::int64_t value) {
    const std::int64_t steps = value / facts.step;
    return facts.kind == Kind::Choice || steps == 0 || steps == 1 ? std::to_string(value)
           : value < 0                                            ? "negative"
           : steps == facts.most / facts.step                     ? "the most"
           : steps < 16                                           ? "small"
           : steps % 16 == 0                                      ? "16 steps or a multiple"
                                                                  : "large, with a tail";
}

const char* mask_bin(const isa::Lanes& lanes) {
    unsigned spans = 0;
    std::uint32_t enabled = 0;
    lanes.for_each_span(lanes.repeats() - 1, [&](std::uint32_t first, std::uint32_t end) {
        ++spans;
        enabled += end - first;
    });
    return enabled == lanes.per_repeat() ? "all lanes"
           : lanes.params().counter      ? "a count with a tail"
           : enabled == 1                ? "one lane"
           : spans == 1                  ? "one run of lanes"
                                         : "scattered lanes";
}

}  // namespace

Coverage::Coverage(const ChipSpec& spec, const Block& block, const Constraints& constraints)
    : spec_(spec), constraints_(constraints), forms_(forms_on(spec)) {
    RandomCommands commands(spec, block, constraints, kSearchSeed);
    for (std::size_t i = 0; i < 3000 + 100 * commands.opcodes(); ++i) {
        const Drawn drawn = commands.next(true);
        count(*drawn.form, drawn.instruction, drawn.description, 0);
    }
}

bool Coverage::add(const isa::Instruction& command) {
    const auto form = std::find_if(forms_.begin(), forms_.end(),
                                   [&](const Form& each) { return each.definition->opcode == command.opcode; });
    if (form == forms_.end()) {
        return false;
    }
    isa::Description description;
    isa::describe(*form->definition, command, spec_, description);
    if (description.refused() || (constraints_.accepts && !constraints_.accepts(command, description))) {
        return false;
    }
    count(*form, command, description, 1);
    return true;
}

void Coverage::count(const Form& form, const isa::Instruction& command, const isa::Description& description,
                     unsigned hits) {
    const auto hit = [&](const std::string& point, const std::string& value) { bins_[point + ": " + value] += hits; };
    const isa::Operand& to = command.operands[0];
    const isa::Operand& from = command.operands[1];
    const bool converts = from.present() && from.type != to.type;
    hit(form.name, (converts ? name_of(from.type) + std::string(" to ") : "") + name_of(to.type));
    if (form.definition->engine == isa::Engine::Transfer) {
        hit(form.name, (from.present() ? name_of(from.space) + std::string(" to ") : "into ") + name_of(to.space));
    }
    hit("MODE_SATURATE_FLOATS", command.mode.saturate_floats ? "1" : "0");
    hit("MODE_ATOMIC", std::to_string(to.space == Space::GM ? index_of(command.mode.atomic) : 0));
    hit("MODE_HF32", std::to_string(command.mode.hf32));
    for (const Parameter& parameter : form.parameters) {
        const bool per_operand = form.family == "VECTOR" && parameter.facts->elements == isa::kVectorOperands;
        if (parameter.applies && parameter.facts->kind != Kind::Pattern &&
            (!per_operand || command.operands[parameter.element].present())) {
            // Each opcode has variants of its own.
            hit(parameter.name == "VECTOR_VARIANT" ? form.name + " variant"
                : per_operand                      ? parameter.name + "[" + std::to_string(parameter.element) + "]"
                                                   : parameter.name,
                bin_of(*parameter.facts, parameter.get(command)));
        }
    }
    if (form.family == "VECTOR" && description.work.repeats != 0) {
        hit("VECTOR_MASK", mask_bin(isa::Lanes(command)));
    }
    for (const isa::Access& access : description.accesses) {
        const std::string point = std::string(access.writes() ? "a write of " : "a read of ") + name_of(access.space);
        const isa::Interval hull = access.region.hull();
        hit(point, hull.begin == 0                           ? "at the start"
                   : hull.end == spec_.size_of(access.space) ? "up to the end"
                                                             : "in between");
        if (access.space == Space::GM) {
            hit(point, hull.begin % isa::kBlockBytes == 0 ? "aligned" : "off 32 bytes");
            hit(point,
                hull.begin % kAxiPageBytes + access.region.run() > kAxiPageBytes ? "across 4 KiB" : "within 4 KiB");
        }
        const isa::Operand& operand = command.operands[access.operand];
        if (access.operand != 0 && operand.space == to.space && operand.address == to.address) {
            hit(point, "operand " + std::to_string(access.operand) + " in place");
        }
    }
}

}  // namespace ascsim::cosim
