#include "models/numerics/estimate.h"

#include <algorithm>
#include <boost/core/bit.hpp>
#include <cmath>
#include <cstdint>
#include <limits>

#include "models/numerics/formats.h"

namespace ascsim::numerics {
namespace {

constexpr std::size_t kChunk = 256;
constexpr unsigned kTableBits = 8;

// Half a unit in the last of `fraction_bits` places of a double.
constexpr std::uint64_t half_unit(unsigned fraction_bits) {
    return std::uint64_t{1} << (std::numeric_limits<double>::digits - 2 - fraction_bits);
}

// The middle of the numbers that share the leading `fraction_bits` of `value`.
double middle(double value, unsigned fraction_bits) {
    const std::uint64_t half = half_unit(fraction_bits);
    return boost::core::bit_cast<double>((boost::core::bit_cast<std::uint64_t>(value) & ~(half - 1)) | half);
}

double rounded(double value, unsigned fraction_bits) {
    const std::uint64_t half = half_unit(fraction_bits);
    return boost::core::bit_cast<double>((boost::core::bit_cast<std::uint64_t>(value) + half) & ~(2 * half - 1));
}

// An entry holds the function at the middle of its interval. Rsqrt spends one bit of the index on the exponent.
float look_up(LaneOp op, float x) {
    const bool root = op == LaneOp::Rsqrt;
    if (std::isnan(x) || (root && x < 0)) {
        return NAN;
    }
    if (x == 0 || std::isinf(x)) {
        return 1 / x;
    }
    const double exact = 1 / (root ? std::sqrt(middle(x, kTableBits - 1)) : middle(x, kTableBits));
    return static_cast<float>(rounded(exact, kTableBits));
}

}  // namespace

void estimate(LaneOp op, DataType type, void* result, const void* source, std::size_t count, bool saturate) {
    float values[kChunk];
    for (std::size_t done = 0; done < count; done += kChunk) {
        const std::size_t length = std::min(kChunk, count - done);
        convert(values, DataType::Float, static_cast<const std::uint8_t*>(source) + bytes_of(type, done), type, length);
        std::transform(values, values + length, values, [op](float x) { return look_up(op, x); });
        convert(static_cast<std::uint8_t*>(result) + bytes_of(type, done), type, values, DataType::Float, length,
                Rounding::NearestEven, saturate && type != DataType::Float);
    }
}

}  // namespace ascsim::numerics
