// The SIMT functions of half, bfloat16_t and the 8-bit floats, and the conversions between all types.
#pragma once

#include "simt_api/mathematics.h"

#pragma ascsim on_demand __h* h2* __float* __bfloat* __int2* __uint2* __ll2* __ull2* __low* __ushort_as_* __isnanx2
#pragma ascsim on_demand __e4m3* __e5m2* __asc_* make_half2 make_bfloat162 hcos hsin htanh hexp* hlog* hsqrt hrsqrt hrcp
#pragma ascsim on_demand hfloor hrint hceil htrunc

#define ASCSIM_ROUNDINGS(X, name, From, To) \
    X(name##_rn, From, To, NearestEven)     \
    X(name##_rz, From, To, Truncate)        \
    X(name##_rd, From, To, Floor) X(name##_ru, From, To, Ceil) X(name##_rna, From, To, NearestAway)
#define ASCSIM_CONVERT(name, From, To, rounding) \
    inline To name(From x) { return ascsim::simt::convert<To, ascsim::Rounding::rounding>(x); }
#define ASCSIM_SATURATE(name, From, To, rounding) \
    ASCSIM_CONVERT(name, From, To, rounding)      \
    inline To name##_sat(From x) { return ascsim::simt::convert<To, ascsim::Rounding::rounding, true>(x); }
#define ASCSIM_PAIRS(name, From, To, rounding)                                                        \
    inline ascsim::simt::Vector2<To> name(ascsim::simt::Vector2<From> x) {                            \
        constexpr auto kConvert = ascsim::simt::convert<To, ascsim::Rounding::rounding, false, From>; \
        return {kConvert(x.x), kConvert(x.y)};                                                        \
    }                                                                                                 \
    inline ascsim::simt::Vector2<To> name##_sat(ascsim::simt::Vector2<From> x) {                      \
        constexpr auto kConvert = ascsim::simt::convert<To, ascsim::Rounding::rounding, true, From>;  \
        return {kConvert(x.x), kConvert(x.y)};                                                        \
    }
#define ASCSIM_WITH_INTEGERS(name, T, FROM_32_BITS)                         \
    ASCSIM_ROUNDINGS(ASCSIM_CONVERT, __##name##2##name, T, T)               \
    ASCSIM_ROUNDINGS(ASCSIM_CONVERT, __##name##2int, T, int)                \
    ASCSIM_ROUNDINGS(ASCSIM_CONVERT, __##name##2uint, T, unsigned int)      \
    ASCSIM_ROUNDINGS(ASCSIM_CONVERT, __##name##2ll, T, long long)           \
    ASCSIM_ROUNDINGS(ASCSIM_CONVERT, __##name##2ull, T, unsigned long long) \
    ASCSIM_ROUNDINGS(FROM_32_BITS, __int2##name, int, T)                    \
    ASCSIM_ROUNDINGS(FROM_32_BITS, __uint2##name, unsigned int, T)          \
    ASCSIM_ROUNDINGS(ASCSIM_CONVERT, __ll2##name, long long, T)             \
    ASCSIM_ROUNDINGS(ASCSIM_CONVERT, __ull2##name, unsigned long long, T)
ASCSIM_WITH_INTEGERS(float, float, ASCSIM_CONVERT)
ASCSIM_WITH_INTEGERS(half, half, ASCSIM_SATURATE)
ASCSIM_WITH_INTEGERS(bfloat16, bfloat16_t, ASCSIM_CONVERT)
ASCSIM_ROUNDINGS(ASCSIM_SATURATE, __float2half, float, half)
ASCSIM_SATURATE(__float2half_ro, float, half, Odd)
ASCSIM_ROUNDINGS(ASCSIM_SATURATE, __float2bfloat16, float, bfloat16_t)
ASCSIM_ROUNDINGS(ASCSIM_SATURATE, __bfloat162half, bfloat16_t, half)
ASCSIM_ROUNDINGS(ASCSIM_CONVERT, __half2bfloat16, half, bfloat16_t)
ASCSIM_ROUNDINGS(ASCSIM_PAIRS, __float22half2, float, half)
ASCSIM_PAIRS(__float22half2_ro, float, half, Odd)
ASCSIM_ROUNDINGS(ASCSIM_PAIRS, __float22bfloat162, float, bfloat16_t)
ASCSIM_PAIRS(__float22hif82_rna, float, hifloat8_t, NearestAway)
ASCSIM_PAIRS(__half22hif82_rna, half, hifloat8_t, NearestAway)
#undef ASCSIM_WITH_INTEGERS
#undef ASCSIM_PAIRS
#undef ASCSIM_SATURATE
#undef ASCSIM_CONVERT
#undef ASCSIM_ROUNDINGS

enum __asc_fp8_interpretation_t { __ASC_E4M3, __ASC_E5M2 };
enum __asc_saturation_t { __ASC_NOSAT, __ASC_SATFINITE };
using __asc_fp8x2_storage_t = unsigned short;

namespace ascsim::simt {

template <typename T>
hifloat8x2_t to_hybrid(Vector2<T> pair, bool asks_to_saturate) {
    const bool saturates = (read<SimtRegister::CastsSaturate>() >> asks_to_saturate & 1U) != 0;
    return {from_word<hifloat8_t>(numerics::to_hifloat8_hybrid(to_word(pair.x), api::type_of<T>(), saturates)),
            from_word<hifloat8_t>(numerics::to_hifloat8_hybrid(to_word(pair.y), api::type_of<T>(), saturates))};
}

template <typename T>
std::uint64_t to_fp8_pair(float2 pair, __asc_saturation_t saturation) {
    const auto one = [&](float x) {
        return saturation == __ASC_SATFINITE ? convert<T, Rounding::NearestEven, true>(x)
                                             : convert<T, Rounding::NearestEven>(x);
    };
    return to_word(Vector2<T>{one(pair.x), one(pair.y)});
}

template <typename To, typename From>
Vector2<To> widen(Vector2<From> pair) {
    return {static_cast<To>(static_cast<float>(pair.x)), static_cast<To>(static_cast<float>(pair.y))};
}

// +0 is above -0, and a number wins over a NaN.
inline float larger(float x, float y) { return x < y || x != x || (x == y && __builtin_signbit(x)) ? y : x; }

}  // namespace ascsim::simt

inline hifloat8x2_t __float22hif82_rh(float2 x) { return ascsim::simt::to_hybrid(x, false); }
inline hifloat8x2_t __float22hif82_rh_sat(float2 x) { return ascsim::simt::to_hybrid(x, true); }
inline hifloat8x2_t __half22hif82_rh(half2 x) { return ascsim::simt::to_hybrid(x, false); }
inline hifloat8x2_t __half22hif82_rh_sat(half2 x) { return ascsim::simt::to_hybrid(x, true); }
inline float2 __hif822float2(hifloat8x2_t x) { return ascsim::simt::widen<float>(x); }
inline half2 __hif822half2(hifloat8x2_t x) { return ascsim::simt::widen<half>(x); }
inline float2 __e4m3x22float2(float8_e4m3x2_t x) { return ascsim::simt::widen<float>(x); }
inline float2 __e5m2x22float2(float8_e5m2x2_t x) { return ascsim::simt::widen<float>(x); }
inline __asc_fp8x2_storage_t __asc_cvt_float2_to_fp8x2(float2 x, __asc_saturation_t saturation,
                                                       __asc_fp8_interpretation_t format) {
    return format == __ASC_E4M3 ? ascsim::simt::to_fp8_pair<float8_e4m3_t>(x, saturation)
                                : ascsim::simt::to_fp8_pair<float8_e5m2_t>(x, saturation);
}
inline bfloat16x2_t __bfloat162bfloat162(bfloat16_t x) { return {x, x}; }

// Each of these is computed in float, and rounded once more.
#define ASCSIM_MATH(T, Pair, name, formula) \
    inline T h##name(T value) {             \
        const float x = value;              \
        return static_cast<T>(formula);     \
    }                                       \
    inline Pair h2##name(Pair x) { return {h##name(x.x), h##name(x.y)}; }
#define ASCSIM_BINARY(T, Pair, name, suffix, formula)                      \
    inline T __h##name##suffix(T a, T b) {                                 \
        const float x = a;                                                 \
        const float y = b;                                                 \
        return static_cast<T>(formula);                                    \
    }                                                                      \
    inline Pair __h##name##x2##suffix(Pair a, Pair b) {                    \
        return {__h##name##suffix(a.x, b.x), __h##name##suffix(a.y, b.y)}; \
    }
#define ASCSIM_COMPARE(T, Pair, name, formula)                                                             \
    inline bool __h##name(T a, T b) {                                                                      \
        const float x = a;                                                                                 \
        const float y = b;                                                                                 \
        return formula;                                                                                    \
    }                                                                                                      \
    inline bool __hb##name##x2(Pair a, Pair b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); }      \
    inline Pair __h##name##x2(Pair a, Pair b) { return {T(__h##name(a.x, b.x)), T(__h##name(a.y, b.y))}; } \
    inline unsigned int __h##name##x2_mask(Pair a, Pair b) {                                               \
        return (__h##name(a.x, b.x) ? 0xffffU : 0) | (__h##name(a.y, b.y) ? 0xffff0000U : 0);              \
    }
#define ASCSIM_NARROW_FLOAT(name, T, Pair)                                                                  \
    inline T __float2##name(float x) { return __float2##name##_rn(x); }                                     \
    inline float __##name##2float(T x) { return x; }                                                        \
    inline float2 __##name##22float2(Pair x) { return ascsim::simt::widen<float>(x); }                      \
    inline T __ushort_as_##name(unsigned short bits) { return __builtin_bit_cast(T, bits); }                \
    inline Pair make_##name##2(T x, T y) { return {x, y}; }                                                 \
    inline Pair __halves2##name##2(T x, T y) { return {x, y}; }                                             \
    inline Pair __floats2##name##2_rn(float x, float y) { return __float22##name##2_rn({x, y}); }           \
    inline Pair __float2##name##2_rn(float x) { return __float22##name##2_rn({x, x}); }                     \
    inline float __low2float(Pair x) { return x.x; }                                                        \
    inline float __high2float(Pair x) { return x.y; }                                                       \
    inline T __low2##name(Pair x) { return x.x; }                                                           \
    inline T __high2##name(Pair x) { return x.y; }                                                          \
    inline Pair __low2##name##2(Pair x) { return {x.x, x.x}; }                                              \
    inline Pair __high2##name##2(Pair x) { return {x.y, x.y}; }                                             \
    inline Pair __lows2##name##2(Pair a, Pair b) { return {a.x, b.x}; }                                     \
    inline Pair __highs2##name##2(Pair a, Pair b) { return {a.y, b.y}; }                                    \
    inline Pair __lowhigh2highlow(Pair x) { return {x.y, x.x}; }                                            \
    inline bool __hisnan(T x) { return __builtin_isnan(static_cast<float>(x)); }                            \
    inline bool __hisinf(T x) { return __builtin_isinf(static_cast<float>(x)); }                            \
    inline Pair __isnanx2(Pair x) { return {T(__hisnan(x.x)), T(__hisnan(x.y))}; }                          \
    inline T __habs(T x) { return __ushort_as_##name(ascsim::simt::to_word(x) & 0x7fffU); }                 \
    inline T __hneg(T x) { return __ushort_as_##name(ascsim::simt::to_word(x) ^ 0x8000U); }                 \
    inline Pair __habsx2(Pair x) { return {__habs(x.x), __habs(x.y)}; }                                     \
    inline Pair __hnegx2(Pair x) { return {__hneg(x.x), __hneg(x.y)}; }                                     \
    inline T __hfma(T x, T y, T z) { return static_cast<T>(1.0 * float(x) * float(y) + float(z)); }         \
    inline T __hfma_relu(T x, T y, T z) { return float(__hfma(x, y, z)) < 0 ? T(0) : __hfma(x, y, z); }     \
    inline Pair __hfmax2(Pair a, Pair b, Pair c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; } \
    inline Pair __hfmax2_relu(Pair a, Pair b, Pair c) {                                                     \
        return {__hfma_relu(a.x, b.x, c.x), __hfma_relu(a.y, b.y, c.y)};                                    \
    }                                                                                                       \
    inline Pair __hcmadd(Pair a, Pair b, Pair c) {                                                          \
        return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};  \
    }                                                                                                       \
    ASCSIM_MATH(T, Pair, ceil, ceilf(x))                                                                    \
    ASCSIM_MATH(T, Pair, cos, cosf(x))                                                                      \
    ASCSIM_MATH(T, Pair, exp, expf(x))                                                                      \
    ASCSIM_MATH(T, Pair, exp10, exp10f(x))                                                                  \
    ASCSIM_MATH(T, Pair, exp2, exp2f(x))                                                                    \
    ASCSIM_MATH(T, Pair, floor, floorf(x))                                                                  \
    ASCSIM_MATH(T, Pair, log, logf(x))                                                                      \
    ASCSIM_MATH(T, Pair, log10, log10f(x))                                                                  \
    ASCSIM_MATH(T, Pair, log2, log2f(x))                                                                    \
    ASCSIM_MATH(T, Pair, rcp, 1 / x)                                                                        \
    ASCSIM_MATH(T, Pair, rint, rintf(x))                                                                    \
    ASCSIM_MATH(T, Pair, rsqrt, rsqrtf(x))                                                                  \
    ASCSIM_MATH(T, Pair, sin, sinf(x))                                                                      \
    ASCSIM_MATH(T, Pair, sqrt, sqrtf(x))                                                                    \
    ASCSIM_MATH(T, Pair, tanh, tanhf(x))                                                                    \
    ASCSIM_MATH(T, Pair, trunc, truncf(x))                                                                  \
    ASCSIM_BINARY(T, Pair, add, , x + y)                                                                    \
    ASCSIM_BINARY(T, Pair, sub, , x - y)                                                                    \
    ASCSIM_BINARY(T, Pair, mul, , (x * y))                                                                  \
    ASCSIM_BINARY(T, Pair, div, , x / y)                                                                    \
    ASCSIM_BINARY(T, Pair, max, , ascsim::simt::larger(x, y))                                               \
    ASCSIM_BINARY(T, Pair, min, , -ascsim::simt::larger(-x, -y))                                            \
    ASCSIM_BINARY(T, Pair, max, _nan, x != x || y != y ? x + y : ascsim::simt::larger(x, y))                \
    ASCSIM_BINARY(T, Pair, min, _nan, x != x || y != y ? x + y : -ascsim::simt::larger(-x, -y))             \
    ASCSIM_COMPARE(T, Pair, eq, x == y)                                                                     \
    ASCSIM_COMPARE(T, Pair, ne, (x < y || x > y))                                                           \
    ASCSIM_COMPARE(T, Pair, le, x <= y)                                                                     \
    ASCSIM_COMPARE(T, Pair, ge, x >= y)                                                                     \
    ASCSIM_COMPARE(T, Pair, lt, x < y)                                                                      \
    ASCSIM_COMPARE(T, Pair, gt, x > y)                                                                      \
    ASCSIM_COMPARE(T, Pair, equ, !(x < y || x > y))                                                         \
    ASCSIM_COMPARE(T, Pair, neu, x != y)                                                                    \
    ASCSIM_COMPARE(T, Pair, leu, !(x > y))                                                                  \
    ASCSIM_COMPARE(T, Pair, geu, !(x < y))                                                                  \
    ASCSIM_COMPARE(T, Pair, ltu, !(x >= y))                                                                 \
    ASCSIM_COMPARE(T, Pair, gtu, !(x <= y))
ASCSIM_NARROW_FLOAT(half, half, half2)
ASCSIM_NARROW_FLOAT(bfloat16, bfloat16_t, bfloat16x2_t)
#undef ASCSIM_NARROW_FLOAT
#undef ASCSIM_COMPARE
#undef ASCSIM_BINARY
#undef ASCSIM_MATH
