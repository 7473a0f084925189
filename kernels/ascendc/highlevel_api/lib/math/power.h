// Power, with a tensor or a scalar on either side.
#pragma once

#include "lib/common/scratch.h"

#pragma ascsim on_demand Power PowerConfig PowerAlgo

namespace ascsim::lib {

// `count` elements of an operand from `first` on, converted to the working type.
template <typename Work, typename T>
void fetch_operand(const AscendC::LocalTensor<Work>& to, const AscendC::LocalTensor<T>& from, std::uint32_t first,
                   std::uint32_t count) {
    if constexpr (std::is_same_v<Work, T>) {
        AscendC::Muls(to, from[first], Work{1}, count);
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

// y = x^p as C's pow gives it. t[0] is x and t[1] is p; all of t is overwritten.
inline void real_power(const FloatOps& v, const Floats& y, const Floats* t, const TmpBytes& bits) {
    using AscendC::CMPMODE;
    // target = value wherever the test fails.
    const auto keep_if = [&](const Floats& tested, CMPMODE mode, float limit, const Floats& target, float value) {
        AscendC::Compares(bits, tested, limit, mode, pad_to(v.count, kRepeatFloats));
        vector_fence();
        AscendC::Select(target, bits, target, value, AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE, v.count);
        vector_fence();
    };
    const Floats& x = t[0];
    const Floats& p = t[1];
    // The factor for a negative base: 1 for even p, -1 for odd p, else NaN. All floats from 2^24 on are even.
    const Floats& factor = t[2];
    v.clamp(t[3], p, 16777216.0F);
    v.muls(t[3], t[3], 0.5F);
    AscendC::Cast(factor, t[3], AscendC::RoundMode::CAST_RINT, v.count);
    vector_fence();
    v.sub(factor, factor, t[3]);
    v.abs(factor, factor);
    v.adds(t[3], factor, -0.5F);
    v.mul(t[3], t[3], factor);
    v.muls(factor, factor, -4.0F);
    v.adds(factor, factor, 1.0F);
    keep_if(t[3], CMPMODE::EQ, 0.0F, factor, __builtin_nanf(""));
    keep_if(x, CMPMODE::LT, 0.0F, factor, 1.0F);

    v.abs(x, x);
    v.ln(x, x);
    // x^0 and 1^p are 1 whatever the other operand is.
    keep_if(p, CMPMODE::NE, 0.0F, x, 0.0F);
    keep_if(x, CMPMODE::NE, 0.0F, p, 0.0F);
    v.mul(x, x, p);
    v.exp(x, x);
    v.mul(y, x, factor);
}

// By squaring, wrapping on overflow: each bit b of p multiplies y by 1 + b (x - 1).
inline void whole_power(const AscendC::LocalTensor<std::int32_t>& y, const AscendC::LocalTensor<std::int32_t>* t,
                        std::uint32_t count) {
    using namespace AscendC;
    const auto &x = t[0], &p = t[1], &bit = t[2], &factor = t[3];
    Duplicate(y, 1, count);
    for (int step = 0; step < 31; ++step) {
        ShiftRight(factor, p, 1, count);
        vector_fence();
        Muls(bit, factor, -2, count);
        vector_fence();
        Add(bit, bit, p, count);
        vector_fence();
        Adds(p, factor, 0, count);
        vector_fence();
        Adds(factor, x, -1, count);
        vector_fence();
        Mul(factor, factor, bit, count);
        Mul(x, x, x, count);
        vector_fence();
        Adds(factor, factor, 1, count);
        vector_fence();
        Mul(y, y, factor, count);
        vector_fence();
    }
}

template <bool kExtended, typename T, typename Base, typename Exponent>
void power(const AscendC::LocalTensor<T>& dst, const Base& base, const Exponent& exponent, const TmpBytes& tmp,
           std::uint32_t count) {
    static_assert(kIsReal<T> || std::is_same_v<T, bfloat16_t> || std::is_same_v<T, std::int32_t>,
                  "[unsupported] Power takes half, bfloat16_t, float or int32_t; Cast the tensor first");
    if constexpr (kExtended) {
        port::not_modelled("PowerAlgo::DOUBLE_FLOAT_TECH");
    }
    using Work = std::conditional_t<std::is_integral_v<T>, T, float>;
    Scratch scratch("Power", tmp);
    const std::uint32_t step = smaller(pad_to(count, kRepeatFloats), scratch.fit(4 * sizeof(Work) + 1, kRepeatFloats));
    const AscendC::LocalTensor<Work> t[] = {scratch.take<Work>(step), scratch.take<Work>(step),
                                            scratch.take<Work>(step), scratch.take<Work>(step)};
    const TmpBytes bits = scratch.take<std::uint8_t>(step / 8);
    for (std::uint32_t done = 0; done < count; done += step) {
        const FloatOps ops{smaller(step, count - done)};
        fetch_operand(t[0], base, done, ops.count);
        fetch_operand(t[1], exponent, done, ops.count);
        if constexpr (std::is_integral_v<T>) {
            whole_power(dst[done], t, ops.count);
        } else {
            const Floats y = FloatOps::result_for(dst[done], t[3]);
            real_power(ops, y, t, bits);
            ops.narrow(dst[done], y);
        }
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
