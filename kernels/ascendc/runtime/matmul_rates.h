// What the cost model of the Matmul library needs to know of the simulated platform.
#pragma once

#include <cstdint>

#include "tiling/matmul/matmul_tiling.h"

namespace ascsim::api::matmul {

using Size = std::int64_t;

struct Shape {
    Size m = 0, n = 0, k = 0;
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

}  // namespace ascsim::api::matmul
