// Sin, Cos and Tan.
#pragma once

#include "lib/common/piecewise.h"
#include "tiling/math/math_configs.h"

#pragma ascsim on_demand Sin Cos Tan defaultSinConfig defaultCosConfig SinCos SinCosConfig DEFAULT_SINCOS_CONFIG shifted_sine

namespace ascsim::lib {

// y = sin(y) for |y| up to pi / 2.
inline void near_sine(const FloatOps& v, const Floats& y, const Floats& square, const Floats& series) {
    constexpr float kTaylor[] = {1.0F,          -1.0F / 6,        1.0F / 120,          -1.0F / 5040,
                                 1.0F / 362880, -1.0F / 39916800, 1.0F / 6227020800.0F};
    v.mul(square, y, y);
    v.polynomial(series, square, kTaylor);
    v.mul(y, y, series);
}

// y = sin(x + quarter_turns * pi / 2) for |x| up to 65504. Uses three temporaries; y may be x.
inline void shifted_sine(const FloatOps& v, const Floats& y, const Floats& x, const Floats* t, int quarter_turns) {
    // Pi in pieces of eight bits, whose products with a count of half turns are exact, and the rest.
    constexpr float kPi[] = {3.140625F, 253.0F / 262144, 170.0F / 67108864, 34.0F / 17179869184.0F,
                             static_cast<float>(3.14159265358979323846 - 3.140625 - 253.0 / 262144 - 170.0 / 67108864 -
                                                34.0 / 17179869184.0)};
    const Floats& turns = t[0];
    const Floats& sign = t[1];
    v.muls(turns, x, 0.318309886F);
    if (quarter_turns != 0) {
        v.adds(turns, turns, 0.5F);
    }
    v.rint(turns, turns);
    // turns / 2 is off a whole number by 0 or 1/2, which gives the sign.
    v.muls(t[2], turns, 0.5F);
    v.rint(sign, t[2]);
    v.sub(sign, sign, t[2]);
    v.abs(sign, sign);
    v.muls(sign, sign, -4.0F);
    v.adds(sign, sign, 1.0F);
    if (quarter_turns != 0) {
        v.adds(turns, turns, -0.5F);
    }
    const Floats* rest = &x;
    for (const float piece : kPi) {
        v.muls(t[2], turns, piece);
        v.sub(y, *rest, t[2]);
        rest = &y;
    }
    near_sine(v, y, t[0], t[2]);
    v.mul(y, y, sign);
}

// Payne and Hanek's reduction: |x| is a 31-bit integer times a power of 256, which picks the 96 bits of 2 / pi that
// decide the angle. Only register-based products have Mull, and they need no barriers. Six pieces.
struct FarSine {
    // Word i is the four bytes of 2 / pi that end with byte i.
    static constexpr std::uint32_t kWords = 24;

    explicit FarSine(Scratch& scratch) : words(scratch.take<std::uint32_t>(kWords)) {
        constexpr std::uint64_t kTwoOverPi[] = {0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041};
        api::order_without_auto_sync(Pipe::V, Pipe::S);
        std::uint32_t word = 0;
        for (std::uint32_t i = 0; i < kWords; ++i) {
            word = word << 8 | static_cast<std::uint8_t>(kTwoOverPi[i / 8] >> (56 - i % 8 * 8));
            words.SetValue(i, word);
        }
        api::order_without_auto_sync(Pipe::S, Pipe::V);
    }

    void operator()(const ChoiceOps& v, const Floats& y, const Floats* t) const {
        using namespace AscendC;
        const auto count = static_cast<std::int32_t>(v.count);
        const auto number = [&](int i) { return t[i].ReinterpretCast<std::int32_t>(); };
        const auto word = [&](int i) { return t[i].ReinterpretCast<std::uint32_t>(); };
        constexpr int kDigits = 1, kPlace = 2, kAngle = 3, kBelow = 4, kSpare = 5;
        constexpr float kFar = 512.0F;
        v.abs(t[kDigits], t[0]);
        v.maxs(t[kDigits], t[kDigits], kFar);
        ShiftRight(word(kPlace), word(kDigits), 26, count);
        Adds(number(kPlace), number(kPlace), -16, count);
        Mins(number(kPlace), number(kPlace), 15, count);
        ShiftLeft(word(kPlace), word(kPlace), 2, count);
        ShiftLeft(word(kDigits), word(kDigits), 6, count);
        ShiftRight(word(kDigits), word(kDigits), 6, count);
        Adds(number(kDigits), number(kDigits), 150 << 23, count);
        Cast(number(kDigits), t[kDigits], RoundMode::CAST_TRUNC, v.count);

        // A whole turn is 2^32 in the angle, and the bits below it make a fraction.
        const auto factor = y.ReinterpretCast<std::uint32_t>();
        Gather(factor, words, word(kPlace), 32, v.count);
        Mull(word(kAngle), word(kSpare), word(kDigits), factor, count);
        Gather(factor, words, word(kPlace), 16, v.count);
        Mull(word(kBelow), word(kAngle), word(kDigits), factor, count);
        Gather(factor, words, word(kPlace), 0, v.count);
        Mul(factor, factor, word(kDigits), count);
        Add(word(kAngle), word(kAngle), factor, count);
        Adds(number(kAngle), number(kAngle), quarter_turns << 30, count);
        ShiftRight(word(kBelow), word(kBelow), 1, count);
        ShiftRight(word(kSpare), word(kSpare), 1, count);
        v.widen(number(kBelow), t[kBelow]);
        v.widen(number(kSpare), t[kSpare]);
        v.add(t[kBelow], t[kBelow], t[kSpare]);
        v.muls(t[kBelow], t[kBelow], 0x1p-31F);

        // Dropping half a turn leaves at most a quarter either way, and turns the sign.
        ShiftLeft(word(kSpare), word(kAngle), 1, count);
        ShiftRight(number(kSpare), number(kSpare), 1, count);
        Compare(v.bits, number(kSpare), number(kAngle), CMPMODE::EQ, v.count);
        const Floats& far = t[kAngle];
        v.add(far, v.widen(number(kSpare), t[kSpare]), t[kBelow]);
        v.muls(far, far, 3.141592654F * 0x1p-31F);
        v.muls(t[kSpare], far, -1.0F);
        v.choose(far, far, t[kSpare]);
        near_sine(v, far, t[kBelow], t[kSpare]);
        if (quarter_turns == 0) {
            v.muls(t[kSpare], t[0], 1.0F);
            v.with_sign_of(far, far, t[kSpare]);
        }

        // The short reduction serves small arguments, and gives NaN for those that are not finite.
        v.abs(t[1], t[0]);
        v.keep_if(t[1], CMPMODE::LT, __builtin_inff(), t[1], 0.0F);
        v.test(t[1], CMPMODE::GE, kFar);
        const Floats temporaries[] = {t[1], t[2], t[4]};
        shifted_sine(v, y, t[0], temporaries, quarter_turns);
        v.choose(y, far, y);
    }

    AscendC::LocalTensor<std::uint32_t> words;
    int quarter_turns = 0;
};

// A half is never beyond the short reduction.
template <bool kAnyRange, typename T>
void sine(Scratch scratch, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src, std::uint32_t count,
          int quarter_turns) {
    if constexpr (kAnyRange && std::is_same_v<T, float>) {
        api::require_arch("RADIAN_REDUCTION", 3510);
        FarSine body(scratch);
        body.quarter_turns = quarter_turns;
        map_pieces<6>(scratch, dst, count, body, src);
    } else {
        map_floats<3>(scratch, dst, src, count,
                      [&](const FloatOps& v, const Floats& y, const Floats& x, const Floats* t) {
                          shifted_sine(v, y, x, t, quarter_turns);
                      });
    }
}

inline void tangent(const FloatOps& v, const Floats& y, const Floats& x, const Floats* t) {
    shifted_sine(v, t[3], x, t, 1);
    shifted_sine(v, y, x, t, 0);
    v.div(y, y, t[3]);
}

}  // namespace ascsim::lib

namespace AscendC {

inline constexpr SinConfig defaultSinConfig{};
inline constexpr CosConfig defaultCosConfig{};

ASCSIM_FORMS(Sin, (const LocalTensor<T>& src),
             (ascsim::lib::sine<(config.algo == SinAlgo::RADIAN_REDUCTION)>(scratch, dst, src, count, 0)),
             const SinConfig& config = defaultSinConfig)
ASCSIM_FORMS(Cos, (const LocalTensor<T>& src),
             (ascsim::lib::sine<(config.algo == CosAlgo::RADIAN_REDUCTION)>(scratch, dst, src, count, 1)),
             const CosConfig& config = defaultCosConfig)
ASCSIM_UNARY_FORMS(Tan, 4, ascsim::lib::tangent)

ASCSIM_REUSE_CONFIG(SinCosConfig, DEFAULT_SINCOS_CONFIG)
template <const SinCosConfig& config = DEFAULT_SINCOS_CONFIG, typename T>
void SinCos(const LocalTensor<T>& sines, const LocalTensor<T>& cosines, const LocalTensor<T>& src,
            const LocalTensor<std::uint8_t>& tmp, std::uint32_t count) {
    ascsim::lib::sine<ascsim::lib::kRegisterBased>({"SinCos", tmp}, sines, src, count, 0);
    ascsim::lib::sine<ascsim::lib::kRegisterBased>({"SinCos", tmp}, cosines, src, count, 1);
}
template <const SinCosConfig& config = DEFAULT_SINCOS_CONFIG, typename T>
void SinCos(const LocalTensor<T>& sines, const LocalTensor<T>& cosines, const LocalTensor<T>& src,
            std::uint32_t count) {
    SinCos(sines, cosines, src, ascsim::lib::stack_bytes(), count);
}

}  // namespace AscendC
