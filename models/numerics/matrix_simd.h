// Highway kernels for matrices, dispatched at run time as those of simd.h are.
#pragma once

#include <cstddef>

namespace ascsim::numerics::simd {

constexpr std::size_t kPanelWidth = 16;

struct alignas(64) PanelRow {
    float values[kPanelWidth];
};

// Each matrix is stored as dense panels of 16 columns, which lie `pitch` rows of a panel apart.
struct Product {
    float* c;
    std::size_t c_pitch;
    const PanelRow* a;
    std::size_t a_pitch;
    const PanelRow* b;
    std::size_t b_pitch;
    std::size_t rows;
    std::size_t depth;
    std::size_t panels;  // of B and C
};

// So many panels at once keep the host's multipliers busy.
constexpr std::size_t kPanelsAtOnce = 2;

// C += A x B. For each result k ascends, and each step is one fused multiply-add.
void multiply(const Product& product);

// Transposes elements of 1 or 4 bytes. The source's rows and columns are multiples of 16 / `width`, and pitches count
// bytes. The two may not overlap.
void transpose(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch, std::size_t rows,
               std::size_t columns, std::size_t width);
// The same for a dense 16 x 16 matrix of 16-bit elements.
void transpose_fractal16(void* to, const void* from);

}  // namespace ascsim::numerics::simd
