// How long the Matmul library takes over a tiling on the simulated platform.
#pragma once

#include <cstdint>

#include "tiling/matmul/matmul_tiling.h"

namespace ascsim::api::matmul {

using Size = std::int64_t;

struct Shape {
    Size m = 0, n = 0, k = 0;
};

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

// 0 for a type that the cube does not have.
Size bits_in(matmul_tiling::DataType type);

// The platform's figures, in cycles of the core and bytes per cycle.
struct Rates {
    struct Path {
        explicit Path(const char* name);
        double rate, startup, per_request, latency;
    };

    explicit Rates(const matmul_tiling::Problem& problem);

    bool has_fixpipe;
    Path to_l1{"gm_to_l1"}, to_l0a{"l1_to_l0a"}, to_l0b{"l1_to_l0b"}, to_gm;
    Shape cube;
    double pass, cube_startup, cube_latency, flag;
    double scalar_step, scalar_copy, scalar_tile;
    double block_interval;
    Size cubes;
    Size l1_size, l1_bank_bytes, l1_banks;
    double l1_rate;
    Size segment, unaligned_segment;
    double window, burst;
    double l2_size, l2_rate, l2_latency, line, line_turn;
    double hbm_rate, hbm_latency, hbm_page_miss, hbm_channels, hbm_stripe, hbm_least, hbm_write_cost;
    double page, page_miss;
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
