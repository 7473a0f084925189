// Calls that do two things to each element.
#pragma once

#include "kernel_vector_issue.h"
#include "models/isa/families/compound.h"

#pragma ascsim on_demand Axpy MulAddDst FusedMulAdd MulAddRelu FusedMulAddRelu AddReluCast SubReluCast MulCast MulsCast
#pragma ascsim on_demand FusedMulsCast ExpSub FusedExpSub Mull

namespace AscendC {

ASCSIM_VECTOR_FORMS(Axpy, UnaryRepeatParams, (typename T, typename U),
                    (const LocalTensor<T>& dst, const LocalTensor<U>& src, const ascsim::api::ScalarOf<U>& scalar),
                    (ascsim::isa::kAxpy, {dst.operand(), src.operand()}, ascsim::api::bits_in(scalar)))

ASCSIM_BINARY(FusedMulAdd)
ASCSIM_BINARY(MulAddRelu)
ASCSIM_VECTOR_FORMS(FusedMulAddRelu, BinaryRepeatParams, (typename T),
                    (const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1),
                    (ascsim::isa::kMulAddRelu, {dst.operand(), src0.operand(), src1.operand()}))

#define ASCSIM_CONVERTING(Name, opcode)                                                                      \
    ASCSIM_VECTOR_FORMS(Name, BinaryRepeatParams, (typename T, typename U),                                  \
                        (const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1), \
                        (ascsim::isa::opcode, {dst.operand(), src0.operand(), src1.operand()}))
ASCSIM_CONVERTING(MulAddDst, kMulAddDst)
ASCSIM_CONVERTING(AddReluCast, kAddReluCast)
ASCSIM_CONVERTING(SubReluCast, kSubReluCast)
ASCSIM_CONVERTING(MulCast, kMulCast)
ASCSIM_CONVERTING(ExpSub, kExpSub)
ASCSIM_CONVERTING(FusedExpSub, kExpSub)
#undef ASCSIM_CONVERTING

template <typename = BinaryDefaultType, typename = BinaryDefaultType,
          const BinaryConfig& kConfig = DEFAULT_BINARY_CONFIG, typename Dst, typename A, typename B>
void MulsCast(const Dst& dst, const A& src0, const B& src1, std::uint32_t count) {
    const ascsim::api::VectorAndScalar sources = ascsim::api::split_sources(src0, src1, kConfig);
    ascsim::api::issue_vector(
        {ascsim::isa::kMulsCast, {dst.operand(), sources.vector, {}, {}, sources.element}, sources.bits}, count);
}

template <typename T0 = BinaryDefaultType, typename T1 = BinaryDefaultType,
          const BinaryConfig& kConfig = DEFAULT_BINARY_CONFIG, typename Dst, typename A, typename B>
void FusedMulsCast(const Dst& dst, const A& src0, const B& src1, std::uint32_t count) {
    MulsCast<T0, T1, kConfig>(dst, src0, src1, count);
}

template <typename T>
void Mull(const LocalTensor<T>& low, const LocalTensor<T>& high, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
          std::uint32_t count) {
    ascsim::api::issue_vector({ascsim::isa::kMull, {low.operand(), src0.operand(), src1.operand(), high.operand()}},
                              count);
}

}  // namespace AscendC
