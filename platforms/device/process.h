// Ties the simulation to the life of the host program: its start, its exit, its signals and its crashes.
#pragma once

#include "platforms/device/simulation.h"

namespace ascsim::process {

// Each compiled source says what it was built for, before main().
void declare_target(std::uint64_t arch, const char* product);

// A chip that the program's own sc_main has built. Once it is adopted, launches and platform queries go there.
struct ForeignChip {
    ChipSpec spec;
    std::function<void(chip::Kernel)> run;
};
void adopt(ForeignChip chip);  // throws UsageError

// Both are made on first use. Bad options end the process with a message.
const ChipSpec& platform();
Simulation& simulation();

// Runs a kernel. A fault or Ctrl-C completes the outputs and ends the process.
void run(chip::Kernel kernel);

[[noreturn]] void exit_with_usage_error(const std::string& message);

}  // namespace ascsim::process
