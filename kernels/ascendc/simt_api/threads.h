// What SIMT threads do together: barriers, fences, warp functions, atomics, and accesses with a cache hint.
#pragma once

#include "kernel_prelude.h"

#pragma ascsim on_demand dim3

namespace ascsim::simt {

using isa::SimtCode;
using isa::SimtFunction;
using isa::SimtOperation;

template <typename T>
struct Same {
    using Type = T;
};
// Keeps an argument out of template deduction.
template <typename T>
using Plain = typename Same<std::remove_cv_t<T>>::Type;

template <typename T>
inline constexpr DataType kElement = api::type_of<T>();
template <typename T>
inline constexpr DataType kElement<Vector2<T>> = api::type_of<T>();

template <unsigned kBytes>
using Word = std::conditional_t<
    kBytes == 1, std::uint8_t,
    std::conditional_t<kBytes == 2, std::uint16_t, std::conditional_t<kBytes == 4, std::uint32_t, std::uint64_t>>>;

template <typename T>
std::uint64_t to_word(T value) {
    return __builtin_bit_cast(Word<sizeof(T)>, value);
}
template <typename T>
T from_word(std::uint64_t word) {
    return __builtin_bit_cast(T, static_cast<Word<sizeof(T)>>(word));
}

template <SimtCode kCode, SimtFunction kFunction = SimtFunction::None, typename T = std::uint64_t,
          std::uint8_t kFlags = 0>
T operate(std::uint64_t a = 0, Plain<T> b = {}, std::uint64_t c = 0) {
    constexpr std::uint64_t kOperation =
        SimtOperation{kCode, kFunction, static_cast<std::uint8_t>(kElement<T>), sizeof(T), kFlags}.pack();
    return from_word<T>(ascsim_simt_operate(kOperation, a, to_word(b), c));
}

inline std::uint64_t address_of(const volatile void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }
inline std::uint32_t lane() { return read<SimtRegister::Rank>() % isa::kWarpSize; }

template <SimtFunction kFunction, typename T>
constexpr bool has_atomic() {
    constexpr bool kInteger = std::is_integral_v<T> && sizeof(T) >= 4;
    switch (kFunction) {
        case SimtFunction::Increment:
        case SimtFunction::Decrement:
            return kInteger && std::is_unsigned_v<T>;
        case SimtFunction::And:
        case SimtFunction::Or:
        case SimtFunction::Xor:
            return kInteger;
        case SimtFunction::Add:
        case SimtFunction::Max:
        case SimtFunction::Min:
            return kInteger || (is_float(kElement<T>) && bits_of(kElement<T>) >= 16 && sizeof(T) <= 4);
        default:
            return kInteger || (is_float(kElement<T>) && sizeof(T) == 4);
    }
}

template <SimtFunction kFunction, typename T>
T atomic(const volatile void* address, T value, T expected = {}) {
    static_assert(has_atomic<kFunction, T>(), "[unsupported] this atomic does not take the type; use a 32-bit integer");
    return operate<SimtCode::Atomic, kFunction, T>(address_of(address), value, to_word(expected));
}

// A wide vector takes several accesses.
template <SimtCode kCode, std::uint8_t kFlags, typename T>
T access(const volatile void* address, T value) {
    using Piece = Word<alignof(T)>;
    struct Pieces {
        Piece at[sizeof(T) / sizeof(Piece)];
    } pieces = __builtin_bit_cast(Pieces, value);
#pragma unroll
    for (unsigned i = 0; i < sizeof(T) / sizeof(Piece); ++i) {
        pieces.at[i] =
            operate<kCode, SimtFunction::None, Piece, kFlags>(address_of(address) + i * sizeof(Piece), pieces.at[i]);
    }
    return __builtin_bit_cast(T, pieces);
}

template <typename T>
T take_from_lane(T value, std::uint32_t from) {
    static_assert(sizeof(T) <= 8, "[unsupported] a shuffle moves 8 bytes at most; shuffle the members one by one");
    return operate<SimtCode::Shuffle, SimtFunction::None, T>(from, value);
}

// The lane's place within its group of `width`.
inline std::uint32_t place_in_group(std::int32_t width) {
    if (width <= 0 || width > warpSize || (width & (width - 1)) != 0) {
        port::fail(isa::Rule::Parameter, "pass 1, 2, 4, 8, 16 or 32", "a shuffle has width = %d", width);
    }
    return lane() & (width - 1);
}

constexpr std::uint8_t kPastCache = SimtOperation::kUncached | SimtOperation::kCoherent;

inline bool lies_in(Space space, const void* pointer) { return port::operand_at(pointer, {}).space == space; }

}  // namespace ascsim::simt

inline void asc_syncthreads() { ascsim::simt::operate<ascsim::isa::SimtCode::Barrier>(); }
inline void asc_threadfence_block() { ascsim::simt::operate<ascsim::isa::SimtCode::Fence>(); }
inline void asc_threadfence() {
    using namespace ascsim::simt;
    operate<SimtCode::Fence, SimtFunction::None, std::uint64_t, SimtOperation::kDeviceWide>();
}
inline void asc_nop() { ascsim::simt::operate<ascsim::isa::SimtCode::Nop>(); }

inline std::int32_t laneid() { return static_cast<std::int32_t>(ascsim::simt::lane()); }
inline std::int32_t lanemask_eq() { return static_cast<std::int32_t>(1U << laneid()); }
inline std::int32_t lanemask_lt() { return static_cast<std::int32_t>((1U << laneid()) - 1); }
inline std::int32_t lanemask_le() { return lanemask_lt() | lanemask_eq(); }
inline std::int32_t lanemask_gt() { return ~lanemask_le(); }
inline std::int32_t lanemask_ge() { return ~lanemask_lt(); }

inline std::uint32_t asc_ballot(std::int32_t predicate) {
    using namespace ascsim::simt;
    return operate<SimtCode::Ballot, SimtFunction::None, std::uint32_t>(0, predicate);
}
inline std::uint32_t asc_activemask() { return asc_ballot(1); }
inline std::int32_t asc_any(std::int32_t predicate) { return asc_ballot(predicate) != 0; }
inline std::int32_t asc_all(std::int32_t predicate) { return asc_ballot(predicate == 0) == 0; }

template <typename T>
T asc_shfl(T value, std::int32_t source, std::int32_t width = warpSize) {
    using namespace ascsim::simt;
    return take_from_lane(value, lane() - place_in_group(width) + (source & (width - 1)));
}
template <typename T>
T asc_shfl_up(T value, std::uint32_t delta, std::int32_t width = warpSize) {
    using namespace ascsim::simt;
    return take_from_lane(value, lane() - (delta <= place_in_group(width) ? delta : 0));
}
template <typename T>
T asc_shfl_down(T value, std::uint32_t delta, std::int32_t width = warpSize) {
    using namespace ascsim::simt;
    return take_from_lane(value, lane() + (delta < width - place_in_group(width) ? delta : 0));
}
template <typename T>
T asc_shfl_xor(T value, std::int32_t mask, std::int32_t width = warpSize) {
    using namespace ascsim::simt;
    const std::uint32_t partner = lane() ^ mask;
    return take_from_lane(value, partner < lane() - place_in_group(width) + width ? partner : lane());
}

// Narrow integers are promoted, as they are by the vendor's overloads.
#define ASCSIM_REDUCE(name, function)                                                                                \
    template <typename T, typename Wide = std::conditional_t<std::is_integral_v<T> && sizeof(T) < 4, int, T>>        \
    Wide asc_reduce_##name(T value) {                                                                                \
        using namespace ascsim::simt;                                                                                \
        static_assert(std::is_same_v<T, half> || (std::is_arithmetic_v<T> && sizeof(T) <= 4),                        \
                      "[unsupported] a warp reduces int32_t, uint32_t, float and half; use asc_shfl_xor in a loop"); \
        return operate<SimtCode::Reduce, SimtFunction::function, Wide>(0, value);                                    \
    }
ASCSIM_REDUCE(add, Add)
ASCSIM_REDUCE(max, Max)
ASCSIM_REDUCE(min, Min)
#undef ASCSIM_REDUCE

#define ASCSIM_ATOMIC(name, function)                                                     \
    template <typename T>                                                                 \
    std::remove_cv_t<T> asc_atomic_##name(T* address, ascsim::simt::Plain<T> value) {     \
        return ascsim::simt::atomic<ascsim::isa::SimtFunction::function>(address, value); \
    }
ASCSIM_ATOMIC(add, Add)
ASCSIM_ATOMIC(sub, Subtract)
ASCSIM_ATOMIC(exch, Exchange)
ASCSIM_ATOMIC(max, Max)
ASCSIM_ATOMIC(min, Min)
ASCSIM_ATOMIC(inc, Increment)
ASCSIM_ATOMIC(dec, Decrement)
ASCSIM_ATOMIC(and, And)
ASCSIM_ATOMIC(or, Or)
ASCSIM_ATOMIC(xor, Xor)
#undef ASCSIM_ATOMIC

template <typename T>
std::remove_cv_t<T> asc_atomic_cas(T* address, ascsim::simt::Plain<T> expected, ascsim::simt::Plain<T> value) {
    return ascsim::simt::atomic<ascsim::isa::SimtFunction::CompareAndSwap>(address, value, expected);
}

template <typename T>
std::remove_cv_t<T> asc_ldcg(T* address) {
    return ascsim::simt::access<ascsim::isa::SimtCode::Load, ascsim::simt::kPastCache>(address, std::remove_cv_t<T>{});
}
template <typename T>
std::remove_cv_t<T> asc_ldca(T* address) {
    return ascsim::simt::access<ascsim::isa::SimtCode::Load, 0>(address, std::remove_cv_t<T>{});
}
template <typename T>
void asc_stcg(T* address, ascsim::simt::Plain<T> value) {
    ascsim::simt::access<ascsim::isa::SimtCode::Store, ascsim::isa::SimtOperation::kUncached>(address, value);
}
template <typename T>
void asc_stwt(T* address, ascsim::simt::Plain<T> value) {
    ascsim::simt::access<ascsim::isa::SimtCode::Store, 0>(address, value);
}

inline void asc_dcci_single(void* address) {
    ascsim::simt::operate<ascsim::isa::SimtCode::Invalidate>(ascsim::simt::address_of(address));
}
inline void asc_dcci_entire(void* /*address*/) { ascsim::simt::operate<ascsim::isa::SimtCode::Invalidate>(); }

inline unsigned int __isGlobal(const void* pointer) { return ascsim::simt::lies_in(ascsim::Space::GM, pointer); }
inline unsigned int __isUbuf(const void* pointer) { return ascsim::simt::lies_in(ascsim::Space::UB, pointer); }
inline unsigned int __isLocal(const void* pointer) {
    return pointer != nullptr && ascsim::simt::lies_in(ascsim::Space::None, pointer);
}
inline std::size_t __cvta_generic_to_global(const void* pointer) { return ascsim::simt::address_of(pointer); }
inline std::size_t __cvta_generic_to_local(const void* pointer) { return ascsim::simt::address_of(pointer); }
inline std::size_t __cvta_generic_to_ubuf(const void* pointer) {
    return static_cast<std::uint32_t>(ascsim::simt::address_of(pointer));
}
inline void* __cvta_global_to_generic(std::size_t address) { return reinterpret_cast<void*>(address); }
inline void* __cvta_local_to_generic(std::size_t address) { return reinterpret_cast<void*>(address); }
inline void* __cvta_ubuf_to_generic(std::size_t address) {
    return reinterpret_cast<void*>(ascsim::port::window_of(ascsim::Space::UB) + address);
}
