// A call of a SIMT function, and what its threads and the observers see of it while it runs.
#pragma once

#include <memory>
#include <vector>

#include "models/isa/function_run.h"
#include "models/isa/region.h"
#include "models/isa/simt_program.h"

namespace ascsim::isa {

// As the body of a vector function, it makes that a SIMT function.
struct SimtCall {
    const SimtProgram* program = nullptr;
    std::shared_ptr<const void> arguments;
    SimtUniforms uniforms;
    std::vector<Interval> arrays;   // in UB
    std::uintptr_t gm_window = 0;   // the pointers that stand for address 0
    std::uintptr_t ub_window = 0;   //
    std::uint64_t ub_bytes = 0;     // threads may use UB up to here
    std::uint64_t cache_bytes = 0;  // what is left of UB for the data cache

    std::uint32_t read(SimtRegister name) const { return uniforms.registers[index_of(name)]; }
    std::uint32_t threads() const {
        return read(SimtRegister::BlockDimX) * read(SimtRegister::BlockDimY) * read(SimtRegister::BlockDimZ);
    }
    void operator()(FunctionRun& run) const {
        run.report(Rule::Unsupported, "this vector unit cannot run a SIMT function", "use the model's own unit", true);
    }
};

// For a function that could not be inlined. It runs for one lane at a time.
class SimtRun : public FunctionRun {
public:
    static inline SimtRun* running = nullptr;

    using FunctionRun::FunctionRun;

    virtual std::uint32_t read(SimtRegister name) = 0;
    virtual std::uint64_t operate(SimtOperation operation, std::uint64_t a, std::uint64_t b, std::uint64_t c) = 0;
};

class CachedLines {
public:
    virtual ~CachedLines() = default;
    // When the data cache asked for the line of this GM address, if it holds it. Else the largest Cycle.
    virtual Cycle fetched_at(std::uint64_t address) = 0;
};

// One step of one warp. A step whose lanes reach both UB and GM has an event for each.
struct WarpEvent {
    const SimtCall* call = nullptr;
    const SimtStepFacts* facts = nullptr;
    std::uint32_t step = 0;
    std::uint32_t warp = 0;
    LaneMask lanes = 0;
    LaneMask unfinished = 0;  // the warp's lanes that have not returned
    SourceId source = 0;
    Cycle started = 0;
    Cycle issued = 0;    // its scheduler is free again
    Cycle finished = 0;  // its result is there

    Space space = Space::None;                // of an access
    const std::uint64_t* pointers = nullptr;  // per lane, operand a as the thread has it
    const std::uint64_t* values = nullptr;    // and operand b
    const std::uint64_t* addresses = nullptr;
    Interval hull;
    const std::uint8_t* memory = nullptr;  // address 0 of the space, if it grants DMI
    CachedLines* cache = nullptr;          // for a load that goes through the data cache

    std::uint32_t turns = 0;  // lines of GM, or turns that the banks or an atomic's lanes take
    Cycle lost = 0;           // by the turns that a dense access would not need

    std::uint64_t released = 0;  // a barrier: a bit for each warp that goes on now
};

// A GM pointer has its allocation's tag above these bits.
constexpr unsigned kPointerBits = 48;

template <typename Visit>
void for_each_lane(LaneMask lanes, Visit&& visit) {
    for (; lanes != 0; lanes &= lanes - 1) {
        visit(static_cast<std::uint32_t>(__builtin_ctz(lanes)));
    }
}

inline std::uint32_t first_lane(LaneMask lanes) { return static_cast<std::uint32_t>(__builtin_ctz(lanes)); }
inline std::uint32_t count_lanes(LaneMask lanes) { return static_cast<std::uint32_t>(__builtin_popcount(lanes)); }

// "thread 5", or "thread (5, 1, 0)" in a block of these dimensions.
inline std::string describe_thread(std::uint32_t rank, std::uint32_t width, std::uint32_t height, bool is_flat) {
    return is_flat ? "thread " + std::to_string(rank)
                   : "thread (" + std::to_string(rank % width) + ", " + std::to_string(rank / width % height) + ", " +
                         std::to_string(rank / width / height) + ")";
}

inline std::string describe_thread(const SimtCall& call, std::uint32_t rank) {
    const std::uint32_t width = call.read(SimtRegister::BlockDimX);
    return describe_thread(rank, width, call.read(SimtRegister::BlockDimY), width == call.threads());
}

inline const char* verb_of(SimtCode code) {
    return code == SimtCode::Load ? "reads" : code == SimtCode::Store ? "writes" : "updates";
}

}  // namespace ascsim::isa
