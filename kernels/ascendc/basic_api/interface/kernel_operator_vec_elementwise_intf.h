// Element-wise calls on two tensors, the operators that stand for them, and Duplicate.
#pragma once

#include "kernel_vector_issue.h"
#include "models/isa/families/compare.h"
#include "models/isa/families/elementwise.h"

namespace ascsim::api {

void issue_compare(const VectorCall& call, std::int64_t count);

// `a + b` and the like: assigning it to a tensor runs the call over the whole of that tensor.
template <typename T>
struct TensorExpression {
    using IsTensorExpression = void;

    template <typename U>
    void assign_to(const AscendC::LocalTensor<U>& dst) const {
        const VectorCall call{opcode, {dst.operand(), a.operand(), b.operand()}, 0, static_cast<std::uint8_t>(mode)};
        if (opcode == isa::kCompare) {
            issue_compare(call, a.GetSize());
        } else if (opcode == isa::kAnd || opcode == isa::kOr) {
            issue_logic(call, dst.GetSize(), true);
        } else {
            issue_vector(call, dst.GetSize());
        }
    }

    isa::Opcode opcode;
    AscendC::LocalTensor<T> a;
    AscendC::LocalTensor<T> b;
    AscendC::CMPMODE mode;
};

}  // namespace ascsim::api

namespace AscendC {

ASCSIM_BINARY(Add)
ASCSIM_BINARY(Sub)
ASCSIM_BINARY(Mul)
ASCSIM_BINARY(Max)
ASCSIM_BINARY(Min)

#define ASCSIM_OPERATOR(symbol, Name, mode)                                                              \
    template <typename T>                                                                                \
    ascsim::api::TensorExpression<T> operator symbol(const LocalTensor<T>& a, const LocalTensor<T>& b) { \
        return {ascsim::isa::k##Name, a, b, mode};                                                       \
    }
ASCSIM_OPERATOR(+, Add, {})
ASCSIM_OPERATOR(-, Sub, {})
ASCSIM_OPERATOR(*, Mul, {})
ASCSIM_OPERATOR(/, Div, {})
ASCSIM_OPERATOR(&, And, {})
ASCSIM_OPERATOR(|, Or, {})
ASCSIM_OPERATOR(<, Compare, CMPMODE::LT)
ASCSIM_OPERATOR(>, Compare, CMPMODE::GT)
ASCSIM_OPERATOR(<=, Compare, CMPMODE::LE)
ASCSIM_OPERATOR(>=, Compare, CMPMODE::GE)
ASCSIM_OPERATOR(==, Compare, CMPMODE::EQ)
ASCSIM_OPERATOR(!=, Compare, CMPMODE::NE)
#undef ASCSIM_OPERATOR

template <typename T>
void Duplicate(const LocalTensor<T>& dst, const ascsim::api::ScalarOf<T>& scalar, std::int32_t count) {
    ascsim::api::issue_vector({ascsim::isa::kDuplicate, {dst.operand()}, ascsim::api::bits_in(scalar)}, count);
}

template <typename T>
void Duplicate(const LocalTensor<T>& dst, const LocalTensor<T>& element, std::int32_t count) {
    ascsim::api::issue_vector({ascsim::isa::kDuplicate, {dst.operand(), {}, {}, {}, element.operand()}}, count);
}

template <typename T, bool kSetMask = true>
void Duplicate(const LocalTensor<T>& dst, const ascsim::api::ScalarOf<T>& scalar, const ascsim::api::Mask& mask,
               std::uint8_t repeats, std::uint16_t block_stride, std::uint8_t repeat_stride) {
    ascsim::api::issue_vector({ascsim::isa::kDuplicate, {dst.operand()}, ascsim::api::bits_in(scalar)},
                              kSetMask ? &mask : nullptr, repeats, {0, block_stride, repeat_stride});
}

}  // namespace AscendC
