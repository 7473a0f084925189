// NumericLimits.
#pragma once

#include "kernel_tensor.h"

#pragma ascsim on_demand NumericLimits

namespace AscendC {

template <typename T>
struct NumericLimits {
    static constexpr T Max() { return from_bits(kFloat ? kInfinity - 1 : std::is_signed_v<T> ? kSign - 1 : ~0ULL); }
    static constexpr T Lowest() {
        return from_bits(kFloat ? kSign | (kInfinity - 1) : std::is_signed_v<T> ? kSign : 0);
    }
    static constexpr T Min() { return kFloat ? from_bits(kExponentOne) : Lowest(); }
    static constexpr T Infinity() { return float_bits(kInfinity); }
    static constexpr T NegativeInfinity() { return float_bits(kSign | kInfinity); }
    static constexpr T QuietNaN() { return float_bits(kInfinity | kExponentOne / 2); }
    static constexpr T SignalingNaN() { return float_bits(kInfinity | kExponentOne / 4); }
    static constexpr T DeNormMin() { return float_bits(1); }

    static void Max(const LocalTensor<T>& dst, std::uint32_t count) { fill(dst, Max(), count); }
    static void Lowest(const LocalTensor<T>& dst, std::uint32_t count) { fill(dst, Lowest(), count); }
    static void Min(const LocalTensor<T>& dst, std::uint32_t count) { fill(dst, Min(), count); }
    static void Infinity(const LocalTensor<T>& dst, std::uint32_t count) { fill(dst, Infinity(), count); }
    static void NegativeInfinity(const LocalTensor<T>& dst, std::uint32_t count) {
        fill(dst, NegativeInfinity(), count);
    }
    static void QuietNaN(const LocalTensor<T>& dst, std::uint32_t count) { fill(dst, QuietNaN(), count); }
    static void SignalingNaN(const LocalTensor<T>& dst, std::uint32_t count) { fill(dst, SignalingNaN(), count); }
    static void DeNormMin(const LocalTensor<T>& dst, std::uint32_t count) { fill(dst, DeNormMin(), count); }

private:
    static constexpr bool kFloat = !std::is_integral_v<T>;
    static_assert(!kFloat || std::is_same_v<T, float> || std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t>,
                  "[unsupported] NumericLimits does not take this type; use an integer, half, bfloat16_t or float");
    static constexpr std::uint64_t kSign = 1ULL << (8 * sizeof(T) - 1);
    static constexpr std::uint64_t kExponentOne = 1ULL << (sizeof(T) == 4 ? 23 : std::is_same_v<T, half> ? 10 : 7);
    static constexpr std::uint64_t kInfinity = kSign - kExponentOne;

    static constexpr T from_bits(std::uint64_t bits) {
        if constexpr (kFloat) {
            using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint16_t>;
            return __builtin_bit_cast(T, static_cast<Bits>(bits));
        } else {
            return static_cast<T>(bits);
        }
    }
    static constexpr T float_bits(std::uint64_t bits) {
        static_assert(kFloat, "[unsupported] an integer type has no such value; use half, bfloat16_t or float");
        return from_bits(bits);
    }
    static void fill(const LocalTensor<T>& dst, T value, std::uint32_t count) {
        Duplicate(dst, value, static_cast<std::int32_t>(count));
    }
};

}  // namespace AscendC
