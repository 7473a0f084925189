#include "models/numerics/lanewise.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstring>

#include "models/numerics/formats.h"
#include "models/numerics/simd.h"

namespace ascsim::numerics {
namespace {

constexpr std::size_t kChunk = 256;
__extension__ using Wide = __int128;

float relu(float a) { return a <= 0 ? 0.0F : a; }

// a x b + c rounded to odd, so that a second rounding to 16 bits equals one rounding of the exact value.
float multiply_add_to_odd(float a, float b, float c) {
    const double product = static_cast<double>(a) * b;
    double sum = product + c;
    const double part = sum - product;
    const double error = (product - (sum - part)) + (c - part);
    if (error != 0 && std::isfinite(sum) && static_cast<float>(sum) == sum) {
        sum = std::nextafter(sum, error > 0 ? HUGE_VAL : -HUGE_VAL);
    }
    const auto bits = static_cast<std::uint32_t>(from_double(sum, DataType::Float, Rounding::Odd));
    float result = 0;
    std::memcpy(&result, &bits, sizeof result);
    return result;
}

// Transcendental functions go through double, which keeps them within half an ulp and a hair.
void float_lanes(LaneOp op, float* result, const float* a, const float* b, const float* c, std::size_t count,
                 bool narrow) {
    const auto each = [&](auto function) {
        for (std::size_t i = 0; i < count; ++i) {
            const auto value = static_cast<float>(function(i));
            result[i] = std::isnan(value) ? NAN : value;
        }
    };
    const auto fused = [&](std::size_t i) {
        return narrow ? multiply_add_to_odd(a[i], b[i], c[i]) : std::fma(a[i], b[i], c[i]);
    };
    using I = std::size_t;
    switch (op) {
        case LaneOp::Add:
            return simd::arithmetic(simd::Arithmetic::Add, result, a, b, count);
        case LaneOp::Sub:
            return simd::arithmetic(simd::Arithmetic::Sub, result, a, b, count);
        case LaneOp::Mul:
            return simd::arithmetic(simd::Arithmetic::Mul, result, a, b, count);
        case LaneOp::Div:
            return simd::arithmetic(simd::Arithmetic::Div, result, a, b, count);
        case LaneOp::Abs:
            return each([&](I i) { return std::fabs(a[i]); });
        case LaneOp::Neg:
            return each([&](I i) { return -a[i]; });
        case LaneOp::Relu:
            return each([&](I i) { return relu(a[i]); });
        case LaneOp::Exp:
            return simd::exponential(result, a, count);
        case LaneOp::Ln:
            return each([&](I i) { return std::log(double{a[i]}); });
        case LaneOp::Log2:
            return each([&](I i) { return std::log2(double{a[i]}); });
        case LaneOp::Log10:
            return each([&](I i) { return std::log10(double{a[i]}); });
        case LaneOp::Sqrt:
            return each([&](I i) { return std::sqrt(a[i]); });
        case LaneOp::Rsqrt:
            return each([&](I i) { return 1 / std::sqrt(double{a[i]}); });
        case LaneOp::Reciprocal:
            return each([&](I i) { return 1 / a[i]; });
        case LaneOp::Max:
            return simd::arithmetic(simd::Arithmetic::Max, result, a, b, count);
        case LaneOp::Min:
            return simd::arithmetic(simd::Arithmetic::Min, result, a, b, count);
        case LaneOp::LeakyRelu:
            return each([&](I i) { return std::signbit(a[i]) ? a[i] * b[i] : a[i]; });
        case LaneOp::AddRelu:
            return each([&](I i) { return relu(a[i] + b[i]); });
        case LaneOp::SubRelu:
            return each([&](I i) { return relu(a[i] - b[i]); });
        case LaneOp::AbsSub:
            return each([&](I i) { return std::fabs(a[i] - b[i]); });
        case LaneOp::ExpSub:
            simd::arithmetic(simd::Arithmetic::Sub, result, a, b, count);
            return simd::exponential(result, result, count);
        case LaneOp::MulAdd:
            return narrow ? each(fused) : simd::multiply_add(result, a, b, c, count);
        case LaneOp::MulAddRelu:
            return each([&](I i) { return relu(fused(i)); });
        default:
            return each([](I) { return NAN; });
    }
}

void narrow_float_lanes(LaneOp op, DataType type, std::uint8_t* result, const void* const* sources, std::size_t count,
                        bool saturate) {
    float values[3][kChunk];
    for (std::size_t done = 0; done < count; done += kChunk) {
        const std::size_t length = std::min(kChunk, count - done);
        for (unsigned s = 0; s < arity_of(op); ++s) {
            convert(values[s], DataType::Float, static_cast<const std::uint8_t*>(sources[s]) + bytes_of(type, done),
                    type, length);
        }
        float_lanes(op, values[0], values[0], values[1], values[2], length, true);
        convert(result + bytes_of(type, done), type, values[0], DataType::Float, length, Rounding::NearestEven,
                saturate);
    }
}

Wide integer_at(const void* array, DataType type, std::size_t index) {
    const std::uint64_t bits = load_element(array, type, index);
    const unsigned spare = 64 - bits_of(type);
    return is_signed_integer(type) ? Wide{static_cast<std::int64_t>(bits << spare) >> spare} : Wide{bits};
}

// Only two uint64_t factors can overflow; the result then keeps its low bits and stays large.
Wide product(Wide a, Wide b) {
    Wide result = 0;
    return __builtin_mul_overflow(a, b, &result) ? Wide{static_cast<std::uint64_t>(result)} | Wide{1} << 100 : result;
}

Wide integer_lane(LaneOp op, Wide a, Wide b, Wide c, unsigned width) {
    const auto distance = static_cast<unsigned>(b < 0 || b > width ? width : b);
    switch (op) {
        case LaneOp::Abs:
            return a < 0 ? -a : a;
        case LaneOp::Neg:
            return -a;
        case LaneOp::Relu:
            return std::max<Wide>(a, 0);
        case LaneOp::Add:
        case LaneOp::AddRelu:
            return a + b;
        case LaneOp::Sub:
        case LaneOp::SubRelu:
            return a - b;
        case LaneOp::Mul:
            return product(a, b);
        case LaneOp::Div:
            return b == 0 ? -1 : a / b;
        case LaneOp::Reciprocal:
            return a == 0 ? -1 : 1 / a;
        case LaneOp::Max:
            return std::max(a, b);
        case LaneOp::Min:
            return std::min(a, b);
        case LaneOp::ShiftRight:
            return a >> distance;
        case LaneOp::LeakyRelu:
            return a < 0 ? a * b : a;
        case LaneOp::AbsSub:
            return a < b ? b - a : a - b;
        case LaneOp::MulAdd:
        case LaneOp::MulAddRelu:
            return product(a, b) + c;
        default:
            return 0;
    }
}

// Bits move into the sign too, and nothing saturates.
std::uint64_t shift_left(Wide value, Wide distance, unsigned width) {
    return distance < 0 || distance >= width ? 0 : static_cast<std::uint64_t>(value) << static_cast<unsigned>(distance);
}

// The operations that index arithmetic is made of, wrapping, in loops that the compiler vectorises.
template <typename T>
bool wrapping_lanes(LaneOp op, void* result, const void* const* sources, std::size_t count) {
    const auto each = [&](auto function) {
        for (std::size_t i = 0; i < count; ++i) {
            static_cast<T*>(result)[i] =
                static_cast<T>(function(static_cast<const T*>(sources[0])[i], static_cast<const T*>(sources[1])[i]));
        }
        return true;
    };
    using U = std::uint32_t;
    switch (op) {
        case LaneOp::Add:
            return each([](T a, T b) { return static_cast<U>(a) + static_cast<U>(b); });
        case LaneOp::Sub:
            return each([](T a, T b) { return static_cast<U>(a) - static_cast<U>(b); });
        case LaneOp::Mul:
            return each([](T a, T b) { return static_cast<U>(a) * static_cast<U>(b); });
        case LaneOp::Max:
            return each([](T a, T b) { return std::max(a, b); });
        case LaneOp::Min:
            return each([](T a, T b) { return std::min(a, b); });
        default:
            return false;
    }
}

void integer_lanes(LaneOp op, DataType type, void* result, const void* const* sources, std::size_t count,
                   bool saturate) {
    if (!saturate && ((type == DataType::Int32 && wrapping_lanes<std::int32_t>(op, result, sources, count)) ||
                      (type == DataType::Int16 && wrapping_lanes<std::int16_t>(op, result, sources, count)))) {
        return;
    }
    const unsigned width = bits_of(type);
    const bool is_signed = is_signed_integer(type);
    const Wide highest = (Wide{1} << (is_signed ? width - 1 : width)) - 1;
    const bool rectify = is_signed && (op == LaneOp::AddRelu || op == LaneOp::SubRelu || op == LaneOp::MulAddRelu);
    for (std::size_t i = 0; i < count; ++i) {
        Wide values[3] = {};
        for (unsigned s = 0; s < arity_of(op); ++s) {
            values[s] = integer_at(sources[s], type, i);
        }
        if (op == LaneOp::ShiftLeft) {
            store_element(result, type, i, shift_left(values[0], values[1], width));
            continue;
        }
        Wide value = integer_lane(op, values[0], values[1], values[2], width);
        value = saturate ? std::clamp<Wide>(value, is_signed ? -highest - 1 : 0, highest) : value;
        const auto bits = static_cast<std::uint64_t>(value);
        store_element(result, type, i, rectify && ((bits >> (width - 1)) & 1) != 0 ? 0 : bits);
    }
}

void complex_lanes(LaneOp op, DataType type, void* result, const void* const* sources, std::size_t count) {
    const DataType part = type == DataType::Complex32 ? DataType::Half : DataType::Float;
    using Complex = std::complex<double>;
    for (std::size_t i = 0; i < 2 * count; i += 2) {
        Complex v[3];
        for (unsigned s = 0; s < arity_of(op); ++s) {
            v[s] = {to_double(load_element(sources[s], part, i), part),
                    to_double(load_element(sources[s], part, i + 1), part)};
        }
        const Complex value = op == LaneOp::Add   ? v[0] + v[1]
                              : op == LaneOp::Sub ? v[0] - v[1]
                              : op == LaneOp::Div ? v[0] / v[1]
                              : op == LaneOp::Neg ? -v[0]
                                                  : v[0] * v[1] + v[2];
        store_element(result, part, i, from_double(value.real(), part));
        store_element(result, part, i + 1, from_double(value.imag(), part));
    }
}

bool bit_lanes(LaneOp op, std::uint8_t* result, const void* const* sources, std::size_t bytes) {
    const auto source = [&](unsigned s, std::size_t i) { return static_cast<const std::uint8_t*>(sources[s])[i]; };
    const auto each = [&](auto function) {
        for (std::size_t i = 0; i < bytes; ++i) {
            result[i] = static_cast<std::uint8_t>(function(i));
        }
        return true;
    };
    switch (op) {
        case LaneOp::Copy:
            std::memmove(result, sources[0], bytes);
            return true;
        case LaneOp::Not:
            return each([&](std::size_t i) { return ~source(0, i); });
        case LaneOp::And:
            return each([&](std::size_t i) { return source(0, i) & source(1, i); });
        case LaneOp::Or:
            return each([&](std::size_t i) { return source(0, i) | source(1, i); });
        case LaneOp::Xor:
            return each([&](std::size_t i) { return source(0, i) ^ source(1, i); });
        default:
            return false;
    }
}

template <typename T>
bool holds(Comparison comparison, T a, T b) {
    switch (comparison) {
        case Comparison::Less:
            return a < b;
        case Comparison::Greater:
            return a > b;
        case Comparison::Equal:
            return a == b;
        case Comparison::LessEqual:
            return a <= b;
        case Comparison::GreaterEqual:
            return a >= b;
        default:
            return a != b;
    }
}

}  // namespace

void lanewise(LaneOp op, DataType type, void* result, const void* const* sources, std::size_t count, bool saturate) {
    auto* bytes = static_cast<std::uint8_t*>(result);
    if (bit_lanes(op, bytes, sources, bytes_of(type, count))) {
        return;
    }
    if (type == DataType::Float) {
        const auto source = [&](unsigned s) {
            return s < arity_of(op) ? static_cast<const float*>(sources[s]) : nullptr;
        };
        float_lanes(op, static_cast<float*>(result), source(0), source(1), source(2), count, false);
    } else if (is_float(type)) {
        narrow_float_lanes(op, type, bytes, sources, count, saturate);
    } else if (type == DataType::Complex32 || type == DataType::Complex64) {
        complex_lanes(op, type, result, sources, count);
    } else {
        integer_lanes(op, type, result, sources, count, saturate);
    }
}

void compare(Comparison comparison, DataType type, std::uint8_t* result, const void* a, const void* b,
             std::size_t count) {
    if (!is_float(type)) {
        for (std::size_t i = 0; i < count; ++i) {
            result[i] = holds(comparison, integer_at(a, type, i), integer_at(b, type, i)) ? 1 : 0;
        }
        return;
    }
    float left[kChunk];
    float right[kChunk];
    for (std::size_t done = 0; done < count; done += kChunk) {
        const std::size_t length = std::min(kChunk, count - done);
        convert(left, DataType::Float, static_cast<const std::uint8_t*>(a) + bytes_of(type, done), type, length);
        convert(right, DataType::Float, static_cast<const std::uint8_t*>(b) + bytes_of(type, done), type, length);
        for (std::size_t i = 0; i < length; ++i) {
            result[done + i] = holds(comparison, left[i], right[i]) ? 1 : 0;
        }
    }
}

void compare_doubles(Comparison comparison, std::uint8_t* result, const void* a, const void* b, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        result[i] = holds(comparison, static_cast<const double*>(a)[i], static_cast<const double*>(b)[i]) ? 1 : 0;
    }
}

void flush_subnormals(DataType type, void* result, const void* source, std::size_t count) {
    if (type != DataType::Half) {
        simd::flush_subnormals(static_cast<float*>(result), static_cast<const float*>(source), count);
        return;
    }
    for (std::size_t i = 0; i < count; ++i) {
        std::uint16_t bits = 0;
        std::memcpy(&bits, static_cast<const std::uint16_t*>(source) + i, sizeof bits);
        bits &= (bits & 0x7c00U) != 0 ? 0xffffU : 0x8000U;
        std::memcpy(static_cast<std::uint16_t*>(result) + i, &bits, sizeof bits);
    }
}

void fill(void* result, DataType type, std::uint64_t bits, std::size_t count) {
    // A word of copies, then the elements that do not make a whole word.
    std::uint64_t word = 0;
    const std::size_t per_word = 64 / bits_of(type);
    for (std::size_t i = 0; i < per_word; ++i) {
        store_element(&word, type, i, bits);
    }
    const std::size_t words = count / per_word;
    for (std::size_t i = 0; i < words; ++i) {
        std::memcpy(static_cast<std::uint8_t*>(result) + 8 * i, &word, 8);
    }
    for (std::size_t i = words * per_word; i < count; ++i) {
        store_element(result, type, i, bits);
    }
}

}  // namespace ascsim::numerics
