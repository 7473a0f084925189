// Sin, Cos and Tan.
#pragma once

#include "lib/common/formula.h"
#include "lib/math/far_sine.h"
#include "tiling/math/math_configs.h"

#pragma ascsim on_demand Sin Cos Tan defaultSinConfig defaultCosConfig SinCos SinCosConfig DEFAULT_SINCOS_CONFIG shifted_sine

namespace ascsim::lib {

// y = sin(y) for |y| up to pi / 2.
template <typename Ops, typename V>
void near_sine(const Ops& v, V& y, V& square, V& series) {
    constexpr float kTaylor[] = {1.0F,          -1.0F / 6,        1.0F / 120,          -1.0F / 5040,
                                 1.0F / 362880, -1.0F / 39916800, 1.0F / 6227020800.0F};
    v.mul(square, y, y);
    v.polynomial(series, square, kTaylor);
    v.mul(y, y, series);
}

// y = sin(x + quarter_turns * pi / 2) for |x| up to 65504. Uses three temporaries; y may be x.
template <typename Ops, typename V>
void shifted_sine(const Ops& v, V& y, V& x, V* t, int quarter_turns) {
    // Pi in pieces of eight bits, whose products with a count of half turns are exact, and the rest.
    constexpr float kPi[] = {3.140625F, 253.0F / 262144, 170.0F / 67108864, 34.0F / 17179869184.0F,
                             static_cast<float>(3.14159265358979323846 - 3.140625 - 253.0 / 262144 - 170.0 / 67108864 -
                                                34.0 / 17179869184.0)};
    V& turns = t[0];
    V& sign = t[1];
    v.muls(turns, x, 0.318309886F);
    if (quarter_turns != 0) {
        v.adds(turns, turns, 0.5F);
    }
    nearest_whole(v, turns, turns);
    // turns / 2 is off a whole number by 0 or 1/2, which gives the sign.
    v.muls(t[2], turns, 0.5F);
    nearest_whole(v, sign, t[2]);
    v.sub(sign, sign, t[2]);
    v.abs(sign, sign);
    v.muls(sign, sign, -4.0F);
    v.adds(sign, sign, 1.0F);
    if (quarter_turns != 0) {
        v.adds(turns, turns, -0.5F);
    }
    V* rest = &x;
#pragma unroll
    for (const float piece : kPi) {
        v.add_multiple(y, *rest, turns, -piece, t[2]);
        rest = &y;
    }
    near_sine(v, y, t[0], t[2]);
    v.mul(y, y, sign);
}

#if ASCSIM_ARCH == 3510
// As shifted_sine, for any float. Five pieces.
inline auto any_sine(int quarter_turns) {
    return [quarter_turns, reduction = FarReduction()](const RegisterOps& v, auto& y, auto* t) {
        using AscendC::CMPMODE;
        auto& far = t[4];
        v.abs(far, t[0]);
        v.maxs(far, far, FarReduction::kFar);
#pragma unroll
        for (FloatRegister& angle : far.registers) {
            reduction.reduce(angle, quarter_turns, v.all);
        }
        near_sine(v, far, t[1], t[2]);
        if (quarter_turns == 0) {
            t[1] = t[0];
            with_sign_of(v, far, far, t[1]);
        }
        // The short reduction serves small arguments, and gives NaN for those that are not finite.
        v.abs(t[1], t[0]);
        keep_if<CMPMODE::LT>(v, t[1], __builtin_inff(), t[1], 0.0F);
        v.test<CMPMODE::GE>(t[1], FarReduction::kFar);
        shifted_sine(v, y, t[0], t + 1, quarter_turns);
        v.choose(y, far, y);
    };
}
#endif

// A half is never beyond the short reduction.
template <bool kAnyRange, typename T>
void sine(const Scratch& scratch, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
          std::uint32_t count, int quarter_turns) {
    if constexpr (kAnyRange && std::is_same_v<T, float>) {
#if ASCSIM_ARCH == 3510
        map_in_registers<5>(dst, count, [=] { return any_sine(quarter_turns); }, src);
#else
        port::require("RADIAN_REDUCTION");
#endif
    } else {
        apply_formula<3>(scratch, dst, src, count,
                         [=](const auto& v, auto& y, auto& x, auto* t) { shifted_sine(v, y, x, t, quarter_turns); });
    }
}

template <typename Ops, typename V>
void tangent(const Ops& v, V& y, V& x, V* t) {
    shifted_sine(v, t[3], x, t, 1);
    shifted_sine(v, y, x, t, 0);
    v.div(y, y, t[3]);
}

}  // namespace ascsim::lib

namespace AscendC {

inline constexpr SinConfig defaultSinConfig{};
inline constexpr CosConfig defaultCosConfig{};

ASCSIM_FORMS(Sin, kInPlaceTolerated,
             (ascsim::lib::sine<(config.algo == SinAlgo::RADIAN_REDUCTION)>(scratch, dst, src, count, 0)),
             const SinConfig& config = defaultSinConfig)
ASCSIM_FORMS(Cos, kAllApart,
             (ascsim::lib::sine<(config.algo == CosAlgo::RADIAN_REDUCTION)>(scratch, dst, src, count, 1)),
             const CosConfig& config = defaultCosConfig)
ASCSIM_FORMULA(Tan, kAllApart, 4, ascsim::lib::tangent)

ASCSIM_REUSE_CONFIG(SinCosConfig, DEFAULT_SINCOS_CONFIG)
template <const SinCosConfig& config = DEFAULT_SINCOS_CONFIG, typename T>
void SinCos(const LocalTensor<T>& sines, const LocalTensor<T>& cosines, const LocalTensor<T>& src,
            const LocalTensor<std::uint8_t>& tmp, std::uint32_t count) {
    using namespace ascsim::lib;
    check_call("SinCos", kAllApart,
               {as_result("dst0", sines, count), as_result("dst1", cosines, count), as_source("src", src, count),
                as_temporary(tmp)});
    sine<kRegisterBased>({"SinCos", tmp}, sines, src, count, 0);
    sine<kRegisterBased>({"SinCos", tmp}, cosines, src, count, 1);
}
template <const SinCosConfig& config = DEFAULT_SINCOS_CONFIG, typename T>
void SinCos(const LocalTensor<T>& sines, const LocalTensor<T>& cosines, const LocalTensor<T>& src,
            std::uint32_t count) {
    SinCos(sines, cosines, src, ascsim::lib::stack_bytes(), count);
}

}  // namespace AscendC
