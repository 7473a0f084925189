#include "kernels/runtime/capabilities.h"

#include <set>

#include "kernels/abi/device_hooks.h"
#include "kernels/abi/port.h"
#include "kernels/runtime/vector_function.h"
#include "models/core/scalar/scalar.h"
#include "models/isa/capabilities/table.h"
#include "models/isa/products.h"
#include "platforms/device/process.h"

namespace ascsim {
namespace {

using isa::CapabilityTable;
using isa::Enforcement;

const ChipSpec& this_chip() {
    const isa::FunctionRun* function = isa::FunctionRun::current;
    core::Scalar* unit = function != nullptr ? &runtime::issuer_of(*function) : core::Scalar::current();
    return unit != nullptr ? unit->environment().spec : process::platform();
}

// A process has one chip.
CapabilityTable& table() {
    static auto* table = new CapabilityTable(this_chip());
    return *table;
}

void deny(const isa::Lack& lack, DataType type, const std::function<bool(const ChipSpec&)>& has_it) {
    // A warning is given at the first use alone: a kernel may make such a call on most of its lines.
    static std::set<std::pair<const isa::Lack*, DataType>> warned;
    const Enforcement enforcement = lack.row->enforcement;
    if (enforcement == Enforcement::Warning && !warned.emplace(&lack, type).second) {
        return;
    }
    const std::string message =
        lack.text(name_of(type)) +
        (enforcement == Enforcement::Warning ? " runs here, but is not listed for " : " does not exist on ") +
        this_chip().name + isa::availability(has_it);
    if (enforcement == Enforcement::Stops) {
        port::fail(isa::Rule::Unsupported, lack.row->fix, "%s", message.c_str());
    } else if (enforcement == Enforcement::Error) {
        port::report(isa::Rule::Unsupported, lack.row->fix, "%s", message.c_str());
    } else {
        port::warn(isa::Rule::Unsupported, lack.row->fix, message.c_str());
    }
}

void deny_call(const char* call, const isa::Lack& lack) {
    deny(lack, DataType::None,
         [&](const ChipSpec& other) { return CapabilityTable(other).find(call).call == nullptr; });
}

// Every instruction of the user's asks, so a site looks its call up only once.
const CapabilityTable::Entry& entry_of(AscsimSite& site) {
    if (site.capabilities == nullptr) {
        site.capabilities = &table().find(site.call);
    }
    return *static_cast<const CapabilityTable::Entry*>(site.capabilities);
}

}  // namespace

void runtime::check_listed_form(const isa::Instruction& instruction) {
    AscsimSite* site = ascsim_device.site;
    const isa::Lack* lack = site != nullptr && site->call != nullptr ? entry_of(*site).form_of(instruction) : nullptr;
    if (lack == nullptr) {
        return;
    }
    const auto runs_on = [&](const ChipSpec& spec) {
        isa::Description description;
        isa::describe(*isa::find_definition(instruction.opcode), instruction, spec, description);
        return !description.refused();
    };
    // What the chip cannot run has had its report.
    if (runs_on(this_chip())) {
        deny(*lack, instruction.operands[lack->row->support.operand].type, [&](const ChipSpec& other) {
            return CapabilityTable(other).find(site->call).form_of(instruction) == nullptr && runs_on(other);
        });
    }
}

void port::require(const char* call) {
    const isa::Lack* lack = table().find(call).call;
    if (lack != nullptr && lack->row->enforcement == Enforcement::Stops) {
        deny_call(call, *lack);
    }
}

void port::require_reserve(const char* call) {
    if (!on_device() || table().find(call).reserve == nullptr) {
        return;
    }
    if (!block().shape.frees_scratch) {
        // The others come before the kernel has any data there.
        if (isa::FunctionRun::current == nullptr && ascsim_device.site != nullptr &&
            ascsim_device.site->in_library != 0) {
            buffer_event({BufferEvent::Kind::Scratch, Space::UB});
        }
    } else {
        report(isa::Rule::Capacity, "build without the flag, or do without the call",
               "%s needs UB's reserve on %s, but --cce-disable-asc-reserved-ubuf gives that to the kernel", call,
               platform_text("name"));
    }
}

const isa::InstructionSet& port::instruction_set() { return isa::instruction_set(arch()); }

}  // namespace ascsim

void ascsim_check_call() {
    if (ascsim::port::on_device()) {
        if (const ascsim::isa::Lack* lack = ascsim::entry_of(*ascsim_device.site).call) {
            ascsim::deny_call(ascsim_device.site->call, *lack);
        }
    }
}
