// Ties the simulation to the life of the host program: its start, its threads and its exit.
#pragma once

#include <mutex>

#include "platforms/device/simulation.h"

namespace ascsim::process {

// Each compiled source says what it was built for, before main().
void declare_target(std::uint64_t arch, const char* product);

// A chip that the program's own sc_main has built. Once it is adopted, launches and platform queries go there.
struct ForeignChip {
    ChipSpec spec;
    std::function<void(chip::Kernel)> run;  // returns at the kernel's end
};
void adopt(ForeignChip chip);  // throws UsageError
const ForeignChip* adopted();

// Both are made on first use. Bad options end the process with a message.
const ChipSpec& platform();
Simulation& simulation();

// Host threads take turns: there is one chip.
std::recursive_timed_mutex& mutex();
inline std::unique_lock<std::recursive_timed_mutex> lock() { return std::unique_lock(mutex()); }

// For whatever queues a task, waits, or may break a rule. A fault or Ctrl-C completes the outputs and ends the process.
// Tasks that are still queued when the program exits run then.
void run(const std::function<void(Simulation&)>& work);

// Completes the outputs, once.
void finish();
// Whether this is the process that made the simulation, and no fork of it.
bool owns_simulation();
// Reports a fault that the running kernel does not survive. Returns false if no kernel is running.
bool blame_kernel(const std::string& message, const std::string& fix);

[[noreturn]] void exit_with_usage_error(const std::string& message);

}  // namespace ascsim::process
