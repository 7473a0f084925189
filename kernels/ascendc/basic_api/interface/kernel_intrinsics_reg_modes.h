// The register types and the modes that the intrinsics of vector functions take. Each mode is a type of its own.
#pragma once

#include "kernel_reg_compute.h"
#include "kernel_reg_memory.h"

#if defined(ASCSIM_ARCH) && ASCSIM_ARCH == 3510
#pragma ascsim on_demand RegMode vector_bool vector_align vector_address vector_f16 vector_f32 vector_bf16 vector_s8
#pragma ascsim on_demand vector_u8 vector_s16 vector_u16 vector_s32 vector_u32

namespace ascsim::api {

template <auto kValue>
struct RegMode {};
template <AscendC::Reg::MemType kEarlier, AscendC::Reg::MemType kLater>
struct BarrierMode {};

}  // namespace ascsim::api

using vector_bool = AscendC::Reg::MaskReg;
using vector_align = AscendC::Reg::UnalignReg;
using vector_address = AscendC::Reg::AddrReg;
using vector_f16 = AscendC::Reg::RegTensor<half>;
using vector_bf16 = AscendC::Reg::RegTensor<bfloat16_t>;
using vector_f32 = AscendC::Reg::RegTensor<float>;
using vector_s8 = AscendC::Reg::RegTensor<std::int8_t>;
using vector_u8 = AscendC::Reg::RegTensor<std::uint8_t>;
using vector_s16 = AscendC::Reg::RegTensor<std::int16_t>;
using vector_u16 = AscendC::Reg::RegTensor<std::uint16_t>;
using vector_s32 = AscendC::Reg::RegTensor<std::int32_t>;
using vector_u32 = AscendC::Reg::RegTensor<std::uint32_t>;

#define ASCSIM_TAG(name, value) \
    inline constexpr ascsim::api::RegMode<AscendC::Reg::value> name {}
ASCSIM_TAG(POST_UPDATE, PostLiteral::POST_MODE_UPDATE);
ASCSIM_TAG(MODE_ZEROING, MaskMergeMode::ZEROING);
ASCSIM_TAG(MODE_MERGING, MaskMergeMode::MERGING);
ASCSIM_TAG(NORM, LoadDist::DIST_NORM);
ASCSIM_TAG(BLK, LoadDist::DIST_BLK);
ASCSIM_TAG(BRC_B8, LoadDist::DIST_BRC_B8);
ASCSIM_TAG(BRC_B16, LoadDist::DIST_BRC_B16);
ASCSIM_TAG(BRC_B32, LoadDist::DIST_BRC_B32);
ASCSIM_TAG(US_B8, LoadDist::DIST_US_B8);
ASCSIM_TAG(US_B16, LoadDist::DIST_US_B16);
ASCSIM_TAG(DS_B8, LoadDist::DIST_DS_B8);
ASCSIM_TAG(DS_B16, LoadDist::DIST_DS_B16);
ASCSIM_TAG(UNPK_B8, LoadDist::DIST_UNPACK_B8);
ASCSIM_TAG(UNPK_B16, LoadDist::DIST_UNPACK_B16);
ASCSIM_TAG(UNPK_B32, LoadDist::DIST_UNPACK_B32);
ASCSIM_TAG(UNPK4_B8, LoadDist::DIST_UNPACK4_B8);
ASCSIM_TAG(E2B_B16, LoadDist::DIST_E2B_B16);
ASCSIM_TAG(E2B_B32, LoadDist::DIST_E2B_B32);
ASCSIM_TAG(DINTLV_B8, LoadDist::DIST_DINTLV_B8);
ASCSIM_TAG(DINTLV_B16, LoadDist::DIST_DINTLV_B16);
ASCSIM_TAG(DINTLV_B32, LoadDist::DIST_DINTLV_B32);
ASCSIM_TAG(NORM_B8, StoreDist::DIST_NORM_B8);
ASCSIM_TAG(NORM_B16, StoreDist::DIST_NORM_B16);
ASCSIM_TAG(NORM_B32, StoreDist::DIST_NORM_B32);
ASCSIM_TAG(ONEPT_B8, StoreDist::DIST_FIRST_ELEMENT_B8);
ASCSIM_TAG(ONEPT_B16, StoreDist::DIST_FIRST_ELEMENT_B16);
ASCSIM_TAG(ONEPT_B32, StoreDist::DIST_FIRST_ELEMENT_B32);
ASCSIM_TAG(PK_B16, StoreDist::DIST_PACK_B16);
ASCSIM_TAG(PK_B32, StoreDist::DIST_PACK_B32);
ASCSIM_TAG(PK_B64, StoreDist::DIST_PACK_B64);
ASCSIM_TAG(PK4_B32, StoreDist::DIST_PACK4_B32);
ASCSIM_TAG(INTLV_B8, StoreDist::DIST_INTLV_B8);
ASCSIM_TAG(INTLV_B16, StoreDist::DIST_INTLV_B16);
ASCSIM_TAG(INTLV_B32, StoreDist::DIST_INTLV_B32);
ASCSIM_TAG(PAT_ALL, MaskPattern::ALL);
ASCSIM_TAG(PAT_VL1, MaskPattern::VL1);
ASCSIM_TAG(PAT_VL2, MaskPattern::VL2);
ASCSIM_TAG(PAT_VL3, MaskPattern::VL3);
ASCSIM_TAG(PAT_VL4, MaskPattern::VL4);
ASCSIM_TAG(PAT_VL8, MaskPattern::VL8);
ASCSIM_TAG(PAT_VL16, MaskPattern::VL16);
ASCSIM_TAG(PAT_VL32, MaskPattern::VL32);
ASCSIM_TAG(PAT_VL64, MaskPattern::VL64);
ASCSIM_TAG(PAT_VL128, MaskPattern::VL128);
ASCSIM_TAG(PAT_M3, MaskPattern::M3);
ASCSIM_TAG(PAT_M4, MaskPattern::M4);
ASCSIM_TAG(PAT_H, MaskPattern::H);
ASCSIM_TAG(PAT_Q, MaskPattern::Q);
ASCSIM_TAG(PAT_ALLF, MaskPattern::ALLF);
ASCSIM_TAG(ROUND_R, RoundMode::CAST_RINT);
ASCSIM_TAG(ROUND_A, RoundMode::CAST_ROUND);
ASCSIM_TAG(ROUND_F, RoundMode::CAST_FLOOR);
ASCSIM_TAG(ROUND_C, RoundMode::CAST_CEIL);
ASCSIM_TAG(ROUND_Z, RoundMode::CAST_TRUNC);
ASCSIM_TAG(ROUND_O, RoundMode::CAST_ODD);
ASCSIM_TAG(ROUND_H, RoundMode::CAST_HYBRID);
ASCSIM_TAG(RS_DISABLE, SatMode::NO_SAT);
ASCSIM_TAG(RS_ENABLE, SatMode::SAT);
ASCSIM_TAG(PART_EVEN, RegLayout::ZERO);
ASCSIM_TAG(PART_ODD, RegLayout::ONE);
ASCSIM_TAG(PART_P0, RegLayout::ZERO);
ASCSIM_TAG(PART_P1, RegLayout::ONE);
ASCSIM_TAG(PART_P2, RegLayout::TWO);
ASCSIM_TAG(PART_P3, RegLayout::THREE);
ASCSIM_TAG(POS_LOWEST, HighLowPart::LOWEST);
ASCSIM_TAG(INC_ORDER, IndexOrder::INCREASE_ORDER);
ASCSIM_TAG(DEC_ORDER, IndexOrder::DECREASE_ORDER);
#undef ASCSIM_TAG

#define ASCSIM_BARRIER(name, earlier, later) \
    inline constexpr ascsim::api::BarrierMode<AscendC::Reg::MemType::earlier, AscendC::Reg::MemType::later> name {}
ASCSIM_BARRIER(VV_ALL, VEC_ALL, VEC_ALL);
ASCSIM_BARRIER(VST_VLD, VEC_STORE, VEC_LOAD);
ASCSIM_BARRIER(VLD_VST, VEC_LOAD, VEC_STORE);
ASCSIM_BARRIER(VST_VST, VEC_STORE, VEC_STORE);
ASCSIM_BARRIER(VS_ALL, VEC_ALL, SCALAR_ALL);
ASCSIM_BARRIER(VST_LD, VEC_STORE, SCALAR_LOAD);
ASCSIM_BARRIER(VLD_ST, VEC_LOAD, SCALAR_STORE);
ASCSIM_BARRIER(VST_ST, VEC_STORE, SCALAR_STORE);
ASCSIM_BARRIER(SV_ALL, SCALAR_ALL, VEC_ALL);
ASCSIM_BARRIER(ST_VLD, SCALAR_STORE, VEC_LOAD);
ASCSIM_BARRIER(LD_VST, SCALAR_LOAD, VEC_STORE);
ASCSIM_BARRIER(ST_VST, SCALAR_STORE, VEC_STORE);
#undef ASCSIM_BARRIER
#endif
