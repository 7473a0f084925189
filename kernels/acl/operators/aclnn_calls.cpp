// The two steps of an aclnn call: the first makes an executor, and the second launches it.
#include <list>

#include "aclnn/generated.h"
#include "kernels/acl/operators/aclnn_objects.h"
#include "kernels/acl/operators/aclnn_signature.h"
#include "kernels/acl/operators/plan.h"
#include "kernels/acl/operators/registry.h"

struct aclOpExecutor {
    // One of the call's tensors, and the handle that it came from.
    struct Binding {
        const aclTensor* handle;
        bool is_output;
        std::size_t index;
        std::size_t member;
    };

    ascsim::operators::Tensor& tensor_of(const Binding& binding) {
        return (binding.is_output ? call.outputs : call.inputs)[binding.index][binding.member];
    }

    ascsim::operators::Call call;
    std::vector<Binding> bindings;
    bool is_repeatable = false;
};

namespace ascsim::operators {
namespace {

using Kind = AclnnParameter::Kind;
using Role = AclnnParameter::Role;

Operator operator_of(const char* project, const char* type) {
    static auto* projects = new std::map<std::string, Project>;
    return project == nullptr
               ? find_for_platform(linked_registry(), type)
               : projects->try_emplace(project, project, std::vector<std::string>()).first->second.find(type);
}

void* address_of(const aclTensor& tensor) {
    const auto type = static_cast<ge::DataType>(tensor.type);
    return tensor.data != nullptr ? static_cast<char*>(tensor.data) + bytes_of(type, {tensor.offset}) : nullptr;
}

Tensor tensor_of(const aclTensor& given, const std::string& name) {
    const Dimensions strides = contiguous_strides(given.shape);
    for (std::size_t i = 0; i < strides.size() && elements_of(given.shape) != 0; ++i) {
        if (given.shape[i] != 1 && given.strides[i] != strides[i]) {
            throw Refusal{ACLNN_ERR_PARAM_INVALID,
                          name +
                              " is a strided view, and the built-in operator that would copy it "
                              "is not modelled; pass a contiguous tensor"};
        }
    }
    const auto format = given.format == ACL_FORMAT_UNDEFINED ? ge::FORMAT_ND : static_cast<ge::Format>(given.format);
    const std::string format_name = ge::GetFormatName(format);
    const bool is_blocked =
        format_name.find("FRACTAL") != std::string::npos || format_name.find("C0") != std::string::npos;
    return {static_cast<ge::DataType>(given.type),
            given.shape,
            format,
            is_blocked ? std::optional(given.storage_shape) : std::nullopt,
            nullptr,
            address_of(given)};
}

class Reader {
public:
    explicit Reader(const Operator& op) : op_(op) {}

    void read(const AclnnParameter& parameter, const void* place) {
        if (parameter.role == Role::Attribute) {
            if (std::optional<Attribute> value = attribute_at(parameter, place)) {
                arguments.attributes.emplace(parameter.name, std::move(*value));
            }
            return;
        }
        Tensors& tensors = (parameter.role == Role::Input ? arguments.inputs : arguments.outputs)[parameter.name];
        const void* handle = *static_cast<const void* const*>(place);
        if (handle == nullptr && parameter.is_optional) {
            return;
        }
        if (parameter.kind != Kind::Tensor && parameter.kind != Kind::TensorList) {
            tensors.push_back(host_tensor(parameter, handle));
            return;
        }
        for (const aclTensor* member : parameter.kind == Kind::Tensor
                                           ? std::vector{static_cast<const aclTensor*>(handle)}
                                           : object<aclTensorList>(parameter, handle).values) {
            bindings.push_back({member, parameter.role == Role::Output, parameter.index, tensors.size()});
            tensors.push_back(tensor_of(object_of(member, parameter.name), parameter.name));
        }
    }

    // Scalars and arrays get their types, which may follow other inputs, and a copy in GM.
    void finish() {
        settle_input_types(op_, arguments);
        for (auto& [name, type, bytes] : on_host_) {
            Tensor& tensor = arguments.inputs[name][0];
            bytes = convert(bytes.data(), type, *tensor.type, *tensor.shape, name);
            tensor.address = constant_in_gm(bytes);
            bytes.reserve(1);  // an empty array has values too
            tensor.values = bytes.data();
        }
    }

    void follow_conversions() {
        for (const ops::OpParamDef& input : op_.registered->definition.defined_inputs) {
            const auto own = arguments.inputs.find(input.name);
            const auto model = arguments.inputs.find(input.converted_like);
            if ((input.is_scalar || input.is_scalar_list) && own != arguments.inputs.end() && !own->second.empty()) {
                std::optional<ge::DataType>& type = own->second[0].type;
                type = input.converted_type != ge::DT_UNDEFINED ? input.converted_type : type;
                type = model != arguments.inputs.end() && !model->second.empty() ? model->second[0].type : type;
            }
        }
    }

    Arguments arguments;
    std::vector<aclOpExecutor::Binding> bindings;

private:
    struct HostValues {
        std::string name;
        ge::DataType type;
        Bytes bytes;
    };

    template <typename T>
    static const T& object(const AclnnParameter& parameter, const void* handle) {
        return object_of(static_cast<const T*>(handle), parameter.name);
    }

    static std::optional<Attribute> attribute_at(const AclnnParameter& parameter, const void* place) {
        switch (parameter.kind) {
            case Kind::Bool:
                return *static_cast<const bool*>(place);
            case Kind::Int:
                return *static_cast<const std::int64_t*>(place);
            case Kind::Float:
                return static_cast<float>(*static_cast<const double*>(place));
            default:
                break;
        }
        const void* handle = *static_cast<const void* const*>(place);
        if (handle == nullptr) {
            return parameter.is_optional ? std::nullopt
                                         : throw Refusal{ACLNN_ERR_PARAM_NULLPTR, parameter.name + " is null"};
        }
        return parameter.kind == Kind::Text        ? Attribute(std::string(static_cast<const char*>(handle)))
               : parameter.kind == Kind::BoolArray ? Attribute(object<aclBoolArray>(parameter, handle).values)
               : parameter.kind == Kind::IntArray  ? Attribute(object<aclIntArray>(parameter, handle).values)
                                                   : Attribute(object<aclFloatArray>(parameter, handle).values);
    }

    Tensor host_tensor(const AclnnParameter& parameter, const void* handle) {
        HostValues& values = on_host_.emplace_back(HostValues{parameter.name, ge::DT_FLOAT});
        const auto take = [&](ge::DataType type, const auto& list) {
            const Dimensions shape{static_cast<std::int64_t>(list.size())};
            values.type = type;
            values.bytes.resize(bytes_of(type, shape));
            for (std::size_t i = 0; i < list.size(); ++i) {
                store(values.bytes.data(), type, i, list[i]);
            }
            return Tensor{type, shape};
        };
        switch (parameter.kind) {
            case Kind::BoolArray:
                return take(ge::DT_BOOL, object<aclBoolArray>(parameter, handle).values);
            case Kind::FloatArray:
                return take(ge::DT_FLOAT, object<aclFloatArray>(parameter, handle).values);
            case Kind::IntArray: {
                Tensor tensor = take(ge::DT_INT64, object<aclIntArray>(parameter, handle).values);
                const std::vector<ge::DataType>& types = op_.inputs[parameter.index].types;
                tensor.type = std::count(types.begin(), types.end(), ge::DT_INT64) != 0 ? tensor.type : std::nullopt;
                return tensor;
            }
            default:
                break;
        }
        const std::vector<const aclScalar*> scalars = parameter.kind == Kind::Scalar
                                                          ? std::vector{static_cast<const aclScalar*>(handle)}
                                                          : object<aclScalarList>(parameter, handle).values;
        for (const aclScalar* member : scalars) {
            const aclScalar& scalar = object_of(member, parameter.name);
            values.type = static_cast<ge::DataType>(scalars[0]->type);
            const Bytes bytes =
                convert(scalar.bytes.data(), static_cast<ge::DataType>(scalar.type), values.type, {}, parameter.name);
            values.bytes.insert(values.bytes.end(), bytes.begin(), bytes.end());
        }
        return {values.type, Dimensions{static_cast<std::int64_t>(scalars.size())}};
    }

    const Operator& op_;
    std::list<HostValues> on_host_;
};

void move_tensor(aclOpExecutor& executor, const aclTensor* handle, void* data) {
    aclTensor& tensor = object_of(const_cast<aclTensor*>(handle), "the tensor");
    if (std::none_of(executor.bindings.begin(), executor.bindings.end(),
                     [&](const aclOpExecutor::Binding& binding) { return binding.handle == handle; })) {
        throw Refusal{ACLNN_ERR_PARAM_INVALID, "the tensor is not one of those that the executor was made with"};
    }
    tensor.data = data;
    for (const aclOpExecutor::Binding& binding : executor.bindings) {
        if (binding.handle == handle) {
            executor.tensor_of(binding).address = address_of(tensor);
        }
    }
}

}  // namespace
}  // namespace ascsim::operators

using namespace ascsim::operators;

aclnnStatus ascsim_prepare_operator(const char* project, const char* type, unsigned version,
                                    const void* const* arguments, size_t count, uint64_t* workspace_bytes,
                                    aclOpExecutor** executor) {
    return guarded(std::string("aclnn") + type + "GetWorkspaceSize", [&] {
        result_at(workspace_bytes) = 0;
        result_at(executor) = nullptr;
        const Operator op = operator_of(project, type);
        const std::vector<AclnnParameter> parameters = aclnn_parameters(op, version);
        if (parameters.size() != count) {
            throw Refusal{ACLNN_ERR_INNER, "the OpDef has changed since this call was generated; generate it again"};
        }
        Reader reader(op);
        for (std::size_t i = 0; i < count; ++i) {
            reader.read(parameters[i], arguments[i]);
        }
        reader.follow_conversions();
        reader.finish();
        *executor = create(aclOpExecutor{Call(op, reader.arguments), reader.bindings});
        *workspace_bytes = (*executor)->call.workspace_bytes();
    });
}

aclnnStatus ascsim_launch_operator(const char* type, void* workspace, uint64_t workspace_bytes, aclOpExecutor* executor,
                                   aclrtStream stream) {
    return guarded(std::string("aclnn") + type, [&] {
        aclOpExecutor used = object_of(executor, "the executor, which serves one launch unless it is repeatable,");
        const std::uint64_t needed = used.call.workspace_bytes();
        if (used.call.op().type != type) {
            throw Refusal{ACLNN_ERR_PARAM_INVALID, "the executor is one of " + used.call.op().type};
        }
        if (workspace_bytes < needed || (workspace == nullptr && needed != 0)) {
            throw Refusal{ACLNN_ERR_PARAM_INVALID, "the workspace is null, or has less than the " +
                                                       std::to_string(needed) +
                                                       " bytes that GetWorkspaceSize asked for"};
        }
        destroy(used.is_repeatable ? nullptr : executor, "the executor");
        used.call.launch(workspace, stream);
        for (const aclOpExecutor::Binding& binding : used.bindings) {
            if (binding.is_output &&
                used.call.op().registered->definition.defined_outputs[binding.index].has_computed_shape &&
                living<aclTensor>().count(binding.handle) != 0) {
                auto& tensor = *const_cast<aclTensor*>(binding.handle);
                tensor.storage_shape = tensor.shape = *used.tensor_of(binding).shape;
                tensor.strides = contiguous_strides(tensor.shape);
            }
        }
    });
}

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
    return guarded(__func__, [&] { object_of(executor, "the executor").is_repeatable = true; });
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
    return guarded(__func__, [&] { destroy(executor, "the executor"); });
}

aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t /*index*/, aclTensor* tensor, void* data) {
    return guarded(__func__, [&] { move_tensor(object_of(executor, "the executor"), tensor, data); });
}

aclnnStatus aclSetDynamicTensorAddr(aclOpExecutor* executor, size_t /*index*/, size_t member, aclTensorList* list,
                                    void* data) {
    return guarded(__func__, [&] {
        const std::vector<const aclTensor*>& members = object_of(list, "the list").values;
        if (member >= members.size()) {
            throw Refusal{ACLNN_ERR_PARAM_INVALID, "the list has no tensor " + std::to_string(member)};
        }
        move_tensor(object_of(executor, "the executor"), members[member], data);
    });
}
