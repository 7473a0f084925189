// What inference and tiling functions are given. All contexts are views of one node.
//
// `index` counts the tensors that are present. `ir_index` counts the inputs of the OpDef, of which an optional one may
// have no tensor and a dynamic one several. A call gives null for what does not exist.
#pragma once

#include "op_framework/containers.h"
#include "op_framework/tensor.h"

namespace fe {
class PlatFormInfos;
}

namespace gert {

class AnchorInstanceInfo {
public:
    AnchorInstanceInfo(std::size_t start, std::size_t count) : start_(start), count_(count) {}
    std::size_t GetInstanceStart() const { return start_; }
    std::size_t GetInstanceNum() const { return count_; }

private:
    std::size_t start_;
    std::size_t count_;
};

struct Dim3 {
    Dim3(std::uint32_t x, std::uint32_t y = 1, std::uint32_t z = 1) : x(x), y(y), z(z) {}
    std::uint32_t x, y, z;
};

}  // namespace gert

namespace ascsim::operators {

// A node's inputs, or its outputs.
struct Ports {
    std::vector<gert::Tensor> tensors;
    std::vector<gert::AnchorInstanceInfo> groups;  // one for each parameter of the OpDef

    // A context's inputs are constant, but not its outputs.
    gert::Tensor* at(std::size_t index) const;
    const gert::AnchorInstanceInfo* group(std::size_t ir_index) const;
    // An index that is out of range if there is no such tensor.
    std::size_t index_of(std::size_t ir_index, std::size_t member) const;
};

struct TilingResult {
    std::uint64_t key = 0;
    std::uint32_t blocks = 0;
    std::uint32_t aicpu_blocks = 0;
    std::uint32_t schedule_mode = 0;
    std::uint32_t dynamic_ub_bytes = 0;
    std::int32_t condition = 0;
    bool needs_atomic = false;
    gert::TilingData* data = nullptr;
    gert::ContinuousVector* workspaces = nullptr;
};

}  // namespace ascsim::operators

namespace gert {

class ComputeNodeInfo {
public:
    const char* GetNodeType() const { return type.c_str(); }
    const char* GetNodeName() const { return name.c_str(); }
    std::size_t GetIrInputsNum() const { return inputs.groups.size(); }
    std::size_t GetIrOutputsNum() const { return outputs.groups.size(); }
    std::size_t GetInputsNum() const { return inputs.tensors.size(); }
    std::size_t GetOutputsNum() const { return outputs.tensors.size(); }
    const AnchorInstanceInfo* GetInputInstanceInfo(std::size_t ir_index) const { return inputs.group(ir_index); }
    const AnchorInstanceInfo* GetOutputInstanceInfo(std::size_t ir_index) const { return outputs.group(ir_index); }
    const CompileTimeTensorDesc* GetInputTdInfo(std::size_t index) const { return inputs.at(index); }
    const CompileTimeTensorDesc* GetOutputTdInfo(std::size_t index) const { return outputs.at(index); }
    CompileTimeTensorDesc* MutableInputTdInfo(std::size_t index) const { return inputs.at(index); }
    CompileTimeTensorDesc* MutableOutputTdInfo(std::size_t index) const { return outputs.at(index); }
    const RuntimeAttrs* GetAttrs() const { return &attributes; }

    std::string type;
    std::string name;
    ascsim::operators::Ports inputs;
    ascsim::operators::Ports outputs;
    RuntimeAttrs attributes;
    fe::PlatFormInfos* platform = nullptr;
    void* compile_info = nullptr;
    const char* compiled_json = "{}";
    ascsim::operators::TilingResult tiling;
};

class KernelContext {
public:
    explicit KernelContext(ComputeNodeInfo& node) : node_(&node) {}

protected:
    ComputeNodeInfo* node_;
};

class ExtendedKernelContext : public KernelContext {
public:
    using KernelContext::KernelContext;
    using Desc = const CompileTimeTensorDesc*;

    const char* GetNodeType() const { return node_->GetNodeType(); }
    const char* GetNodeName() const { return node_->GetNodeName(); }
    const ComputeNodeInfo* GetComputeNodeInfo() const { return node_; }
    const RuntimeAttrs* GetAttrs() const { return node_->GetAttrs(); }
    std::size_t GetComputeNodeInputNum() const { return node_->GetInputsNum(); }
    std::size_t GetComputeNodeOutputNum() const { return node_->GetOutputsNum(); }
    const AnchorInstanceInfo* GetIrInputInstanceInfo(std::size_t ir_index) const {
        return node_->GetInputInstanceInfo(ir_index);
    }
    const AnchorInstanceInfo* GetIrOutputInstanceInfo(std::size_t ir_index) const {
        return node_->GetOutputInstanceInfo(ir_index);
    }
    Desc GetOutputDesc(std::size_t index) const { return node_->outputs.at(index); }

// Each property of an input can be asked for in four ways.
#define ASCSIM_INPUT_GETTERS(Result, Property, expression)                                                           \
    Result GetInput##Property(std::size_t index) const {                                                             \
        const Tensor* tensor = node_->inputs.at(index);                                                              \
        return expression;                                                                                           \
    }                                                                                                                \
    Result GetDynamicInput##Property(std::size_t ir_index, std::size_t member) const {                               \
        return GetInput##Property(node_->inputs.index_of(ir_index, member));                                         \
    }                                                                                                                \
    Result GetOptionalInput##Property(std::size_t ir_index) const { return GetDynamicInput##Property(ir_index, 0); } \
    Result GetRequiredInput##Property(std::size_t ir_index) const { return GetDynamicInput##Property(ir_index, 0); }

    ASCSIM_INPUT_GETTERS(Desc, Desc, tensor)
    ASCSIM_INPUT_GETTERS(const Tensor*, Tensor, tensor)
};

class InferShapeContext : public ExtendedKernelContext {
public:
    using ExtendedKernelContext::ExtendedKernelContext;

    ASCSIM_INPUT_GETTERS(const Shape*, Shape, tensor != nullptr ? &tensor->GetOriginShape() : nullptr)
    Shape* GetOutputShape(std::size_t index) {
        Tensor* tensor = node_->outputs.at(index);
        return tensor != nullptr ? &tensor->MutableOriginShape() : nullptr;
    }
};

class InferDataTypeContext : public ExtendedKernelContext {
public:
    using ExtendedKernelContext::ExtendedKernelContext;

    ASCSIM_INPUT_GETTERS(ge::DataType, DataType, tensor != nullptr ? tensor->GetDataType() : ge::DT_UNDEFINED)
    ge::DataType GetOutputDataType(std::size_t index) const {
        return GetOutputDesc(index) != nullptr ? GetOutputDesc(index)->GetDataType() : ge::DT_UNDEFINED;
    }
    ge::graphStatus SetOutputDataType(std::size_t index, ge::DataType type) {
        Tensor* tensor = node_->outputs.at(index);
        if (tensor != nullptr) {
            tensor->SetDataType(type);
        }
        return tensor != nullptr ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
    }
};

// The ranges are for an output whose shape depends on the computation: its memory is that of the largest shape.
class InferShapeRangeContext : public ExtendedKernelContext {
public:
    explicit InferShapeRangeContext(ComputeNodeInfo& node);

    ASCSIM_INPUT_GETTERS(const Range<Shape>*, ShapeRange, tensor != nullptr ? &inputs_[index] : nullptr)
    ASCSIM_INPUT_GETTERS(const TensorRange*, TensorRange, tensor != nullptr ? &tensors_[index] : nullptr)
    Range<Shape>* GetOutputShapeRange(std::size_t index) {
        return index < outputs_.size() ? &outputs_[index] : nullptr;
    }

private:
    std::vector<Range<Shape>> inputs_;
    std::vector<TensorRange> tensors_;
    std::vector<Shape> bounds_;
    std::vector<Range<Shape>> outputs_;
};

class TilingParseContext : public ExtendedKernelContext {
public:
    using ExtendedKernelContext::ExtendedKernelContext;

    const char* GetCompiledJson() const { return node_->compiled_json; }
    fe::PlatFormInfos* GetPlatformInfo() const { return node_->platform; }
    template <typename T>
    T* GetCompiledInfo() {
        return static_cast<T*>(node_->compile_info);
    }
};

class TilingContext : public ExtendedKernelContext {
public:
    using ExtendedKernelContext::ExtendedKernelContext;

    ASCSIM_INPUT_GETTERS(const StorageShape*, Shape, tensor != nullptr ? &tensor->GetShape() : nullptr)
    const StorageShape* GetOutputShape(std::size_t index) const {
        const Tensor* tensor = node_->outputs.at(index);
        return tensor != nullptr ? &tensor->GetShape() : nullptr;
    }
    // Every tensor is contiguous.
    ASCSIM_INPUT_GETTERS(const Stride*, Stride, (void(tensor), nullptr))
    ASCSIM_INPUT_GETTERS(std::int64_t, Offset, (void(tensor), -1))
    bool InputIsView(std::size_t /*index*/) const { return false; }
    bool OptionalInputIsView(std::size_t /*ir_index*/) const { return false; }
    bool RequiredInputIsView(std::size_t /*ir_index*/) const { return false; }
    bool DynamicInputIsView(std::size_t /*ir_index*/, std::size_t /*member*/) const { return false; }
    bool OutputIsView(std::size_t /*index*/) const { return false; }

    fe::PlatFormInfos* GetPlatformInfo() const { return node_->platform; }
    const void* GetCompileInfo() const { return node_->compile_info; }
    template <typename T>
    const T* GetCompileInfo() const {
        return static_cast<const T*>(node_->compile_info);
    }
    std::int32_t GetDeterministic() const { return 0; }
    std::int32_t GetDeterministicLevel() const { return 0; }

    TilingData* GetRawTilingData() { return node_->tiling.data; }
    template <typename T>
    T* GetTilingData() {
        TilingData* data = GetRawTilingData();
        if (data == nullptr || data->GetCapacity() < sizeof(T)) {
            return nullptr;
        }
        data->SetDataSize(sizeof(T));
        return static_cast<T*>(data->GetData());
    }
    std::size_t* GetWorkspaceSizes(std::size_t count);
    std::size_t GetWorkspaceNum() const;

#define ASCSIM_TILING_RESULT(Type, Property, field) \
    ge::graphStatus Set##Property(Type value) {     \
        node_->tiling.field = value;                \
        return ge::GRAPH_SUCCESS;                   \
    }                                               \
    Type Get##Property() const { return node_->tiling.field; }

    ASCSIM_TILING_RESULT(std::uint64_t, TilingKey, key)
    ASCSIM_TILING_RESULT(std::uint32_t, BlockDim, blocks)
    ASCSIM_TILING_RESULT(std::uint32_t, SimdNumBlocks, blocks)
    ASCSIM_TILING_RESULT(std::uint32_t, AicpuBlockDim, aicpu_blocks)
    ASCSIM_TILING_RESULT(std::uint32_t, AicpuNumBlocks, aicpu_blocks)
    ASCSIM_TILING_RESULT(std::uint32_t, ScheduleMode, schedule_mode)
    ASCSIM_TILING_RESULT(std::uint32_t, LocalMemorySize, dynamic_ub_bytes)
    ASCSIM_TILING_RESULT(std::uint32_t, DynUBufSize, dynamic_ub_bytes)
    ASCSIM_TILING_RESULT(std::int32_t, TilingCond, condition)
    ASCSIM_TILING_RESULT(bool, NeedAtomic, needs_atomic)
    bool NeedAtomic() const { return GetNeedAtomic(); }

    template <typename Unused = void>
    ge::graphStatus SetSimtGridDim(const Dim3& /*size*/) {
        static_assert(!std::is_void_v<Unused>,
                      "[unsupported] ascsim does not launch an operator as a grid of SIMT threads; call SetBlockDim, "
                      "and start the threads with asc_vf_call");
        return ge::GRAPH_FAILED;
    }
    template <typename Unused = void>
    ge::graphStatus SetSimtBlockDim(const Dim3& size) {
        return SetSimtGridDim<Unused>(size);
    }
};

#undef ASCSIM_INPUT_GETTERS
#undef ASCSIM_TILING_RESULT

}  // namespace gert
