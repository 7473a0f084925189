// A SIMT function as the device pass compiles it: steps of straight-line code, each of which ends in at most one
// operation of the whole warp. Kernels compile this header too, so it stays light.
#pragma once

#include <cstdint>

#include "models/isa/device_state.h"

namespace ascsim::isa {

constexpr std::uint32_t kWarpSize = 32;
constexpr std::uint32_t kMostThreads = 2048;
constexpr std::uint32_t kDefaultThreadBound = 1024;
using LaneMask = std::uint32_t;

// What a thread can ask of itself. From BlockDimX on, all threads of a block get the same answer.
enum class SimtRegister : std::uint8_t {
    ThreadX,
    ThreadY,
    ThreadZ,
    Rank,  // within the block, x fastest
    BlockDimX,
    BlockDimY,
    BlockDimZ,
    BlockX,
    BlockY,
    BlockZ,
    GridDimX,
    GridDimY,
    GridDimZ,
    CastsSaturate,  // bit 0: a conversion that does not ask for it; bit 1: one that does
    Count,
};
constexpr unsigned kThreadRegisters = 4;

// The comments name the operands a, b and c.
enum class SimtCode : std::uint8_t {
    None,
    Load,        // address
    Store,       // address, value
    Atomic,      // address, value, expected value
    Shuffle,     // source lane, value
    Ballot,      // unused, predicate
    Reduce,      // unused, value
    Barrier,     // threads in the group or 0 for the block, value, rank that Pick takes it from
    Fence,       //
    Invalidate,  // address of a line, or 0 for the whole data cache
    Nop,
};

enum class SimtFunction : std::uint8_t {
    None,
    Add,
    Subtract,
    Exchange,
    Max,
    Min,
    Increment,
    Decrement,
    CompareAndSwap,
    And,
    Or,
    Xor,
    Pick,
};

struct SimtOperation {
    enum Flag : std::uint8_t {
        kUncached = 1,    // passes the data cache by
        kCoherent = 2,    // meant to meet other threads' accesses: volatile, uncached or polled
        kDeviceWide = 4,  // a fence that other blocks see too
        kUnused = 8,      // nothing reads the result
    };

    SimtCode code = SimtCode::None;
    SimtFunction function = SimtFunction::None;
    std::uint8_t type = 0;  // a DataType; `bytes` may hold two of them
    std::uint8_t bytes = 0;
    std::uint8_t flags = 0;

    constexpr std::uint64_t pack() const {
        return static_cast<std::uint64_t>(code) | static_cast<std::uint64_t>(function) << 8U |
               std::uint64_t{type} << 16U | std::uint64_t{bytes} << 24U | std::uint64_t{flags} << 32U;
    }
    static constexpr SimtOperation unpack(std::uint64_t word) {
        return {static_cast<SimtCode>(word), static_cast<SimtFunction>(word >> 8U),
                static_cast<std::uint8_t>(word >> 16U), static_cast<std::uint8_t>(word >> 24U),
                static_cast<std::uint8_t>(word >> 32U)};
    }
    constexpr bool has(Flag flag) const { return (flags & flag) != 0; }
    constexpr bool is_access() const { return code >= SimtCode::Load && code <= SimtCode::Atomic; }
};

// The start of a warp's storage. Its registers and its threads' own arrays follow, lane by lane.
struct WarpFrame {
    std::uint64_t operands[3][kWarpSize];
    std::uint32_t targets[kWarpSize];  // the step that each lane branches to
    std::uint32_t registers[kThreadRegisters][kWarpSize];
    std::uint32_t lane;  // the one that is calling a function which is not inlined
};

// What all threads of a block read.
struct SimtUniforms {
    const void* arguments = nullptr;
    const std::uint64_t* arrays = nullptr;  // pointers to the function's arrays in UB
    std::uint32_t registers[static_cast<unsigned>(SimtRegister::Count)] = {};
};

constexpr std::uint32_t kBranch = UINT32_MAX - 1;  // as a next step: WarpFrame::targets says
constexpr std::uint32_t kExit = UINT32_MAX;

// The loads and shuffles whose results a value is surely computed from.
struct SimtSources {
    static constexpr unsigned kCapacity = 7;

    std::uint32_t count = 0;
    std::uint32_t steps[kCapacity] = {};
};

struct SimtStepFacts {
    enum Flag : std::uint8_t {
        kAwaitsResults = 1,  // it uses what an earlier operation returns
        kPolls = 2,          // it may go back to the head of a loop that keeps no state
        kMoves = 4,          // it stores what it has loaded, unchanged
        kAccumulates = 8,    // a loop carries its result on
    };

    SimtOperation operation;
    std::uint8_t flags = 0;
    std::uint16_t array = 0;  // 1 + the index of the array that the address comes from, or 0
    std::uint32_t next = kExit;
    std::uint32_t result = 0;  // where in the frame the operation leaves a 64-bit word per lane
    // The work of each lane.
    std::uint32_t operations = 0;
    std::uint32_t divisions = 0;
    std::uint32_t specials = 0;  // functions that hardware has: exp, log, sqrt and float division
    std::uint32_t library_calls = 0;
    SimtSources value;
    SimtSources decision;  // of the address or the branch

    constexpr bool has(Flag flag) const { return (flags & flag) != 0; }
};

// Steps are numbered so that a branch's arms come before the place where they meet, and a loop before its exits.
struct SimtStep {
    // Computes lanes [begin, end). Null if there is nothing to compute.
    void (*run)(WarpFrame* frame, const SimtUniforms* uniforms, std::uint64_t begin, std::uint64_t end);
    AscsimSite* site;
    SimtStepFacts facts;
};

struct SimtArray {
    const void* key;      // tells it from the other declarations
    std::uint64_t bytes;  // 0 for the dynamic rest
};

struct SimtProgram {
    const SimtStep* steps;
    const SimtArray* arrays;
    std::uint32_t step_count;
    std::uint32_t array_count;
    std::uint32_t frame_bytes;
    std::uint32_t thread_bound;
    std::uint32_t live_registers;  // of 32 bits, at most
    std::uint32_t stack_bytes;     // a thread's own arrays
};

}  // namespace ascsim::isa
