// The host's type for bfloat16_t.
#pragma once

#include <limits>

#include "opdev/fp16_t.h"

namespace op {

struct bfloat16 : NarrowFloat<bfloat16> {
    struct from_bits_t {};
    static constexpr from_bits_t from_bits() { return {}; }
    static constexpr std::uint16_t NAN_VALUE = 0x7fc0;

    constexpr bfloat16() = default;
    constexpr bfloat16(std::uint16_t bits, from_bits_t /*tag*/) : value(bits) {}
    template <typename T, typename = decltype(static_cast<float>(std::declval<T>()))>
    bfloat16(const T& number) : bfloat16(round_to_bfloat16(static_cast<float>(number))) {}

    // Ties go to even.
    static bfloat16 round_to_bfloat16(float number) {
        const std::uint32_t word = word_of(number);
        const auto rounded = static_cast<std::uint16_t>((word + 0x7fffU + (word >> 16U & 1U)) >> 16U);
        return {std::isnan(number) ? NAN_VALUE : rounded, from_bits()};
    }
    static constexpr bfloat16 epsilon() { return {0x3c00, from_bits()}; }
    static constexpr bfloat16 highest() { return {0x7f7f, from_bits()}; }
    static constexpr bfloat16 lowest() { return {0xff7f, from_bits()}; }
    static constexpr bfloat16 min_positive_normal() { return {0x0080, from_bits()}; }

    operator float() const { return from_word(std::uint32_t{value} << 16U); }
    bool IsZero() const { return (value & 0x7fffU) == 0; }

    std::uint16_t value = 0;
};

}  // namespace op

// It has float's range of exponents, with fewer digits.
template <>
class std::numeric_limits<op::bfloat16> : public std::numeric_limits<float> {
    using T = op::bfloat16;

public:
    static constexpr bool is_iec559 = false;
    static constexpr int digits = 8, digits10 = 2, max_digits10 = 4;

    static constexpr T min() { return T::min_positive_normal(); }
    static constexpr T max() { return T::highest(); }
    static constexpr T lowest() { return T::lowest(); }
    static constexpr T epsilon() { return T::epsilon(); }
    static constexpr T infinity() { return {0x7f80, T::from_bits()}; }
    static constexpr T quiet_NaN() { return {T::NAN_VALUE, T::from_bits()}; }
    static constexpr T denorm_min() { return {1, T::from_bits()}; }
};
