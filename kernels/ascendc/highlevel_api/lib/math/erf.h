// The error function.
#pragma once

#include "lib/common/formula.h"

#pragma ascsim on_demand Erf ErfConfig ErfAlgo error_function

namespace ascsim::lib {

// With c = x clamped to [-1, 1]: the Maclaurin series at c, plus c (erfc(1) - erfc(max(|x|, 1))). erfc is formula
// 7.1.26 of Abramowitz and Stegun. Uses three temporaries.
template <typename Ops, typename V>
void error_function(const Ops& v, V& y, V& x, V* t) {
    constexpr float kScale = 1.128379167F;
    constexpr float kSeries[] = {kScale,          -kScale / 3,       kScale / 10,      -kScale / 42,
                                 kScale / 216,    -kScale / 1320,    kScale / 9360,    -kScale / 75600,
                                 kScale / 685440, -kScale / 6894720, kScale / 76204800};
    constexpr float kTail[] = {0.0F, 0.254829592F, -0.284496736F, 1.421413741F, -1.453152027F, 1.061405429F};
    constexpr float kTailAtOne = 0.15729931F;
    V& clamped = t[0];
    clamp_to(v, clamped, x, 1.0F);
    v.abs(y, x);
    v.maxs(y, y, 1.0F);
    v.mins(y, y, 5.0F);
    v.muls(t[1], y, 0.3275911F);
    v.adds(t[1], t[1], 1.0F);
    v.fill(t[2], 1.0F);
    v.div(t[1], t[2], t[1]);
    v.polynomial(t[2], t[1], kTail);
    v.mul(y, y, y);
    v.muls(y, y, -1.0F);
    v.exp(y, y);
    v.mul(y, y, t[2]);
    v.adds(y, y, -kTailAtOne);
    v.mul(t[1], clamped, clamped);
    v.polynomial(t[2], t[1], kSeries);
    v.sub(y, t[2], y);
    v.mul(y, y, clamped);
    clamp_to(v, y, y, 1.0F);
}

}  // namespace ascsim::lib

namespace AscendC {

// One piecewise method serves both.
enum class ErfAlgo : std::uint8_t { PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION };
struct ErfConfig {
    ErfAlgo algo = ErfAlgo::PADE_APPROXIMATION;
};
inline constexpr ErfConfig defaultErfConfig{};

ASCSIM_FORMULA(Erf, kOperandsApart, 3, ascsim::lib::error_function, const ErfConfig& config = defaultErfConfig)

}  // namespace AscendC
