// What every host needs around a chip, or a lone core: its rules, its scheduler, and the verdict on a run that is
// stuck.
#pragma once

#include "models/chip/chip.h"

namespace ascsim {

namespace check {
class Checker;
class StreamOrder;
}  // namespace check

constexpr int kUsageStatus = 2;
constexpr int kFaultStatus = 3;

class Device {
public:
    // The rules come first among the observers. `on_stop` is called when a fault ends the run.
    Device(core::Environment& environment, bool check, std::function<void()> on_stop, bool has_data = true);
    ~Device();
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    // Call one of them once, before the simulation starts.
    void drive(chip::Chip& chip);
    void drive(core::Core& lone);

    chip::BlockScheduler& scheduler() { return *scheduler_; }
    // Null if the checks are off.
    const check::StreamOrder* stream_order() const { return stream_order_.get(); }

    // Outside any stream. Throws UsageError if a lone core cannot run the kernel.
    void launch(chip::Kernel kernel, std::function<void()> done);
    // The event queue has run dry, and a launch or a stream has not ended.
    void report_deadlock();

private:
    core::Environment& environment_;
    std::unique_ptr<check::StreamOrder> stream_order_;
    std::unique_ptr<check::Checker> checker_;
    chip::Chip* chip_ = nullptr;
    core::Core* lone_ = nullptr;
    std::unique_ptr<chip::BlockScheduler> lone_scheduler_;
    chip::BlockScheduler* scheduler_ = nullptr;
};

}  // namespace ascsim
