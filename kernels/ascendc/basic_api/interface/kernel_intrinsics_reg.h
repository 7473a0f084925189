// The compiler's intrinsics inside vector functions. Each is the Reg API's call under another name.
#pragma once

#include "kernel_intrinsics_reg_modes.h"

#if defined(ASCSIM_ARCH) && ASCSIM_ARCH == 3510
// The mode that a call leaves out is ZEROING.
#define ASCSIM_MERGE_TEMPLATE(...) template <__VA_ARGS__, auto kMode = AscendC::Reg::MaskMergeMode::ZEROING>
#define ASCSIM_MASK_AND_MODE const vector_bool &mask, ascsim::api::RegMode<kMode> /*mode*/ = {}
#define ASCSIM_INTRINSIC(Tensor) ASCSIM_REG_CALL ascsim::api::IfTensor<Tensor>

#define ASCSIM_INTRINSIC_UNARY(name, Call)                                 \
    ASCSIM_MERGE_TEMPLATE(typename U)                                      \
    ASCSIM_INTRINSIC(U) name(U& dst, const U& src, ASCSIM_MASK_AND_MODE) { \
        AscendC::Reg::Call<typename U::ActualT, kMode>(dst, src, mask);    \
    }
#define ASCSIM_INTRINSIC_BINARY(name, Call)                                          \
    ASCSIM_MERGE_TEMPLATE(typename U)                                                \
    ASCSIM_INTRINSIC(U) name(U& dst, const U& a, const U& b, ASCSIM_MASK_AND_MODE) { \
        AscendC::Reg::Call<typename U::ActualT, kMode>(dst, a, b, mask);             \
    }
// The second source is a scalar, or a register of another type.
#define ASCSIM_INTRINSIC_MIXED(name, Call)                                           \
    ASCSIM_MERGE_TEMPLATE(typename U, typename S)                                    \
    ASCSIM_INTRINSIC(U) name(U& dst, const U& a, const S& b, ASCSIM_MASK_AND_MODE) { \
        AscendC::Reg::Call<typename U::ActualT, S, kMode>(dst, a, b, mask);          \
    }
#define ASCSIM_INTRINSIC_REDUCE(name, Call, type)                                    \
    ASCSIM_MERGE_TEMPLATE(typename U, typename V)                                    \
    ASCSIM_INTRINSIC(U) name(U& dst, const V& src, ASCSIM_MASK_AND_MODE) {           \
        static_assert(kMode == AscendC::Reg::MaskMergeMode::ZEROING,                 \
                      "[unsupported] a reduction does not merge; use MODE_ZEROING"); \
        AscendC::Reg::Call<AscendC::ReduceType::type>(dst, src, mask);               \
    }
#define ASCSIM_INTRINSIC_COMPARE(suffix, mode)                                                     \
    template <typename U>                                                                          \
    ASCSIM_INTRINSIC(U)                                                                            \
    vcmp_##suffix(vector_bool& dst, const U& a, const U& b, const vector_bool& mask) {             \
        AscendC::Reg::Compare<typename U::ActualT, AscendC::CMPMODE::mode>(dst, a, b, mask);       \
    }                                                                                              \
    template <typename U, typename S>                                                              \
    ASCSIM_INTRINSIC(U)                                                                            \
    vcmps_##suffix(vector_bool& dst, const U& a, S scalar, const vector_bool& mask) {              \
        AscendC::Reg::Compares<typename U::ActualT, AscendC::CMPMODE::mode>(dst, a, scalar, mask); \
    }
#define ASCSIM_INTRINSIC_MASKS(bits)                                                               \
    template <AscendC::Reg::MaskPattern kPattern>                                                  \
    ASCSIM_REG_CALL vector_bool pset_b##bits(ascsim::api::RegMode<kPattern> /*pattern*/) {         \
        return AscendC::Reg::CreateMask<std::uint##bits##_t, kPattern>();                          \
    }                                                                                              \
    template <AscendC::Reg::MaskPattern kPattern>                                                  \
    ASCSIM_REG_CALL vector_bool pge_b##bits(ascsim::api::RegMode<kPattern> pattern) {              \
        return pset_b##bits(pattern);                                                              \
    }                                                                                              \
    ASCSIM_REG_CALL vector_bool plt_b##bits(std::uint32_t& left, decltype(POST_UPDATE) /*mode*/) { \
        return AscendC::Reg::UpdateMask<std::uint##bits##_t>(left);                                \
    }

#pragma ascsim on_demand mem_bar vlds vsts vldas vldus vstus vstas pset_b* pge_b* plt_b* pand por pxor pnot vcvt vdup vbr
#pragma ascsim on_demand MODE_ZEROING MODE_MERGING vsel vci vintlv vdintlv vcmp_* vcmps_* vgather2 vtrc

template <AscendC::Reg::MemType kEarlier, AscendC::Reg::MemType kLater>
ASCSIM_REG_CALL void mem_bar(ascsim::api::BarrierMode<kEarlier, kLater> /*mode*/) {
    AscendC::Reg::LocalMemBar<kEarlier, kLater>();
}

// Offsets count elements. With POST_UPDATE, the pointer moves by the offset afterwards.
template <typename U, typename P, AscendC::Reg::LoadDist kDist>
ASCSIM_INTRINSIC(U)
vlds(U& dst, P* src, std::int32_t offset, ascsim::api::RegMode<kDist> /*dist*/) {
    AscendC::Reg::LoadAlign<P, kDist>(dst, src + offset);
}
template <typename U, typename P, AscendC::Reg::LoadDist kDist>
ASCSIM_INTRINSIC(U)
vlds(U& dst, P*& src, std::int32_t offset, ascsim::api::RegMode<kDist> /*dist*/, decltype(POST_UPDATE) /*mode*/) {
    AscendC::Reg::LoadAlign<P, AscendC::Reg::PostLiteral::POST_MODE_UPDATE, kDist>(dst, src, offset);
}
template <typename U, typename P, AscendC::Reg::LoadDist kDist>
ASCSIM_INTRINSIC(U)
vlds(U& even, U& odd, P* src, std::int32_t offset, ascsim::api::RegMode<kDist> /*dist*/) {
    AscendC::Reg::LoadAlign<P, kDist>(even, odd, src + offset);
}
template <typename U, typename P, AscendC::Reg::StoreDist kDist>
ASCSIM_INTRINSIC(U)
vsts(const U& src, P* dst, std::int32_t offset, ascsim::api::RegMode<kDist> /*dist*/, const vector_bool& mask) {
    AscendC::Reg::StoreAlign<P, kDist>(dst + offset, src, mask);
}
template <typename U, typename P, AscendC::Reg::StoreDist kDist>
ASCSIM_INTRINSIC(U)
vsts(const U& src, P*& dst, std::int32_t offset, ascsim::api::RegMode<kDist> /*dist*/, const vector_bool& mask,
     decltype(POST_UPDATE) /*mode*/) {
    AscendC::Reg::StoreAlign<P, AscendC::Reg::PostLiteral::POST_MODE_UPDATE, kDist>(dst, src, offset, mask);
}
template <typename U, typename P, AscendC::Reg::StoreDist kDist>
ASCSIM_INTRINSIC(U)
vsts(const U& even, const U& odd, P* dst, std::int32_t offset, ascsim::api::RegMode<kDist> /*dist*/,
     const vector_bool& mask) {
    AscendC::Reg::StoreAlign<P, kDist>(dst + offset, even, odd, mask);
}

template <typename P>
ASCSIM_REG_CALL void vldas(vector_align& buffer, P* src) {
    AscendC::Reg::LoadUnAlignPre(buffer, src);
}
template <typename U, typename P>
ASCSIM_INTRINSIC(U)
vldus(U& dst, vector_align& buffer, P* src) {
    AscendC::Reg::LoadUnAlign(dst, buffer, src);
}
template <typename U, typename P>
ASCSIM_INTRINSIC(U)
vldus(U& dst, vector_align& buffer, P*& src, std::uint32_t stride, decltype(POST_UPDATE) /*mode*/) {
    AscendC::Reg::LoadUnAlign(dst, buffer, src, stride);
}
template <typename U, typename P>
ASCSIM_INTRINSIC(U)
vstus(vector_align& buffer, std::uint32_t count, const U& src, P*& dst, decltype(POST_UPDATE) /*mode*/) {
    AscendC::Reg::StoreUnAlign(dst, src, buffer, count);
}
template <typename P>
ASCSIM_REG_CALL void vstas(vector_align& buffer, P* dst, std::int32_t offset) {
    AscendC::Reg::StoreUnAlignPost(dst + offset, buffer);
}
template <typename P>
ASCSIM_REG_CALL void vstas(vector_align& buffer, P*& dst, std::int32_t offset, decltype(POST_UPDATE) /*mode*/) {
    AscendC::Reg::StoreUnAlignPost(dst, buffer, offset);
}
template <typename U, typename P, typename Index>
ASCSIM_INTRINSIC(U)
vgather2(U& dst, P* base, const Index& index, const vector_bool& mask) {
    AscendC::Reg::Gather(dst, base, index, mask);
}

ASCSIM_INTRINSIC_MASKS(8)
ASCSIM_INTRINSIC_MASKS(16)
ASCSIM_INTRINSIC_MASKS(32)
ASCSIM_REG_CALL void pand(vector_bool& dst, const vector_bool& a, const vector_bool& b, const vector_bool& mask) {
    AscendC::Reg::And(dst, a, b, mask);
}
ASCSIM_REG_CALL void por(vector_bool& dst, const vector_bool& a, const vector_bool& b, const vector_bool& mask) {
    AscendC::Reg::Or(dst, a, b, mask);
}
ASCSIM_REG_CALL void pxor(vector_bool& dst, const vector_bool& a, const vector_bool& b, const vector_bool& mask) {
    AscendC::Reg::Xor(dst, a, b, mask);
}
ASCSIM_REG_CALL void pnot(vector_bool& dst, const vector_bool& src, const vector_bool& mask) {
    AscendC::Reg::Not(dst, src, mask);
}

ASCSIM_INTRINSIC_UNARY(vabs, Abs)
ASCSIM_INTRINSIC_UNARY(vexp, Exp)
ASCSIM_INTRINSIC_UNARY(vln, Ln)
ASCSIM_INTRINSIC_UNARY(vsqrt, Sqrt)
ASCSIM_INTRINSIC_UNARY(vrelu, Relu)
ASCSIM_INTRINSIC_UNARY(vneg, Neg)
ASCSIM_INTRINSIC_UNARY(vnot, Not)
ASCSIM_INTRINSIC_BINARY(vadd, Add)
ASCSIM_INTRINSIC_BINARY(vsub, Sub)
ASCSIM_INTRINSIC_BINARY(vmul, Mul)
ASCSIM_INTRINSIC_BINARY(vdiv, Div)
ASCSIM_INTRINSIC_BINARY(vmax, Max)
ASCSIM_INTRINSIC_BINARY(vmin, Min)
ASCSIM_INTRINSIC_BINARY(vand, And)
ASCSIM_INTRINSIC_BINARY(vor, Or)
ASCSIM_INTRINSIC_BINARY(vxor, Xor)
ASCSIM_INTRINSIC_BINARY(vmula, MulAddDst)
ASCSIM_INTRINSIC_BINARY(vmadd, MulDstAdd)
ASCSIM_INTRINSIC_MIXED(vadds, Adds)
ASCSIM_INTRINSIC_MIXED(vmuls, Muls)
ASCSIM_INTRINSIC_MIXED(vmaxs, Maxs)
ASCSIM_INTRINSIC_MIXED(vmins, Mins)
ASCSIM_INTRINSIC_MIXED(vaxpy, Axpy)
ASCSIM_INTRINSIC_MIXED(vlrelu, LeakyRelu)
ASCSIM_INTRINSIC_MIXED(vshls, ShiftLefts)
ASCSIM_INTRINSIC_MIXED(vshrs, ShiftRights)
ASCSIM_INTRINSIC_MIXED(vshl, ShiftLeft)
ASCSIM_INTRINSIC_MIXED(vshr, ShiftRight)
ASCSIM_INTRINSIC_REDUCE(vcadd, Reduce, SUM)
ASCSIM_INTRINSIC_REDUCE(vcmax, Reduce, MAX)
ASCSIM_INTRINSIC_REDUCE(vcmin, Reduce, MIN)
ASCSIM_INTRINSIC_REDUCE(vcgadd, ReduceDataBlock, SUM)
ASCSIM_INTRINSIC_REDUCE(vcgmax, ReduceDataBlock, MAX)
ASCSIM_INTRINSIC_REDUCE(vcgmin, ReduceDataBlock, MIN)
ASCSIM_INTRINSIC_COMPARE(eq, EQ)
ASCSIM_INTRINSIC_COMPARE(ne, NE)
ASCSIM_INTRINSIC_COMPARE(lt, LT)
ASCSIM_INTRINSIC_COMPARE(le, LE)
ASCSIM_INTRINSIC_COMPARE(gt, GT)
ASCSIM_INTRINSIC_COMPARE(ge, GE)

template <typename U>
ASCSIM_INTRINSIC(U)
vsel(U& dst, const U& a, const U& b, const vector_bool& mask) {
    AscendC::Reg::Select(dst, a, b, mask);
}
template <typename U, typename S>
ASCSIM_INTRINSIC(U)
vbr(U& dst, S scalar) {
    AscendC::Reg::Duplicate(dst, scalar);
}
ASCSIM_MERGE_TEMPLATE(typename U, typename S)
ASCSIM_INTRINSIC(U) vdup(U& dst, S scalar, ASCSIM_MASK_AND_MODE) {
    AscendC::Reg::Duplicate<typename U::ActualT, kMode>(dst, scalar, mask);
}
ASCSIM_MERGE_TEMPLATE(typename U)
ASCSIM_INTRINSIC(U)
vdup(U& dst, const U& src, const vector_bool& mask, decltype(POS_LOWEST) /*lane*/,
     ascsim::api::RegMode<kMode> /*mode*/ = {}) {
    AscendC::Reg::Duplicate<typename U::ActualT, AscendC::Reg::HighLowPart::LOWEST, kMode>(dst, src, mask);
}
template <typename U, typename S, auto kOrder = AscendC::Reg::IndexOrder::INCREASE_ORDER>
ASCSIM_INTRINSIC(U)
vci(U& dst, S first, ascsim::api::RegMode<kOrder> /*order*/ = {}) {
    AscendC::Reg::Arange<typename U::ActualT, kOrder>(dst, first);
}
template <typename U>
ASCSIM_INTRINSIC(U)
vintlv(U& low, U& high, const U& a, const U& b) {
    AscendC::Reg::Interleave(low, high, a, b);
}
template <typename U>
ASCSIM_INTRINSIC(U)
vdintlv(U& even, U& odd, const U& a, const U& b) {
    AscendC::Reg::DeInterleave(even, odd, a, b);
}
ASCSIM_MERGE_TEMPLATE(typename U, AscendC::RoundMode kRound)
ASCSIM_INTRINSIC(U) vtrc(U& dst, const U& src, ascsim::api::RegMode<kRound> /*round*/, ASCSIM_MASK_AND_MODE) {
    AscendC::Reg::Truncate<typename U::ActualT, kRound, kMode>(dst, src, mask);
}

namespace ascsim::api {

// The last of the modes that has the type of `otherwise`.
template <typename Mode, typename... Given>
constexpr Mode mode_among(Mode otherwise, Given... given) {
    return ((otherwise = std::is_same_v<Mode, Given> ? static_cast<Mode>(given) : otherwise), ..., otherwise);
}

template <auto... kModes>
inline constexpr AscendC::Reg::CastTrait kCastWith{
    mode_among(AscendC::Reg::RegLayout::UNKNOWN, kModes...), mode_among(AscendC::Reg::SatMode::UNKNOWN, kModes...),
    mode_among(AscendC::Reg::MaskMergeMode::ZEROING, kModes...), mode_among(AscendC::RoundMode::UNKNOWN, kModes...)};

}  // namespace ascsim::api

// Each pair of types takes those of the rounding, saturation, part and merge modes that apply to it.
template <typename U, typename V, auto... kModes>
ASCSIM_INTRINSIC(U)
vcvt(U& dst, const V& src, const vector_bool& mask, ascsim::api::RegMode<kModes>... /*modes*/) {
    AscendC::Reg::Cast<typename U::ActualT, typename V::ActualT, ascsim::api::kCastWith<kModes...>>(dst, src, mask);
}
#endif
