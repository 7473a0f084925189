// How long the Matmul library takes over a tiling on the simulated platform.
#pragma once

#include "kernels/ascendc/runtime/matmul_rates.h"

namespace ascsim::api::matmul {

// One input's part of L1, in base blocks: a copy brings `step` of them, and `depth` are held.
struct Buffer {
    Size step = 1, depth = 2;
};

struct Plan {
    Shape single, base;
    Buffer a, b;
    bool n_first = false;
    bool doubled_a = true, doubled_b = true, doubled_c = true;  // in L0A, L0B and L0C
};

class CostModel {
public:
    // With `staggered`, the time between the starts of two cores counts.
    CostModel(const matmul_tiling::Problem& problem, const Shape& whole, bool staggered)
        : problem_(problem), whole_(whole), rates_(problem), staggered_(staggered) {}

    // No base block does better on this share.
    double least_cycles(const Shape& single) const;
    // The busiest pipe's time, whatever is in L1. It is quick, and only good for ranking base blocks.
    double rough_cycles(const Plan& plan) const;
    // From the start of the first core to the end of the last.
    double cycles(const Plan& plan) const;

private:
    const matmul_tiling::Problem& problem_;
    const Shape whole_;
    const Rates rates_;
    const bool staggered_;
};

}  // namespace ascsim::api::matmul
