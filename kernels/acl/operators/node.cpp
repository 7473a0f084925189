#include "kernels/acl/operators/node.h"

#include "op_framework/platform_util.h"

namespace ascsim::operators {
namespace {

constexpr std::size_t kLeastTilingCapacity = 256U << 10U;
constexpr std::size_t kMaxWorkspaces = 16;

std::shared_ptr<void> share(std::unique_ptr<std::uint8_t[]> bytes) {
    return std::shared_ptr<std::uint8_t[]>(std::move(bytes));
}

// Code that reads a bool as an integer finds zeros after it.
template <typename T>
std::shared_ptr<void> lay_out_value(const T& value) {
    auto word = std::make_shared<std::uint64_t>(0);
    std::memcpy(word.get(), &value, sizeof value);
    return word;
}

std::shared_ptr<void> lay_out_value(const std::string& text) {
    const auto copy = std::make_shared<std::string>(text);
    return {copy, copy->data()};
}

template <typename T>
std::shared_ptr<void> lay_out_value(const std::vector<T>& values) {
    std::shared_ptr<void> bytes = share(gert::ContinuousVector::Create<T>(values.size()));
    auto* list = static_cast<gert::TypedContinuousVector<T>*>(bytes.get());
    list->SetSize(values.size());
    std::copy(values.begin(), values.end(), list->MutableData());
    return bytes;
}

std::shared_ptr<void> lay_out_value(const std::vector<Dimensions>& lists) {
    auto outer = std::make_shared<gert::ContinuousVectorVector>();
    for (const Dimensions& list : lists) {
        std::copy(list.begin(), list.end(),
                  static_cast<std::int64_t*>(outer->Add<std::int64_t>(list.size())->MutableData()));
    }
    return outer;
}

}  // namespace

gert::Shape shape_of(const Dimensions& sizes) {
    gert::Shape shape;
    for (const std::int64_t size : sizes) {
        shape.AppendDim(size);
    }
    return shape;
}

Dimensions sizes_of(const gert::Shape& shape) {
    return {&shape[0], &shape[0] + std::min(shape.GetDimNum(), gert::Shape::kMaxDimNum)};
}

std::shared_ptr<void> lay_out(const Attribute& value) {
    return std::visit([](const auto& held) { return lay_out_value(held); }, value);
}

void equip_for_tiling(gert::ComputeNodeInfo& node, std::size_t capacity, std::vector<std::shared_ptr<void>>& owned) {
    if (node.platform == nullptr) {
        node.platform =
            static_cast<fe::PlatFormInfos*>(owned.emplace_back(std::make_shared<fe::PlatFormInfos>()).get());
    }
    if (node.tiling.data == nullptr) {
        owned.push_back(share(gert::TilingData::CreateCap(std::max(capacity, kLeastTilingCapacity))));
        node.tiling.data = static_cast<gert::TilingData*>(owned.back().get());
    }
    if (node.tiling.workspaces == nullptr) {
        owned.push_back(share(gert::ContinuousVector::Create<std::size_t>(kMaxWorkspaces)));
        node.tiling.workspaces = static_cast<gert::ContinuousVector*>(owned.back().get());
    }
}

gert::Tensor* Ports::at(std::size_t index) const {
    return index < tensors.size() ? const_cast<gert::Tensor*>(&tensors[index]) : nullptr;
}

const gert::AnchorInstanceInfo* Ports::group(std::size_t ir_index) const {
    return ir_index < groups.size() ? &groups[ir_index] : nullptr;
}

std::size_t Ports::index_of(std::size_t ir_index, std::size_t member) const {
    const gert::AnchorInstanceInfo* found = group(ir_index);
    return found != nullptr && member < found->GetInstanceNum() ? found->GetInstanceStart() + member : tensors.size();
}

}  // namespace ascsim::operators

namespace gert {

std::int64_t Shape::GetShapeSize() const {
    std::int64_t product = 1;
    for (const std::int64_t size : ascsim::operators::sizes_of(*this)) {
        if (ge::MulOverflow(product, size, product)) {
            return kInvalidDimValue;
        }
    }
    return product;
}

bool Shape::operator==(const Shape& other) const {
    return ascsim::operators::sizes_of(*this) == ascsim::operators::sizes_of(other);
}

const void* RuntimeAttrs::at(std::size_t index) const { return index < values.size() ? values[index].get() : nullptr; }

std::unique_ptr<std::uint8_t[]> TilingData::CreateCap(std::size_t capacity) {
    auto bytes = std::make_unique<std::uint8_t[]>(sizeof(TilingData) + capacity);
    new (bytes.get()) TilingData(capacity, bytes.get() + sizeof(TilingData));
    return bytes;
}

void* TilingData::Expand(std::size_t bytes) {
    if (size_ > capacity_ || bytes > capacity_ - size_) {
        return nullptr;
    }
    size_ += bytes;
    return static_cast<std::uint8_t*>(data_) + size_ - bytes;
}

InferShapeRangeContext::InferShapeRangeContext(ComputeNodeInfo& node)
    : ExtendedKernelContext(node), bounds_(2 * node.GetOutputsNum()) {
    for (Tensor& tensor : node.inputs.tensors) {
        inputs_.emplace_back(&tensor.MutableOriginShape());
        tensors_.emplace_back(&tensor);
    }
    for (std::size_t i = 0; i < bounds_.size(); i += 2) {
        outputs_.emplace_back(&bounds_[i], &bounds_[i + 1]);
    }
}

std::size_t* TilingContext::GetWorkspaceSizes(std::size_t count) {
    ContinuousVector* sizes = node_->tiling.workspaces;
    return sizes != nullptr && sizes->SetSize(count) == ge::GRAPH_SUCCESS
               ? static_cast<std::size_t*>(sizes->MutableData())
               : nullptr;
}

std::size_t TilingContext::GetWorkspaceNum() const {
    return node_->tiling.workspaces != nullptr ? node_->tiling.workspaces->GetSize() : 0;
}

}  // namespace gert
