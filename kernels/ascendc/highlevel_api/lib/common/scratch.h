// Temporary space for library calls, and the loop that fits an element-wise function into whatever space it is given.
#pragma once

#include "kernel_basic_intf.h"
#include "lib/common/counts.h"

#pragma ascsim on_demand Scratch FloatOps TmpBytes stack_bytes vector_fence map_floats

namespace ascsim::lib {

using Floats = AscendC::LocalTensor<float>;
using TmpBytes = AscendC::LocalTensor<std::uint8_t>;

constexpr std::uint32_t kBlockFloats = 8;
constexpr std::uint32_t kRepeatFloats = 64;

template <typename T>
constexpr bool kIsReal = std::is_same_v<T, half> || std::is_same_v<T, float>;

// The space of a call that is given no sharedTmpBuffer.
inline TmpBytes stack_bytes() { return TmpBytes(api::stack_buffer(AscendC::TPosition::VECCALC)); }

// Library code must also be right under --cce-auto-sync=off.
inline void vector_fence() {
#if __NPU_ARCH__ != 3510
    AscendC::PipeBarrier<PIPE_V>();
#endif
}

// Hands out 32-byte aligned pieces of a temporary buffer. A copy gives its pieces back when it goes out of scope.
class Scratch {
public:
    Scratch(const char* call, const TmpBytes& bytes) : call_(call), rest_(bytes) {}

    // How many items fit beside `fixed_bytes`, as a multiple of `unit`. None is a fault.
    std::uint32_t fit(std::uint32_t item_bytes, std::uint32_t unit = 1, std::uint32_t fixed_bytes = 0) const {
        require(fixed_bytes + item_bytes * unit);
        return (rest_.GetLength() - fixed_bytes) / (item_bytes * unit) * unit;
    }

    template <typename T = float>
    AscendC::LocalTensor<T> take(std::uint32_t count) {
        const std::uint32_t bytes = pad_to(count * sizeof(T), 32);
        require(bytes);
        const AscendC::LocalTensor<T> piece = rest_.ReinterpretCast<T>();
        rest_ = rest_[bytes];
        return piece;
    }

private:
    void require(std::uint32_t bytes) const {
        if (rest_.GetLength() < bytes) {
            port::fail(isa::Rule::Capacity, "pass a larger sharedTmpBuffer, or leave more of UB unallocated",
                       "%s needs %u more bytes of temporary space", call_, bytes - rest_.GetLength());
        }
    }

    const char* call_;
    TmpBytes rest_;
};

// Count-form calls on `count` floats, each followed by the barrier that a dependent call needs.
struct FloatOps {
#define ASCSIM_FENCED(name, Call)                                          \
    template <typename... Operands>                                        \
    void name(const Floats& dst, const Operands&... operands) const {      \
        AscendC::Call(dst, operands..., static_cast<std::int32_t>(count)); \
        vector_fence();                                                    \
    }
    ASCSIM_FENCED(add, Add)
    ASCSIM_FENCED(sub, Sub)
    ASCSIM_FENCED(mul, Mul)
    ASCSIM_FENCED(div, Div)
    ASCSIM_FENCED(adds, Adds)
    ASCSIM_FENCED(muls, Muls)
    ASCSIM_FENCED(maxs, Maxs)
    ASCSIM_FENCED(mins, Mins)
    ASCSIM_FENCED(abs, Abs)
    ASCSIM_FENCED(exp, Exp)
    ASCSIM_FENCED(ln, Ln)
    ASCSIM_FENCED(sqrt, Sqrt)
    ASCSIM_FENCED(fill, Duplicate)
#undef ASCSIM_FENCED

    void clamp(const Floats& dst, const Floats& x, float limit) const {
        mins(dst, x, limit);
        maxs(dst, dst, -limit);
    }
    // To the nearest whole number, for |x| < 2^22. Not every product casts float to float.
    void rint(const Floats& dst, const Floats& x) const {
        constexpr float kShift = 12582912.0F;
        adds(dst, x, kShift);
        adds(dst, dst, -kShift);
    }
    // c[0] + c[1] x + c[2] x^2 + ...; dst is not x.
    template <std::size_t kTerms>
    void polynomial(const Floats& dst, const Floats& x, const float (&c)[kTerms]) const {
        muls(dst, x, c[kTerms - 1]);
        for (std::size_t i = kTerms - 2; i > 0; --i) {
            adds(dst, dst, c[i]);
            mul(dst, dst, x);
        }
        adds(dst, dst, c[0]);
    }

    // `x` as floats: itself, or converted into `spare`.
    template <typename T>
    Floats widen(const AscendC::LocalTensor<T>& x, const Floats& spare) const {
        if constexpr (std::is_same_v<T, float>) {
            return x;
        } else {
            AscendC::Cast(spare, x, AscendC::RoundMode::CAST_NONE, count);
            vector_fence();
            return spare;
        }
    }
    // Where to compute what `narrow` then puts into `dst`.
    template <typename T>
    static Floats result_for(const AscendC::LocalTensor<T>& dst, const Floats& spare) {
        return std::is_same_v<T, float> ? dst.template ReinterpretCast<float>() : spare;
    }
    template <typename T>
    void narrow(const AscendC::LocalTensor<T>& dst, const Floats& result) const {
        if constexpr (!std::is_same_v<T, float>) {
            AscendC::Cast(dst, result,
                          std::is_same_v<T, half> ? AscendC::RoundMode::CAST_NONE : AscendC::RoundMode::CAST_RINT,
                          count);
            vector_fence();
        }
    }

    std::uint32_t count;
};

// dst = f(src) in float, in as many rounds as the space needs. `body(ops, y, x, temporaries)` writes y only after its
// last read of x, since they may be one tensor.
template <std::uint32_t kTemporaries, typename T, typename Body>
void map_floats(Scratch scratch, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                std::uint32_t count, Body body) {
    static_assert(kIsReal<T>, "[unsupported] this function takes half or float; Cast the tensor first");
    constexpr std::uint32_t kPieces = kTemporaries + (std::is_same_v<T, float> ? 0 : 1);
    constexpr std::uint32_t kUnit = 32 / sizeof(T);
    std::uint32_t step = pad_to(count, kUnit);
    Floats pieces[kTemporaries + 1];
    if constexpr (kPieces != 0) {
        step = smaller(step, scratch.fit(kPieces * sizeof(float), kUnit));
        for (std::uint32_t i = 0; i < kPieces; ++i) {
            pieces[i] = scratch.take(step);
        }
    }
    for (std::uint32_t done = 0; done < count; done += step) {
        const FloatOps ops{smaller(step, count - done)};
        const Floats y = FloatOps::result_for(dst[done], pieces[kTemporaries]);
        body(ops, y, ops.widen(src[done], pieces[kTemporaries]), pieces);
        ops.narrow(dst[done], y);
    }
}

}  // namespace ascsim::lib
