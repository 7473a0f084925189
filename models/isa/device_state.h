// What instrumented kernel code shares with the core that runs it. The device pass emits references to these names.
#pragma once

#include <cstdint>

extern "C" {

struct AscsimSite {
    const char* file;
    std::uint32_t line;
    std::uint32_t id;          // a SourceId, filled in on first use
    std::uint32_t in_library;  // 1 if that line has called the high-level API
    // The basic-API function that the line is calling, with its number of parameters: "TPipe::InitBuffer/2".
    const char* call = nullptr;
    const void* capabilities = nullptr;  // its isa::CapabilityTable::Entry, filled in on first use
};

struct AscsimDevice {
    AscsimSite* site;     // the user's line that made the current call
    std::int64_t budget;  // scalar operations left before the core must account for them
    // Those among them that cost more, in a field of kClassBits for each isa::OperationClass.
    std::uint64_t classes = 0;
};
extern AscsimDevice ascsim_device;
// What the loops of a vector function have done since its last micro-operation: see kLoopTurn and kLoopStart.
extern std::uint32_t ascsim_loop_marks;
}

namespace ascsim::isa {

enum class OperationClass : std::uint8_t { Branch, Float, Divide };
constexpr unsigned kClassBits = 21;

constexpr std::uint32_t kLoopTurn = 1;   // set when a turn begins
constexpr std::uint32_t kLoopStart = 2;  // added for each loop that is entered

}  // namespace ascsim::isa
