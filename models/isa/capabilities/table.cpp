#include "models/isa/capabilities/table.h"

#include "models/isa/capabilities/calls.h"
#include "models/isa/capabilities/forms.h"
#include "models/isa/definition.h"
#include "models/spec/text.h"

namespace ascsim::isa {

std::string names_in(TypeSet set, const char* separator) {
    std::vector<std::string> names;
    for (unsigned type = 1; type < index_of(DataType::Count); ++type) {
        if (((set >> type) & 1U) != 0) {
            names.emplace_back(name_of(static_cast<DataType>(type)));
        }
    }
    return join(names, separator);
}

std::string Lack::text(const char* type) const {
    const std::string call(name.substr(0, name.find('/')));
    if (row->form == nullptr) {
        const std::string count(name.substr(std::min(call.size() + 1, name.size())));
        return count.empty() ? call : call + " with " + count + (count == "1" ? " argument" : " arguments");
    }
    std::string words = call + " " + row->form + " ";
    if (const std::size_t place = words.find(" T "); place != std::string::npos) {
        words.replace(place + 1, 1, type);
    }
    words.pop_back();
    return words;
}

CapabilityTable::CapabilityTable(const ChipSpec& spec) {
    for (const Definition* definition : all_definitions()) {
        const TypeSet set = definition->support.on(spec);
        if (set != 0 && (definition->engine != Engine::Cube || spec.has_cube())) {
            instructions_[definition->name] |= set;
        }
    }
    const auto add = [&](const Capability& row) {
        if (const TypeSet lacking = ~row.types_on(spec); lacking != 0) {
            row.for_each_name([&](std::string_view name) { lacks_.push_back({name, &row, lacking}); });
        }
    };
    std::for_each(std::begin(kCalls), std::end(kCalls), add);
    std::for_each(listed_forms().begin(), listed_forms().end(), add);
}

const CapabilityTable::Entry& CapabilityTable::find(std::string_view call) {
    if (const auto known = entries_.find(call); known != entries_.end()) {
        return known->second;
    }
    Entry& entry = entries_[std::string(call)];
    for (const Lack& lack : lacks_) {
        if (!stands_for(lack.name, call)) {
            continue;
        }
        if (lack.row->form != nullptr) {
            entry.forms.push_back(&lack);
        } else if (lack.row->enforcement == Enforcement::NeedsReserve) {
            entry.reserve = &lack;
        } else if (entry.call == nullptr) {
            entry.call = &lack;
        }
    }
    return entry;
}

const Lack* CapabilityTable::Entry::form_of(const Instruction& instruction) const {
    const auto found = std::find_if(forms.begin(), forms.end(), [&](const Lack* lack) {
        return lack->row->applies(instruction) &&
               (lack->types & type_set(instruction.operands[lack->row->support.operand].type)) != 0;
    });
    return found != forms.end() ? *found : nullptr;
}

}  // namespace ascsim::isa
