// The inverse trigonometric and hyperbolic functions.
#pragma once

#include "lib/common/formula.h"

#pragma ascsim on_demand Asin Acos Atan Asinh Acosh Atanh AtanConfig AtanAlgo defaultAtanConfig

namespace ascsim::lib {

// Above 1 it uses the reciprocal; then halving the angle brings the argument below 0.42. Three pieces.
template <typename Ops, typename V>
void arc_tangent(const Ops& v, V& y, V* t) {
    constexpr float kSeries[] = {2.0F,       -2.0F / 3, 2.0F / 5,   -2.0F / 7, 2.0F / 9,
                                 -2.0F / 11, 2.0F / 13, -2.0F / 15, 2.0F / 17};
    v.abs(t[1], t[0]);
    v.template test<AscendC::CMPMODE::GT>(t[1], 1.0F);
    reciprocal(v, t[2], t[1]);
    v.choose(t[1], t[2], t[1]);
    v.mul(y, t[1], t[1]);
    v.adds(y, y, 1.0F);
    v.sqrt(y, y);
    v.adds(y, y, 1.0F);
    v.div(t[1], t[1], y);
    v.mul(t[2], t[1], t[1]);
    v.polynomial(y, t[2], kSeries);
    v.mul(y, y, t[1]);
    v.muls(t[1], y, -1.0F);
    v.adds(t[1], t[1], 1.570796327F);
    v.choose(y, t[1], y);
    with_sign_of(v, y, y, t[0]);
}

// t[1] = 1 - x and t[2] = 1 + x.
template <typename Ops, typename V>
void distances_to_one(const Ops& v, V* t) {
    v.muls(t[1], t[0], -1.0F);
    v.adds(t[1], t[1], 1.0F);
    v.adds(t[2], t[0], 1.0F);
}

template <typename Ops, typename V>
void arc_sine(const Ops& v, V& y, V* t) {
    distances_to_one(v, t);
    v.mul(y, t[1], t[2]);
    v.sqrt(y, y);
    v.div(t[0], t[0], y);
    arc_tangent(v, y, t);
}

template <typename Ops, typename V>
void arc_cosine(const Ops& v, V& y, V* t) {
    distances_to_one(v, t);
    v.div(y, t[1], t[2]);
    v.sqrt(t[0], y);
    arc_tangent(v, y, t);
    v.muls(y, y, 2.0F);
}

// y = ln(1 + z) for z >= 0, adding back what the sum rounds away. Overwrites z and `spare`.
template <typename Ops, typename V>
void log_one_plus(const Ops& v, V& y, V& z, V& spare) {
    v.adds(y, z, 1.0F);
    v.ln(y, y);
    v.mins(z, z, 1.0F);
    v.adds(spare, z, 1.0F);
    v.adds(spare, spare, -1.0F);
    v.sub(z, z, spare);
    v.adds(spare, spare, 1.0F);
    v.div(z, z, spare);
    v.add(y, y, z);
}

// From here on Asinh and Acosh grow as the logarithm does, and squares would overflow.
constexpr float kLogarithmic = 1073741824.0F;

// y += ln(max(x / kLogarithmic, 1)). Overwrites x.
template <typename Ops, typename V>
void add_far_logarithm(const Ops& v, V& y, V& x) {
    v.muls(x, x, 1.0F / kLogarithmic);
    v.maxs(x, x, 1.0F);
    v.ln(x, x);
    v.add(y, y, x);
}

template <typename Ops, typename V>
void area_sine(const Ops& v, V& y, V* t) {
    v.abs(t[1], t[0]);
    v.mins(t[1], t[1], kLogarithmic);
    v.mul(t[2], t[1], t[1]);
    v.adds(y, t[2], 1.0F);
    v.sqrt(y, y);
    v.adds(y, y, 1.0F);
    v.div(y, t[2], y);
    v.add(t[1], t[1], y);
    log_one_plus(v, y, t[1], t[2]);
    v.abs(t[1], t[0]);
    add_far_logarithm(v, y, t[1]);
    with_sign_of(v, y, y, t[0]);
}

template <typename Ops, typename V>
void area_cosine(const Ops& v, V& y, V* t) {
    v.mins(t[1], t[0], kLogarithmic);
    v.adds(y, t[1], 1.0F);
    v.adds(t[1], t[1], -1.0F);
    v.sqrt(y, y);
    v.sqrt(t[2], t[1]);
    v.mul(y, y, t[2]);
    v.add(t[1], t[1], y);
    log_one_plus(v, y, t[1], t[2]);
    add_far_logarithm(v, y, t[0]);
}

template <typename Ops, typename V>
void area_tangent(const Ops& v, V& y, V* t) {
    v.abs(t[1], t[0]);
    v.muls(y, t[1], -0.5F);
    v.adds(y, y, 0.5F);
    v.div(t[1], t[1], y);
    log_one_plus(v, y, t[1], t[2]);
    v.muls(y, y, 0.5F);
    with_sign_of(v, y, y, t[0]);
}

}  // namespace ascsim::lib

namespace AscendC {

// One method serves both.
enum class AtanAlgo : std::uint8_t { TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION };
struct AtanConfig {
    AtanAlgo algo = AtanAlgo::TAYLOR_EXPANSION;
};
inline constexpr AtanConfig defaultAtanConfig{};

ASCSIM_PIECEWISE(Atan, kAllApart, 3, ascsim::lib::arc_tangent, const AtanConfig& config = defaultAtanConfig)
ASCSIM_PIECEWISE(Asin, kAllApart, 3, ascsim::lib::arc_sine)
ASCSIM_PIECEWISE(Acos, kAllApart, 3, ascsim::lib::arc_cosine)
ASCSIM_PIECEWISE(Asinh, kAllApart, 3, ascsim::lib::area_sine)
ASCSIM_PIECEWISE(Acosh, kInPlaceTolerated, 3, ascsim::lib::area_cosine)
ASCSIM_PIECEWISE(Atanh, kAllApart, 3, ascsim::lib::area_tangent)

}  // namespace AscendC
