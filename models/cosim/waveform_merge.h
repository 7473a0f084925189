// Puts the waveforms of RTL instances into the model's, on its time axis.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ascsim::cosim {

// A VCD file from Verilator, whose time counts half cycles.
struct RtlWaveform {
    std::string scope;  // its name below the scope `rtl`
    std::filesystem::path file;
};

// Rewrites `trace`, whose time counts picoseconds, and removes the parts. The span of time that it covers stays.
// Throws UsageError.
void merge_waveforms(const std::filesystem::path& trace, const std::vector<RtlWaveform>& parts, double clock_mhz);

}  // namespace ascsim::cosim
