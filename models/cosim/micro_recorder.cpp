#include "models/cosim/micro_recorder.h"

#include "models/capi/extents.h"
#include "models/capi/memories.h"
#include "models/capi/micro_format.h"
#include "models/cosim/reference.h"
#include "models/isa/micro_trace.h"
#include "models/spec/text.h"

namespace ascsim::cosim {

// A function's stores reach memory when it ends, so memory still holds what it began with.
void MicroRecorder::begin(Core& core, const isa::Issuer& function) const {
    if (!core.copy) {
        core.copy = std::make_unique<capi::Model>(spec_);
    }
    for (const Space space : {Space::UB, Space::SPR}) {
        const std::uint64_t bytes = spec_.size_of(space);
        memory::Transaction transaction;
        transaction.prepare(false, space, {0, bytes}, core.copy->at(space, 0, bytes), function.core, memory::Untimed{});
        sc_core::sc_time delay;
        (*core.memory)->b_transport(transaction.payload, delay);
    }
    const std::uint64_t used = (core.registers + std::uint64_t{1}) * isa::kRegisterBytes;
    std::memset(core.copy->at(capi::kRegisters, 0, used), 0, used);
    core.function = function.serial;
}

void MicroRecorder::micro_operations(const isa::Ticket& function, const isa::MicroTrace& trace) {
    trace.for_each([&](const isa::MicroEvent& event) { add_micro_operation(function, event); });
}

void MicroRecorder::add_micro_operation(const isa::Ticket& function, const isa::MicroEvent& event) {
    Core& core = cores_[function.issuer.core];
    if (core.function != function.issuer.serial) {
        begin(core, function.issuer);
    }
    core.registers = event.operation->record->registers;
    const isa::Instruction command = capi::micro_command(function.instruction, *event.operation->record);
    isa::Issuer issuer = function.issuer;
    issuer.source = event.source;
    capi::Record record{capi::encode(command), origin_of(event.name, issuer, event.started, spec_)};
    try {
        const isa::Description footprint = core.copy->execute_micro(command, [&](const isa::Description& description) {
            record.inputs = core.copy->read(capi::extents_of(description, [](const auto&) { return true; }));
            return true;
        });
        record.outputs = core.copy->read(capi::written_extents(footprint));
    } catch (const UsageError&) {
        // It leaves UB, which the vector unit has reported.
        ++left_out_;
        return;
    }
    writer_.add(record);
}

}  // namespace ascsim::cosim
