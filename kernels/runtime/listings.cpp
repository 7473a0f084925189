#include "kernels/runtime/listings.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

#include "kernels/abi/device_hooks.h"
#include "kernels/abi/function_port.h"
#include "kernels/abi/listing_port.h"
#include "kernels/abi/port.h"
#include "kernels/runtime/vector_function.h"
#include "models/core/scalar/scalar.h"
#include "models/isa/listed_forms.h"
#include "models/isa/products.h"
#include "models/spec/keys.h"
#include "platforms/device/process.h"

namespace ascsim {
namespace {

using core::Scalar;
using isa::Enforcement;
using ChipTest = std::function<bool(const ChipSpec&)>;

constexpr const char* kGuard = "guard the call with __NPU_ARCH__, or choose another platform";

// Null on the host.
Scalar* running_unit() {
    return isa::FunctionRun::current != nullptr ? &runtime::issuer_of(*isa::FunctionRun::current) : Scalar::current();
}

const ChipSpec& this_chip() {
    Scalar* unit = running_unit();
    return unit != nullptr ? unit->environment().spec : process::platform();
}

void deny(const std::string& subject, Enforcement enforcement, const ChipTest& has_it, const char* fix) {
    const std::string message =
        subject + (enforcement == Enforcement::Warning ? " runs here, but is not listed for " : " does not exist on ") +
        this_chip().name + isa::availability(has_it);
    if (enforcement == Enforcement::Stops) {
        port::fail(isa::Rule::Unsupported, fix, "%s", message.c_str());
    } else if (enforcement == Enforcement::Error) {
        port::report(isa::Rule::Unsupported, fix, "%s", message.c_str());
    } else {
        port::warn(isa::Rule::Unsupported, fix, message.c_str());
    }
}

// A warning is given at the first use alone: a kernel may make such a call on most of its lines.
bool is_due(Enforcement enforcement, const void* entry, DataType type = DataType::None) {
    static std::set<std::pair<const void*, DataType>> warned;
    return enforcement != Enforcement::Warning || warned.emplace(entry, type).second;
}

void deny_call(std::string_view call, const isa::UnlistedCall& found) {
    deny(
        isa::spelt(found.name), found.row->enforcement,
        [&](const ChipSpec& other) { return isa::find_unlisted_call(call, other).row == nullptr; }, kGuard);
}

}  // namespace

void runtime::check_listed_form(const isa::Instruction& instruction) {
    AscsimSite* site = ascsim_device.site;
    if (site == nullptr || site->call == nullptr) {
        return;
    }
    // Every instruction of the user's comes here, so a site looks its call up only once.
    if (site->forms == nullptr) {
        site->forms = &isa::forms_of(site->call);
    }
    const auto& forms = *static_cast<const isa::CallForms*>(site->forms);
    const isa::ListedForm* form = isa::find_unlisted_form(forms, instruction, this_chip());
    if (form == nullptr) {
        return;
    }
    const DataType type = instruction.operands[form->support.operand].type;
    const auto runs_on = [&](const ChipSpec& spec) {
        isa::Description description;
        isa::describe(*isa::find_definition(instruction.opcode), instruction, spec, description);
        return !description.refused();
    };
    // What the chip cannot run has had its report.
    if (is_due(form->enforcement, form, type) && runs_on(this_chip())) {
        deny(
            form->text(name_of(type)), form->enforcement,
            [&](const ChipSpec& other) {
                return isa::find_unlisted_form(forms, instruction, other) == nullptr && runs_on(other);
            },
            form->fix);
    }
}

void port::require_call(const char* call) {
    static std::unordered_set<std::string_view> listed;
    if (listed.count(call) != 0) {
        return;
    }
    if (const isa::UnlistedCall found = isa::find_unlisted_call(call, this_chip());
        found.row != nullptr && found.row->enforcement == Enforcement::Stops) {
        deny_call(call, found);
    }
    // The key must outlive the kernel's library.
    static std::set<std::string> names;
    listed.insert(*names.insert(call).first);
}

void port::require_key(const char* call, const char* key) {
    const auto has_key = [&](ChipSpec other) {
        const auto keys = keys_of(other);
        return std::any_of(keys.begin(), keys.end(), [&](const Key& entry) {
            return entry.present && entry.name == key && entry.number().value_or(0) != 0;
        });
    };
    if (platform_number(key) == 0) {
        deny(call, Enforcement::Stops, has_key, kGuard);
    }
}

void port::require_arch(const char* call, std::uint32_t arch, std::uint32_t other) {
    const auto has_it = [&](const ChipSpec& spec) { return spec.chip.arch == arch || spec.chip.arch == other; };
    if (!has_it(this_chip())) {
        deny(call, Enforcement::Stops, has_it, kGuard);
    }
}

void port::refuse_if_needs_scratch(const char* call) {
    // The reference also names LayerNorm, TopK and AscendAntiQuant, but not which of their many forms.
    static constexpr std::pair<std::string_view, std::uint32_t> kListed[] = {{"Digamma", 2201},
                                                                             {"Lgamma", 2201},
                                                                             {"Power", 2201},
                                                                             {"Sign", 2201},
                                                                             {"DropOut", 2201},
                                                                             {"Select", 2201},
                                                                             {"AdjustSoftMaxRes", 3510},
                                                                             {"GET_TILING_DATA", 3510},
                                                                             {"printing in a vector function", 3510}};
    const std::pair<std::string_view, std::uint32_t> asked{call, arch()};
    if (on_device() && block().shape.frees_scratch &&
        std::find(std::begin(kListed), std::end(kListed), asked) != std::end(kListed)) {
        report(isa::Rule::Capacity, "build without the flag, or do without the call",
               "%s needs UB's reserve on %s, but --cce-disable-asc-reserved-ubuf gives that to the kernel", call,
               platform_text("name"));
    }
}

}  // namespace ascsim

void ascsim_check_call() {
    using namespace ascsim;
    if (running_unit() == nullptr) {
        return;
    }
    const std::string_view call = ascsim_device.site->call;
    static std::map<std::string, isa::UnlistedCall, std::less<>> known;
    auto entry = known.find(call);
    if (entry == known.end()) {
        entry = known.emplace(call, isa::find_unlisted_call(call, this_chip())).first;
    }
    if (const isa::UnlistedCall& found = entry->second;
        found.row != nullptr && is_due(found.row->enforcement, found.name.data())) {
        deny_call(call, found);
    }
}
