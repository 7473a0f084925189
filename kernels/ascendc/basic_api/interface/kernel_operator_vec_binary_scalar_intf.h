// Element-wise calls on a tensor and a scalar.
#pragma once

#include "kernel_vector_issue.h"
#include "models/isa/families/elementwise.h"

#pragma ascsim on_demand Adds Subs Muls Divs Maxs Mins Ands Ors LeakyRelu ShiftLeft ShiftRight

namespace ascsim::api {

template <typename T, typename A, typename B>
VectorCall call_with_scalar(isa::Opcode opcode, const AscendC::LocalTensor<T>& dst, const A& a, const B& b,
                            AscendC::BinaryConfig config = {}) {
    const VectorAndScalar sources = split_sources(a, b, config);
    return {opcode,
            {dst.operand(), sources.vector, {}, {}, sources.element},
            sources.bits,
            sources.scalar_first ? std::uint8_t{isa::kScalarFirst} : std::uint8_t{0}};
}

}  // namespace ascsim::api

namespace AscendC {

// The second pair of forms serves calls that name the scalar's type too.
#define ASCSIM_WITH_SCALAR(Name)                                                                                       \
    template <typename = BinaryDefaultType, bool kSetMask = true, const BinaryConfig& kConfig = DEFAULT_BINARY_CONFIG, \
              typename Dst, typename A, typename B, typename = ascsim::api::IfLocalTensor<Dst>>                        \
    void Name(const Dst& dst, const A& src0, const B& src1, std::int32_t count) {                                      \
        ascsim::api::issue_vector(ascsim::api::call_with_scalar(ascsim::isa::k##Name, dst, src0, src1, kConfig),       \
                                  count, kSetMask);                                                                    \
    }                                                                                                                  \
    template <typename = BinaryDefaultType, bool kSetMask = true, const BinaryConfig& kConfig = DEFAULT_BINARY_CONFIG, \
              typename Dst, typename A, typename B, typename = ascsim::api::IfLocalTensor<Dst>>                        \
    void Name(const Dst& dst, const A& src0, const B& src1, const ascsim::api::Mask& mask, std::uint8_t repeats,       \
              const UnaryRepeatParams& strides) {                                                                      \
        ascsim::api::issue_vector(ascsim::api::call_with_scalar(ascsim::isa::k##Name, dst, src0, src1, kConfig),       \
                                  kSetMask ? &mask : nullptr, repeats, strides);                                       \
    }                                                                                                                  \
    ASCSIM_TYPED_SCALAR(Name, (typename T, typename U), U)
#define ASCSIM_TYPED_SCALAR(Name, types, Scalar)                                                             \
    ASCSIM_VECTOR_FORMS(                                                                                     \
        Name, UnaryRepeatParams, types,                                                                      \
        (const LocalTensor<T>& dst, const LocalTensor<T>& src, const ascsim::api::ScalarOf<Scalar>& scalar), \
        (ascsim::api::call_with_scalar(ascsim::isa::k##Name, dst, src, scalar)))
ASCSIM_WITH_SCALAR(Adds)
ASCSIM_WITH_SCALAR(Subs)
ASCSIM_WITH_SCALAR(Muls)
ASCSIM_WITH_SCALAR(Divs)
ASCSIM_WITH_SCALAR(Maxs)
ASCSIM_WITH_SCALAR(Mins)
ASCSIM_WITH_SCALAR(Ands)
ASCSIM_WITH_SCALAR(Ors)
ASCSIM_TYPED_SCALAR(LeakyRelu, (typename T), T)
ASCSIM_TYPED_SCALAR(LeakyRelu, (typename T, typename U), U)
ASCSIM_TYPED_SCALAR(ShiftLeft, (typename T), T)
ASCSIM_TYPED_SCALAR(ShiftLeft, (typename T, typename U), U)
ASCSIM_TYPED_SCALAR(ShiftRight, (typename T), T)
ASCSIM_TYPED_SCALAR(ShiftRight, (typename T, typename U), U)
#undef ASCSIM_TYPED_SCALAR
#undef ASCSIM_WITH_SCALAR

template <typename T, bool kSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const ascsim::api::ScalarOf<T>& distance,
                const ascsim::api::Mask& mask, std::uint8_t repeats, const UnaryRepeatParams& strides, bool round) {
    ascsim::api::VectorCall call = ascsim::api::call_with_scalar(ascsim::isa::kShiftRight, dst, src, distance);
    call.variant = round ? ascsim::isa::kRoundShift : 0;
    ascsim::api::issue_vector(call, kSetMask ? &mask : nullptr, repeats, strides);
}

template <typename T, typename U, bool kSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const ascsim::api::ScalarOf<U>& distance,
                const ascsim::api::Mask& mask, std::uint8_t repeats, const UnaryRepeatParams& strides, bool round) {
    ShiftRight<T, kSetMask>(dst, src, distance, mask, repeats, strides, round);
}

template <typename T, typename U>
void ShiftLeft(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& distances,
               std::int32_t count) {
    ascsim::api::issue_vector({ascsim::isa::kShiftLeftEach, {dst.operand(), src.operand(), distances.operand()}},
                              count);
}

template <typename T, typename U>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& distances,
                std::int32_t count) {
    ascsim::api::issue_vector({ascsim::isa::kShiftRightEach, {dst.operand(), src.operand(), distances.operand()}},
                              count);
}

}  // namespace AscendC
