// The cube side's set-up registers. An instruction captures them when it issues.
#pragma once

#include <algorithm>

#include "kernel_prelude.h"

namespace ascsim::api {

// Zeroed at the start of a block.
struct CubeRegisters {
    struct FeatureMap {
        std::uint16_t height, width;
        std::uint8_t pads[4];
    } maps[2];
    std::uint32_t pad_value;
    std::uint32_t boundary;
    bool repeat_is_set;
    std::uint8_t repeats, repeat_mode;
    std::uint16_t repeat_stride, destination_stride;

    bool hf32_ties_away;
    bool row_major;

    std::uint64_t scale;
    isa::Operand scales, operand;
    std::uint16_t operand_stride, clip;
    bool matrices_are_set;
    std::uint16_t matrices, source_matrix_stride;
    std::uint32_t destination_matrix_stride;
};

// For a set-up call that models/isa/capabilities/calls.h names.
inline CubeRegisters& write_cube_register(const char* call) {
    port::require(call);
    port::spend(port::Cost::RegisterWrite);
    return state<CubeRegisters>();
}

}  // namespace ascsim::api
