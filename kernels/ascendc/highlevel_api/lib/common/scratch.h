// Temporary space for library calls, and the loop that fits an element-wise function into whatever space it is given.
#pragma once

#include "kernel_basic_api.h"
#include "kernel_call_rules.h"
#include "lib/common/counts.h"

#pragma ascsim on_demand Scratch FloatOps TmpBytes stack_bytes reserve_bytes vector_fence map_floats vector_data

namespace ascsim::lib {

using api::check_call, api::check_limits, api::as_result, api::as_source, api::as_temporary;
using api::kAllApart, api::kInPlaceAllowed, api::kInPlaceTolerated, api::kOperandsApart, api::kOverlapAllowed;

using Floats = AscendC::LocalTensor<float>;
using TmpBytes = AscendC::LocalTensor<std::uint8_t>;

constexpr std::uint32_t kBlockFloats = 8;
constexpr std::uint32_t kRepeatFloats = 64;

template <typename T>
constexpr bool kIsReal = std::is_same_v<T, half> || std::is_same_v<T, float>;

constexpr bool kRegisterBased = ASCSIM_ARCH == 3510;

// The library's own bytes, above what programs may allocate.
constexpr std::uint32_t kReserveBytes = 8192;

// UB from `first` to the end of the reserve, or to the end of the usable part where the kernel has no reserve.
inline TmpBytes up_to_reserve_end(std::uint32_t first) {
    const auto usable = static_cast<std::uint32_t>(port::usable_bytes(Space::UB)) / 32 * 32;
    // Asked at run time, so that one binary serves every size of UB.
    const auto size = static_cast<std::uint32_t>(port::platform_number("ub.size_bytes"));
    const std::uint32_t end = usable + kReserveBytes <= size ? usable + kReserveBytes : usable;
    api::LocalView view = api::stack_buffer(AscendC::TPosition::VECCALC);
    view.place.address = view.place.tensor_begin = larger(view.place.address, first);
    view.place.tensor_end = larger(view.place.address, end);
    view.bytes = view.place.tensor_end - view.place.address;
    return TmpBytes(view);
}

// The space of a call that is given no sharedTmpBuffer. ReserveLocalMemory counts the reserve as part of it.
inline TmpBytes stack_bytes() {
    const TmpBytes unallocated(api::stack_buffer(AscendC::TPosition::VECCALC));
    return unallocated.GetLength() >= kReserveBytes ? unallocated : up_to_reserve_end(0);
}

// The space of a call that silicon does in registers: the program may be using all the rest.
inline TmpBytes reserve_bytes() {
    const TmpBytes reserve = up_to_reserve_end(static_cast<std::uint32_t>(port::usable_bytes(Space::UB)) / 32 * 32);
    return reserve.GetLength() != 0 ? reserve : stack_bytes();
}

// Library code must also be right under --cce-auto-sync=off.
inline void vector_fence() {
    if constexpr (!kRegisterBased) {
        AscendC::PipeBarrier<PIPE_V>();
    }
}

// Hands out 32-byte aligned pieces of a temporary buffer. A copy gives its pieces back when it goes out of scope.
class Scratch {
public:
    Scratch(const char* call, const TmpBytes& bytes, std::uint32_t least = 0) : call_(call), rest_(bytes) {
        ASCSIM_MAY_NEED_SCRATCH(call);
        require(least);
    }

    std::uint32_t size() const { return rest_.GetLength() / 32 * 32; }
    const TmpBytes& rest() const { return rest_; }

    // Too few bytes are a fault. Register-based products need none for many calls, so there the reserve steps in.
    void require(std::uint32_t bytes) {
        if (rest_.GetLength() < bytes) {
            make_room(bytes);
        }
        if (bytes != 0) {
            api::note_temporary_use(call_, rest_.view().place.address, bytes);
        }
    }

    // How many items fit, as a multiple of `unit`, of which one is required.
    std::uint32_t fit(std::uint32_t item_bytes, std::uint32_t unit = 1) {
        require(item_bytes * unit);
        return rest_.GetLength() / (item_bytes * unit) * unit;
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
    void make_room(std::uint32_t bytes) {
        const auto usable = static_cast<std::uint32_t>(port::usable_bytes(Space::UB));
        const TmpBytes reserve = up_to_reserve_end(usable / 32 * 32);
        const bool reserve_is_free = rest_.view().place.address + rest_.GetLength() <= usable;
        if (!kRegisterBased || !reserve_is_free || reserve.GetLength() < bytes) {
            port::fail(isa::Rule::Capacity,
                       "pass a sharedTmpBuffer of the size that the host's TmpSize function gives, or leave that much "
                       "of UB unallocated",
                       "%s needs %u more bytes of temporary space", call_, bytes - rest_.GetLength());
        }
        rest_ = reserve;
    }

    const char* call_;
    TmpBytes rest_;
};

// Count-form calls on `count` elements, each followed by the barrier that a dependent call needs.
struct FloatOps {
#define ASCSIM_FENCED(name, Call)                                                      \
    template <typename T, typename... Operands>                                        \
    void name(const AscendC::LocalTensor<T>& dst, const Operands&... operands) const { \
        AscendC::Call(dst, operands..., static_cast<std::int32_t>(count));             \
        vector_fence();                                                                \
    }
    ASCSIM_FENCED(add, Add)
    ASCSIM_FENCED(sub, Sub)
    ASCSIM_FENCED(mul, Mul)
    ASCSIM_FENCED(div, Div)
    ASCSIM_FENCED(max, Max)
    ASCSIM_FENCED(min, Min)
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

    // Older products round by way of int32_t, so only within its range.
    template <AscendC::RoundMode kMode>
    void round(const Floats& dst, const Floats& x) const {
        if constexpr (ASCSIM_ARCH < 2201) {
            AscendC::Cast(dst.ReinterpretCast<std::int32_t>(), x, kMode, count);
            vector_fence();
            AscendC::Cast(dst, dst.ReinterpretCast<std::int32_t>(), AscendC::RoundMode::CAST_NONE, count);
        } else {
            AscendC::Cast(dst, x, kMode, count);
        }
        vector_fence();
    }
    // dst = a + x * factor.
    void add_multiple(const Floats& dst, const Floats& a, const Floats& x, float factor, const Floats& spare) const {
        muls(spare, x, factor);
        add(dst, a, spare);
    }
    // What rounding took from `product`, which is a * b. Only register-based products round a multiply-add once.
    void product_error(const Floats& dst, const Floats& a, const Floats& b, const Floats& product) const {
        muls(dst, product, -1.0F);
        AscendC::MulAddDst(dst, a, b, static_cast<std::int32_t>(count));
        vector_fence();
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

// Steps like these take FloatOps and tensors, or RegisterOps and bundles.
template <typename Ops, typename V>
void clamp_to(const Ops& v, V& dst, V& x, float limit) {
    v.mins(dst, x, limit);
    v.maxs(dst, dst, -limit);
}

// To the nearest whole number, for |x| < 2^22. Not every product casts float to float.
template <typename Ops, typename V>
void nearest_whole(const Ops& v, V& dst, V& x) {
    constexpr float kShift = 12582912.0F;
    v.adds(dst, x, kShift);
    v.adds(dst, dst, -kShift);
}

// dst is not x.
template <typename Ops, typename V>
void reciprocal(const Ops& v, V& dst, V& x) {
    v.fill(dst, 1.0F);
    v.div(dst, dst, x);
}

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
        const Floats x = ops.widen(src[done], pieces[kTemporaries]);
        body(ops, y, x, static_cast<const Floats*>(pieces));
        ops.narrow(dst[done], y);
    }
}

}  // namespace ascsim::lib
