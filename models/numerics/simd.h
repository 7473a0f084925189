// Highway kernels, dispatched at run time. Every target gives the same bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "models/numerics/data_type.h"

namespace ascsim::numerics::simd {

// Converts as many leading elements as it has a fast way for, and returns their number.
std::size_t convert(void* destination, DataType to, const void* source, DataType from, std::size_t count,
                    Rounding rounding, bool saturate);

// Max and Min tell zeros apart by their sign, and give NaN if either operand is one.
enum class Arithmetic : std::uint8_t { Add, Sub, Mul, Div, Max, Min };
void arithmetic(Arithmetic operation, float* result, const float* a, const float* b, std::size_t count);
// a x b + c, rounded once.
void multiply_add(float* result, const float* a, const float* b, const float* c, std::size_t count);
// Add, Max or Min. Combines neighbours, level by level, until `results` values are left at the start. Both counts are
// powers of two.
void fold(Arithmetic operation, float* values, std::size_t count, std::size_t results);

// The float nearest to the C library's exp of the double. NaN gives the one NaN.
void exponential(float* result, const float* a, std::size_t count);
// Subnormals become zeros of their sign.
void flush_subnormals(float* result, const float* a, std::size_t count);

// The targets that this host can run, and a way for tests to choose one (0 restores the best).
std::vector<std::int64_t> targets();
void force_target(std::int64_t target);

}  // namespace ascsim::numerics::simd
