// The transposition that the 2D and 3D loads share.
#pragma once

#include <cstdint>

namespace ascsim::execute {

constexpr unsigned kMaxSquareFractals = 4;

// Transposes one square of `bits`-wide elements. Each side lists its isa::square_fractals(bits) fractals.
void transpose_square(std::uint8_t* const* to, const std::uint8_t* const* from, unsigned bits);

}  // namespace ascsim::execute
