// The C API's conversions between registers. A name is the pair of types, its rounding, `_sat` if it saturates, and
// `_v2` to `_v4` for the second to fourth narrow element of each wide lane.
#pragma once

#include "c_api/registers.h"

#pragma ascsim on_demand asc_float2* asc_half2* asc_bfloat162* asc_int* asc_uint* asc_e1m2x22* asc_e2m1x22* asc_e4m32*
#pragma ascsim on_demand asc_e5m22* asc_hif82*

namespace ascsim::api::c {

template <typename U, typename V>
ASCSIM_REG_CALL void convert(U& dst, const V& src, const vector_bool& mask, AscendC::RoundMode mode,
                             isa::Saturation saturation, int part) {
    micro(
        form_of(MicroCode::Cast, kTypeIn<U>, saturation,
                mode == AscendC::RoundMode::CAST_HYBRID ? MicroForm::kHybrid : 0, kTypeIn<V>, part, rounding_of(mode)),
        dst, kNone, src, kNone, kNone, mask);
}

}  // namespace ascsim::api::c

namespace ascsim::api::c_calls {

#define ASCSIM_C_PART(name, From, To, mode, saturation, part)                                        \
    template <typename = void>                                                                       \
    ASCSIM_REG_CALL void name(vector_##To& dst, const vector_##From& src, const vector_bool& mask) { \
        c::convert(dst, src, mask, AscendC::RoundMode::mode, isa::Saturation::saturation, part);     \
    }

// By how many times wider one type is than the other.
#define ASCSIM_C_PARTS1(name, ...) ASCSIM_C_PART(name, __VA_ARGS__, 0)
#define ASCSIM_C_PARTS2(name, ...) ASCSIM_C_PARTS1(name, __VA_ARGS__) ASCSIM_C_PART(name##_v2, __VA_ARGS__, 1)
#define ASCSIM_C_PARTS4(name, ...) \
    ASCSIM_C_PARTS2(name, __VA_ARGS__) ASCSIM_C_PART(name##_v3, __VA_ARGS__, 2) ASCSIM_C_PART(name##_v4, __VA_ARGS__, 3)

// By whether a value can overflow.
#define ASCSIM_C_FITS(name, parts, ...) ASCSIM_C_PARTS##parts(name, __VA_ARGS__, Unstated)
#define ASCSIM_C_SATURATES(name, parts, ...) \
    ASCSIM_C_PARTS##parts(name, __VA_ARGS__, Off) ASCSIM_C_PARTS##parts(name##_sat, __VA_ARGS__, On)

// By its roundings.
#define ASCSIM_C_EXACT(name, range, ...) ASCSIM_C_##range(name, __VA_ARGS__, CAST_NONE)
#define ASCSIM_C_ROUNDS(name, range, ...)                                                                        \
    ASCSIM_C_##range(name##_rn, __VA_ARGS__, CAST_RINT) ASCSIM_C_##range(name##_rna, __VA_ARGS__, CAST_ROUND)    \
        ASCSIM_C_##range(name##_rd, __VA_ARGS__, CAST_FLOOR) ASCSIM_C_##range(name##_ru, __VA_ARGS__, CAST_CEIL) \
            ASCSIM_C_##range(name##_rz, __VA_ARGS__, CAST_TRUNC)

ASCSIM_C_ROUNDS(asc_float2half, SATURATES, 2, float, half)
ASCSIM_C_SATURATES(asc_float2half_ro, 2, float, half, CAST_ODD)
ASCSIM_C_ROUNDS(asc_float2bfloat16, SATURATES, 2, float, bfloat16_t)
ASCSIM_C_SATURATES(asc_float2e4m3_rn, 4, float, fp8_e4m3fn_t, CAST_RINT)
ASCSIM_C_SATURATES(asc_float2e5m2_rn, 4, float, fp8_e5m2_t, CAST_RINT)
ASCSIM_C_SATURATES(asc_float2hif8_rna, 4, float, hifloat8_t, CAST_ROUND)
ASCSIM_C_SATURATES(asc_float2hif8_rh, 4, float, hifloat8_t, CAST_HYBRID)
ASCSIM_C_ROUNDS(asc_float2int16, SATURATES, 2, float, int16_t)
ASCSIM_C_ROUNDS(asc_float2int32, SATURATES, 1, float, int32_t)
ASCSIM_C_ROUNDS(asc_float2int64, SATURATES, 2, float, int64_t)

ASCSIM_C_EXACT(asc_half2float, FITS, 2, half, float)
ASCSIM_C_ROUNDS(asc_half2bfloat16, FITS, 1, half, bfloat16_t)
ASCSIM_C_SATURATES(asc_half2hif8_rna, 2, half, hifloat8_t, CAST_ROUND)
ASCSIM_C_SATURATES(asc_half2hif8_rh, 2, half, hifloat8_t, CAST_HYBRID)
ASCSIM_C_ROUNDS(asc_half2int4x2, SATURATES, 4, half, int4x2_t)
ASCSIM_C_ROUNDS(asc_half2int8, SATURATES, 2, half, int8_t)
ASCSIM_C_ROUNDS(asc_half2uint8, SATURATES, 2, half, uint8_t)
ASCSIM_C_ROUNDS(asc_half2int16, SATURATES, 1, half, int16_t)
ASCSIM_C_ROUNDS(asc_half2int32, FITS, 2, half, int32_t)

ASCSIM_C_EXACT(asc_bfloat162float, FITS, 2, bfloat16_t, float)
ASCSIM_C_ROUNDS(asc_bfloat162half, SATURATES, 1, bfloat16_t, half)
ASCSIM_C_ROUNDS(asc_bfloat162int32, SATURATES, 2, bfloat16_t, int32_t)
ASCSIM_C_ROUNDS(asc_bfloat162e1m2x2, FITS, 4, bfloat16_t, fp4x2_e1m2_t)
ASCSIM_C_ROUNDS(asc_bfloat162e2m1x2, FITS, 4, bfloat16_t, fp4x2_e2m1_t)

ASCSIM_C_EXACT(asc_e1m2x22bfloat16, FITS, 4, fp4x2_e1m2_t, bfloat16_t)
ASCSIM_C_EXACT(asc_e2m1x22bfloat16, FITS, 4, fp4x2_e2m1_t, bfloat16_t)
ASCSIM_C_EXACT(asc_e4m32float, FITS, 4, fp8_e4m3fn_t, float)
ASCSIM_C_EXACT(asc_e5m22float, FITS, 4, fp8_e5m2_t, float)
ASCSIM_C_EXACT(asc_hif82float, FITS, 4, hifloat8_t, float)
ASCSIM_C_EXACT(asc_hif82half, FITS, 2, hifloat8_t, half)

ASCSIM_C_EXACT(asc_int4x22int16, FITS, 4, int4x2_t, int16_t)
ASCSIM_C_EXACT(asc_int4x22half, FITS, 4, int4x2_t, half)
ASCSIM_C_EXACT(asc_int4x22bfloat16, FITS, 4, int4x2_t, bfloat16_t)
ASCSIM_C_EXACT(asc_int82int16, FITS, 2, int8_t, int16_t)
ASCSIM_C_EXACT(asc_int82int32, FITS, 4, int8_t, int32_t)
ASCSIM_C_EXACT(asc_int82half, FITS, 2, int8_t, half)
ASCSIM_C_EXACT(asc_uint82uint16, FITS, 2, uint8_t, uint16_t)
ASCSIM_C_EXACT(asc_uint82uint32, FITS, 4, uint8_t, uint32_t)
ASCSIM_C_EXACT(asc_uint82half, FITS, 2, uint8_t, half)
ASCSIM_C_EXACT(asc_int162uint8, SATURATES, 2, int16_t, uint8_t)
ASCSIM_C_EXACT(asc_int162int32, FITS, 2, int16_t, int32_t)
ASCSIM_C_EXACT(asc_int162uint32, FITS, 2, int16_t, uint32_t)
ASCSIM_C_ROUNDS(asc_int162half, FITS, 1, int16_t, half)
ASCSIM_C_EXACT(asc_int162float, FITS, 2, int16_t, float)
ASCSIM_C_EXACT(asc_uint162uint8, SATURATES, 2, uint16_t, uint8_t)
ASCSIM_C_EXACT(asc_uint162uint32, FITS, 2, uint16_t, uint32_t)
ASCSIM_C_EXACT(asc_int322uint8, SATURATES, 4, int32_t, uint8_t)
ASCSIM_C_EXACT(asc_int322int16, SATURATES, 2, int32_t, int16_t)
ASCSIM_C_EXACT(asc_int322uint16, SATURATES, 2, int32_t, uint16_t)
ASCSIM_C_EXACT(asc_int322int64, FITS, 2, int32_t, int64_t)
ASCSIM_C_ROUNDS(asc_int322float, FITS, 1, int32_t, float)
ASCSIM_C_EXACT(asc_uint322uint8, SATURATES, 4, uint32_t, uint8_t)
ASCSIM_C_EXACT(asc_uint322int16, SATURATES, 2, uint32_t, int16_t)
ASCSIM_C_EXACT(asc_uint322uint16, SATURATES, 2, uint32_t, uint16_t)
ASCSIM_C_EXACT(asc_int642int32, SATURATES, 2, int64_t, int32_t)
ASCSIM_C_ROUNDS(asc_int642float, FITS, 2, int64_t, float)

}  // namespace ascsim::api::c_calls
