#include "models/cosim/random_commands.h"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "models/capi/command_format.h"
#include "models/capi/model.h"
#include "models/cosim/port.h"
#include "models/cosim/random_data.h"
#include "models/isa/lanes.h"
#include "models/isa/overlap.h"
#include "models/spec/text.h"

namespace ascsim::cosim {
namespace {

using isa::Instruction;
using Kind = capi::FieldFacts::Kind;

constexpr std::size_t kParams = offsetof(Instruction, param_bytes);
constexpr unsigned kSearchTries = 12000;
// Far enough for any stride that matters, and within reach of a 32-bit bus.
constexpr std::uint64_t kGmBytes = std::uint64_t{1} << 31U;

std::uint64_t value_named(const std::string& text, const std::string& constraint) {
    std::uint64_t value = 0;
    const bool is_hex = text.rfind("0x", 0) == 0;
    const char* end = text.data() + text.size();
    if (const auto read = std::from_chars(text.data() + (is_hex ? 2 : 0), end, value, is_hex ? 16 : 10);
        read.ec == std::errc() && read.ptr == end) {
        return value;
    }
    for (const capi::Section& section : capi::format_sections()) {
        for (const capi::Section::Constant& constant : section.constants) {
            if (lower_case(constant.name) == lower_case(text)) {
                return constant.value;
            }
        }
    }
    throw UsageError("--field " + constraint + ": \"" + text +
                     "\" is no value; write a number, or a name such as TYPE_HALF or SPACE_UB");
}

bool matches(const std::string& pattern, const std::string& name) {
    const std::string wanted = lower_case(pattern);
    return !wanted.empty() && wanted.back() == '*' ? lower_case(name).rfind(wanted.substr(0, wanted.size() - 1), 0) == 0
                                                   : lower_case(name) == wanted;
}

std::uint8_t* bytes_of(Instruction& command) { return reinterpret_cast<std::uint8_t*>(&command); }

bool binds(const Constraints::Range& range, const Form& form) {
    return range.offset < kParams || std::any_of(
                                         form.parameters.begin(), form.parameters.end(),
                                         [&](const Parameter& each) { return each.name == range.field; });
}

bool holds(const Constraints::Range& range, const Instruction& command) {
    std::uint64_t value = 0;
    std::memcpy(&value, reinterpret_cast<const std::uint8_t*>(&command) + range.offset, range.bytes);
    return value >= range.least && value <= range.most;
}

// Whether a conversion writes where it reads. The result then depends on how much the unit reads ahead.
bool converts_in_place(const Instruction& command, const isa::Description& description) {
    const auto& accesses = description.accesses;
    return bits_of(command.operands[0].type) != bits_of(command.operands[1].type) &&
           std::any_of(accesses.begin(), accesses.end(), [&](const isa::Access& read) {
               return read.operand == 1 && std::any_of(accesses.begin(), accesses.end(), [&](const isa::Access& write) {
                          return write.operand == 0 && write.space == read.space &&
                                 isa::find_overlap(write.region, read.region);
                      });
           });
}

// The order of two writes to one byte is the unit's own, unless they are those of successive repeats.
bool writes_once(const Form& form, const Instruction& command, const isa::Description& description) {
    std::uint64_t named = 0;
    for (const isa::Access& access : description.accesses) {
        named += access.writes() ? access.region.bytes() : 0;
    }
    // A region has already merged the matrices that fall on each other.
    if (form.family == "FIXPIPE" && named < description.work.bytes) {
        return false;
    }
    for (const capi::Extent& extent : capi::written_extents(description)) {
        named -= extent.bytes;
    }
    const bool in_turn =
        form.definition->layout == &isa::kVectorLayout && command.params<isa::VectorParams>().repeat_stride[0] == 0;
    return named == 0 || in_turn;
}

}  // namespace

void Constraints::add_field(const std::string& text) {
    const std::size_t equals = text.find('=');
    const std::string name = text.substr(0, equals);
    std::vector<std::string> names;
    for (const capi::Section& section : capi::format_sections()) {
        for (const capi::Section::Field& field : section.fields) {
            names.push_back(field.name);
            if (equals == std::string::npos || lower_case(field.name) != lower_case(name)) {
                continue;
            }
            const std::size_t dots = text.find("..", equals);
            const std::uint64_t least = value_named(text.substr(equals + 1, dots - equals - 1), text);
            const std::uint64_t most = dots == std::string::npos ? least : value_named(text.substr(dots + 2), text);
            const unsigned elements = section.prefix.empty() ? 1 : capi::facts_of(field.name).elements;
            if (least > most || field.bytes / elements > sizeof least) {
                throw UsageError("--field " + text + ": name one field, and put the lower end of its range first");
            }
            // Of an array, it binds the first element, which is the destination's.
            fields.push_back({field.name, field.offset, field.bytes / elements, least, most});
            return;
        }
    }
    throw UsageError("--field " + text + ": write NAME=VALUE or NAME=LEAST..MOST, with a field such as " +
                     nearest(name, names));
}

RandomCommands::RandomCommands(const ChipSpec& spec, Block block, Constraints constraints, std::uint64_t seed)
    : spec_(spec),
      block_(std::move(block)),
      constraints_(std::move(constraints)),
      forms_(forms_on(spec)),
      random_(seed) {
    std::vector<std::string> names;
    for (const Form& form : forms_) {
        names.push_back(form.name);
    }
    const std::vector<std::string>& patterns = constraints_.opcodes;
    for (const std::string& pattern : patterns) {
        if (std::none_of(names.begin(), names.end(), [&](const std::string& name) { return matches(pattern, name); })) {
            throw UsageError("--opcode " + pattern + ": " + spec.name + " has no such opcode; did you mean " +
                             nearest(pattern, names) + "?");
        }
    }
    for (const Form& form : forms_) {
        const isa::Engine engine = form.definition->engine;
        const bool may_belong = block_.is_memory() || engine == isa::Engine::Transfer ||
                                block_.pipe == (engine == isa::Engine::Cube ? Pipe::M : Pipe::V);
        if (may_belong && (patterns.empty() || std::any_of(patterns.begin(), patterns.end(), [&](const auto& pattern) {
                               return matches(pattern, form.name);
                           }))) {
            // Some opcodes, and some constraints, have no small commands.
            Walk walk{&form};
            std::optional<Instruction> found;
            for (std::size_t size = 0; size < walk.at.size(); ++size) {
                walk.at[size] = found =
                    found ? found : search(form, kBudgets[size], size == 0 ? kSearchTries : kSearchTries / 8);
            }
            if (found) {
                walks_.push_back(walk);
            }
        }
    }
    if (walks_.empty()) {
        throw UsageError("found no legal command for " + block_.name + " on " + spec.name +
                         "; loosen --opcode, --field or --rtl");
    }
}

// A plain value is one that most definitions take, which is how a walk finds its start.
std::int64_t RandomCommands::draw_value(const Parameter& parameter, const Instruction& command, bool plain) {
    const capi::FieldFacts& facts = *parameter.facts;
    const auto below = [&](std::int64_t count) { return static_cast<std::int64_t>(random_() % count); };
    if (!parameter.applies) {
        return facts.idle;
    }
    if (parameter.name == "VECTOR_VARIANT") {
        return draw_variant(command.opcode, random_);
    }
    if (parameter.name == "VECTOR_MASK") {
        const std::uint64_t patterns[] = {
            UINT64_MAX, UINT64_MAX, UINT64_MAX, random_(), UINT64_MAX >> below(64), std::uint64_t{1} << below(64), 0};
        return static_cast<std::int64_t>(pick(random_, patterns));
    }
    if (facts.kind == Kind::Pattern) {
        const DataType type = command.operands[command.operands[1].present() ? 1 : 0].type;
        return plain && below(2) == 0 ? below(2) : static_cast<std::int64_t>(random_element(type, random_));
    }
    if (facts.kind == Kind::Choice) {
        return plain && below(4) != 0 ? facts.idle : below(facts.most + 1);
    }
    const std::int64_t most = facts.most / facts.step;
    const std::int64_t power = std::int64_t{1} << below(64 - __builtin_clzll(most));
    const std::int64_t usual[] = {facts.idle, facts.idle, 1, 1, 2, 8, 16, 32, facts.elements > 4 ? below(256) : 1};
    const std::int64_t corners[] = {0,
                                    1,
                                    1,
                                    2 + below(7),
                                    1 + below(16),
                                    16 * (1 + below(8)),
                                    1 + below(128),
                                    32 * (1 + below(32)),
                                    power - 1,
                                    power,
                                    power + below(power),
                                    most,
                                    -below(8)};
    const std::int64_t value = (plain ? pick(random_, usual) : pick(random_, corners)) * facts.step;
    return std::clamp(value, facts.least, facts.most);
}

// During the walk, the operands of one memory share it evenly.
void RandomCommands::draw_operands(const Form& form, Instruction& command) {
    cosim::draw_operands(*form.definition, spec_, random_, command);
    draw_mode(*form.definition, spec_, random_, command);
    for (std::size_t i = 0; i < isa::kMaxOperands; ++i) {
        isa::Operand& operand = command.operands[i];
        const auto shares = [&](const isa::Operand& other) { return other.space == operand.space; };
        const auto before = static_cast<std::uint64_t>(std::count_if(command.operands, &operand, shares));
        const auto all =
            static_cast<std::uint64_t>(std::count_if(command.operands, std::end(command.operands), shares));
        const std::uint64_t size = operand.present() ? std::min(spec_.size_of(operand.space), kGmBytes) : 0;
        operand.address = form.family == "BLOCK_LISTS" ? 0 : size / all / kAxiPageBytes * kAxiPageBytes * before;
    }
}

bool RandomCommands::is_legal(const Form& form, const Instruction& command, std::uint64_t budget) {
    isa::describe(*form.definition, command, spec_, description_);
    if (!description_.findings.empty() || !block_.takes(description_) || description_.work.repeats > budget) {
        return false;
    }
    // Addresses that come from data are not listed yet.
    const bool is_open = description_.data_dependent != Space::None;
    std::uint64_t bytes = is_open ? description_.work.repeats * isa::kRepeatBytes : 0;
    unsigned used = is_open ? 3 : 0;
    bool writes = is_open;
    for (const isa::Access& access : description_.accesses) {
        const isa::Region& region = access.region;
        bytes += region.runs() > budget || region.hull().end > kGmBytes ? budget + 1 : region.bytes();
        used |= 1U << access.operand;
        writes = writes || access.writes();
    }
    for (std::size_t i = 0; i < isa::kMaxOperands; ++i) {
        if (command.operands[i].present() && ((used >> i) & 1U) == 0) {
            return false;
        }
    }
    const auto breaks = [&](const Constraints::Range& range) { return binds(range, form) && !holds(range, command); };
    return writes && bytes <= budget && description_.data_dependent != Space::GM &&
           std::none_of(constraints_.fields.begin(), constraints_.fields.end(), breaks) &&
           !capi::broken_rule(command, description_, spec_) && writes_once(form, command, description_) &&
           !converts_in_place(command, description_) &&
           (!constraints_.accepts || constraints_.accepts(command, description_));
}

bool RandomCommands::settle(const Form& form, Instruction& command, std::uint64_t budget) {
    for (const Constraints::Range& range : constraints_.fields) {
        // A type or a memory is only ever drawn with the others that go with it.
        if ((range.offset >= kParams || range.bytes > 1) && binds(range, form) && !holds(range, command)) {
            const std::uint64_t span = range.most - range.least;
            const std::uint64_t values[] = {range.least, range.most,
                                            range.least + random_() % std::max(span, span + 1)};
            const std::uint64_t value = pick(random_, values);
            std::memcpy(bytes_of(command) + range.offset, &value, range.bytes);
        }
    }
    follow_conventions(form, spec_, command);
    return is_legal(form, command, budget);
}

std::optional<Instruction> RandomCommands::search(const Form& form, std::uint64_t budget, unsigned tries) {
    Instruction command{form.definition->opcode};
    for (unsigned attempt = 0; attempt < tries; ++attempt) {
        draw_operands(form, command);
        for (const Parameter& parameter : form.parameters) {
            // Every other attempt asks for no mode at all.
            const bool rests =
                attempt % 2 == 0 && parameter.facts->kind == Kind::Choice && parameter.name != "VECTOR_VARIANT";
            parameter.set(command, rests ? parameter.facts->idle : draw_value(parameter, command, true));
        }
        if (settle(form, command, budget)) {
            return command;
        }
    }
    return std::nullopt;
}

void RandomCommands::step(const Form& form, Instruction& command, std::uint64_t budget) {
    Instruction changed = command;
    const bool redraws_operands = random_() % 3 == 0;
    if (redraws_operands) {
        draw_operands(form, changed);
    }
    for (std::uint64_t count = random_() % 3 + (redraws_operands ? 0 : 1); count != 0; --count) {
        const Parameter& parameter = form.parameters[random_() % form.parameters.size()];
        parameter.set(changed, draw_value(parameter, changed, false));
    }
    if (settle(form, changed, budget)) {
        command = changed;
    }
}

// Each operand tries to move: to an end of its memory, across a page, onto the destination, or anywhere.
void RandomCommands::place(const Form& form, Instruction& command) {
    const std::uint64_t budget = kBudgets[std::size(kBudgets) - 1];
    for (std::uint8_t i = 0; i < isa::kMaxOperands && form.family != "BLOCK_LISTS"; ++i) {
        const isa::Operand operand = command.operands[i];
        if (!operand.present() || operand.space == Space::SPR) {
            continue;
        }
        isa::describe(*form.definition, command, spec_, description_);
        std::uint64_t span = 1;
        for (const isa::Access& access : description_.accesses) {
            const bool is_own = access.operand == i && access.space == operand.space;
            span = is_own ? std::max(span, access.region.hull().end - operand.address) : span;
        }
        const std::uint64_t last = std::min(spec_.size_of(operand.space), kGmBytes) - span;
        const std::uint64_t anywhere = random_() % (last + 1);
        const std::uint64_t near_page = (anywhere | (kAxiPageBytes - 1)) - random_() % std::min(span, kAxiPageBytes);
        const std::uint64_t places[] = {0, last, near_page, near_page, command.operands[0].address, anywhere, anywhere};
        const std::uint64_t alignment =
            std::max({isa::alignment_of(description_, i, spec_.memory(operand.space)), ascsim::bytes_of(operand.type),
                      std::uint64_t{random_() % 2 == 0 ? isa::kBlockBytes : 1}});
        command.operands[i].address = pick(random_, places) / alignment * alignment;
        if (!is_legal(form, command, budget)) {
            command.operands[i] = operand;
        }
    }
}

Drawn RandomCommands::next(bool all_sizes) {
    Walk& walk = walks_[random_() % walks_.size()];
    const std::uint64_t roll = random_() % 100;
    std::size_t size = all_sizes ? roll % std::size(kBudgets) : roll < 88 ? 0 : roll < 99 ? 1 : 2;
    while (!walk.at[size]) {
        ++size;
    }
    const Form& form = *walk.form;
    Instruction& command = *walk.at[size];  // NOLINT(bugprone-unchecked-optional-access): the loop has found it
    // A fresh start reaches commands that no small steps lead to.
    if (random_() % 8 == 0) {
        command = search(form, kBudgets[size], 40).value_or(command);
    }
    for (std::size_t count = (2 + size) * form.parameters.size(); count != 0; --count) {
        step(form, command, kBudgets[size]);
    }
    Drawn drawn{&form, command};
    place(form, drawn.instruction);
    isa::describe(*form.definition, drawn.instruction, spec_, drawn.description);
    return drawn;
}

}  // namespace ascsim::cosim
