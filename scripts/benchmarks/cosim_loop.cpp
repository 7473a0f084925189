// The baseline for co-simulation: a plug-in's Verilated unit in a bare loop, with plain arrays behind its ports.
// usage: cosim_loop LIBRARY COMMAND_IN_HEX REPEATS. Prints cycles per second.
#include <dlfcn.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "models/cosim/plugin/interface.h"

namespace {

const ascsim::cosim::PluginInterface* plugin = nullptr;
void* unit = nullptr;

// A pin that the unit lacks stays zero.
template <typename T = std::uint8_t>
T* pin(const std::string& name) {
    std::size_t count = 0;
    const ascsim::cosim::PluginPin* pins = plugin->pins(unit, &count);
    for (std::size_t i = 0; i < count; ++i) {
        if (name == pins[i].name) {
            return static_cast<T*>(pins[i].data);
        }
    }
    return new T[64]();
}

struct ReadPort {
    ReadPort(const std::string& name, std::size_t bytes)
        : valid(pin(name + "_valid")),
          answer(pin(name + "_rvalid")),
          data(pin(name + "_rdata")),
          address(pin<std::uint32_t>(name + "_addr")),
          bytes(bytes) {
        *pin(name + "_ready") = 1;
    }

    std::uint8_t *valid, *answer, *data;
    std::uint32_t* address;
    std::size_t bytes;
    const std::uint8_t* asked = nullptr;
};

}  // namespace

int main(int argc, char** argv) {
    void* library = argc == 4 ? dlopen(argv[1], RTLD_NOW) : nullptr;
    if (library == nullptr) {
        std::fputs("usage: cosim_loop LIBRARY COMMAND_IN_HEX REPEATS\n", stderr);
        return 2;
    }
    plugin = reinterpret_cast<decltype(&ascsim_rtl_plugin)>(dlsym(library, "ascsim_rtl_plugin"))();
    unit = plugin->create(0, nullptr, nullptr);
    const std::string digits = argv[2];
    for (std::size_t i = 0; 2 * i < digits.size(); ++i) {
        pin("cmd_data")[i] = static_cast<std::uint8_t>(std::strtoul(digits.substr(2 * i, 2).c_str(), nullptr, 16));
    }
    // Small whole numbers, like those of the kernel.
    std::vector<float> values(1U << 16U);
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = static_cast<float>(static_cast<int>(static_cast<std::uint32_t>(i * 2654435761U) >> 27U) - 15);
    }
    auto* memory = reinterpret_cast<std::uint8_t*>(values.data());

    ReadPort readers[] = {{"ub_rd0", 32}, {"ub_rd1", 32}, {"l0c_rd", 64}};
    std::uint8_t *clock = pin("clk"), *done = pin("done"), *writes = pin("ub_wr_valid"), *result = pin("ub_wr_data");
    std::uint8_t *beat = pin("m_axi_wvalid"), *last = pin("m_axi_wlast"), *response = pin("m_axi_bvalid");
    const std::uint8_t* beat_data = pin("m_axi_wdata");
    static std::vector<std::uint8_t> global(1U << 16U);
    const auto* destination = pin<std::uint32_t>("ub_wr_addr");
    for (const std::uint8_t level : {0, 1}) {
        *clock = level;
        plugin->evaluate(unit, 0);
    }
    for (const char* name : {"rst_n", "cmd_valid", "ub_wr_ready", "m_axi_awready", "m_axi_wready"}) {
        *pin(name) = 1;
    }

    std::uint64_t cycles = 0;
    const auto start = std::chrono::steady_clock::now();
    for (long left = std::strtol(argv[3], nullptr, 10); left > 0; ++cycles) {
        *clock = 0;
        plugin->evaluate(unit, 2 * cycles);
        for (ReadPort& port : readers) {
            port.asked = *port.valid != 0 ? memory + *port.address : nullptr;
        }
        if (*writes != 0) {
            std::memcpy(memory + *destination, result, 32);
        }
        if (*beat != 0) {
            std::memcpy(&global[cycles * 64 % global.size()], beat_data, 64);
        }
        const std::uint8_t burst_ends = *beat & *last;
        left -= *done;
        *clock = 1;
        plugin->evaluate(unit, 2 * cycles + 1);
        *response = burst_ends;
        for (const ReadPort& port : readers) {
            *port.answer = port.asked != nullptr ? 1 : 0;
            if (port.asked != nullptr) {
                std::memcpy(port.data, port.asked, port.bytes);
            }
        }
    }
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    std::printf("%.0f\n", static_cast<double>(cycles) / elapsed.count());
    return 0;
}
