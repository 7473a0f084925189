// The types, routes and modes that an instruction can run, but that its call's page lists for some products only.
// They are held against the user's own calls. A library may issue whatever the definitions allow.
#pragma once

#include <string_view>
#include <vector>

#include "models/isa/definition.h"
#include "models/isa/listed_calls.h"

namespace ascsim::isa {

struct ListedForm {
    std::string_view call;  // a name, as in ListedCalls
    const char* form;       // follows the call's name in messages; T stands for the type that `support` judges
    Support support;
    Enforcement enforcement;
    bool (*applies)(const Instruction&);
    const char* fix;

    std::string text(const char* type = "T") const;
};

const std::vector<ListedForm>& listed_forms();

using CallForms = std::vector<const ListedForm*>;

// The forms that stand for a call. The result lasts as long as the process.
const CallForms& forms_of(std::string_view call);

// The first of a call's forms that denies the chip an instruction, or null.
const ListedForm* find_unlisted_form(const CallForms& forms, const Instruction& instruction, const ChipSpec& spec);

inline UnlistedCall find_unlisted_call(std::string_view call, const ChipSpec& spec) {
    return find_unlisted_call(call, instruction_set(spec.chip.arch) | (spec.has_cube() ? kWithCube : 0));
}

}  // namespace ascsim::isa
