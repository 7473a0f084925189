// The resource that limits a launch.
#pragma once

#include "models/analysis/figures.h"

namespace ascsim::analysis {

// The cycles that one resource needs for its share of the work. The launch cannot be shorter.
struct Limit {
    std::string name;  // cube, vector, scalar, HBM, L2, or the pipe of a core's link
    Cycle cycles = 0;
    bool shared = false;  // by all cores
};

struct Bound {
    std::string name;           // of the highest limit, or "latency" if the launch is far from all
    double fraction = 0;        // the highest limit, over the launch's cycles
    std::vector<Limit> limits;  // highest first
};

Bound bound_of(const LaunchFigures& figures, const ChipSpec& spec);

}  // namespace ascsim::analysis
