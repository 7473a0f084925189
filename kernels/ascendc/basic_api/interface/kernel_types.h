// The element types of Ascend C, and the DataType that each stands for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "models/numerics/formats.h"

namespace ascsim::api {

// A number format that the host has no type for.
template <DataType kType, typename Bits, bool kScaled = false>
struct Packed {
    static constexpr DataType kDataType = kType;

    Packed() = default;
    template <typename T, typename = std::enable_if_t<std::is_arithmetic_v<T> || std::is_same_v<T, _Float16>>>
    constexpr Packed(T value) : bits(encode(static_cast<double>(value))) {}
    template <DataType kOther, typename OtherBits, bool kOtherScaled>
    explicit Packed(Packed<kOther, OtherBits, kOtherScaled> other) : Packed(static_cast<float>(other)) {}
    constexpr operator float() const {
        if (kType == DataType::BFloat16 && __builtin_is_constant_evaluated()) {
            return __builtin_bit_cast(float, std::uint32_t{bits} << 16U);
        }
        return static_cast<float>(numerics::to_double(bits, kType));
    }

    Packed& operator+=(float other) { return *this = *this + other; }
    Packed& operator-=(float other) { return *this = *this - other; }
    Packed& operator*=(float other) { return *this = *this * other; }
    Packed& operator/=(float other) { return *this = *this / other; }

    Bits bits;

private:
    // Kernels have constants of bfloat16_t, and zeros of any type.
    static constexpr Bits encode(double value) {
        if (kType == DataType::BFloat16 && __builtin_is_constant_evaluated() && value == value) {
            const auto word = __builtin_bit_cast(std::uint32_t, static_cast<float>(value));
            return static_cast<Bits>((word + 0x7fffU + (word >> 16U & 1U)) >> 16U);
        }
        if (__builtin_is_constant_evaluated() && __builtin_bit_cast(std::uint64_t, value) == 0) {
            return 0;
        }
        return static_cast<Bits>(numerics::from_double(value, kType));
    }
};

template <DataType kType, typename Part>
struct Complex {
    static constexpr DataType kDataType = kType;

    Complex() = default;
    constexpr Complex(Part real_part, Part imaginary_part = 0) : real(real_part), imag(imaginary_part) {}

    Part real;
    Part imag;
};

}  // namespace ascsim::api

using half = _Float16;
using bfloat16_t = ascsim::api::Packed<ascsim::DataType::BFloat16, std::uint16_t>;
using fp8_e4m3fn_t = ascsim::api::Packed<ascsim::DataType::Fp8E4M3, std::uint8_t>;
using fp8_e5m2_t = ascsim::api::Packed<ascsim::DataType::Fp8E5M2, std::uint8_t>;
using fp8_e8m0_t = ascsim::api::Packed<ascsim::DataType::Fp8E8M0, std::uint8_t>;
using hifloat8_t = ascsim::api::Packed<ascsim::DataType::HiFloat8, std::uint8_t>;
// Tensors of these count 4-bit elements, two to a byte.
using fp4x2_e2m1_t = ascsim::api::Packed<ascsim::DataType::Fp4E2M1, std::uint8_t>;
using fp4x2_e1m2_t = ascsim::api::Packed<ascsim::DataType::Fp4E1M2, std::uint8_t>;
using int4b_t = ascsim::api::Packed<ascsim::DataType::Int4, std::uint8_t>;
using int4x2_t = int4b_t;
using complex32 = ascsim::api::Complex<ascsim::DataType::Complex32, half>;
using complex64 = ascsim::api::Complex<ascsim::DataType::Complex64, float>;
// The compiler's own names.
using float16_t = half;
using float32_t = float;
using float8_e4m3_t = fp8_e4m3fn_t;
using float8_e5m2_t = fp8_e5m2_t;
using float8_e8m0_t = fp8_e8m0_t;
using float4_e2m1x2_t = fp4x2_e2m1_t;
using float4_e1m2x2_t = fp4x2_e1m2_t;
// NOLINTBEGIN(bugprone-reserved-identifier)
using __fp8e4m3 = fp8_e4m3fn_t;
using __fp8e5m2 = fp8_e5m2_t;
using __fp4e2m1x2 = fp4x2_e2m1_t;
using __fp4e1m2x2 = fp4x2_e1m2_t;
// NOLINTEND(bugprone-reserved-identifier)

namespace AscendC {

// FP8 in L0A and L0B that comes with MX scales.
using mx_fp8_e4m3_t = ascsim::api::Packed<ascsim::DataType::Fp8E4M3, std::uint8_t, true>;
using mx_fp8_e5m2_t = ascsim::api::Packed<ascsim::DataType::Fp8E5M2, std::uint8_t, true>;

using ::bfloat16_t, ::complex32, ::complex64, ::fp4x2_e1m2_t, ::fp4x2_e2m1_t, ::fp8_e4m3fn_t, ::fp8_e5m2_t,
    ::fp8_e8m0_t, ::half, ::hifloat8_t, ::int4b_t, ::int4x2_t;

template <typename Part>
using Complex =
    std::conditional_t<std::is_same_v<Part, half>, complex32,
                       std::enable_if_t<std::is_same_v<Part, half> || std::is_same_v<Part, float>, complex64>>;

// A TensorTrait names its element type as LiteType.
template <typename T, typename = void>
struct PrimitiveOf {
    using Type = T;
};
template <typename T>
struct PrimitiveOf<T, std::void_t<typename T::LiteType>> {
    using Type = typename T::LiteType;
};
template <typename T>
using PrimT = typename PrimitiveOf<T>::Type;

}  // namespace AscendC

namespace ascsim::api {

template <typename T, typename = void>
inline constexpr DataType kDeclaredType = DataType::None;
template <typename T>
inline constexpr DataType kDeclaredType<T, std::void_t<decltype(T::kDataType)>> = T::kDataType;

template <typename Element>
constexpr DataType type_of() {
    using T = std::remove_cv_t<AscendC::PrimT<Element>>;
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
        constexpr int kRank = sizeof(T) == 1 ? 0 : sizeof(T) == 2 ? 1 : sizeof(T) == 4 ? 2 : 3;
        return static_cast<DataType>(static_cast<int>(DataType::Int8) + 2 * kRank + (std::is_signed_v<T> ? 0 : 1));
    } else {
        return std::is_same_v<T, bool>    ? DataType::Bool
               : std::is_same_v<T, half>  ? DataType::Half
               : std::is_same_v<T, float> ? DataType::Float
                                          : kDeclaredType<T>;
    }
}

template <typename T>
inline constexpr std::int64_t kBits = bits_of(type_of<T>()) == 4 ? 4 : 8 * sizeof(AscendC::PrimT<T>);

template <typename T>
constexpr std::int64_t byte_count(std::int64_t elements) {
    return kBits<T> == 4 ? elements / 2 : elements * (kBits<T> / 8);
}

template <typename T>
std::uint64_t bits_in(const T& value) {
    static_assert(sizeof(T) <= 8);
    std::uint64_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value);
    return bits;
}

// Keeps an argument out of template deduction, so that Adds(x, y, 1, n) converts its 1.
template <typename T>
using ScalarOf = std::common_type_t<AscendC::PrimT<T>>;

}  // namespace ascsim::api

namespace AscendC {

template <typename T>
struct SizeOfBits {
    static constexpr std::uint32_t value = ascsim::api::kBits<T>;
};

}  // namespace AscendC
