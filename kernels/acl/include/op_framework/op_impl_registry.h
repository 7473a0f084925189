// Registers an operator's inference and tiling functions, apart from its OpDef.
#pragma once

#include "op_framework/contexts.h"

namespace ascsim::operators {

// What the sources have said about one operator's functions.
struct Functions {
    UINT32 (*infer_shape)(gert::InferShapeContext*) = nullptr;
    UINT32 (*infer_range)(gert::InferShapeRangeContext*) = nullptr;
    UINT32 (*infer_type)(gert::InferDataTypeContext*) = nullptr;
    UINT32 (*tile)(gert::TilingContext*) = nullptr;
    UINT32 (*parse)(gert::TilingParseContext*) = nullptr;
    UINT32 (*parse_untyped)(gert::KernelContext*) = nullptr;
    std::shared_ptr<void> (*make_compile_info)() = nullptr;
    std::size_t tiling_capacity = 0;
    std::vector<std::int32_t> inputs_read;
    std::vector<std::int32_t> computed_shapes;
};

// Those of the library that is being loaded.
Functions& functions_of(const char* type);

}  // namespace ascsim::operators

namespace gert {

enum TilingPlacement { TILING_ON_HOST = 0, TILING_ON_AICPU = 1 };

class OpImplRegisterV2 {
public:
    using InferShapeKernelFunc = UINT32 (*)(InferShapeContext*);
    using InferShapeRangeKernelFunc = UINT32 (*)(InferShapeRangeContext*);
    using InferDataTypeKernelFunc = UINT32 (*)(InferDataTypeContext*);
    using TilingKernelFunc = UINT32 (*)(TilingContext*);
    using TilingParseFunc = UINT32 (*)(TilingParseContext*);
    using KernelFunc = UINT32 (*)(KernelContext*);
    using Indices = std::initializer_list<std::int32_t>;

    explicit OpImplRegisterV2(const char* type) : functions_(&ascsim::operators::functions_of(type)) {}

    OpImplRegisterV2& InferShape(InferShapeKernelFunc function) { return set(functions_->infer_shape, function); }
    OpImplRegisterV2& InferShapeRange(InferShapeRangeKernelFunc function) {
        return set(functions_->infer_range, function);
    }
    OpImplRegisterV2& InferDataType(InferDataTypeKernelFunc function) { return set(functions_->infer_type, function); }
    OpImplRegisterV2& InferOutDataTypeSameWithFirstInput();
    OpImplRegisterV2& Tiling(TilingKernelFunc function, std::size_t capacity = 0) {
        functions_->tiling_capacity = capacity;
        return set(functions_->tile, function);
    }
    template <typename CompileInfo>
    OpImplRegisterV2& TilingParse(TilingParseFunc function) {
        functions_->make_compile_info = make<CompileInfo>;
        return set(functions_->parse, function);
    }
    template <typename CompileInfo>
    OpImplRegisterV2& TilingParse(KernelFunc function) {
        functions_->make_compile_info = make<CompileInfo>;
        return set(functions_->parse_untyped, function);
    }
    OpImplRegisterV2& InputsDataDependency(Indices inputs) { return add(functions_->inputs_read, inputs); }
    OpImplRegisterV2& TilingInputsDataDependency(Indices inputs, std::initializer_list<TilingPlacement> /*on*/ = {}) {
        return InputsDataDependency(inputs);
    }
    OpImplRegisterV2& OutputShapeDependOnCompute(Indices outputs) { return add(functions_->computed_shapes, outputs); }
    // The key finds a prebuilt binary. Here each variant is built when it is first used.
    OpImplRegisterV2& GenSimplifiedKey(UINT32 (* /*function*/)(TilingContext*, char*)) { return *this; }

private:
    template <typename T>
    static std::shared_ptr<void> make() {
        return {new T(), [](void* info) { delete static_cast<T*>(info); }};
    }
    template <typename Function>
    OpImplRegisterV2& set(Function& slot, Function function) {
        slot = function != nullptr ? function : slot;
        return *this;
    }
    OpImplRegisterV2& add(std::vector<std::int32_t>& list, Indices more);

    ascsim::operators::Functions* functions_;
};

}  // namespace gert

#define ASCSIM_JOIN_NOW(a, b) a##b
#define ASCSIM_JOIN(a, b) ASCSIM_JOIN_NOW(a, b)
#define IMPL_OP(type) \
    [[maybe_unused]] static const auto ASCSIM_JOIN(ascsim_functions_, __COUNTER__) = ::gert::OpImplRegisterV2(#type)
#define IMPL_OP_INFERSHAPE(type) IMPL_OP(type)
#define IMPL_OP_OPTILING(type) IMPL_OP(type)
// Only a graph moves tiling to the AI CPU. A single call runs the same function on the host.
#define DEVICE_IMPL_OP_OPTILING(type) IMPL_OP(type)
