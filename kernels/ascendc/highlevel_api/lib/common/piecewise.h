// Element-wise functions that have several operands, or that choose between formulas.
#pragma once

#include "lib/common/scratch.h"

#pragma ascsim on_demand ChoiceOps map_pieces

namespace ascsim::lib {

struct ChoiceOps : FloatOps {
    // Remembers where `x mode limit` holds. x is a temporary, since comparisons take whole repeats.
    void test(const Floats& x, AscendC::CMPMODE mode, float limit) const {
        AscendC::Compares(bits, x, limit, mode, pad_to(count, kRepeatFloats));
        vector_fence();
    }
    // dst = held where the last test held, else `other`.
    template <typename Other>
    void choose(const Floats& dst, const Floats& held, const Other& other) const {
        AscendC::Select(dst, bits, held, other,
                        std::is_same_v<Other, Floats> ? AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE
                                                      : AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE,
                        count);
        vector_fence();
    }
    // dst = magnitude, negated where x is negative. Overwrites x.
    void with_sign_of(const Floats& dst, const Floats& magnitude, const Floats& x) const {
        test(x, AscendC::CMPMODE::LT, 0.0F);
        muls(x, magnitude, -1.0F);
        choose(dst, x, magnitude);
    }
    void reciprocal(const Floats& dst, const Floats& x) const {
        fill(dst, 1.0F);
        div(dst, dst, x);
    }
    void round(const Floats& dst, const Floats& x, AscendC::RoundMode mode) const {
        AscendC::Cast(dst, x, mode, count);
        vector_fence();
    }

    TmpBytes bits;
};

// dst = f(sources...) in float, in as many rounds as the space needs. `body(ops, y, t)` gets kPieces temporaries, of
// which the first hold copies of the sources. It may overwrite all of them.
template <std::uint32_t kPieces, typename T, typename Body, typename... Sources>
void map_pieces(Scratch scratch, const AscendC::LocalTensor<T>& dst, std::uint32_t count, Body body,
                const Sources&... sources) {
    static_assert(kIsReal<T> || std::is_same_v<T, bfloat16_t>,
                  "[unsupported] this function takes half or float; Cast the tensor first");
    constexpr std::uint32_t kAll = kPieces + (std::is_same_v<T, float> ? 0 : 1);
    const std::uint32_t step =
        smaller(pad_to(count, kRepeatFloats), scratch.fit(kAll * sizeof(float) + 1, kRepeatFloats));
    Floats t[kPieces + 1];
    for (std::uint32_t i = 0; i < kAll; ++i) {
        t[i] = scratch.take(step);
    }
    const TmpBytes bits = scratch.take<std::uint8_t>(step / 8);
    for (std::uint32_t done = 0; done < count; done += step) {
        const ChoiceOps ops{{smaller(step, count - done)}, bits};
        const Floats* piece = t;
        if constexpr (std::is_same_v<T, float>) {
            (ops.muls(*piece++, sources[done], 1.0F), ...);
        } else {
            (ops.widen(sources[done], *piece++), ...);
        }
        const Floats y = FloatOps::result_for(dst[done], t[kPieces]);
        body(ops, y, t);
        ops.narrow(dst[done], y);
    }
}

}  // namespace ascsim::lib

#define ASCSIM_UNWRAP(...) __VA_ARGS__

// The four forms of a function for map_pieces: with and without temporary space, with and without a count. The
// parameters between dst and the space, and the sources among them, are in brackets; the first source is `src`.
#define ASCSIM_PIECEWISE_FORMS(Name, kPieces, body, parameters, sources, ...)                              \
    template <typename T, bool isReuseSource = false, ##__VA_ARGS__>                                       \
    void Name(const LocalTensor<T>& dst, ASCSIM_UNWRAP parameters, const LocalTensor<std::uint8_t>& tmp,   \
              std::uint32_t count) {                                                                       \
        ascsim::lib::map_pieces<kPieces>({#Name, tmp}, dst, count, body, ASCSIM_UNWRAP sources);           \
    }                                                                                                      \
    template <typename T, bool isReuseSource = false, ##__VA_ARGS__>                                       \
    void Name(const LocalTensor<T>& dst, ASCSIM_UNWRAP parameters, const LocalTensor<std::uint8_t>& tmp) { \
        ascsim::lib::map_pieces<kPieces>({#Name, tmp}, dst, src.GetSize(), body, ASCSIM_UNWRAP sources);   \
    }                                                                                                      \
    template <typename T, bool isReuseSource = false, ##__VA_ARGS__>                                       \
    void Name(const LocalTensor<T>& dst, ASCSIM_UNWRAP parameters, std::uint32_t count) {                  \
        ascsim::lib::map_pieces<kPieces>({#Name, ascsim::lib::stack_bytes()}, dst, count, body,            \
                                         ASCSIM_UNWRAP sources);                                           \
    }                                                                                                      \
    template <typename T, bool isReuseSource = false, ##__VA_ARGS__>                                       \
    void Name(const LocalTensor<T>& dst, ASCSIM_UNWRAP parameters) {                                       \
        ascsim::lib::map_pieces<kPieces>({#Name, ascsim::lib::stack_bytes()}, dst, src.GetSize(), body,    \
                                         ASCSIM_UNWRAP sources);                                           \
    }
#define ASCSIM_PIECEWISE_UNARY(Name, kPieces, body, ...) \
    ASCSIM_PIECEWISE_FORMS(Name, kPieces, body, (const LocalTensor<T>& src), (src), ##__VA_ARGS__)
#define ASCSIM_PIECEWISE_BINARY(Name, kPieces, body, ...)                                                             \
    ASCSIM_PIECEWISE_FORMS(Name, kPieces, body, (const LocalTensor<T>& src, const LocalTensor<T>& src1), (src, src1), \
                           ##__VA_ARGS__)
