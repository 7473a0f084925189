// Vector instructions whose addresses come from data.
#pragma once

#include "models/isa/families/special.h"
#include "models/isa/families/vector_params.h"

namespace ascsim::isa {

enum GatherOpcode : Opcode {
    // Operand 2 holds byte offsets, a uint32_t for each lane in turn. VectorParams::scalar is added to them.
    kGather = first_opcode(Family::Gather),
    kScatter,
    kGatherBlocks,  // an offset per block
    // Each repeat adds up `scalar` gathered rows, weighted by operand 3: per block if the variant is 1, else per row.
    // The side operand, if present, is scratch memory.
    kBilinear,
    kGatherMask,
};

// Rows of elements are compacted by a pattern. The side operand, if present, takes the number kept.
struct GatherMaskFields {
    std::uint32_t rows = 0;
    std::uint32_t row_lanes = 0;
    std::uint32_t last_row_lanes = 0;
    std::uint32_t block_stride = 0;  // bytes, in the source
    std::uint32_t row_stride = 0;
    std::uint32_t pattern_stride = 0;
    std::uint8_t pattern = 0;  // 1 to 7, or 0 for the bits in operand 2

    constexpr std::uint32_t lanes_in(std::uint32_t row) const { return row + 1 == rows ? last_row_lanes : row_lanes; }
    // A built-in pattern keeps the lanes first, first + step, ...
    constexpr std::uint32_t step() const { return pattern <= 2 ? 2 : pattern <= 6 ? 4 : 1; }
    constexpr std::uint32_t first() const { return pattern <= 2 ? pattern - 1U : pattern <= 6 ? pattern - 3U : 0; }
    constexpr std::uint64_t kept() const {
        const auto in = [&](std::uint64_t lanes) { return (lanes + step() - 1 - first()) / step(); };
        return rows == 0 ? 0 : (rows - 1) * in(row_lanes) + in(last_row_lanes);
    }
};

// In the mask form, a repeat of 8-bit elements has only as many lanes as the mask has bits.
constexpr std::uint32_t offsets_per_repeat(const VectorParams& params, std::uint32_t lanes) {
    return params.counter || lanes < 128 ? lanes : 128;
}

}  // namespace ascsim::isa
