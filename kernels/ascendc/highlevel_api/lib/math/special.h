// Erfc, Lgamma and Digamma.
#pragma once

#include "lib/common/formula.h"
#include "lib/math/trigonometric.h"

#pragma ascsim on_demand Erfc Lgamma Digamma

namespace ascsim::lib {

// u exp(p(u) - x^2) with u = 1 / (1 + |x| / 2), a Chebyshev fit that keeps its relative accuracy in the tail.
template <typename Ops, typename V>
void complementary_error(const Ops& v, V& y, V* t) {
    constexpr float kFit[] = {-1.26551223F, 1.00002368F,  0.37409196F, 0.09678418F,  -0.18628806F,
                              0.27886807F,  -1.13520398F, 1.48851587F, -0.82215223F, 0.17087277F};
    v.template test<AscendC::CMPMODE::LT>(t[0], 0.0F);
    v.abs(t[0], t[0]);
    v.muls(y, t[0], 0.5F);
    v.adds(y, y, 1.0F);
    reciprocal(v, t[1], y);
    v.polynomial(y, t[1], kFit);
    v.mul(t[0], t[0], t[0]);
    v.sub(y, y, t[0]);
    v.exp(y, y);
    v.mul(y, y, t[1]);
    v.muls(t[0], y, -1.0F);
    v.adds(t[0], t[0], 2.0F);
    v.choose(y, t[0], y);
}

constexpr float kHalfTurn = 3.141592654F;

// Both gamma functions reflect a negative x. t[1] = x, or 1 - x where that is so.
template <typename Ops, typename V>
void reflect(const Ops& v, V* t) {
    v.template test<AscendC::CMPMODE::LT>(t[0], 0.0F);
    v.muls(t[1], t[0], -1.0F);
    v.adds(t[1], t[1], 1.0F);
    v.choose(t[1], t[1], t[0]);
}
// Tests x < 0, and leaves in t[0] pi times x's distance from a whole number.
template <typename Ops, typename V>
void reflection_angle(const Ops& v, V* t) {
    v.template test<AscendC::CMPMODE::LT>(t[0], 0.0F);
    v.template round<AscendC::RoundMode::CAST_RINT>(t[1], t[0]);
    v.sub(t[0], t[0], t[1]);
    v.muls(t[0], t[0], kHalfTurn);
}

// Stirling's series, four steps up for an argument below 4. Five pieces.
template <typename Ops, typename V>
void log_gamma(const Ops& v, V& y, V* t) {
    constexpr float kRising[] = {0.0F, 6.0F, 11.0F, 6.0F, 1.0F};
    constexpr float kStirling[] = {1.0F / 12, -1.0F / 360, 1.0F / 1260, -1.0F / 1680};
    // Every float below this is a pole, and the series must stay finite there.
    v.maxs(t[0], t[0], -16777216.0F);
    reflect(v, t);
    v.template test<AscendC::CMPMODE::LT>(t[1], 4.0F);
    v.polynomial(t[2], t[1], kRising);
    v.choose(t[2], t[2], 1.0F);
    v.ln(t[2], t[2]);
    v.adds(y, t[1], 4.0F);
    v.choose(t[1], y, t[1]);
    reciprocal(v, t[3], t[1]);
    v.mul(t[4], t[3], t[3]);
    v.polynomial(y, t[4], kStirling);
    v.mul(y, y, t[3]);
    v.adds(y, y, 0.418938533F);
    v.ln(t[3], t[1]);
    v.adds(t[3], t[3], -1.0F);
    v.adds(t[1], t[1], -0.5F);
    v.mul(t[1], t[1], t[3]);
    v.sub(t[1], t[1], t[2]);
    v.add(y, y, t[1]);
    reflection_angle(v, t);
    shifted_sine(v, t[1], t[0], t + 2, 0);
    v.abs(t[1], t[1]);
    v.muls(t[1], t[1], 1.0F / kHalfTurn);
    v.ln(t[1], t[1]);
    v.add(t[1], t[1], y);
    v.muls(t[1], t[1], -1.0F);
    v.choose(y, t[1], y);
}

// The asymptotic series, five steps up. Five pieces.
template <typename Ops, typename V>
void digamma(const Ops& v, V& y, V* t) {
    constexpr float kSeries[] = {0.0F, -0.5F, -1.0F / 12, 0.0F, 1.0F / 120, 0.0F, -1.0F / 252};
    reflect(v, t);
    v.adds(t[2], t[1], 5.0F);
    reciprocal(v, t[3], t[2]);
    v.polynomial(y, t[3], kSeries);
    v.ln(t[2], t[2]);
    v.add(y, y, t[2]);
    for (int step = 4; step > 0; --step) {
        v.adds(t[2], t[1], static_cast<float>(step));
        reciprocal(v, t[3], t[2]);
        v.sub(y, y, t[3]);
    }
    reciprocal(v, t[3], t[1]);
    v.sub(y, y, t[3]);
    reflection_angle(v, t);
    shifted_sine(v, t[1], t[0], t + 2, 1);
    shifted_sine(v, t[0], t[0], t + 2, 0);
    // The cotangent, written so that a pole gives NaN.
    v.div(t[1], t[1], t[0]);
    v.div(t[0], t[0], t[0]);
    v.mul(t[1], t[1], t[0]);
    v.muls(t[1], t[1], kHalfTurn);
    v.sub(t[1], y, t[1]);
    v.choose(y, t[1], y);
}

}  // namespace ascsim::lib

namespace AscendC {

ASCSIM_PIECEWISE(Erfc, kAllApart, 2, ascsim::lib::complementary_error)
ASCSIM_PIECEWISE(Lgamma, kAllApart, 5, ascsim::lib::log_gamma)
ASCSIM_PIECEWISE(Digamma, kAllApart, 5, ascsim::lib::digamma)

}  // namespace AscendC
