#include "models/numerics/formats.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>

#include "models/numerics/bulk_conversion.h"

namespace ascsim::numerics {
namespace {

using Bits = std::uint64_t;

// A finite number is magnitude x 2^exponent. A NaN keeps its payload in the top bits of `magnitude`.
struct Number {
    enum class Kind : std::uint8_t { Finite, Infinite, NaN } kind = Kind::Finite;
    bool negative = false;
    Bits magnitude = 0;
    int exponent = 0;
};
using Kind = Number::Kind;

struct Format {
    int exponent_bits;
    int fraction_bits;
    int bias;
    Bits largest;  // codes above it are Inf or NaN
    bool has_infinity;
    bool has_nan;
};
constexpr Format kDouble{11, 52, 1023, 0x7fefffffffffffff, true, true};

constexpr Format format_of(DataType type) {
    switch (type) {
        case DataType::Half:
            return {5, 10, 15, 0x7bff, true, true};
        case DataType::BFloat16:
            return {8, 7, 127, 0x7f7f, true, true};
        case DataType::Fp8E4M3:
            return {4, 3, 7, 0x7e, false, true};
        case DataType::Fp8E5M2:
            return {5, 2, 15, 0x7b, true, true};
        case DataType::Fp4E2M1:
            return {2, 1, 1, 0x7, false, false};
        case DataType::Fp4E1M2:
            return {1, 2, 1, 0x7, false, false};
        default:
            return {8, 23, 127, 0x7f7fffff, true, true};
    }
}

constexpr Bits low_bits(int count) { return count >= 64 ? ~Bits{0} : (Bits{1} << count) - 1; }
int top_bit(Bits value) { return 63 - __builtin_clzll(value); }

// magnitude / 2^shift, rounded.
Bits shift_rounded(Bits magnitude, int shift, bool negative, Rounding rounding) {
    if (shift <= 0) {
        return magnitude << -shift;
    }
    const Bits kept = shift >= 64 ? 0 : magnitude >> shift;
    const Bits lost = magnitude & low_bits(shift);
    if (lost == 0) {
        return kept;
    }
    const bool can_reach_half = shift <= 64;
    const Bits half = can_reach_half ? Bits{1} << (shift - 1) : 0;
    switch (rounding) {
        case Rounding::NearestEven:
            return kept + (can_reach_half && (lost > half || (lost == half && (kept & 1) != 0)) ? 1 : 0);
        case Rounding::NearestAway:
            return kept + (can_reach_half && lost >= half ? 1 : 0);
        case Rounding::Floor:
            return kept + (negative ? 1 : 0);
        case Rounding::Ceil:
            return kept + (negative ? 0 : 1);
        case Rounding::Odd:
            return kept | 1;
        default:
            return kept;
    }
}

Number unpack(Bits bits, const Format& format) {
    const int width = format.exponent_bits + format.fraction_bits;
    const Bits code = bits & low_bits(width);
    const Bits fraction = code & low_bits(format.fraction_bits);
    const bool negative = ((bits >> width) & 1) != 0;
    if (code > format.largest) {
        const bool infinite = format.has_infinity && fraction == 0;
        return {infinite ? Kind::Infinite : Kind::NaN, negative, fraction << (64 - format.fraction_bits), 0};
    }
    const int biased = static_cast<int>(code >> format.fraction_bits);
    const Bits hidden = biased == 0 ? 0 : Bits{1} << format.fraction_bits;
    return {Kind::Finite, negative, hidden | fraction, std::max(biased, 1) - format.bias - format.fraction_bits};
}

Bits pack(const Number& number, const Format& format, Rounding rounding, bool saturate) {
    const int width = format.exponent_bits + format.fraction_bits;
    const Bits sign = Bits{number.negative ? 1U : 0U} << width;
    const Bits beyond = sign | (saturate || !format.has_nan ? format.largest : format.largest + 1);
    if (number.kind == Kind::NaN) {
        if (saturate || !format.has_nan) {
            return 0;
        }
        const Bits quiet = format.has_infinity ? (number.magnitude | Bits{1} << 63) >> (64 - format.fraction_bits) : 0;
        return beyond | quiet;
    }
    if (number.kind == Kind::Infinite) {
        return beyond;
    }
    if (number.magnitude == 0) {
        return sign;
    }
    const int biased = std::max(top_bit(number.magnitude) + number.exponent + format.bias, 1);
    const int quantum = biased - format.bias - format.fraction_bits;
    // A carry out of the fraction moves into the exponent by plain addition.
    const Bits code = (static_cast<Bits>(biased - 1) << format.fraction_bits) +
                      shift_rounded(number.magnitude, quantum - number.exponent, number.negative, rounding);
    if (code <= format.largest) {
        return sign | code;
    }
    const bool toward_zero = rounding == Rounding::Truncate || rounding == Rounding::Odd ||
                             rounding == (number.negative ? Rounding::Ceil : Rounding::Floor);
    return toward_zero ? sign | format.largest : beyond;
}

double value_of(const Number& number) {
    const Bits bits = pack(number, kDouble, Rounding::NearestEven, false);
    double value = 0;
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

constexpr Bits kHiFloatInfinity = 0x6f;
constexpr Bits kHiFloatNaN = 0x80;

// HiFloat8 is tapered: a prefix gives the width of a sign-magnitude exponent, and the fraction gets what is left.
Number unpack_hifloat(Bits bits) {
    const bool negative = (bits & 0x80) != 0;
    const Bits code = bits & 0x7f;
    if (bits == kHiFloatNaN) {
        return {Kind::NaN};
    }
    if (code == kHiFloatInfinity) {
        return {Kind::Infinite, negative};
    }
    if (code < 8) {
        return {Kind::Finite, negative, code == 0 ? 0U : 1U, static_cast<int>(code) - 23};
    }
    const int exponent_bits = code >= 0x20 ? static_cast<int>(code >> 5) + 1 : static_cast<int>(code >> 4);
    const int fraction_bits = std::min(3, 5 - exponent_bits);
    int exponent = 0;
    if (exponent_bits > 0) {
        const Bits field = (code >> fraction_bits) & low_bits(exponent_bits);
        const Bits top = Bits{1} << (exponent_bits - 1);
        exponent = static_cast<int>(field | top) * ((field & top) != 0 ? -1 : 1);
    }
    return {Kind::Finite, negative, Bits{1} << fraction_bits | (code & low_bits(fraction_bits)),
            exponent - fraction_bits};
}

// Always rounds to nearest, ties away: the only deterministic mode that the format has.
Bits pack_hifloat(const Number& number, bool saturate) {
    using Entry = std::pair<double, Bits>;
    static const std::array<Entry, 128> table = [] {
        std::array<Entry, 128> sorted;
        for (Bits code = 0; code < sorted.size(); ++code) {
            sorted[code] = {code == kHiFloatInfinity ? 49152.0 : value_of(unpack_hifloat(code)), code};
        }
        std::sort(sorted.begin(), sorted.end());
        return sorted;
    }();
    if (number.kind == Kind::NaN) {
        return saturate ? 0 : kHiFloatNaN;
    }
    const double value = std::fabs(value_of(number));
    const auto* last = table.end() - (saturate ? 2 : 1);
    const auto* above = std::lower_bound(table.begin(), last, Entry{value, 0});
    if (above != table.begin() && value - above[-1].first < above->first - value) {
        --above;
    }
    return above->second | (number.negative && above->second != 0 ? 0x80 : 0);
}

Number unpack(Bits bits, DataType type) {
    if (type == DataType::HiFloat8) {
        return unpack_hifloat(bits);
    }
    if (type == DataType::Fp8E8M0) {
        return {bits == 0xff ? Kind::NaN : Kind::Finite, false, 1, static_cast<int>(bits) - 127};
    }
    if (is_float(type)) {
        return unpack(bits, format_of(type));
    }
    const int width = static_cast<int>(bits_of(type));
    const bool negative = is_signed_integer(type) && ((bits >> (width - 1)) & 1) != 0;
    return {Kind::Finite, negative, (negative ? 0 - bits : bits) & low_bits(width), 0};
}

Bits pack_integer(const Number& number, DataType type, Rounding rounding, bool saturate) {
    if (number.kind == Kind::NaN) {
        return 0;
    }
    const int width = static_cast<int>(bits_of(type));
    const Bits limit = is_signed_integer(type) ? low_bits(width - 1) + (number.negative ? 1 : 0)
                       : number.negative       ? 0
                                               : low_bits(width);
    Bits magnitude = 0;
    if (number.kind == Kind::Infinite || (number.magnitude != 0 && top_bit(number.magnitude) + number.exponent >= 64)) {
        magnitude = limit;
    } else if (number.magnitude != 0) {
        magnitude = shift_rounded(number.magnitude, -number.exponent, number.negative, rounding);
    }
    magnitude = saturate ? std::min(magnitude, limit) : magnitude;
    return (number.negative ? 0 - magnitude : magnitude) & low_bits(width);
}

Bits pack(const Number& number, DataType type, Rounding rounding, bool saturate) {
    if (type == DataType::HiFloat8) {
        return pack_hifloat(number, saturate);
    }
    if (type == DataType::Fp8E8M0) {
        // The format is a float's exponent field.
        return (pack(number, format_of(DataType::Float), Rounding::Truncate, false) >> 23) & 0xff;
    }
    return is_float(type) ? pack(number, format_of(type), rounding, saturate)
                          : pack_integer(number, type, rounding, saturate);
}

}  // namespace

std::uint64_t convert_bits(std::uint64_t bits, DataType from, DataType to, Rounding rounding, bool saturate) {
    return pack(unpack(bits, from), to, rounding, saturate || (is_float(from) && !is_float(to)));
}

double to_double(std::uint64_t bits, DataType type) { return value_of(unpack(bits, type)); }

std::uint64_t from_double(double value, DataType type, Rounding rounding, bool saturate) {
    Bits bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    return pack(unpack(bits, kDouble), type, rounding, saturate || !is_float(type));
}

std::uint64_t to_double_bits(std::uint64_t bits, DataType type, Rounding rounding) {
    return pack(unpack(bits, type), kDouble, rounding, false);
}

std::uint64_t wrap_to_integer(std::uint64_t bits, DataType from, DataType to, Rounding rounding) {
    Number number = unpack(bits, from);
    if (number.kind == Kind::Finite && number.exponent > 0) {
        number.magnitude = number.exponent >= 64 ? 0 : number.magnitude << number.exponent;
        number.exponent = 0;
    }
    return pack_integer(number, to, rounding, false);
}

std::uint64_t round_to_whole(std::uint64_t bits, DataType type, Rounding rounding) {
    Number number = unpack(bits, type);
    if (number.kind == Kind::Finite && number.exponent < 0) {
        number.magnitude = shift_rounded(number.magnitude, -number.exponent, number.negative, rounding);
        number.exponent = 0;
    }
    return pack(number, type, rounding, false);
}

std::uint64_t load_element(const void* array, DataType type, std::size_t index) {
    const unsigned width = bits_of(type);
    const auto* byte = static_cast<const std::uint8_t*>(array) + index * width / 8;
    Bits bits = 0;
    switch (width) {
        case 16:
            std::memcpy(&bits, byte, 2);
            return bits;
        case 32:
            std::memcpy(&bits, byte, 4);
            return bits;
        case 64:
            std::memcpy(&bits, byte, 8);
            return bits;
        default:
            return (Bits{*byte} >> (index * width % 8)) & low_bits(static_cast<int>(width));
    }
}

void store_element(void* array, DataType type, std::size_t index, std::uint64_t bits) {
    const unsigned width = bits_of(type);
    auto* byte = static_cast<std::uint8_t*>(array) + index * width / 8;
    const unsigned shift = index * width % 8;
    const Bits mask = low_bits(static_cast<int>(width)) << shift;
    switch (width) {
        case 16:
            std::memcpy(byte, &bits, 2);
            break;
        case 32:
            std::memcpy(byte, &bits, 4);
            break;
        case 64:
            std::memcpy(byte, &bits, 8);
            break;
        default:
            *byte = static_cast<std::uint8_t>((*byte & ~mask) | ((bits << shift) & mask));
    }
}

Bits to_hifloat8_hybrid(Bits bits, DataType from, bool saturate) {
    double value = to_double(bits, from);
    const int exponent = std::isfinite(value) && value != 0 ? std::ilogb(value) : 0;
    if (std::abs(exponent) >= 4 && exponent <= 15 && exponent >= -23) {
        const int kept = exponent < -15 ? 0 : std::abs(exponent) < 8 ? 2 : 1;
        const int quantum = std::max(exponent - kept, -22);
        const double steps = std::ldexp(std::fabs(value), -quantum);
        const bool wide = from == DataType::Float;
        const double dropped = std::floor(std::ldexp(steps - std::floor(steps), wide ? 14 : 2));
        const auto threshold = static_cast<double>(wide ? bits & 0x3fffU : (bits & 1U) << 1U | 1U);
        value = std::copysign(std::ldexp(std::floor(steps) + (dropped >= threshold ? 1 : 0), quantum), value);
    }
    return from_double(value, DataType::HiFloat8, Rounding::NearestAway, saturate);
}

void convert(void* destination, DataType to, const void* source, DataType from, std::size_t count, Rounding rounding,
             bool saturate) {
    if (from == to && !saturate && bits_of(to) >= 8) {
        std::memmove(destination, source, bytes_of(to, count));
        return;
    }
    std::size_t done = convert_in_bulk(destination, to, source, from, count, rounding, saturate);
    for (; done < count; ++done) {
        store_element(destination, to, done,
                      convert_bits(load_element(source, from, done), from, to, rounding, saturate));
    }
}

}  // namespace ascsim::numerics
