// Element-wise functions that have several operands, or that choose between formulas.
#pragma once

#include "lib/common/unary_forms.h"

#pragma ascsim on_demand ChoiceOps map_pieces

namespace ascsim::lib {

struct ChoiceOps : FloatOps {
    // Remembers where `x mode limit` holds. x is a temporary, since comparisons take whole repeats.
    void test(const Floats& x, AscendC::CMPMODE mode, float limit) const {
        // Not every product's NE holds for NaN.
        const bool negates = mode == AscendC::CMPMODE::NE && !kRegisterBased;
        const std::uint32_t lanes = pad_to(count, kRepeatFloats);
        AscendC::Compares(bits, x, limit, negates ? AscendC::CMPMODE::EQ : mode, lanes);
        vector_fence();
        if (negates) {
            const auto words = bits.ReinterpretCast<std::uint16_t>();
            AscendC::Not(words, words, static_cast<std::int32_t>(lanes / 16));
            vector_fence();
        }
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
    // dst = value wherever `x mode limit` fails.
    void keep_if(const Floats& x, AscendC::CMPMODE mode, float limit, const Floats& dst, float value) const {
        test(x, mode, limit);
        choose(dst, dst, value);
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

// `body` is a function for map_pieces.
#define ASCSIM_PIECEWISE_UNARY(Name, kPieces, body, ...) \
    ASCSIM_FORMS(Name, (const LocalTensor<T>& src),      \
                 (ascsim::lib::map_pieces<kPieces>(scratch, dst, count, body, src)), ##__VA_ARGS__)
#define ASCSIM_PIECEWISE_BINARY(Name, kPieces, body, ...)                       \
    ASCSIM_FORMS(Name, (const LocalTensor<T>& src, const LocalTensor<T>& src1), \
                 (ascsim::lib::map_pieces<kPieces>(scratch, dst, count, body, src, src1)), ##__VA_ARGS__)
