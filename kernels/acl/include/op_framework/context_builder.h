// Builds a context by hand, so that a test can call a tiling function.
#pragma once

#include "op_framework/op_impl_registry.h"
#include "op_framework/platform_util.h"

namespace context_ascendc {

using TilingFunc = std::uint32_t (*)(gert::TilingContext*);

class OpTilingRegistry {
public:
    // Of the program, or of a library that has been loaded. Null if there is none.
    TilingFunc GetTilingFunc(const char* type) const;
    bool LoadTilingLibrary(const char* path) const;
};

struct KernelRunContextHolder {
    template <typename Context>
    Context* GetContext() const {
        static_assert(sizeof(Context) == sizeof(gert::KernelContext), "this context cannot be built by hand");
        return reinterpret_cast<Context*>(const_cast<gert::TilingContext*>(&context));
    }
    gert::ComputeNodeInfo* MutableComputeNodeInfo() { return &node; }

    gert::ComputeNodeInfo node;
    gert::TilingContext context{node};
    std::vector<std::shared_ptr<void>> buffers;
};

// A mistake is logged, and the Build call then gives null.
class ContextBuilder {
public:
    ContextBuilder();

    // For a TilingParse function: the inputs are the JSON text and the platform, and the output is the compile info.
    ContextBuilder& Inputs(const std::vector<void*>& inputs);
    ContextBuilder& Outputs(const std::vector<void*>& outputs);
    std::shared_ptr<KernelRunContextHolder> BuildKernelRunContext();

    ContextBuilder& SetOpNameType(const std::string& name, const std::string& type);
    ContextBuilder& NodeIoNum(std::size_t inputs, std::size_t outputs);
    ContextBuilder& IrInstanceNum(std::vector<std::uint32_t> counts);
    ContextBuilder& AddInputTd(std::int32_t index, ge::DataType type, ge::Format origin, ge::Format storage,
                               const gert::StorageShape& shape, void* values = nullptr);
    ContextBuilder& AddInputTd(std::int32_t index, ge::DataType type, ge::Format origin, ge::Format storage,
                               const gert::StorageShape& shape, const std::string& file);
    ContextBuilder& AddOutputTd(std::int32_t index, ge::DataType type, ge::Format origin, ge::Format storage,
                                const gert::StorageShape& shape);
    ContextBuilder& AddAttr(const std::string& name, bool value);
    ContextBuilder& AddAttr(const std::string& name, std::int64_t value);
    ContextBuilder& AddAttr(const std::string& name, float value);
    ContextBuilder& AddAttr(const std::string& name, const std::string& value);
    ContextBuilder& AddAttr(const std::string& name, const std::vector<bool>& value);
    ContextBuilder& AddAttr(const std::string& name, const std::vector<std::int64_t>& value);
    ContextBuilder& AddAttr(const std::string& name, const std::vector<float>& value);
    ContextBuilder& AddAttr(const std::string& name, const std::vector<std::string>& value);
    ContextBuilder& AddAttr(const std::string& name, const std::vector<std::vector<std::int64_t>>& value);
    ContextBuilder& CompileInfo(void* info);
    ContextBuilder& PlatformInfo(void* platform);
    // Tiling sees the simulated platform, so a name that is not its SoC draws a warning.
    ContextBuilder& AddPlatformInfo(const char* soc);
    ContextBuilder& TilingData(void* data);
    ContextBuilder& Workspace(gert::ContinuousVector* sizes);
    std::shared_ptr<KernelRunContextHolder> BuildTilingContext();

private:
    ContextBuilder& fail(const std::string& message);
    ContextBuilder& place(std::vector<gert::Tensor>& tensors, std::int32_t index, const gert::Tensor& tensor);

    std::shared_ptr<KernelRunContextHolder> holder_;
    std::vector<std::uint32_t> input_counts_;
    std::size_t outputs_ = 0;
    bool failed_ = false;
};

}  // namespace context_ascendc
