// What was measured in one launch. Plain data.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "models/analysis/energy.h"
#include "models/analysis/span.h"
#include "models/analysis/sync_audit.h"

namespace ascsim::analysis {

struct PipeFigures {
    std::array<Cycle, kStates> states{};
    std::uint64_t instructions = 0;
    std::uint64_t bytes = 0;
    std::uint64_t operations = 0;

    Cycle in(State state) const { return states[index_of(state)]; }
    Cycle busy() const { return in(State::Work) + in(State::BankConflict) + in(State::Memory); }
};

struct CoreFigures {
    std::array<PipeFigures, kPipes> pipes;
    std::array<std::array<Cycle, kPipes>, kPipes> together{};  // both pipes have an instruction running
    Cycle cycles = 0;                                          // in blocks
    std::uint32_t blocks = 0;
};

// One source line on one pipe, summed over the cores.
struct LineFigures {
    isa::SourceId source = 0;
    Pipe pipe = Pipe::S;
    const isa::Definition* definition = nullptr;  // its last data instruction, else its first; null for scalar code
    std::uint64_t instructions = 0;
    Cycle busy = 0;
    Cycle bank = 0;
    Cycle memory = 0;
    Cycle stalled = 0;
    std::uint64_t bytes = 0;
    double picojoules = 0;       // without leakage
    bool shares_l1 = false;      // it fills L1 from GM, or loads from it
    bool several_calls = false;  // its data instructions differ, as a library call's do
    // Transfers to and from GM.
    std::uint64_t gm_bytes = 0;
    std::uint64_t gm_runs = 0;
    double link_cycles = 0;        // that the bytes need
    double short_cycles = 0;       // beyond those, for starting and for requests that are not full
    double misaligned_cycles = 0;  // beyond both, for runs that straddle a request's boundary
};

// The part of the critical path that lies in one line on one pipe.
struct PathStep {
    enum class Kind : std::uint8_t { Launch, Scalar, Instruction, Sync };

    isa::SourceId source = 0;
    Pipe pipe = Pipe::S;
    Kind kind = Kind::Launch;
    Cycle cycles = 0;
    Cycle held = 0;  // Sync: how long it kept its own pipe waiting, while the path ran elsewhere
};

// A line that holds a LocalMemBar which orders more than it has to.
struct FenceVerdict {
    isa::SourceId source = 0;
    isa::SourceId function = 0;  // where the vector function is called
    Cycle held = 0;              // needlessly, summed over the cores
    std::string needed;          // the call that would do; empty if none is needed
};

// A line whose bank conflicts a change of layout would lessen.
struct BankVerdict {
    isa::SourceId source = 0;
    Pipe pipe = Pipe::S;
    Cycle saved = 0;  // summed over the cores
    std::string fix;
};

// A line at which the warps of a SIMT function lose time, summed over the cores.
struct WarpVerdict {
    enum class Kind : std::uint8_t { Uncoalesced, BankConflict, Divergence, Contention };

    Kind kind = Kind::Uncoalesced;
    isa::SourceId source = 0;
    isa::SourceId function = 0;  // where it is called
    double lost = 0;
    std::uint64_t steps = 0;
    double degrees = 0;  // summed over those: lines, turns or active lanes
};

// The pipes in the order in which a tile passes through them.
inline constexpr std::array kStages{Pipe::MTE2, Pipe::MTE1, Pipe::M, Pipe::FIX, Pipe::V, Pipe::MTE3};

// The flags or mutexes with which one line stalled one pipe, summed over the cores.
struct WaitFigures {
    isa::SourceId source = 0;
    Pipe pipe = Pipe::S;
    Pipe signaller = Pipe::S;
    bool automatic = false;
    std::uint64_t stalls = 0;
    // What the lines after a wait for a later stage did.
    std::uint64_t refills = 0;     // used the same buffer as the time before
    std::uint64_t changes = 0;     // used another
    std::uint64_t read_backs = 0;  // read what the core had just written to GM

    // Such a wait is for a free buffer. The others are for data.
    bool follows_later_stage() const {
        const auto* own = std::find(kStages.begin(), kStages.end(), pipe);
        return own != kStages.end() && std::find(own + 1, kStages.end(), signaller) != kStages.end();
    }
};

struct LaunchFigures {
    isa::Launch launch;
    bool complete = true;  // false after a fault or an interruption
    std::vector<CoreFigures> cores;
    std::vector<LineFigures> lines;
    std::vector<PathStep> path;  // longest first
    std::vector<SyncVerdict> suspects;
    std::vector<FenceVerdict> fences;
    std::vector<WaitFigures> waits;
    std::vector<BankVerdict> banks;
    std::vector<WarpVerdict> warps;
    std::uint64_t l2_hits = 0;
    std::uint64_t l2_misses = 0;
    std::uint64_t l2_bytes = 0;
    std::uint64_t hbm_read_bytes = 0;
    std::uint64_t hbm_write_bytes = 0;
    Picojoules energy{};

    Cycle cycles() const { return launch.end - launch.begin; }
    const LineFigures* line(isa::SourceId source, Pipe pipe) const {
        for (const LineFigures& entry : lines) {
            if (entry.source == source && entry.pipe == pipe) {
                return &entry;
            }
        }
        return nullptr;
    }
};

}  // namespace ascsim::analysis
