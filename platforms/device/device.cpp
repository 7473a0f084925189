#include "platforms/device/device.h"

#include "models/check/checker.h"
#include "models/check/stream_order.h"
#include "models/spec/text.h"

namespace ascsim {
namespace {

// Streams wait behind a kernel that is stuck, or else for an event that nothing will record.
isa::Fault explain_stuck_chip(chip::Chip& chip, const ChipSpec& spec) {
    chip::BlockScheduler& scheduler = chip.scheduler();
    const std::vector<isa::Task> heads = chip.streams().heads();
    isa::Fault fault;
    if (scheduler.running()) {
        fault = chip::explain_deadlock(chip, spec, scheduler.launch().blocks);
    } else {
        fault = {isa::Rule::Deadlock,
                 {heads.front().source, 0, isa::kHost},
                 "nothing can advance: a stream waits for an event that no stream can reach",
                 "call aclrtRecordEvent before the host waits, on a stream that does not wait for this one"};
    }
    const std::vector<std::string> waiting = scheduler.waiting();
    for (const isa::Task& head : heads) {
        if (head.kind == isa::Task::Kind::Wait && head.source != fault.issuer.source) {
            fault.related.push_back({head.source, "a stream waits for an event here"});
        } else if (std::find(waiting.begin(), waiting.end(), head.name) != waiting.end()) {
            fault.related.push_back({head.source, head.name + " waits for cores that earlier launches hold"});
        }
    }
    return fault;
}

}  // namespace

Device::Device(core::Environment& environment, bool check, std::function<void()> on_stop, bool has_data)
    : environment_(environment) {
    environment.faults.on_stop = std::move(on_stop);
    if (check) {
        using isa::Topic;
        // Where two launches race, the host's line is the one to blame.
        stream_order_ = std::make_unique<check::StreamOrder>(environment.spec, environment.faults);
        environment.observers.attach(*stream_order_, {Topic::Finished});
        checker_ = std::make_unique<check::Checker>(environment.spec, environment.faults, has_data);
        environment.observers.attach(
            *checker_, {Topic::Issued, Topic::Started, Topic::Executing, Topic::Finished, Topic::Sync, Topic::Buffers});
    }
}

Device::~Device() = default;

void Device::drive(chip::Chip& chip) {
    chip_ = &chip;
    scheduler_ = &chip.scheduler();
}

void Device::drive(core::Core& lone) {
    lone_ = &lone;
    lone_scheduler_ =
        std::make_unique<chip::BlockScheduler>(sc_core::sc_gen_unique_name("scheduler"), environment_, lone);
    scheduler_ = lone_scheduler_.get();
}

void Device::launch(chip::Kernel kernel, std::function<void()> done) {
    const ChipSpec& spec = environment_.spec;
    if (lone_ != nullptr && spec.is_split()) {
        const CoreKind kind = spec.kind_of(lone_->scalar().issuer().core);
        if (kernel.shape.mixed() || (kernel.shape.cubes != 0) != (kind == CoreKind::Cube)) {
            throw UsageError(kernel.name + " cannot run on a lone " + name_of(kind) + "; build a chip::Chip for it");
        }
    }
    scheduler_->start(std::move(kernel), std::move(done));
}

void Device::report_deadlock() {
    isa::Fault fault = chip_ != nullptr ? explain_stuck_chip(*chip_, environment_.spec)
                                        : isa::Fault{isa::Rule::Deadlock, scheduler_->running_issuer(),
                                                     "nothing can advance, and the kernel has not ended",
                                                     "check that every wait has its set"};
    // The other pipes only wait for such threads.
    if (!environment_.polling_threads.empty()) {
        fault = environment_.polling_threads.begin()->second;
    }
    fault.fatal = true;
    environment_.faults.report(std::move(fault));
}

}  // namespace ascsim
