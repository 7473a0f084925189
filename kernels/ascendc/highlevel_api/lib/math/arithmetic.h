// Sign, Hypot, Fmod and Fma.
#pragma once

#include "lib/common/formula.h"

#pragma ascsim on_demand Sign Hypot Fmod* FMOD_ITERATION_NUM_MAX DEFAULT_FMOD_CONFIG Fma FmaConfig DEFAULT_FMA_CONFIG

namespace ascsim::lib {

template <typename Ops, typename V>
void signum(const Ops& v, V& y, V* t) {
    v.abs(t[1], t[0]);
    v.template test<AscendC::CMPMODE::GT>(t[1], 0.0F);
    v.fill(y, 1.0F);
    v.choose(y, y, 0.0F);
    with_sign_of(v, y, y, t[0]);
}

template <typename T>
void sign(const Scratch& scratch, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
          std::uint32_t count) {
    if constexpr (std::is_same_v<T, std::int64_t>) {
        AscendC::Mins(dst, src, T{1}, static_cast<std::int32_t>(count));
        AscendC::Maxs(dst, dst, T{-1}, static_cast<std::int32_t>(count));
    } else {
        apply_pieces<2>(scratch, dst, count, ASCSIM_STEPS(signum), src);
    }
}

// The longer side times sqrt(1 + ratio^2), so that no square overflows.
template <typename Ops, typename V>
void hypotenuse(const Ops& v, V& y, V* t) {
    v.abs(t[0], t[0]);
    v.abs(t[1], t[1]);
    // An infinite side settles it, even beside NaN.
    for (const int side : {0, 1}) {
        keep_if<AscendC::CMPMODE::NE>(v, t[side], __builtin_inff(), t[1 - side], 0.0F);
    }
    v.max(y, t[0], t[1]);
    v.min(t[0], t[0], t[1]);
    v.div(t[0], t[0], y);
    // Two zeros have no ratio.
    keep_if<AscendC::CMPMODE::LE>(v, t[0], 1.0F, t[0], 1.0F);
    v.mul(t[0], t[0], t[0]);
    v.adds(t[0], t[0], 1.0F);
    v.sqrt(t[0], t[0]);
    v.mul(y, y, t[0]);
}

// x = high + low, each of twelve bits. `low` may be x.
template <typename Ops, typename V>
void split_bits(const Ops& v, V& high, V& low, V& x, V& spare) {
    v.muls(high, x, 4097.0F);
    v.sub(spare, high, x);
    v.sub(high, high, spare);
    v.sub(low, x, high);
}

// From t[2], the remainder of the magnitudes, which may be one divisor t[1] too low.
template <typename Ops, typename V>
void finish_remainder(const Ops& v, V& y, V* t) {
    V &divisor = t[1], &rest = t[2];
    v.template test<AscendC::CMPMODE::LT>(rest, 0.0F);
    v.add(y, rest, divisor);
    v.choose(rest, y, rest);
    // A smaller dividend is its own remainder, whatever the divisor.
    v.abs(y, t[0]);
    v.sub(t[3], y, divisor);
    v.template test<AscendC::CMPMODE::LT>(t[3], 0.0F);
    v.choose(y, y, rest);
    with_sign_of(v, y, y, t[0]);
}

// Each round takes 23 bits of the quotient off exactly, by Dekker's product. Operands and quotient stay below 2^115.
template <typename Ops, typename V>
void float_remainder(const Ops& v, V& y, V* t, std::uint32_t rounds) {
    V &divisor = t[1], &rest = t[2], &high = t[3], &low = t[4], &times = t[5], &top = t[6], &term = t[7];
    v.abs(rest, t[0]);
    v.abs(divisor, divisor);
    split_bits(v, high, low, divisor, y);
    for (std::uint32_t round = 0; round < rounds; ++round) {
        v.div(times, rest, divisor);
        v.template round<AscendC::RoundMode::CAST_TRUNC>(times, times);
        v.mul(y, times, divisor);
        v.sub(rest, rest, y);
        split_bits(v, top, times, times, term);
        for (V* factor : {&top, &times}) {
            for (V* part : {&high, &low}) {
                v.mul(term, *factor, *part);
                v.sub(y, y, term);
            }
        }
        v.add(rest, rest, y);
    }
    finish_remainder(v, y, t);
}

// For exponents up to 24 * kIterations apart. A round scales the divisor by a power of two to leave a quotient below
// 2^24, so that a multiply-add takes 22 bits or more off exactly.
template <std::uint32_t kIterations>
void long_remainder(const ChoiceOps& v, const Floats& y, const Floats* t) {
    static_assert(kIterations >= 1 && kIterations <= 11, "[parameter] Fmod has no such iterationNum; use 1 to 11");
    const Floats &divisor = t[1], &rest = t[2], &scaled = t[3], &times = t[4];
    const auto bits = scaled.ReinterpretCast<std::int32_t>(), divisor_bits = divisor.ReinterpretCast<std::int32_t>();
    const auto count = static_cast<std::int32_t>(v.count);
    v.abs(rest, t[0]);
    v.abs(divisor, divisor);
    for (std::uint32_t round = 0; round < kIterations + 2; ++round) {
        v.abs(scaled, rest);
        AscendC::Sub(bits, bits, divisor_bits, count);
        AscendC::ShiftRight(bits, bits, 23, count);
        AscendC::Adds(bits, bits, -23, count);
        AscendC::Maxs(bits, bits, 0, count);
        AscendC::ShiftLeft(bits, bits, 23, count);
        AscendC::Add(bits, bits, divisor_bits, count);
        v.div(times, rest, scaled);
        v.round<AscendC::RoundMode::CAST_TRUNC>(times, times);
        v.muls(times, times, -1.0F);
        AscendC::MulAddDst(rest, times, scaled, count);
    }
    // Scaling makes a number of a zero divisor.
    keep_if<AscendC::CMPMODE::GT>(v, divisor, 0.0F, rest, __builtin_nanf(""));
    finish_remainder(v, y, t);
}

template <bool kLong, std::uint32_t kIterations, typename T>
void any_remainder(const Scratch& scratch, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& dividend,
                   const AscendC::LocalTensor<T>& divisor, std::uint32_t count) {
    if constexpr (kLong && kRegisterBased) {
        map_pieces<5>(scratch, dst, count, long_remainder<kIterations>, dividend, divisor);
    } else {
        const auto body = [](const auto& v, auto& y, auto* t) { float_remainder(v, y, t, kLong ? kIterations : 2); };
        apply_pieces<8>(scratch, dst, count, body, dividend, divisor);
    }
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

ASCSIM_FORMS(Sign, kAllApart, (ascsim::lib::sign(scratch, dst, src, count)))
ASCSIM_BINARY_FORMS(Hypot, kAllApart,
                    (ascsim::lib::apply_pieces<2>(scratch, dst, count, ASCSIM_STEPS(ascsim::lib::hypotenuse), src,
                                                  other)))
ASCSIM_BINARY_FORMS(Fmod, kAllApart,
                    (ascsim::lib::any_remainder<(config.algo != FmodAlgo::NORMAL), config.iterationNum>(scratch, dst,
                                                                                                        src, other,
                                                                                                        count)),
                    const FmodConfig& config = DEFAULT_FMOD_CONFIG)

ASCSIM_REUSE_CONFIG(FmaConfig, DEFAULT_FMA_CONFIG)
template <const FmaConfig& config = DEFAULT_FMA_CONFIG, typename T>
void Fma(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<T>& addend,
         const LocalTensor<std::uint8_t>& tmp, std::uint32_t count) {
    using namespace ascsim::lib;
    check_lanewise("Fma", kAllApart, tmp, count, dst, a, b, addend);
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
