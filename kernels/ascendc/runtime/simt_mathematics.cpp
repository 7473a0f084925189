// The SIMT functions that the C library lacks. Each is computed in double, and rounded once.
#include <boost/math/special_functions/erf.hpp>
#include <cmath>

namespace {

namespace policies = boost::math::policies;
// NaN and infinity are results, and not errors.
using Quiet = policies::policy<policies::domain_error<policies::ignore_error>,
                               policies::overflow_error<policies::ignore_error>, policies::promote_double<false>>;

constexpr double kPi = boost::math::constants::pi<double>();
constexpr double kRootTwo = boost::math::constants::root_two<double>();

// The argument is reduced exactly, so that the zeros are exact too.
double sin_pi(double x) {
    const double turn = std::remainder(x, 2);
    const double folded = std::abs(turn) > 0.5 ? std::copysign(1, turn) - turn : turn;
    return folded == 0 ? std::copysign(0, x) : std::sin(kPi * folded);
}

double cos_pi(double x) { return std::sin(kPi * (0.5 - std::abs(std::remainder(x, 2)))); }

// Beyond 100 it overflows a float.
double bessel_i(double order, double x) {
    return std::isnan(x) ? x : std::cyl_bessel_i(order, std::min(std::abs(x), 100.0));
}

double erfc_inv(double x) { return std::isnan(x) ? x : boost::math::erfc_inv(x, Quiet()); }

// Where erfc underflows, its asymptotic series has converged.
double erfcx(double x) {
    const double step = 1 / (2 * x * x);
    return x < 25 ? std::exp(x * x) * std::erfc(x) : (1 - step * (1 - 3 * step)) / (x * std::sqrt(kPi));
}

float narrow(double x) { return static_cast<float>(x); }

}  // namespace

extern "C" {

float sinpif(float x) noexcept { return narrow(sin_pi(x)); }
float cospif(float x) noexcept { return narrow(cos_pi(x)); }
float tanpif(float x) noexcept { return narrow(sin_pi(x) / cos_pi(x)); }
float rsqrtf(float x) noexcept { return narrow(1 / std::sqrt(double{x})); }
float rcbrtf(float x) noexcept { return narrow(1 / std::cbrt(double{x})); }
float rhypotf(float x, float y) noexcept { return narrow(1 / std::hypot(double{x}, double{y})); }
float cyl_bessel_i0f(float x) noexcept { return narrow(bessel_i(0, x)); }
float cyl_bessel_i1f(float x) noexcept { return narrow(std::copysign(bessel_i(1, x), x)); }
float erfinvf(float x) noexcept {
    return std::isnan(x) || x == 0 ? x : narrow(boost::math::erf_inv(double{x}, Quiet()));
}
float erfcinvf(float x) noexcept { return narrow(erfc_inv(x)); }
float erfcxf(float x) noexcept { return narrow(erfcx(x)); }
float normcdff(float x) noexcept { return narrow(std::erfc(-x / kRootTwo) / 2); }
float normcdfinvf(float x) noexcept { return narrow(0 - kRootTwo * erfc_inv(2.0 * x)); }
}
