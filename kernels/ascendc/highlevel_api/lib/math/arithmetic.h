// Sign, Hypot, Fmod and Fma.
#pragma once

#include "lib/common/piecewise.h"
#include "lib/common/unary_forms.h"

#pragma ascsim on_demand Sign Hypot Fmod* FMOD_ITERATION_NUM_MAX DEFAULT_FMOD_CONFIG Fma FmaConfig DEFAULT_FMA_CONFIG

namespace ascsim::lib {

inline void signum(const ChoiceOps& v, const Floats& y, const Floats* t) {
    v.abs(t[1], t[0]);
    v.test(t[1], AscendC::CMPMODE::GT, 0.0F);
    v.fill(y, 1.0F);
    v.choose(y, y, 0.0F);
    v.with_sign_of(y, y, t[0]);
}

// The longer side times sqrt(1 + ratio^2), so that no square overflows.
inline void hypotenuse(const ChoiceOps& v, const Floats& y, const Floats* t) {
    v.abs(t[0], t[0]);
    v.abs(t[1], t[1]);
    AscendC::Max(y, t[0], t[1], static_cast<std::int32_t>(v.count));
    vector_fence();
    AscendC::Min(t[0], t[0], t[1], static_cast<std::int32_t>(v.count));
    vector_fence();
    v.div(t[0], t[0], y);
    // Two zeros or two infinities have no ratio.
    v.test(t[0], AscendC::CMPMODE::LE, 1.0F);
    v.choose(t[0], t[0], 1.0F);
    v.mul(t[0], t[0], t[0]);
    v.adds(t[0], t[0], 1.0F);
    v.sqrt(t[0], t[0]);
    v.mul(y, y, t[0]);
}

// x = high + low, each of twelve bits. `low` may be x.
inline void split_bits(const FloatOps& v, const Floats& high, const Floats& low, const Floats& x, const Floats& spare) {
    v.muls(high, x, 4097.0F);
    v.sub(spare, high, x);
    v.sub(high, high, spare);
    v.sub(low, x, high);
}

// Each round takes 23 bits of the quotient off exactly, by Dekker's product. Operands and quotient stay below 2^115.
template <std::uint32_t kRounds>
void float_remainder(const ChoiceOps& v, const Floats& y, const Floats* t) {
    const Floats &divisor = t[1], &rest = t[2], &high = t[3], &low = t[4], &times = t[5], &top = t[6], &term = t[7];
    v.abs(rest, t[0]);
    v.abs(divisor, divisor);
    split_bits(v, high, low, divisor, y);
    for (std::uint32_t round = 0; round < kRounds; ++round) {
        v.div(times, rest, divisor);
        v.round(times, times, AscendC::RoundMode::CAST_TRUNC);
        v.mul(y, times, divisor);
        v.sub(rest, rest, y);
        split_bits(v, top, times, times, term);
        for (const Floats* factor : {&top, &times}) {
            for (const Floats* part : {&high, &low}) {
                v.mul(term, *factor, *part);
                v.sub(y, y, term);
            }
        }
        v.add(rest, rest, y);
    }
    v.test(rest, AscendC::CMPMODE::LT, 0.0F);
    v.add(y, rest, divisor);
    v.choose(rest, y, rest);
    // A smaller dividend is its own remainder, whatever the divisor.
    v.abs(y, t[0]);
    v.sub(term, y, divisor);
    v.test(term, AscendC::CMPMODE::LT, 0.0F);
    v.choose(y, y, rest);
    v.with_sign_of(y, y, t[0]);
}

}  // namespace ascsim::lib

namespace AscendC {

constexpr std::uint32_t FMOD_ITERATION_NUM_MAX = 11;
enum class FmodAlgo : std::uint8_t { NORMAL, ITERATION_COMPENSATION };
struct FmodConfig {
    FmodAlgo algo = FmodAlgo::NORMAL;
    std::uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};
inline constexpr FmodConfig DEFAULT_FMOD_CONFIG{};

ASCSIM_PIECEWISE_UNARY(Sign, 2, ascsim::lib::signum)
ASCSIM_PIECEWISE_BINARY(Hypot, 2, ascsim::lib::hypotenuse)
ASCSIM_PIECEWISE_BINARY(Fmod, 8,
                        (ascsim::lib::float_remainder<(config.algo == FmodAlgo::NORMAL ? 2 : config.iterationNum)>),
                        const FmodConfig& config = DEFAULT_FMOD_CONFIG)

ASCSIM_REUSE_CONFIG(FmaConfig, DEFAULT_FMA_CONFIG)
template <const FmaConfig& config = DEFAULT_FMA_CONFIG, typename T>
void Fma(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<T>& addend,
         const LocalTensor<std::uint8_t>& tmp, std::uint32_t count) {
    using namespace ascsim::lib;
    // The sum builds up in a temporary, since dst may be a factor.
    Scratch scratch("Fma", tmp);
    const std::uint32_t step = smaller(pad_to(count, 32 / sizeof(T)), scratch.fit(sizeof(T), 32 / sizeof(T)));
    const LocalTensor<T> sum = scratch.take<T>(step);
    for (std::uint32_t done = 0; done < count; done += step) {
        const auto some = static_cast<std::int32_t>(smaller(step, count - done));
        Muls(sum, addend[done], static_cast<T>(1.0F), some);
        vector_fence();
        MulAddDst(sum, a[done], b[done], some);
        vector_fence();
        Muls(dst[done], sum, static_cast<T>(1.0F), some);
        vector_fence();
    }
}
template <const FmaConfig& config = DEFAULT_FMA_CONFIG, typename T>
void Fma(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<T>& addend,
         std::uint32_t count) {
    Fma(dst, a, b, addend, ascsim::lib::stack_bytes(), count);
}

}  // namespace AscendC
