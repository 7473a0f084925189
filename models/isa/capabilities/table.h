// What one chip has and lacks. Checks, messages, `ascsim instructions` and the support page all read this table.
// It is put together from the instructions' definitions, calls.h and forms.cpp.
#pragma once

#include <map>
#include <vector>

#include "models/isa/capabilities/capability.h"

namespace ascsim::isa {

// A call, or a form of one, that a chip lacks for some or all types.
struct Lack {
    std::string_view name;
    const Capability* row;
    TypeSet types;

    // As a message spells it.
    std::string text(const char* type = "T") const;
};

class CapabilityTable {
public:
    // What the chip lacks of one call.
    struct Entry {
        const Lack* call = nullptr;
        const Lack* reserve = nullptr;  // it needs UB's reserve
        std::vector<const Lack*> forms;

        // The first of the forms that denies the chip an instruction, or null.
        const Lack* form_of(const Instruction& instruction) const;
    };

    explicit CapabilityTable(const ChipSpec& spec);
    CapabilityTable(const CapabilityTable&) = delete;
    CapabilityTable& operator=(const CapabilityTable&) = delete;

    // The element types of each instruction that the chip has, by the name of its call.
    const std::map<std::string, TypeSet>& instructions() const { return instructions_; }
    const std::vector<Lack>& lacks() const { return lacks_; }
    // The result lasts as long as the table.
    const Entry& find(std::string_view call);

private:
    std::map<std::string, TypeSet> instructions_;
    std::vector<Lack> lacks_;
    std::map<std::string, Entry, std::less<>> entries_;
};

}  // namespace ascsim::isa
