// The float and integer functions of SIMT threads. Those that the C library has are the C library's.
#pragma once

#include "kernel_builtin_math.h"
#include "simt_api/constants.h"
#include "simt_api/threads.h"

// X(C's name without its f, the older name).
// clang-format off
#define ASCSIM_FLOAT_FUNCTIONS_OF_ONE(X) \
    X(acos, Acos) X(acosh, Acosh) X(asin, Asin) X(asinh, Asinh) X(atan, Atan) X(atanh, Atanh) X(cbrt, Cbrt) \
    X(ceil, Ceil) X(cos, Cos) X(cosh, Cosh) X(cospi, Cospi) X(cyl_bessel_i0, CylBesselI0) \
    X(cyl_bessel_i1, CylBesselI1) X(erf, Erf) X(erfc, Erfc) X(erfcinv, Erfcinv) X(erfcx, Erfcx) X(erfinv, Erfinv) \
    X(exp, Exp) X(exp10, Exp10) X(exp2, Exp2) X(expm1, Expm1) X(floor, Floor) X(j0, J0) X(j1, J1) X(lgamma, Lgamma) \
    X(log, Log) X(log10, Log10) X(log1p, Log1p) X(log2, Log2) X(logb, Logb) X(nearbyint, NearbyInt) \
    X(normcdf, Normcdf) X(rcbrt, Rcbrt) X(rint, Rint) X(round, Round) X(rsqrt, Rsqrt) X(sin, Sin) X(sinh, Sinh) \
    X(sinpi, Sinpi) X(sqrt, Sqrt) X(tan, Tan) X(tanh, Tanh) X(tanpi, Tanpi) X(tgamma, Tgamma) X(trunc, Trunc) \
    X(y0, Y0) X(y1, Y1)
#define ASCSIM_FLOAT_FUNCTIONS_OF_TWO(X) \
    X(atan2, Atan2) X(copysign, CopySign) X(fdim, Fdim) X(fmod, Mod) X(hypot, Hypot) X(nextafter, NextAfter) \
    X(pow, Pow) X(remainder, Remainder) X(rhypot, Rhypot)
// clang-format on

#pragma ascsim on_demand dim3

extern "C" {
#define ASCSIM_DECLARE(name, older) float name##f(float x) noexcept;
ASCSIM_FLOAT_FUNCTIONS_OF_ONE(ASCSIM_DECLARE)
ASCSIM_DECLARE(fabs, )
ASCSIM_DECLARE(normcdfinv, )
#undef ASCSIM_DECLARE
#define ASCSIM_DECLARE(name, older) float name##f(float x, float y) noexcept;
ASCSIM_FLOAT_FUNCTIONS_OF_TWO(ASCSIM_DECLARE)
ASCSIM_DECLARE(fmax, )
ASCSIM_DECLARE(fmin, )
#undef ASCSIM_DECLARE
float fmaf(float x, float y, float z) noexcept;
float frexpf(float x, int* exponent) noexcept;
int ilogbf(float x) noexcept;
float jnf(int order, float x) noexcept;
long labs(long x) noexcept;
float ldexpf(float x, int exponent) noexcept;
long long llabs(long long x) noexcept;
long long llrintf(float x) noexcept;
long long llroundf(float x) noexcept;
long lrintf(float x) noexcept;
long lroundf(float x) noexcept;
float modff(float x, float* whole) noexcept;
float remquof(float x, float y, int* quotient) noexcept;
float scalblnf(float x, long exponent) noexcept;
float scalbnf(float x, int exponent) noexcept;
void sincosf(float x, float* sine, float* cosine) noexcept;
float ynf(int order, float x) noexcept;
}

inline void sincospif(float x, float* sine, float* cosine) {
    *sine = sinpif(x);
    *cosine = cospif(x);
}

namespace ascsim::simt {

// An infinite coordinate wins over a NaN.
inline double norm(int count, const float* coordinates) {
    double sum = 0;
    bool is_infinite = false;
    for (int i = 0; i < count; ++i) {
        const double x = coordinates[i];
        sum += x * x;
        is_infinite = is_infinite || __builtin_isinf(x);
    }
    return is_infinite ? __builtin_inf() : __builtin_sqrt(sum);
}

inline double norm(float a, float b, float c, float d) {
    const float coordinates[] = {a, b, c, d};
    return norm(4, coordinates);
}

// Whether a conversion saturates depends on the core's control register, as well as on its name.
template <typename To, Rounding kRounding, bool kAsksToSaturate = false, typename From>
To convert(From value) {
    constexpr DataType kFrom = api::type_of<From>();
    constexpr DataType kTo = api::type_of<To>();
    if constexpr (kFrom == kTo) {
        return from_word<To>(numerics::round_to_whole(to_word(value), kTo, kRounding));
    } else {
        const bool saturates = kTo != DataType::Float && (read<SimtRegister::CastsSaturate>() >> kAsksToSaturate & 1U);
        return from_word<To>(numerics::convert_bits(to_word(value), kFrom, kTo, kRounding, saturates));
    }
}

}  // namespace ascsim::simt

inline float normf(int count, const float* a) { return static_cast<float>(ascsim::simt::norm(count, a)); }
inline float rnormf(int count, const float* a) { return static_cast<float>(1 / ascsim::simt::norm(count, a)); }
inline float norm4df(float a, float b, float c, float d) { return static_cast<float>(ascsim::simt::norm(a, b, c, d)); }
inline float rnorm4df(float a, float b, float c, float d) {
    return static_cast<float>(1 / ascsim::simt::norm(a, b, c, d));
}
inline float norm3df(float a, float b, float c) { return norm4df(a, b, c, 0); }
inline float rnorm3df(float a, float b, float c) { return rnorm4df(a, b, c, 0); }
inline float fdividef(float x, float y) { return x / y; }
inline float __fdividef(float x, float y) { return x / y; }
inline float __saturatef(float x) { return x > 0 ? (x < 1 ? x : 1) : 0; }

// The parameter pack ranks these below the standard library's.
#define ASCSIM_CLASSIFY(name)                                                                \
    template <typename T, typename... None>                                                  \
    constexpr std::enable_if_t<sizeof...(None) == 0, bool> name(T value, None... /*none*/) { \
        return __builtin_##name(static_cast<float>(value));                                  \
    }
ASCSIM_CLASSIFY(isfinite)
ASCSIM_CLASSIFY(isinf)
ASCSIM_CLASSIFY(isnan)
ASCSIM_CLASSIFY(signbit)
#undef ASCSIM_CLASSIFY

#define ASCSIM_EXTREMES(prefix, T)                           \
    inline T prefix##max(T x, T y) { return x < y ? y : x; } \
    inline T prefix##min(T x, T y) { return y < x ? y : x; }
ASCSIM_EXTREMES(u, unsigned int)
ASCSIM_EXTREMES(ll, long long)
ASCSIM_EXTREMES(ull, unsigned long long)
#undef ASCSIM_EXTREMES

inline long long __mul_i32toi64(int x, int y) { return static_cast<long long>(x) * y; }
inline unsigned long long __mul_i32toi64(unsigned int x, unsigned int y) { return 1ULL * x * y; }
inline int __mulhi(int x, int y) { return static_cast<int>(__mul_i32toi64(x, y) >> 32); }
inline unsigned int __umulhi(unsigned int x, unsigned int y) { return __mul_i32toi64(x, y) >> 32U; }
inline long long __mul64hi(long long x, long long y) { return static_cast<long long>(__int128_t{x} * y >> 64); }
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) { return __uint128_t{x} * y >> 64U; }
inline unsigned int __umul24(unsigned int x, unsigned int y) { return (x & 0xffffffU) * (y & 0xffffffU); }
inline int __mul24(int x, int y) {
    return static_cast<int>(__mul_i32toi64(static_cast<int>(x * 256U) >> 8, static_cast<int>(y * 256U) >> 8));
}
inline int __hadd(int x, int y) { return static_cast<int>((0LL + x + y) >> 1); }
inline int __rhadd(int x, int y) { return static_cast<int>((1LL + x + y) >> 1); }
inline unsigned int __uhadd(unsigned int x, unsigned int y) { return (0ULL + x + y) >> 1U; }
inline unsigned int __urhadd(unsigned int x, unsigned int y) { return (1ULL + x + y) >> 1U; }
inline unsigned int __usad(unsigned int x, unsigned int y, unsigned int z) { return (x < y ? y - x : x - y) + z; }
inline unsigned int __sad(int x, int y, unsigned int z) { return (x < y ? 0U + y - x : 0U + x - y) + z; }
inline unsigned int __byte_perm(unsigned int x, unsigned int y, unsigned int selectors) {
    unsigned int result = 0;
    for (unsigned i = 0; i < 4; ++i) {
        result |= ((1ULL * y << 32U | x) >> 8 * (selectors >> 4 * i & 7U) & 0xffU) << 8 * i;
    }
    return result;
}

// An integer of under 32 bits is promoted.
template <typename T>
int __popc(T x) {
    return __builtin_popcountll(ascsim::simt::to_word(+x));
}
template <typename T>
int __clz(T x) {
    return x == 0 ? 8 * sizeof(+x) : __builtin_clzll(ascsim::simt::to_word(+x)) - (64 - 8 * sizeof(+x));
}
template <typename T>
int __ffs(T x) {
    return __builtin_ffsll(static_cast<long long>(x));
}
template <typename T>
auto __brev(T x) {
    return static_cast<std::make_unsigned_t<decltype(+x)>>(__builtin_bitreverse64(x) >> (64 - 8 * sizeof(+x)));
}

inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline float __uint_as_float(unsigned int x) { return __builtin_bit_cast(float, x); }
inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline unsigned int __float_as_uint(float x) { return __builtin_bit_cast(unsigned int, x); }
