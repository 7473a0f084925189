// What to change, at which line, and how many cycles of the launch are at stake.
#pragma once

#include "models/analysis/bound.h"

namespace ascsim::analysis {

constexpr double kWorthTelling = 0.05;  // of the launch

struct Advice {
    const char* kind = "";
    isa::SourceId source = 0;
    Cycle cycles = 0;  // on the critical path, and no more than the launch's limits leave to gain
    std::string message;
    std::string fix;
};

// Costliest first. A flaw that costs little is left out.
std::vector<Advice> advise(const LaunchFigures& figures, const Bound& bound, const ChipSpec& spec);

}  // namespace ascsim::analysis
