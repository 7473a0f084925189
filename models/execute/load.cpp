// The loads that transpose. The others are plain moves.
#include "models/isa/families/load.h"

#include "models/execute/execute.h"
#include "models/execute/square.h"
#include "models/numerics/matrix_simd.h"

namespace ascsim::execute {
namespace {

constexpr unsigned kRows = isa::kFractalRows;
constexpr unsigned kRowBytes = isa::kFractalBytes / kRows;

void run_transposing_load(Context& context) {
    const isa::SquareGrid grid(context.instruction);
    const std::uint64_t first = context.instruction.params<isa::LoadParams>().first;
    const unsigned bits = bits_of(context.instruction.operands[0].type);
    std::uint8_t* to[kMaxSquareFractals] = {};
    const std::uint8_t* from[kMaxSquareFractals] = {};
    for (std::uint64_t column = 0; column < grid.columns.count; ++column) {
        for (std::uint64_t row = 0; row < grid.rows.count; ++row) {
            for (std::uint64_t part = 0; part < grid.parts.count; ++part) {
                to[part] = context.start_of(0) + grid.destination(row, column, part) * isa::kFractalBytes;
                from[part] = context.start_of(1) + (first + grid.source(row, column, part)) * isa::kFractalBytes;
            }
            transpose_square(to, from, bits);
        }
    }
}

const Registration kRegistration{isa::Family::Load, run_transposing_load};

}  // namespace

void transpose_square(std::uint8_t* const* to, const std::uint8_t* const* from, unsigned bits) {
    if (bits == 16) {
        numerics::simd::transpose_fractal16(to[0], from[0]);
    } else if (bits == 32) {
        // Each fractal holds 8 columns of the square.
        for (std::size_t i = 0; i < 4; ++i) {
            numerics::simd::transpose(to[i % 2] + i / 2 * 8 * kRowBytes, kRowBytes, from[i / 2] + i % 2 * 8 * kRowBytes,
                                      kRowBytes, 8, 8, 4);
        }
    } else if (bits == 8) {
        // Each fractal holds 16 rows of the square.
        for (std::size_t i = 0; i < 4; ++i) {
            numerics::simd::transpose(to[i / 2] + i % 2 * kRows, kRowBytes, from[i % 2] + i / 2 * kRows, kRowBytes,
                                      kRows, kRows, 1);
        }
    } else {
        const auto nibble = [&](unsigned row, unsigned column) {
            return (from[row / kRows][row % kRows * kRowBytes + column / 2] >> (column % 2 * 4)) & 0xfU;
        };
        for (unsigned i = 0; i < 2 * kRowBytes; ++i) {
            for (unsigned j = 0; j < kRowBytes; ++j) {
                to[i / kRows][i % kRows * kRowBytes + j] =
                    static_cast<std::uint8_t>(nibble(2 * j, i) | nibble(2 * j + 1, i) << 4U);
            }
        }
    }
}

}  // namespace ascsim::execute
