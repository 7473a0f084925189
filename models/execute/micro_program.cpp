#include "models/execute/micro_program.h"

#include "models/execute/micro_machine.h"

namespace ascsim::execute {
namespace {

using isa::MicroCode;

void run_function(Context& context) {
    if (context.call == nullptr) {
        context.description.refuse(isa::Rule::Unsupported, "cannot run from its record alone",
                                   "run it on the model's vector unit, in the program that holds its body");
        return;
    }
    context.call->program->run(context, context.call->values);
}

const Registration kRegistration{isa::Family::VectorFunction, run_function};

}  // namespace

MicroProgram::MicroProgram(const isa::MicroTrace& trace) : records_(trace.records), runs_(trace.runs) {
    for (std::size_t i = 0; i < records_.size(); ++i) {
        steps_.push_back({way_of(records_[i].form), static_cast<std::uint8_t>(trace.steps[i].runs)});
        registers_ = std::max(registers_, records_[i].registers);
    }
    for (const isa::MicroRun& run : runs_) {
        reach_.include({run.address, run.address + run.bytes});
    }
}

// The usual loads and stores need no plan: their runs are known, and lie in a register as they do in UB.
MicroProgram::Way MicroProgram::way_of(const isa::MicroForm& form) {
    switch (form.code) {
        case MicroCode::Load:
            return static_cast<isa::LoadSpread>(form.variant) == isa::LoadSpread::Normal ? Way::Load : Way::LoadSpread;
        case MicroCode::Store:
            return static_cast<isa::StoreSpread>(form.variant) <= isa::StoreSpread::First ? Way::Store : Way::Plan;
        case MicroCode::StoreBlocks:
            return Way::Store;
        default:
            return class_of(form.code) == isa::AccessClass::None ? Way::Compute : Way::Plan;
    }
}

void MicroProgram::run(const Context& context, const std::vector<MicroValue>& values) const {
    MicroMachine machine(context.spec.size_of(Space::UB));
    machine.begin(context.instruction.mode, context.instruction.params<isa::VectorFunctionParams>());
    machine.provide(registers_);
    const auto ub = [&](const isa::MicroRun& run) { return context.in_space(Space::UB, run.address); };
    MicroTransfer transfer;
    isa::MicroRecord changed;
    isa::MicroRuns runs{runs_.data(), 0};
    auto value = values.begin();
    for (std::size_t i = 0; i < steps_.size(); ++i) {
        const isa::MicroRecord* record = &records_[i];
        if (value != values.end() && value->record == i) {
            changed = *record;
            changed.scalar = value++->scalar;
            record = &changed;
        }
        runs = {runs.end(), steps_[i].runs};
        switch (steps_[i].way) {
            case Way::Compute:
                machine.compute(*record);
                break;
            case Way::Load:
                std::memcpy(machine.at(record->results[0]), ub(*runs.begin()), isa::kRegisterBytes);
                break;
            case Way::LoadSpread:
                machine.spread(*record, ub(*runs.begin()));
                break;
            case Way::Store:
                for (const isa::MicroRun& run : runs) {
                    copy_run(ub(run), machine.at(record->sources[0]) + run.offset, run.bytes);
                }
                break;
            case Way::Plan:
                machine.plan(*record, transfer);
                if (is_store(class_of(record->form.code))) {
                    for (const isa::MicroRun& run : runs) {
                        copy_run(ub(run), transfer.data + run.offset, run.bytes);
                    }
                } else {
                    for (const isa::MicroRun& run : runs) {
                        copy_run(transfer.data + run.offset, ub(run), run.bytes);
                    }
                    machine.deliver(*record);
                }
        }
    }
}

}  // namespace ascsim::execute
