// The host's type for half.
#pragma once

#include <math.h>

#include <algorithm>

#include "opdev/narrow_float.h"

namespace op {

struct tagFp16 : NarrowFloat<tagFp16> {
    constexpr tagFp16() = default;
    // A uint16_t gives the bits here, but a number in an assignment.
    constexpr tagFp16(const std::uint16_t& bits) : val(bits) {}
    template <typename T, typename = decltype(static_cast<double>(std::declval<T>()))>
    tagFp16(const T& value) {
        const auto rounded = static_cast<_Float16>(static_cast<double>(value));
        std::memcpy(&val, &rounded, sizeof val);
    }
    template <typename T, typename = std::enable_if_t<std::is_arithmetic_v<T>>>
    tagFp16& operator=(const T& value) {
        return *this = tagFp16(static_cast<double>(value));
    }

    // Reference loops convert in their innermost step, so this avoids the compiler's library call.
    operator float() const {
        const std::uint32_t sign = (val & 0x8000U) << 16U;
        const std::uint32_t magnitude = val & 0x7fffU;
        if (magnitude < 0x0400U) {
            return from_word(sign | word_of(static_cast<float>(magnitude) * 0x1p-24F));
        }
        return from_word(sign | ((magnitude << 13U) + (magnitude < 0x7c00U ? 0x38000000U : 0x70000000U)));
    }
    float toFloat() const { return *this; }
    double toDouble() const { return toFloat(); }
    // 1 or -1, by its sign, for an infinity.
    int IsInf() const { return !std::isinf(toFloat()) ? 0 : toFloat() > 0 ? 1 : -1; }

    std::uint16_t val = 0;
};
using fp16_t = tagFp16;

}  // namespace op
