// The kernel of the library examples, and the data that they check it with.
#pragma once

#include <cstdint>

constexpr std::uint32_t kRows = 64;
constexpr std::uint32_t kColumns = 512;
constexpr std::uint32_t kPitch = 640;  // floats from row to row, so that the copies are strided
constexpr std::uint32_t kMatrixBytes = kRows * kPitch * sizeof(float);

// z = x + y, in the first kColumns of each row.
void add_rows(std::uint32_t blocks, std::uint8_t* x, std::uint8_t* y, std::uint8_t* z);

// x, y and z follow each other in `memory`.
void write_inputs(std::uint8_t* memory);
bool result_is_right(const std::uint8_t* memory);
