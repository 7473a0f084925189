// LoadData in two dimensions: whole fractals into L0A, L0B or L1.
#pragma once

#include "models/isa/instruction.h"

namespace ascsim::isa {

// kLoadSparse takes its indices from operand 3 to operand 2, the side buffer of L0B.
enum LoadOpcode : Opcode {
    kLoad2d = first_opcode(Family::Load),
    kLoad2dV2,
    kLoadTransposed,
    kLoadTransposedV2,
    kLoadSparse,
    kLoadScales,
};

constexpr std::uint64_t kFractalBytes = 512;
constexpr std::uint64_t kFractalRows = 16;
// Each L0 byte has this fraction of a byte in the side buffer, at the same fraction of its address.
constexpr std::uint64_t kBytesPerScale = 16;
constexpr std::uint64_t kBytesPerSparseIndex = 4;

// A grid of fractals; all values count fractals. In the source, rows touch and columns are `source_stride` apart.
// MX scales have 32-byte fractals.
struct LoadParams {
    std::uint32_t first = 0;
    std::uint32_t rows = 0;
    std::uint32_t columns = 0;
    std::int32_t source_stride = 0;
    std::uint32_t destination_stride = 0;
    bool transpose = false;
    // LoadDataWithTranspose: between the fractals of one square.
    std::uint32_t source_part_stride = 1;
    std::uint32_t destination_part_stride = 1;
};

// The fractals in the smallest square of elements: stacked for narrow types, side by side for 32 bits.
constexpr unsigned square_fractals(unsigned bits) { return bits == 16 ? 1 : bits == 4 ? 4 : 2; }

// A transposing load as a grid of squares. Strides count fractals.
struct SquareGrid {
    struct Step {
        std::uint64_t count;
        std::uint64_t to;
        std::int64_t from;
    };
    explicit SquareGrid(const Instruction& instruction);

    // A fractal of a square: from the destination's start, or from the first one of the source.
    std::uint64_t destination(std::uint64_t row, std::uint64_t column, std::uint64_t part) const {
        return column * columns.to + row * rows.to + part * parts.to;
    }
    std::uint64_t source(std::uint64_t row, std::uint64_t column, std::uint64_t part) const {
        return column * columns.from + row * rows.from + part * parts.from;
    }

    Step rows{}, columns{}, parts{};
};

}  // namespace ascsim::isa
