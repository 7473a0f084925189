// Element-wise vector calls, each in its count form and its mask-and-stride form.
#pragma once

#include "kernel_vector_issue.h"
#include "models/isa/families/cast.h"
#include "models/isa/families/elementwise.h"

#define ASCSIM_UNWRAP(...) __VA_ARGS__
// `parameters` and `call` are parenthesised lists: the leading parameters, and the fields of a VectorCall.
#define ASCSIM_VECTOR_FORMS(Name, RepeatParams, parameters, call)                                      \
    template <typename T, bool kSetMask = true>                                                        \
    void Name(ASCSIM_UNWRAP parameters, std::int32_t count) {                                          \
        ascsim::api::issue_vector({ASCSIM_UNWRAP call}, count);                                        \
    }                                                                                                  \
    template <typename T, bool kSetMask = true>                                                        \
    void Name(ASCSIM_UNWRAP parameters, const ascsim::api::Mask& mask, std::uint8_t repeats,           \
              const RepeatParams& strides) {                                                           \
        ascsim::api::issue_vector({ASCSIM_UNWRAP call}, kSetMask ? &mask : nullptr, repeats, strides); \
    }
#define ASCSIM_BINARY(Name)                                                                                  \
    ASCSIM_VECTOR_FORMS(Name, BinaryRepeatParams,                                                            \
                        (const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1), \
                        (ascsim::isa::k##Name, {dst.operand(), src0.operand(), src1.operand()}))
#define ASCSIM_UNARY(Name)                                                                               \
    ASCSIM_VECTOR_FORMS(Name, UnaryRepeatParams, (const LocalTensor<T>& dst, const LocalTensor<T>& src), \
                        (ascsim::isa::k##Name, {dst.operand(), src.operand()}))
#define ASCSIM_WITH_SCALAR(Name)                                                                        \
    ASCSIM_VECTOR_FORMS(                                                                                \
        Name, UnaryRepeatParams,                                                                        \
        (const LocalTensor<T>& dst, const LocalTensor<T>& src, const ascsim::api::ScalarOf<T>& scalar), \
        (ascsim::isa::k##Name, {dst.operand(), src.operand()}, ascsim::api::bits_in(scalar)))

namespace AscendC {

ASCSIM_BINARY(Add)
ASCSIM_BINARY(Sub)
ASCSIM_BINARY(Mul)
ASCSIM_BINARY(Div)
ASCSIM_BINARY(Max)
ASCSIM_BINARY(Min)
ASCSIM_BINARY(AddRelu)
ASCSIM_BINARY(SubRelu)
ASCSIM_BINARY(And)
ASCSIM_BINARY(Or)
ASCSIM_WITH_SCALAR(Adds)
ASCSIM_WITH_SCALAR(Muls)
ASCSIM_WITH_SCALAR(Maxs)
ASCSIM_WITH_SCALAR(Mins)
ASCSIM_WITH_SCALAR(LeakyRelu)
ASCSIM_WITH_SCALAR(ShiftLeft)
ASCSIM_WITH_SCALAR(ShiftRight)
ASCSIM_UNARY(Abs)
ASCSIM_UNARY(Relu)
ASCSIM_UNARY(Exp)
ASCSIM_UNARY(Ln)
ASCSIM_UNARY(Sqrt)
ASCSIM_UNARY(Rsqrt)
ASCSIM_UNARY(Reciprocal)
ASCSIM_UNARY(Not)

template <typename T>
void Duplicate(const LocalTensor<T>& dst, const ascsim::api::ScalarOf<T>& scalar, std::int32_t count) {
    ascsim::api::issue_vector({ascsim::isa::kDuplicate, {dst.operand()}, ascsim::api::bits_in(scalar)}, count);
}

template <typename T, bool kSetMask = true>
void Duplicate(const LocalTensor<T>& dst, const ascsim::api::ScalarOf<T>& scalar, const ascsim::api::Mask& mask,
               std::uint8_t repeats, std::uint16_t block_stride, std::uint8_t repeat_stride) {
    ascsim::api::issue_vector({ascsim::isa::kDuplicate, {dst.operand()}, ascsim::api::bits_in(scalar)},
                              kSetMask ? &mask : nullptr, repeats,
                              UnaryRepeatParams(block_stride, 0, repeat_stride, 0));
}

template <typename T, typename U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, std::uint32_t count) {
    ascsim::api::issue_vector({ascsim::isa::kCast,
                               {dst.operand(), src.operand()},
                               0,
                               static_cast<std::uint8_t>(ascsim::api::rounding_of(mode))},
                              count);
}

template <typename T, typename U, bool kSetMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, const ascsim::api::Mask& mask,
          std::uint8_t repeats, const UnaryRepeatParams& strides) {
    ascsim::api::issue_vector({ascsim::isa::kCast,
                               {dst.operand(), src.operand()},
                               0,
                               static_cast<std::uint8_t>(ascsim::api::rounding_of(mode))},
                              kSetMask ? &mask : nullptr, repeats, strides);
}

}  // namespace AscendC
