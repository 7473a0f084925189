// Sin, Cos and Tan, for |x| up to 65504.
#pragma once

#include "lib/common/unary_forms.h"

#pragma ascsim on_demand Sin Cos Tan SinConfig SinAlgo CosConfig CosAlgo SinCos SinCosConfig DEFAULT_SINCOS_CONFIG shifted_sine

namespace ascsim::lib {

// y = sin(x + quarter_turns * pi / 2). Uses three temporaries; y may be x.
inline void shifted_sine(const FloatOps& v, const Floats& y, const Floats& x, const Floats* t, int quarter_turns) {
    // Pi in pieces of eight bits, whose products with a count of half turns are exact, and the rest.
    constexpr float kPi[] = {3.140625F, 253.0F / 262144, 170.0F / 67108864, 34.0F / 17179869184.0F,
                             static_cast<float>(3.14159265358979323846 - 3.140625 - 253.0 / 262144 - 170.0 / 67108864 -
                                                34.0 / 17179869184.0)};
    constexpr float kTaylor[] = {1.0F,          -1.0F / 6,        1.0F / 120,          -1.0F / 5040,
                                 1.0F / 362880, -1.0F / 39916800, 1.0F / 6227020800.0F};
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
    v.mul(t[0], y, y);
    v.polynomial(t[2], t[0], kTaylor);
    v.mul(y, y, t[2]);
    v.mul(y, y, sign);
}

template <int kQuarterTurns, bool kAnyRange>
void sine(const FloatOps& v, const Floats& y, const Floats& x, const Floats* t) {
    if constexpr (kAnyRange) {
        port::not_modelled("RADIAN_REDUCTION");
    }
    shifted_sine(v, y, x, t, kQuarterTurns);
}

inline void tangent(const FloatOps& v, const Floats& y, const Floats& x, const Floats* t) {
    shifted_sine(v, t[3], x, t, 1);
    shifted_sine(v, y, x, t, 0);
    v.div(y, y, t[3]);
}

}  // namespace ascsim::lib

namespace AscendC {

enum class SinAlgo : std::uint8_t { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };
enum class CosAlgo : std::uint8_t { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };
struct SinConfig {
    SinAlgo algo = SinAlgo::POLYNOMIAL_APPROXIMATION;
};
struct CosConfig {
    CosAlgo algo = CosAlgo::POLYNOMIAL_APPROXIMATION;
};
inline constexpr SinConfig defaultSinConfig{};
inline constexpr CosConfig defaultCosConfig{};

ASCSIM_UNARY_FORMS(Sin, 3, (ascsim::lib::sine < 0, config.algo == SinAlgo::RADIAN_REDUCTION >),
                   const SinConfig& config = defaultSinConfig)
ASCSIM_UNARY_FORMS(Cos, 3, (ascsim::lib::sine < 1, config.algo == CosAlgo::RADIAN_REDUCTION >),
                   const CosConfig& config = defaultCosConfig)
ASCSIM_UNARY_FORMS(Tan, 4, ascsim::lib::tangent)

ASCSIM_REUSE_CONFIG(SinCosConfig, DEFAULT_SINCOS_CONFIG)
template <const SinCosConfig& config = DEFAULT_SINCOS_CONFIG, typename T>
void SinCos(const LocalTensor<T>& sines, const LocalTensor<T>& cosines, const LocalTensor<T>& src,
            const LocalTensor<std::uint8_t>& tmp, std::uint32_t count) {
    ascsim::lib::map_floats<3>({"SinCos", tmp}, sines, src, count, ascsim::lib::sine<0, false>);
    ascsim::lib::map_floats<3>({"SinCos", tmp}, cosines, src, count, ascsim::lib::sine<1, false>);
}
template <const SinCosConfig& config = DEFAULT_SINCOS_CONFIG, typename T>
void SinCos(const LocalTensor<T>& sines, const LocalTensor<T>& cosines, const LocalTensor<T>& src,
            std::uint32_t count) {
    SinCos(sines, cosines, src, ascsim::lib::stack_bytes(), count);
}

}  // namespace AscendC
