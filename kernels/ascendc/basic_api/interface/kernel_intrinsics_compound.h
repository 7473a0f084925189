// The compiler's intrinsics that rectify or narrow the result of their arithmetic.
#pragma once

#include "kernel_intrinsics_repeats.h"
#include "models/isa/families/compound.h"
#include "models/isa/families/elementwise.h"

#pragma ascsim on_demand vaddrelu() vsubrelu() vmaddrelu() vmulconv_* vaddreluconv_* vsubreluconv_*

ASCSIM_RAW_BINARY(vaddrelu, kAddRelu)
ASCSIM_RAW_BINARY(vsubrelu, kSubRelu)
ASCSIM_RAW_BINARY(vmaddrelu, kMulAddRelu)

#define ASCSIM_RAW_PRODUCT(name, To)                                              \
    template <typename = void>                                                    \
    void name(To* dst, const half* a, const half* b, ASCSIM_RAW_BINARY_STRIDES) { \
        ASCSIM_RAW_ISSUE_BINARY(kMulCast);                                        \
    }
ASCSIM_RAW_PRODUCT(vmulconv_f162s8, std::int8_t)
ASCSIM_RAW_PRODUCT(vmulconv_f162u8, std::uint8_t)

// The reference does not say what `h` does.
#define ASCSIM_RAW_NARROWING(name, opcode, From, To)                                      \
    template <typename = void>                                                            \
    void name(To* dst, const From* a, const From* b, ASCSIM_RAW_BINARY_STRIDES, bool h) { \
        if (h) {                                                                          \
            ascsim::port::not_modelled(#name " with h set");                              \
        }                                                                                 \
        ASCSIM_RAW_ISSUE_BINARY(opcode);                                                  \
    }
#define ASCSIM_RAW_NARROWINGS(types, From, To)                         \
    ASCSIM_RAW_NARROWING(vaddreluconv_##types, kAddReluCast, From, To) \
    ASCSIM_RAW_NARROWING(vsubreluconv_##types, kSubReluCast, From, To)
ASCSIM_RAW_NARROWINGS(f322f16, float, half)
ASCSIM_RAW_NARROWINGS(f162s8, half, std::int8_t)
ASCSIM_RAW_NARROWINGS(s162s8, std::int16_t, std::int8_t)
