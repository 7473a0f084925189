// The type that a number of a tiling key stands for. The vendor's CPU builds lack it, so tests bring their own.
#pragma once

#if defined(ASCSIM_PRODUCT) && !defined(ASCENDC_CPU_DEBUG) && !defined(__CCE_KT_TEST__)
#include "kernel_types.h"
#include "tiling/type_codes.h"

template <int kCode>
struct TypeFromId {
    using type = void;
};

#define ASCSIM_TYPE_FROM_ID(code, Type) \
    template <>                         \
    struct TypeFromId<C_##code> {       \
        using type = Type;              \
    }
ASCSIM_TYPE_FROM_ID(DT_FLOAT, float);
ASCSIM_TYPE_FROM_ID(DT_FLOAT16, half);
ASCSIM_TYPE_FROM_ID(DT_BF16, bfloat16_t);
ASCSIM_TYPE_FROM_ID(DT_DOUBLE, double);
ASCSIM_TYPE_FROM_ID(DT_BOOL, bool);
ASCSIM_TYPE_FROM_ID(DT_INT4, int4b_t);
ASCSIM_TYPE_FROM_ID(DT_INT8, std::int8_t);
ASCSIM_TYPE_FROM_ID(DT_INT16, std::int16_t);
ASCSIM_TYPE_FROM_ID(DT_INT32, std::int32_t);
ASCSIM_TYPE_FROM_ID(DT_INT64, std::int64_t);
ASCSIM_TYPE_FROM_ID(DT_UINT8, std::uint8_t);
ASCSIM_TYPE_FROM_ID(DT_UINT16, std::uint16_t);
ASCSIM_TYPE_FROM_ID(DT_UINT32, std::uint32_t);
ASCSIM_TYPE_FROM_ID(DT_UINT64, std::uint64_t);
ASCSIM_TYPE_FROM_ID(DT_COMPLEX32, complex32);
ASCSIM_TYPE_FROM_ID(DT_COMPLEX64, complex64);
ASCSIM_TYPE_FROM_ID(DT_HIFLOAT8, hifloat8_t);
ASCSIM_TYPE_FROM_ID(DT_FLOAT8_E5M2, fp8_e5m2_t);
ASCSIM_TYPE_FROM_ID(DT_FLOAT8_E4M3FN, fp8_e4m3fn_t);
ASCSIM_TYPE_FROM_ID(DT_FLOAT8_E8M0, fp8_e8m0_t);
ASCSIM_TYPE_FROM_ID(DT_FLOAT4_E2M1, fp4x2_e2m1_t);
ASCSIM_TYPE_FROM_ID(DT_FLOAT4_E1M2, fp4x2_e1m2_t);
#endif
