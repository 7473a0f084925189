// Sigmoid, the activations that gate x by a sigmoid, and their gated linear units.
#pragma once

#include "lib/common/formula.h"

#pragma ascsim on_demand Sigmoid Silu Swish Gelu FasterGelu FasterGeluV2 SwiGLU GeGLU ReGlu

namespace ascsim::lib {

// y = x / (1 + e^z). Overwrites z.
template <typename Ops, typename Y, typename X, typename Z>
void gate(const Ops& v, Y& y, const X& x, Z& z) {
    v.exp(z, z);
    v.adds(z, z, 1.0F);
    v.div(y, x, z);
}

inline constexpr auto kLogistic = [](const auto& v, auto& y, const auto& x, auto* t) {
    v.muls(t[0], x, -1.0F);
    v.fill(y, 1.0F);
    gate(v, y, y, t[0]);
};

// The tanh approximation.
inline constexpr auto kGelu = [](const auto& v, auto& y, const auto& x, auto* t) {
    v.mul(t[0], x, x);
    v.muls(t[0], t[0], -1.595769122F * 0.044715F);
    v.adds(t[0], t[0], -1.595769122F);
    v.mul(t[0], t[0], x);
    gate(v, y, x, t[0]);
};

inline constexpr auto kSigmoidGelu = [](const auto& v, auto& y, const auto& x, auto* t) {
    v.muls(t[0], x, -1.702F);
    gate(v, y, x, t[0]);
};

// x / 2 + |x| (1/2 - 0.1444 (min(0.7071 |x|, 1.769) - 1.769)^2).
inline constexpr auto kParabolicGelu = [](const auto& v, auto& y, const auto& x, auto* t) {
    v.abs(t[0], x);
    v.muls(t[1], t[0], 0.7071F);
    v.mins(t[1], t[1], 1.769F);
    v.adds(t[1], t[1], -1.769F);
    v.mul(t[1], t[1], t[1]);
    v.muls(t[1], t[1], -0.1444F);
    v.mul(t[1], t[1], t[0]);
    v.maxs(y, x, 0.0F);
    v.add(y, y, t[1]);
};

// In half every rounding shows, so these take the steps that give the reference's printed outputs.
inline constexpr auto kGeluInHalf = [](const auto& v, auto& y, const auto& x, auto* t) {
    v.mul(t[0], x, x);
    v.mul(t[0], t[0], x);
    v.muls(t[0], t[0], 0.044715F);
    v.add(t[0], t[0], x);
    v.muls(t[0], t[0], -1.595769122F);
    gate(v, y, x, t[0]);
};

inline constexpr auto kParabolicGeluInHalf = [](const auto& v, auto& y, const auto& x, auto* t) {
    v.muls(t[0], x, 0.7071F);
    v.abs(t[0], t[0]);
    v.mins(t[0], t[0], 1.769F);
    v.adds(t[0], t[0], -1.769F);
    v.mul(t[0], t[0], t[0]);
    v.muls(t[0], t[0], -0.1444F);
    v.adds(t[0], t[0], 0.5F);
    // The sign of x: the smallest half times 2^24 is 1.
    v.muls(t[1], x, 4096.0F);
    v.muls(t[1], t[1], 4096.0F);
    clamp_to(v, t[1], t[1], 1.0F);
    v.mul(t[0], t[0], t[1]);
    v.adds(t[0], t[0], 0.5F);
    v.mul(y, t[0], x);
};

// As map_floats, but half stays half.
template <std::uint32_t kTemporaries, typename Body>
void map_halves(Scratch scratch, const AscendC::LocalTensor<half>& dst, const AscendC::LocalTensor<half>& src,
                std::uint32_t count, Body body) {
    const std::uint32_t step = smaller(pad_to(count, 16), scratch.fit(kTemporaries * sizeof(half), 16));
    AscendC::LocalTensor<half> pieces[kTemporaries];
    for (AscendC::LocalTensor<half>& piece : pieces) {
        piece = scratch.take<half>(step);
    }
    for (std::uint32_t done = 0; done < count; done += step) {
        const AscendC::LocalTensor<half> y = dst[done];
        body(FloatOps{smaller(step, count - done)}, y, src[done], pieces);
    }
}

// The units give t[0] times an activation of t[1].
inline constexpr auto kGeluUnit = [](const auto& v, auto& y, auto* t) {
    kGelu(v, y, t[1], t + 2);
    v.mul(y, y, t[0]);
};

inline constexpr auto kReluUnit = [](const auto& v, auto& y, auto* t) {
    v.maxs(y, t[1], 0.0F);
    v.mul(y, y, t[0]);
};

inline auto swish_unit(float beta) {
    return [beta](const auto& v, auto& y, auto* t) {
        v.muls(y, t[1], -beta);
        gate(v, y, t[1], y);
        v.mul(y, y, t[0]);
    };
}

// It has no temporary space. Without registers it works in dst, and half stays half.
template <typename T>
void swish(const char* call, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src, std::int32_t count,
           float beta) {
    static_assert(kIsReal<T>, "[unsupported] Silu and Swish take half or float; Cast the tensor first");
    check_lanewise(call, kOperandsApart, {}, count, dst, src);
#if ASCSIM_ARCH == 3510
    const auto body = [beta](const auto& v, auto& y, auto* t) {
        v.muls(y, t[0], -beta);
        gate(v, y, t[0], y);
    };
    map_in_registers<1, 1>(dst, count, body, src);
#else
    AscendC::Muls(dst, src, static_cast<T>(-beta), count);
    vector_fence();
    AscendC::Exp(dst, dst, count);
    vector_fence();
    AscendC::Adds(dst, dst, static_cast<T>(1.0F), count);
    vector_fence();
    AscendC::Div(dst, src, dst, count);
    vector_fence();
#endif
}

}  // namespace ascsim::lib

namespace AscendC {

ASCSIM_FORMS(Sigmoid, kAllApart,
             (ascsim::lib::apply_formula<1, ascsim::lib::Length::Short>(scratch, dst, src, count,
                                                                        ascsim::lib::kLogistic)))

#define ASCSIM_GELU_FORMS(Name, kTemporaries, body, in_half)                                              \
    template <typename T, bool highPrecision = false, bool highPerformance = false>                       \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<std::uint8_t>& tmp, \
              std::uint32_t count) {                                                                      \
        using namespace ascsim::lib;                                                                      \
        check_lanewise(#Name, kInPlaceAllowed, tmp, count, dst, src);                                     \
        if constexpr (std::is_same_v<T, half> && !highPrecision && !kRegisterBased) {                     \
            map_halves<kTemporaries>({#Name, tmp}, dst, src, count, in_half);                             \
        } else {                                                                                          \
            apply_formula<kTemporaries, Length::Short>({#Name, tmp}, dst, src, count, body);              \
        }                                                                                                 \
    }                                                                                                     \
    template <typename T, bool highPrecision = false, bool highPerformance = false>                       \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::uint32_t count) {                \
        Name<T, highPrecision>(dst, src, ascsim::lib::stack_bytes(), count);                              \
    }
ASCSIM_GELU_FORMS(Gelu, 1, kGelu, kGeluInHalf)
ASCSIM_GELU_FORMS(FasterGelu, 1, kSigmoidGelu, kSigmoidGelu)
ASCSIM_GELU_FORMS(FasterGeluV2, 2, kParabolicGelu, kParabolicGeluInHalf)
#undef ASCSIM_GELU_FORMS

ASCSIM_BINARY_FORMS(GeGLU, kAllApart,
                    (ascsim::lib::apply_pieces<3, ascsim::lib::Length::Short>(scratch, dst, count,
                                                                              ascsim::lib::kGeluUnit, src, other)))
ASCSIM_BINARY_FORMS(ReGlu, kAllApart,
                    (ascsim::lib::apply_pieces<2, ascsim::lib::Length::Short>(scratch, dst, count,
                                                                              ascsim::lib::kReluUnit, src, other)))
ASCSIM_FORMS_WITH(SwiGLU, kAllApart, (const LocalTensor<T>& src, const LocalTensor<T>& other, float beta), (src, other),
                  (ascsim::lib::apply_pieces<2, ascsim::lib::Length::Short>(scratch, dst, count,
                                                                            ascsim::lib::swish_unit(beta), src, other)))

template <typename T, bool isReuseSource = false>
void Silu(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::uint32_t count) {
    ascsim::lib::swish("Silu", dst, src, static_cast<std::int32_t>(count), 1.0F);
}

template <typename T, bool isReuseSource = false>
void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::uint32_t count, ascsim::api::ScalarOf<T> beta) {
    ascsim::lib::swish("Swish", dst, src, static_cast<std::int32_t>(count), static_cast<float>(beta));
}

}  // namespace AscendC
