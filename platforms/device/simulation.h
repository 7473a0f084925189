// The one chip of a process, with its memory, its observers and its output folder. It runs when the host waits.
#pragma once

#include <atomic>

#include "models/output/output_folder.h"
#include "platforms/device/baseline.h"
#include "platforms/device/extension.h"
#include "platforms/device/host_memory.h"
#include "platforms/device/l2_start.h"

namespace ascsim {

class Simulation {
public:
    static constexpr Cycle kForever = UINT64_MAX;

    // Throws UsageError.
    Simulation(Options options, const ChipSpec& spec);

    core::Environment& environment() { return environment_; }
    memory::Storage& gm() { return hbm_.storage(); }
    memory::L2Cache& l2() { return chip_.l2(); }
    HostMemory& memory() { return memory_; }
    chip::StreamScheduler& streams() { return chip_.streams(); }

    // These return early if the run is `over`. Their result is whether the tasks have ended.
    bool wait(isa::StreamId stream, isa::TaskId task, Cycle patience = kForever);
    bool wait_for_all(Cycle patience = kForever);
    // If the task has not ended, a little time passes, so that a host which keeps asking gets its answer.
    bool poll(isa::StreamId stream, isa::TaskId task);
    void let_time_pass();
    // Runs the queued tasks as far as they can go. That orders the host after none of them.
    void drain();

    // A fault or an interruption has ended the run.
    bool over() const { return environment_.faults.stopped() || interrupted_; }
    bool in_launch() const { return running_; }
    // May be called from a signal handler.
    void interrupt() { interrupted_ = true; }

    // Completes the output folder and prints the faults. Throws UsageError if a file cannot be written.
    void finish();

private:
    // Returns false if the event queue has run dry.
    bool run(const std::function<bool()>& done, Cycle patience);
    void stop_at_limit();

    const Options options_;
    const Baseline baseline_;  // is read first, since it may be the report that this run replaces
    const output::OutputFolder folder_;
    const Cycle max_cycles_;
    core::Environment environment_;
    Device device_;
    core::UnitFactory make_unit_ = core::make_model_unit;
    std::map<std::string, std::filesystem::path> rtl_waveforms_;
    std::vector<std::unique_ptr<Extension>> extensions_;
    chip::Chip chip_;
    L2Start l2_start_;
    memory::Hbm hbm_;
    HostMemory memory_;
    std::uint64_t vain_polls_ = 0;
    std::atomic<bool> interrupted_{false};
    std::atomic<bool> running_{false};
};

// The platform that the options choose, else `otherwise`. Throws UsageError.
ChipSpec platform_of(const Options& options, const std::string& otherwise);
// Creates the folder that the options choose. Throws UsageError.
std::filesystem::path output_folder_of(const Options& options);
// Takes that folder for one run. Throws UsageError.
output::OutputFolder take_output_folder(const Options& options);

}  // namespace ascsim
