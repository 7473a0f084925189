#include "models/numerics/simd.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/numerics/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace ascsim::numerics::simd {
namespace HWY_NAMESPACE {  // NOLINT(readability-identifier-naming): Highway names it
namespace hn = hwy::HWY_NAMESPACE;

// Elsewhere Highway emulates half conversion and fused multiply-add with other roundings.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
constexpr bool kExactHalf = true;
#else
constexpr bool kExactHalf = false;
#endif

std::size_t widen_half(float* result, const void* source, std::size_t count) {
    const hn::ScalableTag<float> wide;
    const hn::Rebind<hwy::float16_t, decltype(wide)> narrow;
    std::size_t i = 0;
    for (; kExactHalf && i + hn::Lanes(wide) <= count; i += hn::Lanes(wide)) {
        hn::StoreU(hn::PromoteTo(wide, hn::LoadU(narrow, static_cast<const hwy::float16_t*>(source) + i)), wide,
                   result + i);
    }
    return i;
}

std::size_t narrow_half(void* result, const float* source, std::size_t count, bool saturate) {
    const hn::ScalableTag<float> wide;
    const hn::Rebind<hwy::float16_t, decltype(wide)> narrow;
    const auto largest = hn::Set(wide, 65504.0F);
    std::size_t i = 0;
    for (; kExactHalf && i + hn::Lanes(wide) <= count; i += hn::Lanes(wide)) {
        auto value = hn::LoadU(wide, source + i);
        if (saturate) {
            value = hn::IfThenZeroElse(hn::IsNaN(value), hn::Max(hn::Min(value, largest), hn::Neg(largest)));
        }
        hn::StoreU(hn::DemoteTo(narrow, value), narrow, static_cast<hwy::float16_t*>(result) + i);
    }
    return i;
}

std::size_t widen_bfloat(float* result, const void* source, std::size_t count) {
    const hn::ScalableTag<std::uint32_t> wide;
    const hn::RebindToFloat<decltype(wide)> floats;
    const hn::Rebind<std::uint16_t, decltype(wide)> narrow;
    std::size_t i = 0;
    for (; i + hn::Lanes(wide) <= count; i += hn::Lanes(wide)) {
        const auto bits =
            hn::ShiftLeft<16>(hn::PromoteTo(wide, hn::LoadU(narrow, static_cast<const std::uint16_t*>(source) + i)));
        const auto value = hn::BitCast(floats, bits);
        hn::StoreU(hn::IfThenElse(hn::IsNaN(value), hn::BitCast(floats, hn::Or(bits, hn::Set(wide, 0x400000U))), value),
                   floats, result + i);
    }
    return i;
}

std::size_t narrow_bfloat(void* result, const float* source, std::size_t count) {
    const hn::ScalableTag<std::uint32_t> wide;
    const hn::RebindToFloat<decltype(wide)> floats;
    const hn::RebindToSigned<decltype(wide)> ints;
    const hn::Rebind<std::uint16_t, decltype(wide)> narrow;
    std::size_t i = 0;
    for (; i + hn::Lanes(wide) <= count; i += hn::Lanes(wide)) {
        const auto value = hn::LoadU(floats, source + i);
        const auto bits = hn::BitCast(wide, value);
        const auto bias = hn::Add(hn::And(hn::ShiftRight<16>(bits), hn::Set(wide, 1U)), hn::Set(wide, 0x7fffU));
        const auto rounded = hn::IfThenElse(hn::RebindMask(wide, hn::IsNaN(value)),
                                            hn::Or(bits, hn::Set(wide, 0x400000U)), hn::Add(bits, bias));
        hn::StoreU(hn::DemoteTo(narrow, hn::BitCast(ints, hn::ShiftRight<16>(rounded))), narrow,
                   static_cast<std::uint16_t*>(result) + i);
    }
    return i;
}

template <Arithmetic kOperation, typename Tag>
HWY_INLINE hn::Vec<Tag> combine(Tag tag, hn::Vec<Tag> x, hn::Vec<Tag> y) {
    // Which NaN an operation returns depends on the host and on operand order, so there is one NaN.
    const auto nan = hn::Set(tag, NAN);
    if constexpr (kOperation == Arithmetic::Max || kOperation == Arithmetic::Min) {
        const auto value = kOperation == Arithmetic::Max ? hn::IfThenElse(hn::Eq(x, y), hn::And(x, y), hn::Max(x, y))
                                                         : hn::IfThenElse(hn::Eq(x, y), hn::Or(x, y), hn::Min(x, y));
        return hn::IfThenElse(hn::Or(hn::IsNaN(x), hn::IsNaN(y)), nan, value);
    } else {
        const auto value = kOperation == Arithmetic::Add   ? hn::Add(x, y)
                           : kOperation == Arithmetic::Mul ? hn::Mul(x, y)
                           : kOperation == Arithmetic::Sub ? hn::Sub(x, y)
                                                           : hn::Div(x, y);
        return hn::IfThenElse(hn::IsNaN(value), nan, value);
    }
}

template <Arithmetic kOperation, typename Tag>
HWY_INLINE std::size_t arithmetic_from(Tag tag, std::size_t i, float* result, const float* a, const float* b,
                                       std::size_t count) {
    for (; i + hn::Lanes(tag) <= count; i += hn::Lanes(tag)) {
        hn::StoreU(combine<kOperation>(tag, hn::LoadU(tag, a + i), hn::LoadU(tag, b + i)), tag, result + i);
    }
    return i;
}

template <Arithmetic kOperation>
void arithmetic_of(float* result, const float* a, const float* b, std::size_t count) {
    const std::size_t done = arithmetic_from<kOperation>(hn::ScalableTag<float>(), 0, result, a, b, count);
    arithmetic_from<kOperation>(hn::CappedTag<float, 1>(), done, result, a, b, count);
}

void arithmetic_kernel(Arithmetic operation, float* result, const float* a, const float* b, std::size_t count) {
    static constexpr std::array kKernels{arithmetic_of<Arithmetic::Add>, arithmetic_of<Arithmetic::Sub>,
                                         arithmetic_of<Arithmetic::Mul>, arithmetic_of<Arithmetic::Div>,
                                         arithmetic_of<Arithmetic::Max>, arithmetic_of<Arithmetic::Min>};
    kKernels[static_cast<std::size_t>(operation)](result, a, b, count);
}

// One level, in vectors as wide as its results allow.
template <Arithmetic kOperation, std::size_t kMostLanes = 16>
HWY_INLINE void fold_level(float* values, std::size_t results) {
    const hn::CappedTag<float, kMostLanes> tag;
    if constexpr (kMostLanes > 1) {
        if (results < kMostLanes) {
            return fold_level<kOperation, kMostLanes / 2>(values, results);
        }
    }
    for (std::size_t i = 0; i < results; i += hn::Lanes(tag)) {
        hn::Vec<decltype(tag)> even;
        hn::Vec<decltype(tag)> odd;
        hn::LoadInterleaved2(tag, values + 2 * i, even, odd);
        hn::StoreU(combine<kOperation>(tag, even, odd), tag, values + i);
    }
}

template <Arithmetic kOperation>
void fold_of(float* values, std::size_t count, std::size_t results) {
    while (count > results) {
        fold_level<kOperation>(values, count /= 2);
    }
}

void fold_kernel(Arithmetic operation, float* values, std::size_t count, std::size_t results) {
    (operation == Arithmetic::Max   ? fold_of<Arithmetic::Max>
     : operation == Arithmetic::Min ? fold_of<Arithmetic::Min>
                                    : fold_of<Arithmetic::Add>)(values, count, results);
}

void multiply_add_kernel(float* result, const float* a, const float* b, const float* c, std::size_t count) {
    std::size_t i = 0;
#if HWY_NATIVE_FMA
    for (const hn::ScalableTag<float> tag; i + hn::Lanes(tag) <= count; i += hn::Lanes(tag)) {
        const auto value = hn::MulAdd(hn::LoadU(tag, a + i), hn::LoadU(tag, b + i), hn::LoadU(tag, c + i));
        hn::StoreU(hn::IfThenElse(hn::IsNaN(value), hn::Set(tag, NAN), value), tag, result + i);
    }
#endif
    for (; i < count; ++i) {
        const float value = std::fma(a[i], b[i], c[i]);
        result[i] = std::isnan(value) ? NAN : value;
    }
}

float plain_exponential(float x) { return std::isnan(x) ? NAN : static_cast<float>(std::exp(double{x})); }

#if HWY_HAVE_FLOAT64 && HWY_NATIVE_FMA && !HWY_HAVE_SCALABLE
// A series comes within 2^-41 of the value. Where that leaves the rounding in doubt, the C library decides.
// Each step of it waits for the last, so kWays vectors take their steps side by side.
template <std::size_t kWays>
HWY_INLINE std::size_t exponential_from(std::size_t i, float* result, const float* a, std::size_t count) {
    const hn::ScalableTag<double> wide;
    const hn::Rebind<float, decltype(wide)> narrow;
    const hn::RebindToUnsigned<decltype(wide)> words;
    constexpr std::size_t kLanes = hn::MaxLanes(wide);
    const auto constant = [&](double value) HWY_ATTR { return hn::Set(wide, value); };
    // Adding this rounds to a whole number, and leaves it in the low bits with the exponent's bias.
    constexpr double kRounder = 0x1.8p52 + 1023;
    for (; i + kWays * kLanes <= count; i += kWays * kLanes) {
        hn::Vec<decltype(wide)> rounded[kWays], r[kWays], sum[kWays];
#pragma GCC unroll 4
        for (std::size_t way = 0; way < kWays; ++way) {
            // Beyond these, every float result is zero or infinite.
            const auto x = hn::Min(
                hn::Max(hn::PromoteTo(wide, hn::LoadU(narrow, a + i + way * kLanes)), constant(-110)), constant(90));
            rounded[way] = hn::MulAdd(x, constant(M_LOG2E), constant(kRounder));
            r[way] = hn::NegMulAdd(hn::Sub(rounded[way], constant(kRounder)), constant(M_LN2), x);
            sum[way] = constant(1.0 / 3628800);
        }
#pragma GCC unroll 10
        for (const double factorial : {362880, 40320, 5040, 720, 120, 24, 6, 2, 1, 1}) {
#pragma GCC unroll 4
            for (std::size_t way = 0; way < kWays; ++way) {
                sum[way] = hn::MulAdd(sum[way], r[way], constant(1 / factorial));
            }
        }
#pragma GCC unroll 4
        for (std::size_t way = 0; way < kWays; ++way) {
            const std::size_t at = i + way * kLanes;
            const auto value =
                hn::Mul(sum[way], hn::BitCast(wide, hn::ShiftLeft<52>(hn::BitCast(words, rounded[way]))));
            const auto low = hn::DemoteTo(narrow, hn::Mul(value, constant(1 - 0x1p-39)));
            const auto high = hn::DemoteTo(narrow, hn::Mul(value, constant(1 + 0x1p-39)));
            if (HWY_LIKELY(hn::AllTrue(narrow, hn::AndNot(hn::IsNaN(hn::LoadU(narrow, a + at)), hn::Eq(low, high))))) {
                hn::StoreU(low, narrow, result + at);
            } else {
                std::transform(a + at, a + at + kLanes, result + at, plain_exponential);
            }
        }
    }
    return i;
}
#endif

void exponential_kernel(float* result, const float* a, std::size_t count) {
    std::size_t i = 0;
#if HWY_HAVE_FLOAT64 && HWY_NATIVE_FMA && !HWY_HAVE_SCALABLE
    i = exponential_from<1>(exponential_from<4>(0, result, a, count), result, a, count);
#endif
    std::transform(a + i, a + count, result + i, plain_exponential);
}

template <typename Tag>
HWY_INLINE std::size_t flush_from(Tag tag, std::size_t i, float* result, const float* a, std::size_t count) {
    const hn::RebindToUnsigned<Tag> words;
    for (; i + hn::Lanes(tag) <= count; i += hn::Lanes(tag)) {
        const auto bits = hn::BitCast(words, hn::LoadU(tag, a + i));
        const auto tiny = hn::Eq(hn::And(bits, hn::Set(words, 0x7f800000U)), hn::Zero(words));
        hn::StoreU(hn::BitCast(tag, hn::IfThenElse(tiny, hn::And(bits, hn::Set(words, 0x80000000U)), bits)), tag,
                   result + i);
    }
    return i;
}

void flush_kernel(float* result, const float* a, std::size_t count) {
    flush_from(hn::CappedTag<float, 1>(), flush_from(hn::ScalableTag<float>(), 0, result, a, count), result, a, count);
}

}  // namespace HWY_NAMESPACE
}  // namespace ascsim::numerics::simd
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::numerics::simd {

HWY_EXPORT(widen_half);
HWY_EXPORT(narrow_half);
HWY_EXPORT(widen_bfloat);
HWY_EXPORT(narrow_bfloat);
HWY_EXPORT(arithmetic_kernel);
HWY_EXPORT(fold_kernel);
HWY_EXPORT(multiply_add_kernel);
HWY_EXPORT(exponential_kernel);
HWY_EXPORT(flush_kernel);

std::size_t convert(void* destination, DataType to, const void* source, DataType from, std::size_t count,
                    Rounding rounding, bool saturate) {
    if (to == DataType::Float && !saturate) {
        auto* result = static_cast<float*>(destination);
        if (from == DataType::Half) {
            return HWY_DYNAMIC_DISPATCH(widen_half)(result, source, count);
        }
        if (from == DataType::BFloat16) {
            return HWY_DYNAMIC_DISPATCH(widen_bfloat)(result, source, count);
        }
    }
    if (from == DataType::Float && rounding == Rounding::NearestEven) {
        const auto* values = static_cast<const float*>(source);
        if (to == DataType::Half) {
            return HWY_DYNAMIC_DISPATCH(narrow_half)(destination, values, count, saturate);
        }
        if (to == DataType::BFloat16 && !saturate) {
            return HWY_DYNAMIC_DISPATCH(narrow_bfloat)(destination, values, count);
        }
    }
    return 0;
}

void arithmetic(Arithmetic operation, float* result, const float* a, const float* b, std::size_t count) {
    HWY_DYNAMIC_DISPATCH(arithmetic_kernel)(operation, result, a, b, count);
}

void multiply_add(float* result, const float* a, const float* b, const float* c, std::size_t count) {
    HWY_DYNAMIC_DISPATCH(multiply_add_kernel)(result, a, b, c, count);
}

void fold(Arithmetic operation, float* values, std::size_t count, std::size_t results) {
    HWY_DYNAMIC_DISPATCH(fold_kernel)(operation, values, count, results);
}

void exponential(float* result, const float* a, std::size_t count) {
    HWY_DYNAMIC_DISPATCH(exponential_kernel)(result, a, count);
}

void flush_subnormals(float* result, const float* a, std::size_t count) {
    HWY_DYNAMIC_DISPATCH(flush_kernel)(result, a, count);
}

std::vector<std::int64_t> targets() { return hwy::SupportedAndGeneratedTargets(); }
void force_target(std::int64_t target) { hwy::SetSupportedTargetsForTest(target); }

}  // namespace ascsim::numerics::simd
#endif
