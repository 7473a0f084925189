// Scalar bit counts and conversions.
#pragma once

#include "kernel_prelude.h"

#pragma ascsim on_demand GetBitCount CountLeadingZero GetSFFValue CountBitsCntSameAsSignBit Cast ToBfloat16 ToFloat Nop
#pragma ascsim on_demand ScalarGetCountOfValue ScalarCountLeadingZero ScalarGetSFFValue ScalarCast

namespace AscendC {

template <int kBit>
std::int64_t GetBitCount(std::uint64_t value) {
    static_assert(kBit == 0 || kBit == 1, "[parameter] GetBitCount counts zeros or ones; pass 0 or 1");
    return __builtin_popcountll(kBit == 1 ? value : ~value);
}

template <int kBit>
std::int64_t GetSFFValue(std::uint64_t value) {
    static_assert(kBit == 0 || kBit == 1, "[parameter] GetSFFValue looks for a zero or a one; pass 0 or 1");
    return __builtin_ffsll(static_cast<long long>(kBit == 1 ? value : ~value)) - 1;
}

inline std::int64_t CountLeadingZero(std::uint64_t value) { return value == 0 ? 64 : __builtin_clzll(value); }
inline std::int64_t CountBitsCntSameAsSignBit(std::int64_t value) {
    return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}

// `kMode` is a RoundMode.
template <typename T, typename U, auto kMode>
U Cast(T value) {
    using Mode = decltype(kMode);
    using ascsim::Rounding;
    static_assert(std::is_same_v<T, float> && (std::is_same_v<U, half> || std::is_same_v<U, std::int32_t>),
                  "[unsupported] the scalar Cast does not take these types; convert float to half or int32_t");
    constexpr Rounding kRounding = kMode == Mode::CAST_ROUND   ? Rounding::NearestAway
                                   : kMode == Mode::CAST_FLOOR ? Rounding::Floor
                                   : kMode == Mode::CAST_CEIL  ? Rounding::Ceil
                                   : kMode == Mode::CAST_TRUNC ? Rounding::Truncate
                                   : kMode == Mode::CAST_ODD   ? Rounding::Odd
                                                               : Rounding::NearestEven;
    if constexpr (std::is_same_v<U, half> ? kMode != Mode::CAST_ODD
                                          : kMode < Mode::CAST_RINT || kMode > Mode::CAST_ROUND) {
        ascsim::port::report(ascsim::isa::Rule::Unsupported,
                             "use CAST_ODD to half, and CAST_RINT, CAST_FLOOR, CAST_CEIL or CAST_ROUND to int32_t",
                             "the scalar Cast to %s does not have this RoundMode",
                             std::is_same_v<U, half> ? "half" : "int32_t");
    }
    const std::uint64_t bits = ascsim::numerics::from_double(value, ascsim::api::type_of<U>(), kRounding);
    U result;
    __builtin_memcpy(&result, &bits, sizeof result);
    return result;
}

inline bfloat16_t Cast(const float& value) { return value; }
template <typename T, typename U = float, typename = std::enable_if_t<sizeof(T::bits) <= 2>>
U Cast(T value) {
    return static_cast<float>(value);
}

template <int kCycles = 1>
void Nop() {
    for (int i = 0; i < kCycles; ++i) {
        ascsim::port::spend(ascsim::port::Cost::RegisterWrite);
    }
}

// The names before CANN 9.
template <int kBit>
std::int64_t ScalarGetCountOfValue(std::uint64_t value) {
    return GetBitCount<kBit>(value);
}
template <int kBit>
std::int64_t ScalarGetSFFValue(std::uint64_t value) {
    return GetSFFValue<kBit>(value);
}
inline std::int64_t ScalarCountLeadingZero(std::uint64_t value) { return CountLeadingZero(value); }
template <typename T, typename U, auto kMode>
U ScalarCast(T value) {
    return Cast<T, U, kMode>(value);
}
inline bfloat16_t ToBfloat16(const float& value) { return value; }
template <typename T, typename U = float>
U ToFloat(const T& value) {
    return static_cast<float>(value);
}

}  // namespace AscendC
