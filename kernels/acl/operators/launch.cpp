// Lays a call's arguments out as its kernel expects them, and launches it.
#include <fmt/format.h>

#include "acl/acl.h"
#include "kernels/abi/launch_port.h"
#include "kernels/acl/argument_tags.h"
#include "kernels/acl/operators/plan.h"
#include "kernels/acl/operators/registry.h"
#include "models/spec/text.h"

namespace ascsim::operators {
namespace {

// A kernel may copy a larger structure than the one that was filled, and use only its start.
constexpr std::uint64_t kTilingRoom = 4096;
constexpr std::size_t kMaxComputedRank = 8;
constexpr std::uint64_t kRankMask = 0x7fffffff;

using RawArguments = std::vector<std::uint64_t>;

class DeviceBuffer {
public:
    explicit DeviceBuffer(std::uint64_t bytes) {
        require(bytes != 0 ? aclrtMalloc(&data_, bytes, ACL_MEM_MALLOC_HUGE_FIRST) : ACL_SUCCESS);
    }
    DeviceBuffer(const DeviceBuffer&) = delete;
    DeviceBuffer& operator=(const DeviceBuffer&) = delete;
    ~DeviceBuffer() { static_cast<void>(data_ != nullptr && aclrtFree(data_) == ACL_SUCCESS); }

    void* data() const { return data_; }

private:
    void* data_ = nullptr;
};

// What ListTensorDesc reads: the offset of the pointers, each tensor's rank, number and shape, and the pointers.
void* list_in_gm(const Tensors& tensors) {
    std::size_t rank = 0;
    for (const Tensor& tensor : tensors) {
        rank = std::max(rank, tensor.shape->size());
    }
    RawArguments words{0};
    RawArguments pointers;
    for (const Tensor& tensor : tensors) {
        // All entries have one length, so a shape of a lower rank starts with ones.
        words.push_back(rank | (pointers.size() + 1) << 32U);
        words.insert(words.end(), std::max<std::size_t>(rank, 1) - tensor.shape->size(), 1);
        words.insert(words.end(), tensor.shape->begin(), tensor.shape->end());
        pointers.push_back(reinterpret_cast<std::uintptr_t>(tensor.address));
    }
    words.resize(tensors.empty() ? 2 : words.size());
    words[0] = words.size() * sizeof words[0];
    acl::tag_pointers(pointers.data(), pointers.size() * sizeof pointers[0]);
    words.insert(words.end(), pointers.begin(), pointers.end());
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(words.data());
    return constant_in_gm({bytes, bytes + words.size() * sizeof words[0]});
}

void add_arguments(const std::vector<Parameter>& parameters, const std::vector<Tensors>& groups,
                   std::vector<void*>& arguments) {
    for (std::size_t i = 0; i < groups.size(); ++i) {
        for (const Tensor& tensor : groups[i]) {
            if (tensor.address == nullptr && bytes_of(tensor) != 0) {
                throw UsageError(parameters[i].name + " has no memory on the device; allocate it with aclrtMalloc");
            }
        }
        arguments.push_back(parameters[i].count == Parameter::Count::Dynamic ? list_in_gm(groups[i])
                            : groups[i].empty()                              ? nullptr
                                                                             : groups[i][0].address);
    }
}

// The value has a type of its own, whose bits are repeated.
void initialise(const Tensor& tensor, const ops::ScalarVar& initial, void* stream) {
    constexpr ge::DataType kTypes[] = {ge::DT_UINT64, ge::DT_INT64, ge::DT_UINT32, ge::DT_INT32, ge::DT_UINT16,
                                       ge::DT_INT16,  ge::DT_UINT8, ge::DT_INT8,   ge::DT_FLOAT, ge::DT_FLOAT16};
    const ge::DataType type = kTypes[static_cast<std::size_t>(initial.scalar_type)];
    const std::uint64_t bytes = bytes_of(tensor);
    if (bytes == 0 || initial.number == 0) {
        require(bytes != 0 ? aclrtMemsetAsync(tensor.address, bytes, 0, bytes, stream) : ACL_SUCCESS);
        return;
    }
    Bytes element(bytes_of(type, {}));
    if (!store(element.data(), type, 0, is_integer(type) ? std::trunc(initial.number) : initial.number)) {
        throw UsageError(fmt::format("InitValue: {} cannot hold {}", name_of(type), initial.number));
    }
    Bytes values(bytes);
    for (std::uint64_t i = 0; i < bytes; ++i) {
        values[i] = element[i % element.size()];
    }
    require(aclrtMemcpyAsync(tensor.address, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE, stream));
}

// `slot` is in GM, and has the rank and then the sizes.
void read_shape(const std::string& name, const std::uint64_t* slot, Tensor& tensor) {
    std::uint64_t rank = 0;
    require(aclrtMemcpy(&rank, sizeof rank, slot, sizeof rank, ACL_MEMCPY_DEVICE_TO_HOST));
    Dimensions shape(std::min<std::uint64_t>(rank & kRankMask, kMaxComputedRank));
    if (const std::size_t bytes = shape.size() * sizeof shape[0]) {
        require(aclrtMemcpy(shape.data(), bytes, slot + 1, bytes, ACL_MEMCPY_DEVICE_TO_HOST));
    }
    if ((rank & kRankMask) > kMaxComputedRank || elements_of(shape) > elements_of(*tensor.shape)) {
        throw UsageError(
            fmt::format("the kernel gives {} the rank {} and the shape {}, but it has room for {}; write "
                        "a rank of at most 8 and then the sizes, or state a larger output",
                        name, rank & kRankMask, text_of(shape), text_of(*tensor.shape)));
    }
    tensor.shape = shape;
}

}  // namespace

void require(int status) {
    if (status != ACL_SUCCESS) {
        const char* message = aclGetRecentErrMsg();
        throw UsageError(message != nullptr ? message : "the runtime gives error " + std::to_string(status));
    }
}

void* constant_in_gm(const Bytes& bytes, std::uint64_t room) {
    static auto* constants = new std::map<std::pair<Bytes, std::uint64_t>, void*>;
    void*& address = (*constants)[{bytes, room}];
    if (address == nullptr) {
        require(aclrtMalloc(&address, std::max<std::uint64_t>({bytes.size(), room, 1}), ACL_MEM_MALLOC_HUGE_FIRST));
        require(bytes.empty()
                    ? ACL_SUCCESS
                    : aclrtMemcpy(address, bytes.size(), bytes.data(), bytes.size(), ACL_MEMCPY_HOST_TO_DEVICE));
    }
    return address;
}

void Call::launch(void* workspace, void* stream) {
    std::vector<std::pair<std::size_t, Tensor*>> computed;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        const ops::OpParamDef& definition = op_.registered->definition.defined_outputs[i];
        const std::optional<std::size_t> input = input_named(op_, definition.name);
        for (std::size_t member = 0; member < outputs[i].size(); ++member) {
            Tensor& tensor = outputs[i][member];
            tensor.address = input && member < inputs[*input].size() ? inputs[*input][member].address : tensor.address;
            if (const auto& values = definition.initial_values; !values.empty()) {
                initialise(tensor, values[std::min(plan_->combination.column, values.size() - 1)], stream);
            }
            if (definition.has_computed_shape) {
                computed.emplace_back(i, &tensor);
            }
        }
    }
    if (plan_->blocks == 0) {
        return;
    }
    std::vector<void*> arguments;
    add_arguments(op_.inputs, inputs, arguments);
    add_arguments(op_.outputs, outputs, arguments);
    const DeviceBuffer shapes(computed.size() * (1 + kMaxComputedRank) * sizeof(std::uint64_t));
    if (returns_shapes(op_)) {
        arguments.push_back(shapes.data());
    }
    arguments.insert(arguments.end(),
                     {plan_->workspace_bytes != 0 ? workspace : nullptr, constant_in_gm(plan_->tiling, kTilingRoom)});
    note_call(*this, plan_->variant.kernel, plan_->tiling.size());
    plan_->variant.entry(arguments.data());
    require(port::launch(plan_->blocks, plan_->dynamic_ub_bytes, stream));
    require(computed.empty() ? ACL_SUCCESS : aclrtSynchronizeStream(stream));
    for (std::size_t i = 0; i < computed.size(); ++i) {
        read_shape(op_.outputs[computed[i].first].name,
                   static_cast<const std::uint64_t*>(shapes.data()) + i * (1 + kMaxComputedRank), *computed[i].second);
    }
}

void Call::run() {
    const DeviceBuffer workspace(workspace_bytes());
    launch(workspace.data(), nullptr);
    require(aclrtSynchronizeStream(nullptr));
}

}  // namespace ascsim::operators
