// The SIMT API as namespace Simt spells it.
#pragma once

#include "kernel_operator_dump_tensor_intf.h"
#include "kernel_vector_issue.h"
#include "simt_api/mathematics.h"

#pragma ascsim on_demand Simt

namespace AscendC::Simt {

using Dim3 = ::dim3;
using AscendC::printf, AscendC::PRINTF;
enum class SatMode { NO_SAT, SAT };

template <auto kFunction, typename... Arguments>
void VF_CALL(Dim3 threads, Arguments&&... arguments) {
    decltype(ascsim::simt::caller_of<kFunction>(kFunction))::call(threads, arguments...);
}

template <std::int32_t kAxis = 0>
std::uint32_t GetThreadIdx() {
    static_assert(kAxis >= 0 && kAxis < 3, "[parameter] a block has three axes; pass 0, 1 or 2");
    return ascsim::simt::read<ascsim::isa::SimtRegister::ThreadX, kAxis>();
}
template <std::int32_t kAxis = 0>
std::uint32_t GetThreadNum() {
    static_assert(kAxis >= 0 && kAxis < 3, "[parameter] a block has three axes; pass 0, 1 or 2");
    return ascsim::simt::read<ascsim::isa::SimtRegister::BlockDimX, kAxis>();
}
inline std::uint32_t GetBlockIdx() { return blockIdx.x; }
inline std::uint32_t GetBlockNum() { return gridDim.x; }
inline std::int32_t GetWarpSize() { return warpSize; }

#define ASCSIM_RENAME(older, name)       \
    template <typename... Arguments>     \
    auto older(Arguments... arguments) { \
        return name(arguments...);       \
    }
ASCSIM_RENAME(ThreadBarrier, asc_syncthreads)
ASCSIM_RENAME(ThreadFence, asc_threadfence)
ASCSIM_RENAME(WarpAllSync, asc_all)
ASCSIM_RENAME(WarpAnySync, asc_any)
ASCSIM_RENAME(WarpBallotSync, asc_ballot)
ASCSIM_RENAME(WarpActiveMask, asc_activemask)
#undef ASCSIM_RENAME
inline std::int32_t Uni(std::int32_t predicate) { return asc_all(predicate) == asc_any(predicate); }

// These may be given their type.
#define ASCSIM_RENAME(older, name)          \
    template <typename T, typename... Rest> \
    auto older(T value, Rest... rest) {     \
        return name(value, rest...);        \
    }
ASCSIM_RENAME(WarpShflSync, asc_shfl)
ASCSIM_RENAME(WarpShflUpSync, asc_shfl_up)
ASCSIM_RENAME(WarpShflDownSync, asc_shfl_down)
ASCSIM_RENAME(WarpShflXorSync, asc_shfl_xor)
ASCSIM_RENAME(WarpReduceAddSync, asc_reduce_add)
ASCSIM_RENAME(WarpReduceMaxSync, asc_reduce_max)
ASCSIM_RENAME(WarpReduceMinSync, asc_reduce_min)
ASCSIM_RENAME(IsFinite, ::isfinite)
ASCSIM_RENAME(IsNan, ::isnan)
ASCSIM_RENAME(IsInf, ::isinf)
ASCSIM_RENAME(Clz, __clz)
ASCSIM_RENAME(Popc, __popc)
ASCSIM_RENAME(Ffs, __ffs)
ASCSIM_RENAME(Brev, __brev)
ASCSIM_RENAME(BytePerm, __byte_perm)
ASCSIM_RENAME(Ilogb, ilogbf)
ASCSIM_RENAME(Jn, jnf)
ASCSIM_RENAME(Yn, ynf)
ASCSIM_RENAME(Norm, normf)
ASCSIM_RENAME(Rnorm, rnormf)
#undef ASCSIM_RENAME

#define ASCSIM_ATOMIC(older, name)                                    \
    template <typename T, typename... Values>                         \
    std::remove_cv_t<T> Atomic##older(T* address, Values... values) { \
        return asc_atomic_##name(address, values...);                 \
    }
ASCSIM_ATOMIC(Add, add)
ASCSIM_ATOMIC(Sub, sub)
ASCSIM_ATOMIC(Exch, exch)
ASCSIM_ATOMIC(Max, max)
ASCSIM_ATOMIC(Min, min)
ASCSIM_ATOMIC(Inc, inc)
ASCSIM_ATOMIC(Dec, dec)
ASCSIM_ATOMIC(Cas, cas)
ASCSIM_ATOMIC(And, and)
ASCSIM_ATOMIC(Or, or)
ASCSIM_ATOMIC(Xor, xor)
#undef ASCSIM_ATOMIC

#define ASCSIM_IN_FLOAT(name, older)                                    \
    template <typename T, typename... Rest>                             \
    T older(T x, Rest... rest) {                                        \
        return static_cast<T>(name##f(static_cast<float>(x), rest...)); \
    }
ASCSIM_FLOAT_FUNCTIONS_OF_ONE(ASCSIM_IN_FLOAT)
ASCSIM_FLOAT_FUNCTIONS_OF_TWO(ASCSIM_IN_FLOAT)
ASCSIM_IN_FLOAT(remquo, RemQuo)
ASCSIM_IN_FLOAT(scalbln, ScaLbn)
ASCSIM_IN_FLOAT(ldexp, Ldexp)
ASCSIM_IN_FLOAT(norm3d, Norm3d)
ASCSIM_IN_FLOAT(norm4d, Norm4d)
ASCSIM_IN_FLOAT(rnorm3d, Rnorm3d)
ASCSIM_IN_FLOAT(rnorm4d, Rnorm4d)
#undef ASCSIM_IN_FLOAT

template <typename T>
void Sincos(T x, T& sine, T& cosine) {
    sine = Sin(x);
    cosine = Cos(x);
}
template <typename T>
void Sincospi(T x, T& sine, T& cosine) {
    sine = Sinpi(x);
    cosine = Cospi(x);
}
template <typename T, typename U>
T Frexp(T x, U& exponent) {
    int found = 0;
    const float fraction = frexpf(x, &found);
    exponent = found;
    return static_cast<T>(fraction);
}

template <typename T>
T Abs(T x) {
    if constexpr (std::is_integral_v<T>) {
        return x < 0 ? static_cast<T>(0 - static_cast<std::make_unsigned_t<T>>(x)) : x;
    } else {
        return static_cast<T>(fabsf(x));
    }
}
template <typename T>
T Max(T x, T y) {
    return x < y || x != x ? y : x;
}
template <typename T>
T Min(T x, T y) {
    return y < x || x != x ? y : x;
}
template <typename T>
T Fma(T x, T y, T z) {
    if constexpr (std::is_same_v<T, float>) {
        return fmaf(x, y, z);
    } else {
        return static_cast<T>(1.0 * float(x) * float(y) + float(z));
    }
}

template <typename T>
T MulHi(T x, T y) {
    if constexpr (sizeof(T) == 8) {
        return std::is_signed_v<T> ? __mul64hi(x, y) : __umul64hi(x, y);
    } else {
        return std::is_signed_v<T> ? __mulhi(x, y) : __umulhi(x, y);
    }
}

// `magic` and `shift` come from GetUintDivMagicAndShift.
template <typename T>
T UintDiv(T dividend, T magic, T shift) {
    return static_cast<T>(MulHi(dividend, magic) + dividend) >> shift;
}

template <typename To, typename From, RoundMode kMode, SatMode kSaturation = SatMode::NO_SAT>
To Cast(From x) {
    using ascsim::Rounding;
    static_assert(kMode <= RoundMode::CAST_ODD, "[unsupported] Simt::Cast lacks this RoundMode; use __float22hif82_rh");
    constexpr Rounding kRoundings[] = {Rounding::NearestEven, Rounding::NearestEven, Rounding::Floor, Rounding::Ceil,
                                       Rounding::NearestAway, Rounding::Truncate,    Rounding::Odd};
    return ascsim::simt::convert < To, kRoundings[static_cast<int>(kMode)], kSaturation == SatMode::SAT > (x);
}

}  // namespace AscendC::Simt
