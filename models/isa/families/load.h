// LoadData in two dimensions: whole fractals into L0A, L0B or L1.
#pragma once

#include "models/isa/instruction.h"

namespace ascsim::isa {

enum LoadOpcode : Opcode { kLoad2d = first_opcode(Family::Load), kLoad2dV2 };

constexpr std::uint64_t kFractalBytes = 512;

// A grid of fractals; all values count fractals. In the source, rows touch and columns are `source_stride` apart.
struct LoadParams {
    std::uint32_t first = 0;
    std::uint32_t rows = 0;
    std::uint32_t columns = 0;
    std::uint32_t source_stride = 0;
    std::uint32_t destination_stride = 0;
    bool transpose = false;
};

// Where fractal (row, column) of a load goes, in fractals. Only 16-bit elements transpose within one fractal.
constexpr std::uint64_t load_destination(Opcode opcode, const LoadParams& p, std::uint64_t row, std::uint64_t column) {
    return opcode == kLoad2dV2 && p.transpose ? row * p.destination_stride + column
                                              : column * p.destination_stride + row;
}

}  // namespace ascsim::isa
