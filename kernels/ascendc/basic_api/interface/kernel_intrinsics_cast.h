// The compiler's intrinsics that convert between element types.
#pragma once

#include "kernel_intrinsics_repeats.h"
#include "kernel_operator_vec_vconv_intf.h"

#pragma ascsim on_demand vconv_* set_deqscale

namespace ascsim::api {

// A pointer to 4-bit integers has no type.
template <typename T>
using ElementOf = std::conditional_t<std::is_void_v<T>, int4b_t, T>;

template <typename To, typename From>
VectorCall raw_cast(To* dst, const From* src, AscendC::RoundMode mode) {
    return cast_call(raw_place(static_cast<ElementOf<To>*>(dst)), raw_place(static_cast<const ElementOf<From>*>(src)),
                     mode);
}

}  // namespace ascsim::api

// A conversion is named by its two types, then by a letter for its rounding.
#define ASCSIM_RAW_CAST(name, From, To, kMode)                                                \
    template <typename = void>                                                                \
    void vconv_##name(To* dst, const From* src, ASCSIM_RAW_STRIDES) {                         \
        ascsim::api::issue_vector(ascsim::api::raw_cast(dst, src, AscendC::RoundMode::kMode), \
                                  ASCSIM_RAW_REPEATS(vconv_##name));                          \
    }
#define ASCSIM_RAW_ROUNDINGS(name, From, To)       \
    ASCSIM_RAW_CAST(name##r, From, To, CAST_RINT)  \
    ASCSIM_RAW_CAST(name##a, From, To, CAST_ROUND) \
    ASCSIM_RAW_CAST(name##f, From, To, CAST_FLOOR) \
    ASCSIM_RAW_CAST(name##c, From, To, CAST_CEIL)  \
    ASCSIM_RAW_CAST(name##z, From, To, CAST_TRUNC)
ASCSIM_RAW_CAST(f162f32, half, float, CAST_NONE)
ASCSIM_RAW_CAST(bf162f32, bfloat16_t, float, CAST_NONE)
ASCSIM_RAW_CAST(s82f16, std::int8_t, half, CAST_NONE)
ASCSIM_RAW_CAST(u82f16, std::uint8_t, half, CAST_NONE)
ASCSIM_RAW_CAST(s162f32, std::int16_t, float, CAST_NONE)
ASCSIM_RAW_CAST(f322f16, float, half, CAST_NONE)
ASCSIM_RAW_CAST(f162s8, half, std::int8_t, CAST_NONE)
ASCSIM_RAW_CAST(f162u8, half, std::uint8_t, CAST_NONE)
ASCSIM_RAW_CAST(f162s4, half, void, CAST_NONE)
ASCSIM_RAW_CAST(s162f16, std::int16_t, half, CAST_NONE)
ASCSIM_RAW_CAST(s322f32, std::int32_t, float, CAST_NONE)
ASCSIM_RAW_CAST(s42f16, void, half, CAST_NONE)
ASCSIM_RAW_CAST(s322s16, std::int32_t, std::int16_t, CAST_NONE)
ASCSIM_RAW_CAST(s322s64, std::int32_t, std::int64_t, CAST_NONE)
ASCSIM_RAW_CAST(s642s32, std::int64_t, std::int32_t, CAST_NONE)
ASCSIM_RAW_CAST(deq, std::int32_t, half, CAST_NONE)
ASCSIM_RAW_CAST(f322f16o, float, half, CAST_ODD)
ASCSIM_RAW_ROUNDINGS(f322f32, float, float)
ASCSIM_RAW_ROUNDINGS(f322f16, float, half)
ASCSIM_RAW_ROUNDINGS(f322bf16, float, bfloat16_t)
ASCSIM_RAW_ROUNDINGS(f322s64, float, std::int64_t)
ASCSIM_RAW_ROUNDINGS(f322s32, float, std::int32_t)
ASCSIM_RAW_ROUNDINGS(f322s16, float, std::int16_t)
ASCSIM_RAW_ROUNDINGS(f162s32, half, std::int32_t)
ASCSIM_RAW_ROUNDINGS(f162s16, half, std::int16_t)
ASCSIM_RAW_ROUNDINGS(f162s8, half, std::int8_t)
ASCSIM_RAW_ROUNDINGS(f162u8, half, std::uint8_t)
ASCSIM_RAW_ROUNDINGS(f162s4, half, void)
ASCSIM_RAW_ROUNDINGS(bf162s32, bfloat16_t, std::int32_t)
ASCSIM_RAW_ROUNDINGS(s162f16, std::int16_t, half)
ASCSIM_RAW_ROUNDINGS(s322f32, std::int32_t, float)
ASCSIM_RAW_ROUNDINGS(s642f32, std::int64_t, float)

// The factor of vconv_deq.
inline void set_deqscale(half scale) { AscendC::SetDeqScale(scale); }
