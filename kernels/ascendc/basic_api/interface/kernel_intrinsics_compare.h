// The compiler's intrinsics that compare and select.
#pragma once

#include "kernel_intrinsics_repeats.h"
#include "kernel_operator_vec_cmpsel_intf.h"

#pragma ascsim on_demand vcmp_eq() vcmp_ne() vcmp_lt() vcmp_gt() vcmp_le() vcmp_ge()
#pragma ascsim on_demand vcmpv_eq() vcmpv_ne() vcmpv_lt() vcmpv_gt() vcmpv_le() vcmpv_ge()
#pragma ascsim on_demand vcmpvs_eq() vcmpvs_ne() vcmpvs_lt() vcmpvs_gt() vcmpvs_le() vcmpvs_ge() vsel()
#pragma ascsim on_demand set_cmpmask() get_cmpmask()

namespace ascsim::api {

// The operands of `call` are the three pointers of vsel.
void raw_select(VectorCall call, std::uint8_t mode, std::uint8_t repeats, const Strides& strides);

template <typename T>
VectorCall raw_mask_compare(const T* a, const T* b, AscendC::CMPMODE mode) {
    VectorCall call =
        compare_call(isa::kCompareToMask, isa::special_register(isa::kCompareMask), raw_tensor(a), raw_tensor(b), mode);
    call.variant |= isa::kKeepsOtherBits;
    return call;
}

}  // namespace ascsim::api

// The bits are packed, whatever the destination's strides are.
#define ASCSIM_RAW_COMPARISONS(suffix, kMode)                                                                         \
    template <typename T>                                                                                             \
    void vcmp_##suffix(const T* a, const T* b, ASCSIM_RAW_BINARY_STRIDES) {                                           \
        if (repeats > 1) {                                                                                            \
            ascsim::port::not_modelled("vcmp_" #suffix " with more than one repeat");                                 \
        }                                                                                                             \
        ascsim::api::issue_vector(ascsim::api::raw_mask_compare(a, b, AscendC::CMPMODE::kMode), nullptr,              \
                                  ASCSIM_RAW_BINARY_REPEATS);                                                         \
    }                                                                                                                 \
    template <typename T>                                                                                             \
    void vcmpv_##suffix(std::uint8_t* dst, const T* a, const T* b, ASCSIM_RAW_BINARY_STRIDES) {                       \
        ascsim::api::issue_compare(                                                                                   \
            ascsim::api::compare_call(ascsim::isa::kCompare, ascsim::api::raw_place(dst), ascsim::api::raw_tensor(a), \
                                      ascsim::api::raw_tensor(b), AscendC::CMPMODE::kMode),                           \
            nullptr, ASCSIM_RAW_BINARY_REPEATS);                                                                      \
    }                                                                                                                 \
    template <typename T>                                                                                             \
    void vcmpvs_##suffix(std::uint8_t* dst, const T* src, ascsim::api::ScalarOf<T> scalar, ASCSIM_RAW_STRIDES) {      \
        ascsim::api::issue_compare(                                                                                   \
            ascsim::api::compares_call(ascsim::api::raw_place(dst), ascsim::api::raw_tensor(src), scalar,             \
                                       AscendC::CMPMODE::kMode, {}),                                                  \
            ASCSIM_RAW_REPEATS(vcmpvs_##suffix));                                                                     \
    }
ASCSIM_RAW_COMPARISONS(eq, EQ)
ASCSIM_RAW_COMPARISONS(ne, NE)
ASCSIM_RAW_COMPARISONS(lt, LT)
ASCSIM_RAW_COMPARISONS(gt, GT)
ASCSIM_RAW_COMPARISONS(le, LE)
ASCSIM_RAW_COMPARISONS(ge, GE)

inline void set_cmpmask(const void* src) {
    AscendC::SetCmpMask(ascsim::api::raw_tensor(static_cast<const std::uint8_t*>(src)));
}
inline void get_cmpmask(void* dst) { AscendC::GetCmpMask(ascsim::api::raw_tensor(static_cast<std::uint8_t*>(dst))); }

// The compare mask holds the bits in mode 0, and their address in mode 2. In mode 1 it holds a scalar that takes the
// place of the second source, and `b` points to the bits.
template <typename T>
void vsel(T* dst, const T* a, const void* b, ASCSIM_RAW_BINARY_STRIDES, std::uint8_t mode = 0) {
    ascsim::api::raw_select(
        {ascsim::isa::kSelect,
         {ascsim::api::raw_place(dst), ascsim::api::raw_place(a), ascsim::api::raw_place(static_cast<const T*>(b))}},
        mode, ASCSIM_RAW_BINARY_REPEATS);
}
