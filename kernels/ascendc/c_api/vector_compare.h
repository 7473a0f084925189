// The C API's comparisons and selection on UB.
#pragma once

#include "c_api/vector_forms.h"

#pragma ascsim on_demand asc_eq* asc_ne asc_ne_* asc_lt* asc_le asc_le_* asc_gt* asc_ge asc_ge_* asc_select*
#pragma ascsim on_demand asc_set_cmp_mask asc_get_cmp_mask

namespace ascsim::api::c {

// Every repeat uses the bits of the compare mask.
template <typename T>
VectorCall selection(T* dst, const T* a, const T* b) {
    return {isa::kSelect, {ub(dst), ub(a), ub(b), {}, isa::special_register(isa::kCompareMask)}, 0, isa::kSameBits};
}

inline AscendC::LocalTensor<std::uint8_t> bits_at(const void* pointer) {
    return AscendC::LocalTensor<std::uint8_t>(LocalView{ub(pointer)});
}

}  // namespace ascsim::api::c

namespace ascsim::api::c_calls {

// Without a destination, one repeat is compared into the compare mask, whatever `repeats` says.
#define ASCSIM_C_COMPARISON(name, mode)                                                                                \
    ASCSIM_C_FORMS(name, k2201, (typename T, ASCSIM_C_VECTOR), (const T* a, const T* b, ASCSIM_RAW_BINARY_STRIDES),    \
                   repeats = 1;                                                                                        \
                   issue_vector({isa::kCompareToMask,                                                                  \
                                 {isa::special_register(isa::kCompareMask), c::ub(a), c::ub(b)},                       \
                                 0,                                                                                    \
                                 compare_variant<T>(AscendC::CMPMODE::mode) | isa::kKeepsOtherBits},                   \
                                nullptr, ASCSIM_RAW_BINARY_REPEATS))                                                   \
    ASCSIM_C_FORMS(                                                                                                    \
        name, k2201, (typename T, ASCSIM_C_VECTOR),                                                                    \
        (std::uint8_t* dst, const T* a, const T* b, ASCSIM_RAW_BINARY_STRIDES),                                        \
        issue_compare(                                                                                                 \
            {isa::kCompare, {c::ub(dst), c::ub(a), c::ub(b)}, 0, compare_variant<T>(AscendC::CMPMODE::mode)}, nullptr, \
            ASCSIM_RAW_BINARY_REPEATS))                                                                                \
    ASCSIM_C_FORMS(name##_scalar, k2201, (typename T, ASCSIM_C_VECTOR),                                                \
                   (std::uint8_t* dst, const T* src, ScalarOf<T> value, ASCSIM_RAW_STRIDES),                           \
                   issue_compare({isa::kCompareScalar,                                                                 \
                                  {c::ub(dst), c::ub(src)},                                                            \
                                  bits_in(value),                                                                      \
                                  compare_variant<T>(AscendC::CMPMODE::mode)},                                         \
                                 ASCSIM_RAW_REPEATS(name##_scalar)))
ASCSIM_C_COMPARISON(asc_eq, EQ)
ASCSIM_C_COMPARISON(asc_ne, NE)
ASCSIM_C_COMPARISON(asc_lt, LT)
ASCSIM_C_COMPARISON(asc_le, LE)
ASCSIM_C_COMPARISON(asc_gt, GT)
ASCSIM_C_COMPARISON(asc_ge, GE)

ASCSIM_C_TWO_SOURCES(asc_select, (typename T), (T * dst, const T* a, const T* b), (c::selection(dst, a, b)))
ASCSIM_C_FORM(asc_set_cmp_mask, k2201, (ASCSIM_C_VECTOR), (const void* src), AscendC::SetCmpMask(c::bits_at(src)))
ASCSIM_C_FORM(asc_get_cmp_mask, k2201, (ASCSIM_C_VECTOR), (void* dst), AscendC::GetCmpMask(c::bits_at(dst)))

}  // namespace ascsim::api::c_calls
