// What an instruction costs its unit, and when it is over.
#pragma once

#include <cmath>

#include "models/isa/description.h"

namespace ascsim::core {

// In cycles, with memories that never hold the unit up.
struct Cost {
    double startup = 0;
    double work = 0;
    Cycle latency = 0;  // overlaps the next instruction
};

struct Timing {
    Cycle released = 0;  // the unit can start the next instruction
    Cycle finished = 0;
};

// Rounds up, without the call that std::ceil is on a plain x86-64.
inline Cycle whole_cycles(double cycles) {
    const double least = cycles - 1e-6;
    const auto whole = static_cast<std::int64_t>(least);
    return static_cast<Cycle>(whole + (static_cast<double>(whole) < least ? 1 : 0));
}

// The platform's `paths`, which say what a transfer between two memories costs.
class Paths {
public:
    explicit Paths(const ChipSpec& spec) : spec_(spec) {}

    const PathSpec& of(const isa::Work& work) const { return spec_.path(work.from, work.to); }
    Cost cost_of(const isa::Work& work) const {
        const PathSpec& path = of(work);
        return {path.startup_cycles, static_cast<double>(work.bytes) / path.bytes_per_cycle, path.latency_cycles};
    }

private:
    const ChipSpec& spec_;
};

}  // namespace ascsim::core
