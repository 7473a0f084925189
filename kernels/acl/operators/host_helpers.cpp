// The helpers that inference and tiling code includes.
#include "kernels/acl/operators/elements.h"
#include "kernels/acl/operators/node.h"
#include "kernels/acl/operators/registry.h"
#include "op_framework/tiling_base.h"

namespace ascsim::operators {

bool read_integers(const gert::Tensor* tensor, std::vector<std::int64_t>& values) {
    if (tensor == nullptr || tensor->GetAddr() == nullptr || !is_integer(tensor->GetDataType())) {
        OP_LOGE("", "the input is absent, is not of an integer type, or has no data because it lacks ValueDepend");
        return false;
    }
    for (std::int64_t i = 0; i < tensor->GetShapeSize(); ++i) {
        values.push_back(static_cast<std::int64_t>(load(tensor->GetAddr(), tensor->GetDataType(), i)));
    }
    return true;
}

ge::graphStatus reduce_shape(const gert::Shape& input, const std::vector<std::int64_t>& axes, bool keeps_rank,
                             gert::Shape& output) {
    const Dimensions sizes = sizes_of(input);
    const auto rank = static_cast<std::int64_t>(sizes.size());
    std::set<std::int64_t> reduced;
    for (const std::int64_t axis : axes) {
        OP_CHECK_IF(!Ops::Base::CheckAxisBounds(std::max<std::int64_t>(rank, 1), axis),
                    OP_LOGE("", "the shape %s has no axis %" PRId64, text_of(sizes).c_str(), axis),
                    return ge::GRAPH_FAILED);
        reduced.insert(axis < 0 ? axis + rank : axis);
    }
    output.SetScalar();
    for (std::int64_t axis = 0; axis < rank; ++axis) {
        if (keeps_rank || reduced.count(axis) == 0) {
            output.AppendDim(reduced.count(axis) == 0 ? sizes[axis] : 1);
        }
    }
    return ge::GRAPH_SUCCESS;
}

}  // namespace ascsim::operators

namespace Ops::Base {

using ascsim::operators::Dimensions;
using ascsim::operators::shape_of;
using ascsim::operators::sizes_of;

std::string ToString(const gert::Shape& shape) {
    std::string text;
    for (const std::int64_t size : sizes_of(shape)) {
        text += (text.empty() ? "" : ", ") + std::to_string(size);
    }
    return "[" + text + "]";
}

std::string ToString(const std::vector<const gert::Shape*>& shapes) {
    std::string text;
    for (const gert::Shape* shape : shapes) {
        text += (text.empty() ? "" : ", ") + (shape != nullptr ? ToString(*shape) : "nil");
    }
    return "[" + text + "]";
}

void SetUnknownShape(std::int64_t rank, gert::Shape& shape) {
    shape = shape_of(Dimensions(std::clamp<std::int64_t>(rank, 0, gert::Shape::kMaxDimNum), ge::UNKNOWN_DIM));
}

bool IsUnknownShape(const gert::Shape& shape) {
    const Dimensions sizes = sizes_of(shape);
    return std::count(sizes.begin(), sizes.end(), ge::UNKNOWN_DIM) != 0;
}

const gert::Shape& EnsureNotScalar(const gert::Shape& shape) {
    static const gert::Shape one{1};
    return shape.IsScalar() ? one : shape;
}

bool BroadcastShape(const std::vector<const gert::Shape*>& inputs, gert::Shape* output) {
    OP_CHECK_IF(output == nullptr || inputs.empty() || std::count(inputs.begin(), inputs.end(), nullptr) != 0,
                OP_LOGE("", "a shape to broadcast is missing"), return false);
    Dimensions whole;
    for (const gert::Shape* input : inputs) {
        const Dimensions sizes = sizes_of(*input);
        whole.insert(whole.begin(), std::max(whole.size(), sizes.size()) - whole.size(), 1);
        auto into = whole.rbegin();
        for (auto size = sizes.rbegin(); size != sizes.rend(); ++size, ++into) {
            OP_CHECK_IF(*size != *into && *size != 1 && *into != 1,
                        OP_LOGE("", "the shapes %s do not broadcast", ToString(inputs).c_str()), return false);
            *into = *size == 1 ? *into : *size;
        }
    }
    *output = shape_of(whole);
    return true;
}

ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) {
    OP_CHECK_NULL_WITH_CONTEXT(context, context->GetInputShape(0));
    for (std::size_t i = 0; i < context->GetComputeNodeOutputNum(); ++i) {
        *context->GetOutputShape(i) = *context->GetInputShape(0);
    }
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) { return InferShape4Broadcast(context, 2); }

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, std::size_t inputs) {
    std::vector<const gert::Shape*> shapes;
    for (std::size_t i = 0; i < inputs; ++i) {
        shapes.push_back(context->GetInputShape(i));
    }
    return BroadcastShape(shapes, context->GetOutputShape(0)) ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context) {
    const bool* keeps_rank = context->GetAttrs()->GetBool(0);
    OP_CHECK_NULL_WITH_CONTEXT(context, keeps_rank);
    OP_CHECK_NULL_WITH_CONTEXT(context, context->GetOutputShape(0));
    Dimensions axes;
    return ascsim::operators::read_integers(context->GetInputTensor(1), axes)
               ? ascsim::operators::reduce_shape(*context->GetInputShape(0), axes, *keeps_rank,
                                                 *context->GetOutputShape(0))
               : ge::GRAPH_FAILED;
}

ge::graphStatus TilingBaseClass::DoTiling() {
    OP_CHECK_NULL_WITH_CONTEXT("", context_);
    using Self = TilingBaseClass;
    for (const auto step : {&Self::GetShapeAttrsInfo, &Self::GetPlatformInfo, &Self::DoOpTiling, &Self::DoLibApiTiling,
                            &Self::GetWorkspaceSize, &Self::PostTiling}) {
        const ge::graphStatus status =
            step == &Self::DoOpTiling && !IsCapable() ? ge::GRAPH_PARAM_INVALID : (this->*step)();
        if (status != ge::GRAPH_SUCCESS) {
            return status;
        }
    }
    context_->SetTilingKey(GetTilingKey());
    DumpTilingInfo();
    return ge::GRAPH_SUCCESS;
}

std::int64_t TilingBaseClass::DefaultTilingInfoDump() {
    OP_LOGD(context_, "tiling key %" PRIu64 ", data %s", context_->GetTilingKey(), GetTilingDataDebugStr().c_str());
    return 0;
}

std::string TilingBaseClass::GetTensorDebugStr(const gert::StorageShape* shape,
                                               const gert::CompileTimeTensorDesc* tensor) {
    return shape == nullptr || tensor == nullptr
               ? "nil "
               : ToString(tensor->GetDataType()) + ToString(shape->GetStorageShape()) + " " +
                     ToString(tensor->GetStorageFormat()) + " ";
}

std::string TilingBaseClass::GetTilingContextDebugStr() {
    std::string text;
    for (const auto* ports : {&context_->GetComputeNodeInfo()->inputs, &context_->GetComputeNodeInfo()->outputs}) {
        text += text.empty() ? "inputs: " : "outputs: ";
        for (const gert::Tensor& tensor : ports->tensors) {
            text += GetTensorDebugStr(&tensor.GetShape(), &tensor);
        }
    }
    return text;
}

std::string TilingBaseClass::GetTilingDataDebugStr() const {
    const gert::TilingData* data = context_->GetRawTilingData();
    std::string text;
    for (std::size_t i = 0; data != nullptr && i < data->GetDataSize() / sizeof(std::int32_t); ++i) {
        text += std::to_string(static_cast<const std::int32_t*>(data->GetData())[i]) + " ";
    }
    return text;
}

}  // namespace Ops::Base

bool fe::PlatFormInfos::GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const {
    const auto size = [&](LocalMemType memory) {
        std::uint64_t bytes = 0;
        GetLocalMemSize(memory, bytes);
        return std::to_string(bytes);
    };
    std::string family = "A" + ascsim::operators::current_family().substr(1);
    family.back() = static_cast<char>(std::toupper(family.back()));
    const std::map<std::string, std::string> known{
        {"version.SoC_version", ascsim::operators::current_soc()},
        {"version.Short_SoC_version", family},
        {"version.NpuArch", std::to_string(static_cast<unsigned>(chip_.GetCurNpuArch()))},
        {"SoCInfo.ai_core_cnt", std::to_string(chip_.GetCoreNumAic())},
        {"SoCInfo.cube_core_cnt", std::to_string(chip_.GetCoreNumAic())},
        {"SoCInfo.vector_core_cnt", std::to_string(chip_.GetCoreNumAiv())},
        {"SoCInfo.l2_size", size(LocalMemType::L2)},
        {"AICoreSpec.ub_size", size(LocalMemType::UB)},
        {"AICoreSpec.l1_size", size(LocalMemType::L1)},
        {"AICoreSpec.l0_a_size", size(LocalMemType::L0_A)},
        {"AICoreSpec.l0_b_size", size(LocalMemType::L0_B)},
        {"AICoreSpec.l0_c_size", size(LocalMemType::L0_C)}};
    const auto found = known.find(section + "." + key);
    value = found != known.end() ? found->second : value;
    return found != known.end();
}
