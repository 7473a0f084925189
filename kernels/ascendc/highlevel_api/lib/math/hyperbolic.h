// Sinh, Cosh and Tanh. Near zero a series replaces the exponentials, which would cancel: with c the clamped argument,
// f(x) = series(c) + (F(x) - F(c)), and the bracket is exactly zero where nothing was clamped.
#pragma once

#include "lib/common/formula.h"

#pragma ascsim on_demand Sinh Cosh Tanh TanhConfig TanhAlgo hyperbolic_tangent

namespace ascsim::lib {

// y = (e^x + sign e^-x) / 2, from e^(x/2) so that it overflows only where the result does. y may be x.
template <typename Ops, typename V>
void half_exponentials(const Ops& v, V& y, V& x, V* t, float sign) {
    v.muls(t[0], x, -0.5F);
    v.muls(y, x, 0.5F);
    v.exp(t[0], t[0]);
    v.exp(y, y);
    v.muls(t[1], t[0], 0.5F * sign);
    v.mul(t[0], t[0], t[1]);
    v.muls(t[1], y, 0.5F);
    v.mul(y, y, t[1]);
    v.add(y, y, t[0]);
}

template <typename Ops, typename V>
void hyperbolic_cosine(const Ops& v, V& y, V& x, V* t) {
    half_exponentials(v, y, x, t, 1.0F);
}

template <typename Ops, typename V>
void hyperbolic_sine(const Ops& v, V& y, V& x, V* t) {
    constexpr float kTaylor[] = {1.0F, 1.0F / 6, 1.0F / 120, 1.0F / 5040, 1.0F / 362880, 1.0F / 39916800};
    V& clamped = t[2];
    V& series = t[3];
    clamp_to(v, clamped, x, 1.0F);
    v.mul(t[0], clamped, clamped);
    v.polynomial(series, t[0], kTaylor);
    v.mul(series, series, clamped);
    half_exponentials(v, y, x, t, -1.0F);
    half_exponentials(v, clamped, clamped, t, -1.0F);
    v.sub(y, y, clamped);
    v.add(y, y, series);
}

// m / (m + 2) with m = e^2x - 1. Uses two temporaries.
template <typename Ops, typename V>
void hyperbolic_tangent(const Ops& v, V& y, V& x, V* t) {
    constexpr float kTaylor[] = {1.0F,       1.0F / 2,   1.0F / 6,    1.0F / 24,
                                 1.0F / 120, 1.0F / 720, 1.0F / 5040, 1.0F / 40320};
    clamp_to(v, y, x, 10.0F);
    v.muls(y, y, 2.0F);
    clamp_to(v, t[0], y, 0.5F);
    v.polynomial(t[1], t[0], kTaylor);
    v.mul(t[1], t[1], t[0]);
    v.exp(y, y);
    v.exp(t[0], t[0]);
    v.sub(y, y, t[0]);
    v.add(y, y, t[1]);
    v.adds(t[0], y, 2.0F);
    v.div(y, y, t[0]);
    v.maxs(y, y, -1.0F);
}

}  // namespace ascsim::lib

namespace AscendC {

// One method serves both: it is as accurate near zero as the compensated one.
enum class TanhAlgo : std::uint8_t { INTRINSIC, SUBSECTION_COMPENSATION };
struct TanhConfig {
    TanhAlgo algo = TanhAlgo::INTRINSIC;
};
inline constexpr TanhConfig DEFAULT_TANH_CONFIG{};

ASCSIM_FORMULA(Sinh, kAllApart, 4, ascsim::lib::hyperbolic_sine)
ASCSIM_FORMULA(Cosh, kAllApart, 2, ascsim::lib::hyperbolic_cosine)
ASCSIM_FORMULA(Tanh, kAllApart, 2, ascsim::lib::hyperbolic_tangent, const TanhConfig& config = DEFAULT_TANH_CONFIG)

}  // namespace AscendC
