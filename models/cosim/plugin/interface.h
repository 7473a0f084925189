// What an RTL plug-in exports. ascsim_add_rtl_unit() builds one from a Verilated module.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ascsim::cosim {

constexpr std::uint32_t kPluginVersion = 1;
// Before the path to which an instance writes its code coverage at its end.
constexpr const char* kCoveragePlusarg = "+ascsim_coverage=";

// A port of the top module. `data` is little-endian, in 1, 2, 4 or 8 bytes or else in whole 32-bit words.
struct PluginPin {
    const char* name;
    void* data;
    std::uint32_t bits;
    bool is_output;
};

struct PluginInterface {
    std::uint32_t version;
    std::uint32_t format_fingerprint;
    const char* module;
    // `waveform` is the path of a VCD file, or null.
    void* (*create)(int argument_count, const char** arguments, const char* waveform);
    void (*destroy)(void* instance);
    const PluginPin* (*pins)(void* instance, std::size_t* count);
    // Settles the logic after inputs changed. Time counts half cycles. False once the RTL has called $finish or $fatal.
    bool (*evaluate)(void* instance, std::uint64_t time);
    void (*dump)(void* instance, std::uint64_t time);
};

}  // namespace ascsim::cosim

extern "C" __attribute__((visibility("default"))) const ascsim::cosim::PluginInterface* ascsim_rtl_plugin();
