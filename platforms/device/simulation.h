// The one chip of a process, with its memory, its observers and its output folder.
#pragma once

#include <atomic>

#include "models/chip/chip.h"
#include "models/memory/hbm.h"
#include "platforms/device/extension.h"
#include "platforms/device/gm_allocator.h"

namespace ascsim {

constexpr int kUsageStatus = 2;
constexpr int kFaultStatus = 3;

class Simulation {
public:
    // Throws UsageError.
    Simulation(Options options, const ChipSpec& spec);

    core::Environment& environment() { return environment_; }
    memory::Storage& gm() { return hbm_.storage(); }
    const GmAllocator& allocations() const { return allocator_; }
    std::optional<isa::Interval> allocate(std::uint64_t bytes);
    bool free(std::uint64_t address);

    // Runs a kernel to its end. Returns false if a fault or an interruption has ended the run.
    bool run(chip::Kernel kernel);
    bool in_launch() const { return in_launch_; }
    // May be called from a signal handler.
    void interrupt() { interrupted_ = true; }
    bool interrupted() const { return interrupted_; }

    // Completes the output folder and prints the faults. Throws UsageError if a file cannot be written.
    void finish();

private:
    void stop_at_limit();

    const Options options_;
    const std::filesystem::path output_folder_;
    const Cycle max_cycles_;
    core::Environment environment_;
    core::UnitFactory make_unit_ = core::make_model_unit;
    std::vector<std::unique_ptr<Extension>> extensions_;
    chip::Chip chip_;
    memory::Hbm hbm_;
    GmAllocator allocator_;
    std::atomic<bool> interrupted_{false};
    std::atomic<bool> in_launch_{false};
};

// The platform that the options choose, else `otherwise`. Throws UsageError.
ChipSpec platform_of(const Options& options, const std::string& otherwise);
// Creates the folder that the options choose. Throws UsageError.
std::filesystem::path output_folder_of(const Options& options);

}  // namespace ascsim
