#include "models/cosim/rtl_functions.h"

#include <algorithm>

#include "models/capi/memories.h"
#include "models/capi/micro_format.h"
#include "models/cosim/reference.h"
#include "models/spec/text.h"

namespace ascsim::cosim {

using isa::kRegisterBytes;

void RtlFunctions::report(const Violation& violation) {
    replacement_.report(environment_, issuer_.core, violation, cycle_, issuer_, name_of(form_));
}

bool RtlFunctions::takes(const isa::Ticket& function, const isa::MicroRecord& record, execute::MicroMachine& machine) {
    command_ = capi::micro_command(function.instruction, record);
    form_ = record.form;
    issuer_ = function.issuer;
    issuer_.source = record.source;
    for (const isa::RegisterId id :
         {record.results[0], record.results[1], record.sources[0], record.sources[1], record.sources[2], record.mask}) {
        std::memcpy(bench_.model.at(capi::kRegisters, std::uint64_t{id} * kRegisterBytes, kRegisterBytes),
                    machine.at(id), kRegisterBytes);
    }
    // The function's own scalar unit and address register are no part of the RTL.
    const auto is_scalar = [](const isa::Access& access) {
        return access.space == Space::SPR ||
               (access.space == capi::kRegisters && access.region.base() < kRegisterBytes);
    };
    try {
        description_ = bench_.model.describe(command_);
        const auto& accesses = description_.accesses;
        return std::any_of(accesses.begin(), accesses.end(), std::mem_fn(&isa::Access::writes)) &&
               std::none_of(accesses.begin(), accesses.end(), is_scalar) &&
               rig_.supports(capi::encode(command_), description_);
    } catch (const UsageError&) {
        // It breaks a rule, which the model reports.
    } catch (const Violation& violation) {
        report(violation);
    }
    return false;
}

Cycle RtlFunctions::execute(execute::MicroMachine& machine, const execute::MicroTransfer* transfer, Cycle start) {
    capi::Model& model = bench_.model;
    const bool stores = is_store(class_of(form_.code));
    const isa::MicroRuns runs = transfer != nullptr ? transfer->view() : isa::MicroRuns{};
    for (const isa::MicroRun& run : stores ? isa::MicroRuns{} : runs) {
        std::memcpy(model.at(Space::UB, run.address, run.bytes), transfer->data + run.offset, run.bytes);
    }
    cycle_ = std::max(cycle_, start);
    if (replacement_.lockstep) {
        capi::Record record{capi::encode(command_), origin_of(name_of(form_), issuer_, cycle_, environment_.spec),
                            model.read(capi::extents_of(description_, capi::is_input))};
        bench_.expect(command_, description_, bench_.results_of(command_, record.inputs));
        replacement_.history.add(issuer_.core, std::move(record));
    }
    try {
        for (rig_.offer(capi::encode(command_), description_); rig_.busy(); ++cycle_, ++replacement_.clocked_cycles) {
            rig_.step(cycle_, bench_);
        }
        bench_.finish_oldest();
    } catch (const Violation& violation) {
        report(violation);
        return cycle_;
    }
    ++replacement_.rtl_commands[name_of(form_)];
    for (const isa::MicroRun& run : stores ? runs : isa::MicroRuns{}) {
        std::memcpy(transfer->data + run.offset, model.at(Space::UB, run.address, run.bytes), run.bytes);
    }
    for (const isa::Access& access : description_.accesses) {
        if (const isa::Region& region = access.region; access.space == capi::kRegisters && access.writes()) {
            std::memcpy(machine.at(static_cast<isa::RegisterId>(region.base() / kRegisterBytes)),
                        model.at(access.space, region.base(), region.bytes()), region.bytes());
        }
    }
    return cycle_;
}

}  // namespace ascsim::cosim
