// How a row of the C API's tables becomes a function, and how its pointers become operands.
#pragma once

#include "c_api/configs.h"
#include "c_api/runtime.h"
#include "kernel_basic_api.h"

namespace ascsim::api::c {

#ifdef ASCSIM_ARCH
constexpr isa::InstructionSets kTarget = isa::instruction_set(ASCSIM_ARCH).bit;
#else
constexpr isa::InstructionSets kTarget = isa::k2201;
#endif
// Some signatures mean one thing on architecture 3510, and another before it.
constexpr bool kIs3510 = kTarget == isa::k3510;

inline void drain() { AscendC::PipeBarrier<PIPE_ALL>(); }

// Memory without a type moves as bytes, and a double as its bits.
template <typename T>
constexpr DataType kElement = std::is_same_v<std::remove_cv_t<T>, double> ? DataType::UInt64 : type_of<T>();
template <>
inline constexpr DataType kElement<void> = DataType::UInt8;

#define ASCSIM_C_MEMORY(name, space)                                            \
    template <typename T>                                                       \
    isa::Operand name(const volatile T* pointer, DataType type = kElement<T>) { \
        return locate(pointer, Space::space, type);                             \
    }
ASCSIM_C_MEMORY(gm, GM)
ASCSIM_C_MEMORY(ub, UB)
ASCSIM_C_MEMORY(l1, L1)
ASCSIM_C_MEMORY(l0a, L0A)
ASCSIM_C_MEMORY(l0b, L0B)
ASCSIM_C_MEMORY(l0c, L0C)
ASCSIM_C_MEMORY(fb, FB)
#undef ASCSIM_C_MEMORY

// The units subtract a scalar by adding its negative. The least integer is its own.
template <typename T>
T negated(T value) {
    return std::is_integral_v<T> ? static_cast<T>(0 - bits_in(value)) : static_cast<T>(-value);
}

// An address that comes as a number. If it was a pointer, even one divided by its unit, the low bits hold the offset.
constexpr std::uint64_t offset_in(std::uint64_t address) { return address & 0xffffffU; }

}  // namespace ascsim::api::c

// The calls have a namespace of their own, so that their bodies see none of the kernel's names.
namespace ascsim::api::c_calls {}
using namespace ascsim::api::c_calls;

#define ASC_IS_AIC ASCEND_IS_AIC
#define ASC_IS_AIV ASCEND_IS_AIV

// `sets` is k2201, k3510 or kSplitSets: the instruction sets for which the reference lists the call.
#define ASCSIM_C_REQUIRE(name, sets)     \
    if ((isa::sets & c::kTarget) == 0) { \
        c::refuse(name, isa::sets);      \
    }

// A call that the scalar unit answers. The last argument is its value.
#define ASCSIM_C_SCALAR(Result, name, sets, parameters, ...) \
    inline Result name parameters {                          \
        ASCSIM_C_REQUIRE(#name, sets)                        \
        return __VA_ARGS__;                                  \
    }

// A call that gives a pipe work. `head` lists its template parameters, and ends with one of the two below: from that
// the compiler learns which kind of core a kernel needs.
#define ASCSIM_C_VECTOR Space = Space::UB
#define ASCSIM_C_CUBE Space = Space::L1
#define ASCSIM_C_FORM(name, sets, head, parameters, ...) \
    template <ASCSIM_UNWRAP head>                        \
    void name parameters {                               \
        ASCSIM_C_REQUIRE(#name, sets)                    \
        __VA_ARGS__;                                     \
    }
// The same with its twin, which then waits for every pipe.
#define ASCSIM_C_FORMS(name, sets, head, parameters, ...)    \
    ASCSIM_C_FORM(name, sets, head, parameters, __VA_ARGS__) \
    ASCSIM_C_FORM(name##_sync, sets, head, parameters, __VA_ARGS__; c::drain())

// The arguments of a copy in blocks, and the basic API's record of them.
#define ASCSIM_C_GAPS std::uint16_t count, std::uint16_t length, std::uint16_t source_gap, std::uint16_t destination_gap
#define ASCSIM_C_BLOCKS AscendC::DataCopyParams(count, length, source_gap, destination_gap)

// The three calls that put two loops round the bursts of a route's copies.
#define ASCSIM_C_LOOPS(name, route)                                                                                \
    ASCSIM_C_SCALAR(void, asc_set_##name##_loop_size, k3510, (std::uint64_t inner, std::uint64_t outer),           \
                    c::set_loop_sizes(c::Route::route, inner, outer))                                              \
    ASCSIM_C_SCALAR(void, asc_set_##name##_loop1_stride, k3510, (std::uint64_t source, std::uint64_t destination), \
                    c::set_loop_strides(c::Route::route, false, source, destination))                              \
    ASCSIM_C_SCALAR(void, asc_set_##name##_loop2_stride, k3510, (std::uint64_t source, std::uint64_t destination), \
                    c::set_loop_strides(c::Route::route, true, source, destination))

// The arguments of a load of whole fractals before architecture 3510, and the basic API's record of them.
#define ASCSIM_C_FRACTAL_STEPS \
    std::uint16_t first, std::uint8_t repeats, std::uint16_t source_stride, std::uint16_t destination_gap
#define ASCSIM_C_FRACTALS AscendC::LoadData2DParams(first, repeats, source_stride, 0, destination_gap, false, 0)
