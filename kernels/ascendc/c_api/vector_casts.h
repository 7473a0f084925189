// The C API's conversions on UB, and the scale register that some of them use.
#pragma once

#include "c_api/vector_forms.h"

#pragma ascsim on_demand asc_float2* asc_half2* asc_bfloat162* asc_int* asc_uint82half* asc_deq_* asc_vdeq_*
#pragma ascsim on_demand asc_set_deq_scale

namespace ascsim::api::c {

// The call orders its own stores into the table before the vector pipe reads it.
inline void set_scales(std::uint64_t* table, const AscendC::VdeqInfo& scales) {
    isa::Operand place = ub(table);
    if (place.tensor_begin == place.tensor_end) {
        place.tensor_begin = static_cast<std::uint32_t>(place.address);
        place.tensor_end = place.tensor_begin + ASC_VDEQ_SIZE * sizeof *table;
    }
    place.flags = isa::Operand::kTensor;
    set_scale_table(place, scales);
}

}  // namespace ascsim::api::c

namespace ascsim::api::c_calls {

#define ASCSIM_C_CAST(name, From, To, mode)                                   \
    ASCSIM_C_ONE_SOURCE(name, (typename = void), (To * dst, const From* src), \
                        (cast_call(c::ub(dst), c::ub(src), AscendC::RoundMode::mode)))
#define ASCSIM_C_ROUNDED(name, From, To)            \
    ASCSIM_C_CAST(name##_rn, From, To, CAST_RINT)   \
    ASCSIM_C_CAST(name##_rna, From, To, CAST_ROUND) \
    ASCSIM_C_CAST(name##_rd, From, To, CAST_FLOOR)  \
    ASCSIM_C_CAST(name##_ru, From, To, CAST_CEIL)   \
    ASCSIM_C_CAST(name##_rz, From, To, CAST_TRUNC)
#define ASCSIM_C_PLAIN(name, From, To) ASCSIM_C_CAST(name, From, To, CAST_NONE)
#define ASCSIM_C_EITHER(name, From, To) ASCSIM_C_PLAIN(name, From, To) ASCSIM_C_ROUNDED(name, From, To)

ASCSIM_C_ROUNDED(asc_float2float, float, float)
ASCSIM_C_EITHER(asc_float2half, float, half)
ASCSIM_C_CAST(asc_float2half_ro, float, half, CAST_ODD)
ASCSIM_C_ROUNDED(asc_float2bfloat16, float, bfloat16_t)
ASCSIM_C_ROUNDED(asc_float2int16, float, std::int16_t)
ASCSIM_C_ROUNDED(asc_float2int32, float, std::int32_t)
ASCSIM_C_ROUNDED(asc_float2int64, float, std::int64_t)
ASCSIM_C_PLAIN(asc_half2float, half, float)
ASCSIM_C_EITHER(asc_half2int4, half, int4b_t)
ASCSIM_C_EITHER(asc_half2int8, half, std::int8_t)
ASCSIM_C_EITHER(asc_half2uint8, half, std::uint8_t)
ASCSIM_C_ROUNDED(asc_half2int16, half, std::int16_t)
ASCSIM_C_ROUNDED(asc_half2int32, half, std::int32_t)
ASCSIM_C_PLAIN(asc_bfloat162float, bfloat16_t, float)
ASCSIM_C_ROUNDED(asc_bfloat162int32, bfloat16_t, std::int32_t)
ASCSIM_C_PLAIN(asc_int42half, int4b_t, half)
ASCSIM_C_PLAIN(asc_int82half, std::int8_t, half)
ASCSIM_C_PLAIN(asc_uint82half, std::uint8_t, half)
ASCSIM_C_EITHER(asc_int162half, std::int16_t, half)
ASCSIM_C_PLAIN(asc_int162float, std::int16_t, float)
ASCSIM_C_EITHER(asc_int322float, std::int32_t, float)
ASCSIM_C_PLAIN(asc_int322int16, std::int32_t, std::int16_t)
ASCSIM_C_PLAIN(asc_int322int64, std::int32_t, std::int64_t)
ASCSIM_C_ROUNDED(asc_int642float, std::int64_t, float)
ASCSIM_C_PLAIN(asc_int642int32, std::int64_t, std::int32_t)
ASCSIM_C_PLAIN(asc_deq_int322half, std::int32_t, half)

#define ASCSIM_C_DEQUANTISE(name, from_table, upper_half)                       \
    ASCSIM_C_ONE_SOURCE(name, (typename T), (T * dst, const std::int16_t* src), \
                        (dequant_call(c::ub(dst), c::ub(src), from_table, upper_half)))
ASCSIM_C_DEQUANTISE(asc_deq_int162b8_l, false, false)
ASCSIM_C_DEQUANTISE(asc_deq_int162b8_h, false, true)
ASCSIM_C_DEQUANTISE(asc_vdeq_int162b8_l, true, false)
ASCSIM_C_DEQUANTISE(asc_vdeq_int162b8_h, true, true)

ASCSIM_C_SCALAR(void, asc_set_deq_scale, k2201, (half scale), set_scale(bits_in(scale)))
ASCSIM_C_SCALAR(void, asc_set_deq_scale, k2201, (float scale, std::int16_t offset, bool is_signed),
                set_scale(scale_word(scale, offset, is_signed)))
ASCSIM_C_SCALAR(void, asc_set_deq_scale, k2201,
                (std::uint64_t* table, const float* scales, const std::int16_t* offsets, const bool* signs),
                c::set_scales(table, {scales, offsets, signs}))

}  // namespace ascsim::api::c_calls
