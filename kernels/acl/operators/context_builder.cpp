#include "op_framework/context_builder.h"

#include <fmt/format.h>

#include "kernels/acl/operators/node.h"
#include "kernels/acl/operators/registry.h"
#include "models/spec/files.h"
#include "models/spec/text.h"

namespace context_ascendc {
namespace {

using namespace ascsim::operators;

std::vector<const Registry*>& searched() {
    static std::vector<const Registry*> registries{&linked_registry()};
    return registries;
}

}  // namespace

TilingFunc OpTilingRegistry::GetTilingFunc(const char* type) const {
    TilingFunc found = nullptr;
    for (const Registry* registry : searched()) {
        if (const auto entry = registry->functions.find(type); entry != registry->functions.end()) {
            found = entry->second.tile != nullptr ? entry->second.tile : found;
        }
        if (const auto entry = registry->definitions.find(type); entry != registry->definitions.end()) {
            found = entry->second.defined_core.tile != nullptr ? entry->second.defined_core.tile : found;
        }
    }
    return found;
}

bool OpTilingRegistry::LoadTilingLibrary(const char* path) const {
    try {
        searched().push_back(&load_library(path));
        return true;
    } catch (const ascsim::UsageError& error) {
        fmt::print(stderr, "ascsim: warning: LoadTilingLibrary: {}\n", error.what());
        return false;
    }
}

ContextBuilder::ContextBuilder() : holder_(std::make_shared<KernelRunContextHolder>()) {}

ContextBuilder& ContextBuilder::fail(const std::string& message) {
    fmt::print(stderr, "ascsim: warning: ContextBuilder: {}\n", message);
    failed_ = true;
    return *this;
}

ContextBuilder& ContextBuilder::Inputs(const std::vector<void*>& inputs) {
    holder_->node.compiled_json = !inputs.empty() ? static_cast<const char*>(inputs[0]) : nullptr;
    return PlatformInfo(inputs.size() > 1 ? inputs[1] : nullptr);
}

ContextBuilder& ContextBuilder::Outputs(const std::vector<void*>& outputs) {
    return CompileInfo(!outputs.empty() ? outputs[0] : nullptr);
}

std::shared_ptr<KernelRunContextHolder> ContextBuilder::BuildKernelRunContext() {
    equip_for_tiling(holder_->node, 0, holder_->buffers);
    return failed_ ? nullptr : holder_;
}

ContextBuilder& ContextBuilder::SetOpNameType(const std::string& name, const std::string& type) {
    holder_->node.name = name;
    holder_->node.type = type;
    return *this;
}

ContextBuilder& ContextBuilder::NodeIoNum(std::size_t inputs, std::size_t outputs) {
    input_counts_.resize(inputs, 1);
    outputs_ = outputs;
    return *this;
}

ContextBuilder& ContextBuilder::IrInstanceNum(std::vector<std::uint32_t> counts) {
    input_counts_ = std::move(counts);
    return *this;
}

ContextBuilder& ContextBuilder::place(std::vector<gert::Tensor>& tensors, std::int32_t index,
                                      const gert::Tensor& tensor) {
    constexpr std::int32_t kMaxTensors = 4096;
    if (index < 0 || index >= kMaxTensors) {
        return fail(fmt::format("a tensor has the index {}; write 0 to {}", index, kMaxTensors - 1));
    }
    tensors.resize(std::max<std::size_t>(tensors.size(), index + 1));
    tensors[index] = tensor;
    return *this;
}

ContextBuilder& ContextBuilder::AddInputTd(std::int32_t index, ge::DataType type, ge::Format origin, ge::Format storage,
                                           const gert::StorageShape& shape, void* values) {
    gert::Tensor tensor(shape, {origin, storage, {}}, type);
    if (const auto* bytes = static_cast<const char*>(values); bytes != nullptr && tensor.GetShapeSize() >= 0) {
        const auto copy = std::make_shared<std::vector<char>>(bytes, bytes + tensor.GetSize());
        holder_->buffers.push_back(copy);
        tensor = {shape, tensor.GetFormat(), gert::kOnHost, type, copy->data()};
    }
    return place(holder_->node.inputs.tensors, index, tensor);
}

ContextBuilder& ContextBuilder::AddInputTd(std::int32_t index, ge::DataType type, ge::Format origin, ge::Format storage,
                                           const gert::StorageShape& shape, const std::string& file) {
    try {
        std::string values = ascsim::read_file(file);
        const std::size_t bytes = gert::Tensor(shape, {}, type).GetSize();
        return values.size() >= bytes
                   ? AddInputTd(index, type, origin, storage, shape, values.data())
                   : fail(fmt::format("{} has {} bytes, but the tensor {}", file, values.size(), bytes));
    } catch (const ascsim::UsageError& error) {
        return fail(error.what());
    }
}

ContextBuilder& ContextBuilder::AddOutputTd(std::int32_t index, ge::DataType type, ge::Format origin,
                                            ge::Format storage, const gert::StorageShape& shape) {
    return place(holder_->node.outputs.tensors, index, {shape, {origin, storage, {}}, type});
}

// Tiling finds an attribute by its place, and not by its name.
#define ASCSIM_ADD_ATTRIBUTE(...)                                                             \
    ContextBuilder& ContextBuilder::AddAttr(const std::string& /*name*/, __VA_ARGS__ value) { \
        holder_->node.attributes.values.push_back(lay_out(value));                            \
        return *this;                                                                         \
    }
ASCSIM_ADD_ATTRIBUTE(bool)
ASCSIM_ADD_ATTRIBUTE(std::int64_t)
ASCSIM_ADD_ATTRIBUTE(float)
ASCSIM_ADD_ATTRIBUTE(const std::string&)
ASCSIM_ADD_ATTRIBUTE(const std::vector<bool>&)
ASCSIM_ADD_ATTRIBUTE(const std::vector<std::int64_t>&)
ASCSIM_ADD_ATTRIBUTE(const std::vector<float>&)
ASCSIM_ADD_ATTRIBUTE(const std::vector<std::vector<std::int64_t>>&)

// The texts follow each other, each with its terminator.
ContextBuilder& ContextBuilder::AddAttr(const std::string& /*name*/, const std::vector<std::string>& value) {
    const std::string texts = ascsim::join(value, std::string(1, '\0'));
    const std::shared_ptr<std::uint8_t[]> bytes = gert::ContinuousVector::Create<char>(texts.size() + 1);
    auto* list = reinterpret_cast<gert::ContinuousVector*>(bytes.get());
    list->SetSize(value.size());
    texts.copy(static_cast<char*>(list->MutableData()), texts.size());
    holder_->node.attributes.values.push_back(bytes);
    return *this;
}

ContextBuilder& ContextBuilder::CompileInfo(void* info) {
    holder_->node.compile_info = info;
    return *this;
}

ContextBuilder& ContextBuilder::PlatformInfo(void* platform) {
    holder_->node.platform = static_cast<fe::PlatFormInfos*>(platform);
    return *this;
}

ContextBuilder& ContextBuilder::AddPlatformInfo(const char* soc) {
    if (soc != nullptr && ascsim::lower_case(soc) != ascsim::lower_case(current_soc())) {
        fmt::print(stderr, "ascsim: warning: AddPlatformInfo names {0}, but tiling sees {1}; run with -p {0}\n", soc,
                   current_soc());
    }
    return *this;
}

ContextBuilder& ContextBuilder::TilingData(void* data) {
    holder_->node.tiling.data = static_cast<gert::TilingData*>(data);
    return *this;
}

ContextBuilder& ContextBuilder::Workspace(gert::ContinuousVector* sizes) {
    holder_->node.tiling.workspaces = sizes;
    return *this;
}

std::shared_ptr<KernelRunContextHolder> ContextBuilder::BuildTilingContext() {
    gert::ComputeNodeInfo& node = holder_->node;
    node.inputs.groups.clear();
    node.outputs.groups.clear();
    std::size_t inputs = 0;
    for (const std::uint32_t count : input_counts_) {
        node.inputs.groups.emplace_back(inputs, count);
        inputs += count;
    }
    for (std::size_t i = 0; i < outputs_; ++i) {
        node.outputs.groups.emplace_back(i, 1);
    }
    if (node.GetInputsNum() > inputs || node.GetOutputsNum() > outputs_) {
        fail(fmt::format("it has {} inputs and {} outputs, but NodeIoNum and IrInstanceNum allow {} and {}",
                         node.GetInputsNum(), node.GetOutputsNum(), inputs, outputs_));
    }
    return BuildKernelRunContext();
}

}  // namespace context_ascendc
