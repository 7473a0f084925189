// The C API's matrix products, and the cube's modes.
#pragma once

#include "c_api/calls.h"

#pragma ascsim on_demand asc_mmad* asc_enable_* asc_set_fp32_mode asc_set_mmad_direction_*

namespace ascsim::api::c {

// `option` is disable_gemv on architecture 3510, and k_direction_align before it.
template <typename C, typename A, typename B>
void multiply(isa::Opcode opcode, C* sums, const A* a, const B* b, AscendC::MmadParams params, bool option) {
    (kIs3510 ? params.disableGemv : params.kDirectionAlign) = option;
    mmad(opcode, l0c(sums), l0a(a), l0b(b), {}, params);
}

}  // namespace ascsim::api::c

namespace ascsim::api::c_calls {

#define ASCSIM_C_TYPES (typename C, typename A, typename B, ASCSIM_C_CUBE)
#define ASCSIM_C_MATRICES C *sums, const A *a, const B *b, std::uint16_t m, std::uint16_t k, std::uint16_t n
#define ASCSIM_C_MULTIPLY(opcode, option) \
    c::multiply(isa::opcode, sums, a, b, {m, n, k, unit_flag, starts_from_bias, starts_from_zero}, option)

#define ASCSIM_C_PRODUCT(name, sets, opcode)                                                                    \
    ASCSIM_C_FORMS(                                                                                             \
        name, sets, ASCSIM_C_TYPES,                                                                             \
        (ASCSIM_C_MATRICES, std::uint8_t unit_flag, bool option, bool starts_from_bias, bool starts_from_zero), \
        ASCSIM_C_MULTIPLY(opcode, option))
ASCSIM_C_PRODUCT(asc_mmad, kSplitSets, kMmad)
ASCSIM_C_PRODUCT(asc_mmad_s4, k2201, kMmad)
ASCSIM_C_PRODUCT(asc_mmad_mx, k3510, kMmadMx)

#define ASCSIM_C_OFFSET_PRODUCT(name)                                                                                 \
    ASCSIM_C_FORMS(name, k2201, ASCSIM_C_TYPES,                                                                       \
                   (ASCSIM_C_MATRICES, std::uint8_t feature_offset, std::uint8_t mask_offset, std::uint8_t unit_flag, \
                    bool aligns_k, bool offsets_weights, bool starts_from_bias, bool starts_from_zero),               \
                   feature_offset != 0 || mask_offset != 0 || offsets_weights                                         \
                       ? port::not_modelled(#name " with feat_offset, smask_offset or is_weight_offset")              \
                       : ASCSIM_C_MULTIPLY(kMmad, aligns_k))
ASCSIM_C_OFFSET_PRODUCT(asc_mmad)
ASCSIM_C_OFFSET_PRODUCT(asc_mmad_s4)

ASCSIM_C_FORMS(asc_mmad_sparse, k2201, ASCSIM_C_TYPES,
               (ASCSIM_C_MATRICES, std::uint8_t unit_flag, bool starts_from_bias, bool starts_from_zero),
               ASCSIM_C_MULTIPLY(kMmadSparse, false))

ASCSIM_C_SCALAR(void, asc_enable_hf32, kSplitSets, (), AscendC::SetHF32Mode(true))
ASCSIM_C_SCALAR(void, asc_set_fp32_mode, kSplitSets, (), AscendC::SetHF32Mode(false))
ASCSIM_C_SCALAR(void, asc_enable_hf32_trans, kSplitSets, (std::uint32_t mode),
                AscendC::SetHF32TransMode(checked("asc_enable_hf32_trans", "mode", mode, 1) != 0))
ASCSIM_C_SCALAR(void, asc_enable_hif8, k3510, (), set_control_bits(kHiFloatMmad, kHiFloatMmad, 1))
ASCSIM_C_SCALAR(void, asc_enable_fp8, k3510, (), set_control_bits(kHiFloatMmad, kHiFloatMmad, 0))
ASCSIM_C_SCALAR(void, asc_set_mmad_direction_m, kSplitSets, (), AscendC::SetMMColumnMajor())
ASCSIM_C_SCALAR(void, asc_set_mmad_direction_n, kSplitSets, (), AscendC::SetMMRowMajor())

}  // namespace ascsim::api::c_calls
