// Puts the waveforms of RTL instances into the model's, on its time axis.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace ascsim::output {

// VCD files from Verilator, whose time counts half cycles, by their names below the scope `rtl`.
using RtlWaveforms = std::map<std::string, std::filesystem::path>;

struct RtlPort {
    std::string instance;
    std::string path;
    unsigned bits;
};

// Rewrites `trace`, whose time counts picoseconds, and removes the parts. The span of time that it covers stays.
// Throws UsageError.
std::vector<RtlPort> merge_waveforms(const std::filesystem::path& trace, const RtlWaveforms& parts, double clock_mhz);

}  // namespace ascsim::output
