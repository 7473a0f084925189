// A row of the capability table: a call, or a form of one, with the products that have it.
#pragma once

#include <algorithm>
#include <string_view>

#include "models/isa/capabilities/support.h"
#include "models/isa/instruction.h"

namespace ascsim::isa {

// What a use gets on the other products.
enum class Enforcement : std::uint8_t {
    Stops,         // the call asks port::require itself, so it stops inside a library too
    Error,         // where the user's own code makes the call
    Warning,       // the same, for a harmless call that portable kernels make
    NeedsReserve,  // an error only once the kernel has been given the scratch space in UB's reserve
};

struct Capability {
    // With commas between them. "Name/3" is the overload with three parameters, and a class stands for its members.
    std::string_view names;
    Support support;
    Enforcement enforcement;
    bool (*needs)(const ChipSpec&) = nullptr;  // of the chip, beyond its instruction set and features
    // A form is a type, route or mode of the instructions that the call issues. Its text follows the call's name in
    // messages, where T stands for the type that `support` judges.
    const char* form = nullptr;
    bool (*applies)(const Instruction&) = nullptr;
    const char* fix = "guard the call with __NPU_ARCH__, or choose another platform";

    TypeSet types_on(const ChipSpec& spec) const { return needs == nullptr || needs(spec) ? support.on(spec) : 0; }

    template <typename Visit>
    void for_each_name(Visit visit) const {
        for (std::size_t first = 0; first < names.size();) {
            const std::size_t end = std::min(names.find(',', first), names.size());
            visit(names.substr(first, end - first));
            first = end + 1;
        }
    }
};

// Whether a name of the table stands for `call`, which is spelt as AscsimSite::call is.
constexpr bool stands_for(std::string_view name, std::string_view call) {
    return call.substr(0, name.size()) == name &&
           (call.size() == name.size() || call[name.size()] == '/' || call[name.size()] == ':');
}

}  // namespace ascsim::isa
