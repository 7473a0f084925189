// Power, with a tensor or a scalar on either side.
#pragma once

#include "lib/common/formula.h"

#pragma ascsim on_demand Power PowerConfig PowerAlgo defaultPowerConfig

namespace ascsim::lib {

// Integers are raised as signed ones of at least 16 bits, since products wrap alike.
template <typename T>
using PowerWork =
    std::conditional_t<!std::is_integral_v<T>, float, std::conditional_t<sizeof(T) == 4, std::int32_t, std::int16_t>>;

// `count` elements of an operand from `first` on, converted to the working type.
template <typename Work, typename T>
void fetch_operand(const AscendC::LocalTensor<Work>& to, const AscendC::LocalTensor<T>& from, std::uint32_t first,
                   std::uint32_t count) {
    if constexpr (sizeof(Work) == sizeof(T)) {
        AscendC::Muls(to, from[first].template ReinterpretCast<Work>(), Work{1}, count);
    } else if constexpr (sizeof(T) == 1) {
        AscendC::Cast(to.template ReinterpretCast<std::uint16_t>(),
                      from[first].template ReinterpretCast<std::uint8_t>(), AscendC::RoundMode::CAST_NONE, count);
    } else {
        AscendC::Cast(to, from[first], AscendC::RoundMode::CAST_NONE, count);
    }
    vector_fence();
}
template <typename Work, typename T>
void fetch_operand(const AscendC::LocalTensor<Work>& to, const T& from, std::uint32_t /*first*/, std::uint32_t count) {
    AscendC::Duplicate(to, static_cast<Work>(from), count);
    vector_fence();
}

// ln x = high + low to about 30 bits, for a normal x > 0. With x = m 2^e and s = (m - 1) / (m + 1), it is
// e ln 2 + 2 (s + s^3 / 3 + ...). Overwrites x and three temporaries.
inline void extended_logarithm(const FloatOps& v, const Floats& high, const Floats& low, const Floats& x,
                               const Floats* t) {
    constexpr float kSeries[] = {0.0F, 1.0F / 3, 1.0F / 5, 1.0F / 7, 1.0F / 9, 1.0F / 11, 1.0F / 13};
    constexpr float kLn2High = 0x1.62e4p-1F, kLn2Low = 1.428606820e-6F;  // the first times e is exact
    constexpr std::int32_t kRootOfHalf = 0x3f3504f3;
    const auto count = static_cast<std::int32_t>(v.count);
    const Floats &exponent = t[0], &s = t[1], &work = t[2];
    const auto x_bits = x.ReinterpretCast<std::int32_t>(), e = exponent.ReinterpretCast<std::int32_t>();
    AscendC::Adds(e, x_bits, -kRootOfHalf, count);
    AscendC::ShiftRight(e, e, 23, count);
    AscendC::Muls(work.ReinterpretCast<std::int32_t>(), e, 1 << 23, count);
    AscendC::Sub(x_bits, x_bits, work.ReinterpretCast<std::int32_t>(), count);
    v.widen(e, exponent);

    // With f = m - 1, which is exact, s lacks (f - 2 s - s f) / (m + 1).
    v.adds(high, x, 1.0F);
    v.adds(x, x, -1.0F);
    v.div(s, x, high);
    v.muls(work, s, -1.0F);
    v.muls(low, s, -2.0F);
    v.add(low, low, x);
    AscendC::MulAddDst(low, work, x, count);
    v.div(low, low, high);
    v.mul(x, s, s);
    v.mul(work, low, x);
    v.add(low, low, work);
    v.polynomial(work, x, kSeries);
    AscendC::MulAddDst(low, work, s, count);
    v.muls(low, low, 2.0F);
    v.muls(work, exponent, kLn2Low);
    v.add(low, low, work);

    v.muls(s, s, 2.0F);
    v.muls(exponent, exponent, kLn2High);
    v.add(high, exponent, s);
    v.sub(work, exponent, high);
    v.add(work, work, s);
    v.add(low, low, work);
    // The tail of the series moves up, so that `low` is only what `high` rounds away.
    v.add(work, high, low);
    v.sub(high, high, work);
    v.add(low, low, high);
    v.muls(high, work, 1.0F);
}

// y = x^p as C's pow gives it, except that a base of -0 counts as 0, and one of -inf as any negative number. t[0] is x
// and t[1] is p; all of t is overwritten, and y may be t[3].
template <bool kExtended, typename Ops, typename V>
void real_power(const Ops& v, V& y, V* t) {
    using AscendC::CMPMODE;
    constexpr float kInfinity = __builtin_inff();
    V& x = t[0];
    V& p = t[1];
    // The factor for a negative base: 1 for even p, -1 for odd p, else NaN. All floats from 2^24 on are even.
    V& factor = t[2];
    clamp_to(v, t[3], p, 16777216.0F);
    v.muls(t[3], t[3], 0.5F);
    v.template round<AscendC::RoundMode::CAST_RINT>(factor, t[3]);
    v.sub(factor, factor, t[3]);
    v.abs(factor, factor);
    v.adds(t[3], factor, -0.5F);
    v.mul(t[3], t[3], factor);
    v.muls(factor, factor, -4.0F);
    v.adds(factor, factor, 1.0F);
    keep_if<CMPMODE::EQ>(v, t[3], 0.0F, factor, 1.0F);
    // Only a finite negative base needs a whole p.
    keep_if<CMPMODE::LT>(v, x, 0.0F, t[3], 0.0F);
    keep_if<CMPMODE::GT>(v, x, -kInfinity, t[3], 0.0F);
    keep_if<CMPMODE::EQ>(v, t[3], 0.0F, factor, __builtin_nanf(""));
    // x + 1 / x is negative for -0 too.
    reciprocal(v, t[3], x);
    v.add(t[3], t[3], x);
    keep_if<CMPMODE::LT>(v, t[3], 0.0F, factor, 1.0F);

    V& logarithm = t[3];
    v.abs(x, x);
    v.ln(logarithm, x);
    if constexpr (kExtended) {
        V& high = t[4];
        extended_logarithm(v, high, t[5], x, t + 6);
        v.abs(x, logarithm);
        v.template test<CMPMODE::LT>(x, kInfinity);
        v.choose(logarithm, high, logarithm);
    }
    // x^0 and 1^p are 1 whatever the other operand is.
    keep_if<CMPMODE::NE>(v, p, 0.0F, logarithm, 0.0F);
    keep_if<CMPMODE::NE>(v, logarithm, 0.0F, p, 0.0F);
    v.mul(x, logarithm, p);
    if constexpr (kExtended) {
        // e^(x + d) = e^x (1 + d), with d what the product lacks.
        V &high = t[4], &low = t[5];
        v.product_error(high, logarithm, p, x);
        AscendC::MulAddDst(high, low, p, static_cast<std::int32_t>(v.count));
        v.abs(low, x);
        keep_if<CMPMODE::LT>(v, low, 128.0F, high, 0.0F);
        v.adds(high, high, 1.0F);
        v.mul(factor, factor, high);
    }
    v.exp(x, x);
    v.mul(y, x, factor);
}

// By squaring, wrapping on overflow: each of the low `bits` bits b of p multiplies y by 1 + b (x - 1).
template <typename T>
void whole_power(const AscendC::LocalTensor<T>& y, const AscendC::LocalTensor<T>* t, std::uint32_t bits,
                 std::uint32_t count) {
    using namespace AscendC;
    const auto &x = t[0], &bit = t[2];
    const auto words = [](const LocalTensor<T>& numbers) { return numbers.template ReinterpretCast<std::uint16_t>(); };
    Duplicate(y, T{1}, count);
    for (std::uint32_t step = 0; step < bits; ++step) {
        Duplicate(bit, static_cast<T>(1U << step), count);
        vector_fence();
        And(words(bit), words(bit), words(t[1]), count * sizeof(T) / 2);
        vector_fence();
        // The top bit counts as negative, and so does the 1 that it becomes.
        const bool top = step + 1 == 8 * sizeof(T);
        top ? Maxs(bit, bit, T{-1}, count) : Mins(bit, bit, T{1}, count);
        Adds(t[3], x, T{-1}, count);
        vector_fence();
        Mul(bit, bit, t[3], count);
        Mul(x, x, x, count);
        vector_fence();
        Mul(bit, bit, y, count);
        vector_fence();
        top ? Sub(y, y, bit, count) : Add(y, y, bit, count);
        vector_fence();
    }
}

// How many bits of an exponent can be set.
template <typename T>
std::uint32_t exponent_bits(const AscendC::LocalTensor<T>& /*exponent*/) {
    return 8 * sizeof(T) - (std::is_signed_v<T> ? 1 : 0);
}
template <typename T>
std::uint32_t exponent_bits(const T& exponent) {
    const std::uint32_t most = exponent_bits(AscendC::LocalTensor<T>());
    return exponent == 0 ? 0 : smaller(most, 32U - __builtin_clz(static_cast<std::uint32_t>(exponent)));
}

template <bool kExtended, typename T, typename Base, typename Exponent>
void power_on_tensors(const AscendC::LocalTensor<T>& dst, const Base& base, const Exponent& exponent,
                      const TmpBytes& tmp, std::uint32_t count) {
    using Work = PowerWork<T>;
    constexpr std::uint32_t kPieces = kExtended ? 9 : sizeof(T) == 1 ? 5 : 4;
    Scratch scratch("Power", tmp);
    const std::uint32_t step =
        smaller(pad_to(count, kRepeatFloats), scratch.fit(kPieces * sizeof(Work) + 1, kRepeatFloats));
    AscendC::LocalTensor<Work> t[kPieces];
    for (AscendC::LocalTensor<Work>& piece : t) {
        piece = scratch.take<Work>(step);
    }
    const TmpBytes bits = scratch.take<std::uint8_t>(step / 8);
    for (std::uint32_t done = 0; done < count; done += step) {
        const ChoiceOps ops{{smaller(step, count - done)}, bits};
        fetch_operand(t[0], base, done, ops.count);
        fetch_operand(t[1], exponent, done, ops.count);
        if constexpr (sizeof(T) == 1) {
            const auto low_bytes = t[4].template ReinterpretCast<std::uint16_t>();
            whole_power(t[4], t, exponent_bits(exponent), ops.count);
            AscendC::Ands(low_bytes, low_bytes, std::uint16_t{0xff}, ops.count);
            AscendC::Cast(dst[done].template ReinterpretCast<std::uint8_t>(), low_bytes, AscendC::RoundMode::CAST_NONE,
                          ops.count);
        } else if constexpr (std::is_integral_v<T>) {
            whole_power(dst[done].template ReinterpretCast<Work>(), t, exponent_bits(exponent), ops.count);
        } else {
            const Floats y = FloatOps::result_for(dst[done], t[3]);
            real_power<kExtended>(ops, y, static_cast<const Floats*>(t));
            ops.narrow(dst[done], y);
        }
    }
}

template <bool kAsksForExtended, typename T, typename Base, typename Exponent>
void power(const AscendC::LocalTensor<T>& dst, const Base& base, const Exponent& exponent, const TmpBytes& tmp,
           std::uint32_t count) {
    static_assert(kIsReal<T> || std::is_same_v<T, bfloat16_t> || std::is_same_v<T, std::int32_t> ||
                      (kRegisterBased && std::is_integral_v<T> && sizeof(T) <= 4),
                  "[unsupported] Power does not take this type on this product; Cast to float or int32_t first");
    check_lanewise("Power", kOperandsApart, tmp, count, dst, base, exponent);
    // Float is extended precision for the narrower types.
    constexpr bool kExtended = kAsksForExtended && std::is_same_v<T, float>;
    if constexpr (kAsksForExtended) {
        port::require("PowerAlgo::DOUBLE_FLOAT_TECH");
    }
    if constexpr (kRegisterBased && !kExtended && !std::is_integral_v<T>) {
        apply_pieces<4>({"Power", tmp}, dst, count, ASCSIM_STEPS(real_power<false>), base, exponent);
    } else {
        power_on_tensors<kExtended>(dst, base, exponent, tmp, count);
    }
}

}  // namespace ascsim::lib

namespace AscendC {

enum class PowerAlgo : std::uint8_t { INTRINSIC, DOUBLE_FLOAT_TECH };
struct PowerConfig {
    PowerAlgo algo = PowerAlgo::INTRINSIC;
};
inline constexpr PowerConfig defaultPowerConfig{};

// `whole` names the operand whose size is the default count.
#define ASCSIM_POWER_FORMS(Base, Exponent, whole)                                                            \
    template <typename T, bool isReuseSource = false, const PowerConfig& config = defaultPowerConfig>        \
    void Power(const LocalTensor<T>& dst, const Base& base, const Exponent& exponent,                        \
               const LocalTensor<std::uint8_t>& tmp, std::uint32_t count) {                                  \
        ascsim::lib::power<config.algo == PowerAlgo::DOUBLE_FLOAT_TECH>(dst, base, exponent, tmp, count);    \
    }                                                                                                        \
    template <typename T, bool isReuseSource = false, const PowerConfig& config = defaultPowerConfig>        \
    void Power(const LocalTensor<T>& dst, const Base& base, const Exponent& exponent,                        \
               const LocalTensor<std::uint8_t>& tmp) {                                                       \
        Power<T, isReuseSource, config>(dst, base, exponent, tmp, whole.GetSize());                          \
    }                                                                                                        \
    template <typename T, bool isReuseSource = false, const PowerConfig& config = defaultPowerConfig>        \
    void Power(const LocalTensor<T>& dst, const Base& base, const Exponent& exponent, std::uint32_t count) { \
        Power<T, isReuseSource, config>(dst, base, exponent, ascsim::lib::stack_bytes(), count);             \
    }                                                                                                        \
    template <typename T, bool isReuseSource = false, const PowerConfig& config = defaultPowerConfig>        \
    void Power(const LocalTensor<T>& dst, const Base& base, const Exponent& exponent) {                      \
        Power<T, isReuseSource, config>(dst, base, exponent, ascsim::lib::stack_bytes(), whole.GetSize());   \
    }
ASCSIM_POWER_FORMS(LocalTensor<T>, LocalTensor<T>, base)
ASCSIM_POWER_FORMS(LocalTensor<T>, ascsim::api::ScalarOf<T>, base)
ASCSIM_POWER_FORMS(ascsim::api::ScalarOf<T>, LocalTensor<T>, exponent)
#undef ASCSIM_POWER_FORMS

}  // namespace AscendC
