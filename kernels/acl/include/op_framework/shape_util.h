// Common rules of shape inference, and the values of constant inputs.
#pragma once

#include "op_framework/log.h"
#include "op_framework/op_impl_registry.h"

namespace ascsim::operators {

// False, with a logged reason, unless the tensor has values of a 32-bit or 64-bit integer type.
bool read_integers(const gert::Tensor* tensor, std::vector<std::int64_t>& values);
ge::graphStatus reduce_shape(const gert::Shape& input, const std::vector<std::int64_t>& axes, bool keeps_rank,
                             gert::Shape& output);

}  // namespace ascsim::operators

namespace Ops::Base {

using namespace ge;

inline void SetUnknownRank(gert::Shape& shape) { shape = {ge::UNKNOWN_DIM_NUM}; }
inline bool IsUnknownRank(const gert::Shape& shape) { return shape == gert::Shape{ge::UNKNOWN_DIM_NUM}; }
void SetUnknownShape(std::int64_t rank, gert::Shape& shape);
bool IsUnknownShape(const gert::Shape& shape);
// A scalar becomes one element of rank 1.
const gert::Shape& EnsureNotScalar(const gert::Shape& shape);

template <typename Rank, typename Axis>
bool CheckAxisBounds(Rank rank, Axis axis) {
    const auto signed_rank = static_cast<std::int64_t>(rank);
    const auto signed_axis = static_cast<std::int64_t>(axis);
    return signed_axis == 0 || (signed_axis >= -signed_rank && signed_axis < signed_rank);
}

bool BroadcastShape(const std::vector<const gert::Shape*>& inputs, gert::Shape* output);
inline bool BroadcastShape(const gert::Shape* first, const gert::Shape* second, gert::Shape* output) {
    return BroadcastShape({first, second}, output);
}

ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context);
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context);
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, std::size_t inputs);
// The second input has the axes, and the first attribute says whether they stay.
ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context);

template <typename T>
ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape* input, const T* axes, std::int32_t count,
                                       gert::Shape* output) {
    return ascsim::operators::reduce_shape(*input, std::vector<std::int64_t>(axes, axes + count), true, *output);
}
template <typename T>
ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape* input, const T* axes, std::int32_t count,
                                          gert::Shape* output) {
    return ascsim::operators::reduce_shape(*input, std::vector<std::int64_t>(axes, axes + count), false, *output);
}
template <typename T>
ge::graphStatus ReduceDims(const gert::Shape* input, const gert::Tensor* axes, std::int32_t count, bool keeps_rank,
                           gert::Shape* output) {
    return (keeps_rank ? ReduceDimsWithKeepDims<T> : ReduceDimsWithoutKeepDims<T>)(input, axes->GetData<T>(), count,
                                                                                   output);
}

template <typename Element, typename T>
bool GetValueToInteger(const gert::Tensor* tensor, T& value) {
    const bool has_value = tensor->GetAddr() != nullptr && tensor->GetShapeSize() > 0;
    value = has_value ? static_cast<T>(*tensor->GetData<Element>()) : value;
    return has_value;
}
template <typename Element>
bool GetValueToShape(const gert::Tensor* tensor, gert::Shape& shape) {
    shape.SetScalar();
    for (std::int64_t i = 0; tensor->GetAddr() != nullptr && i < tensor->GetShapeSize(); ++i) {
        shape.AppendDim(static_cast<std::int64_t>(tensor->GetData<Element>()[i]));
    }
    return tensor->GetAddr() != nullptr;
}
template <typename Context, typename T>
bool GetConstInt(const Context* context, std::int64_t input, T& value) {
    std::vector<std::int64_t> values;
    const bool found = ascsim::operators::read_integers(context->GetInputTensor(input), values) && !values.empty();
    value = found ? static_cast<T>(values[0]) : value;
    return found;
}
template <typename Context>
bool GetConstIntToShape(const Context* context, std::int64_t input, gert::Shape& shape) {
    std::vector<std::int64_t> values;
    const bool found = ascsim::operators::read_integers(context->GetInputTensor(input), values);
    shape.SetScalar();
    for (const std::int64_t size : values) {
        shape.AppendDim(size);
    }
    return found;
}

}  // namespace Ops::Base
