// From a call's arguments to its plan: inference, then tiling.
#include <fmt/format.h>

#include "kernels/acl/operators/node.h"
#include "kernels/acl/operators/plan.h"
#include "kernels/acl/operators/registry.h"
#include "models/spec/text.h"

namespace ascsim::operators {
namespace {

constexpr std::uint32_t kMaxBlocks = 65535;
constexpr std::uint64_t kWorkspaceAlignment = 32;

bool any_tensor(const std::vector<Tensors>& groups, const std::function<bool(const Tensor&)>& holds) {
    return std::any_of(groups.begin(), groups.end(),
                       [&](const Tensors& tensors) { return std::any_of(tensors.begin(), tensors.end(), holds); });
}

Ports ports_of(const std::vector<Parameter>& parameters, const std::vector<Tensors>& groups) {
    Ports ports;
    for (std::size_t i = 0; i < groups.size(); ++i) {
        ports.groups.emplace_back(ports.tensors.size(), groups[i].size());
        for (const Tensor& tensor : groups[i]) {
            gert::StorageShape shape;
            shape.MutableOriginShape() = shape_of(tensor.shape.value_or(Dimensions{}));
            shape.MutableStorageShape() = tensor.storage_shape ? shape_of(*tensor.storage_shape) : shape.GetShape();
            const ge::Format format = tensor.format.value_or(ge::FORMAT_ND);
            void* values = parameters[i].is_read_on_host ? const_cast<void*>(tensor.values) : nullptr;
            ports.tensors.emplace_back(
                shape, gert::StorageFormat(tensor.storage_shape ? ge::FORMAT_ND : format, format, {}),
                values != nullptr ? gert::kOnHost : gert::kOnDeviceHbm, tensor.type.value_or(ge::DT_UNDEFINED), values);
        }
    }
    return ports;
}

class Planner {
public:
    Planner(const Operator& op, const Arguments& arguments, std::vector<Tensors>& inputs, std::vector<Tensors>& outputs)
        : op_(op), functions_(op.registered->functions), inputs_(inputs), outputs_(outputs) {
        inputs_ = inputs_of(op, arguments);
        outputs_ = outputs_of(op, arguments);
        node_.type = node_.name = op.type;
        take_attributes(arguments.attributes);
        for (std::size_t i = 0; i < outputs_.size(); ++i) {
            if (arguments.outputs.count(op.outputs[i].name) == 0) {
                outputs_[i] = unstated_output(i);
            } else if (outputs_[i].empty() && op.outputs[i].count == Parameter::Count::Required) {
                refuse(op, op.type + " needs the output " + op.outputs[i].name);
            }
        }
    }

    Combination infer_types() {
        std::vector<Combination> fitting = combinations_for(op_, inputs_, outputs_);
        adopt(fitting[0], inputs_, 0);
        fitting = combinations_for(op_, inputs_, outputs_);
        // A call through aclnn never runs InferDataType, so many are wrong. The OpDef's lists come first.
        if (undecided_output(fitting) && functions_.infer_type != nullptr) {
            gert::InferDataTypeContext context(node());
            run("InferDataType", [&] { return functions_.infer_type(&context); });
            each_output([](std::size_t, Tensor& tensor, const gert::Tensor& inferred, std::size_t) {
                if (!tensor.type && inferred.GetDataType() != ge::DT_UNDEFINED) {
                    tensor.type = inferred.GetDataType();
                }
            });
            fitting = combinations_for(op_, inputs_, outputs_);
        }
        if (const std::optional<std::size_t> output = undecided_output(fitting)) {
            refuse(op_, fmt::format("{0} does not infer the type of its output {1}; state it, as in {1}={2}", op_.type,
                                    op_.outputs[*output].name, name_of(fitting[0].types[inputs_.size() + *output])));
        }
        adopt(fitting[0], outputs_, inputs_.size());
        return fitting[0];
    }

    void infer_shapes() {
        const auto is_open = [](const Tensor& tensor) { return !tensor.shape; };
        if (any_tensor(outputs_, is_open) && functions_.infer_shape != nullptr) {
            // An output that is left alone looks like a scalar. So scalars get a second pass, where they start unknown.
            for (const bool is_second : {false, true}) {
                gert::InferShapeContext context(node());
                bool has_scalar = false;
                for (gert::Tensor& output : node_.outputs.tensors) {
                    output.MutableOriginShape() = is_second ? gert::Shape{ge::UNKNOWN_DIM_NUM} : gert::Shape();
                }
                run(
                    "InferShape", [&] { return functions_.infer_shape(&context); },
                    "; if every output is stated, it is not run");
                each_output([&](std::size_t, Tensor& tensor, const gert::Tensor& inferred, std::size_t) {
                    const bool is_in_doubt = !is_second && inferred.GetOriginShape().IsScalar();
                    has_scalar = has_scalar || is_in_doubt;
                    settle(tensor, is_in_doubt ? gert::Shape{ge::UNKNOWN_DIM_NUM} : inferred.GetOriginShape());
                });
                if (!has_scalar) {
                    break;
                }
            }
        }
        if (any_tensor(outputs_, is_open) && functions_.infer_range != nullptr) {
            gert::InferShapeRangeContext context(node());
            run("InferShapeRange", [&] { return functions_.infer_range(&context); });
            each_output([&](std::size_t output, Tensor& tensor, const gert::Tensor&, std::size_t index) {
                const gert::Shape* largest = context.GetOutputShapeRange(index)->GetMax();
                if (definition_of(output).has_computed_shape && largest != nullptr) {
                    settle(tensor, *largest);
                }
            });
        }
        for (std::size_t i = 0; i < outputs_.size(); ++i) {
            const std::optional<std::size_t> source = input_named(op_, definition_of(i).shape_source);
            for (std::size_t member = 0; member < outputs_[i].size(); ++member) {
                Tensor& tensor = outputs_[i][member];
                if (!tensor.shape && source && !inputs_[*source].empty()) {
                    tensor.shape = inputs_[*source][std::min(member, inputs_[*source].size() - 1)].shape;
                }
                if (!tensor.shape) {
                    refuse(op_,
                           fmt::format("{0} does not infer the shape of its output {1}; state it, as in {1}={2}:8x64",
                                       op_.type, op_.outputs[i].name, name_of(*tensor.type)));
                }
            }
        }
    }

    bool has_work() const {
        return op_.registered->definition.defined_core.launches_if_empty ||
               !any_tensor(outputs_, [](const Tensor&) { return true; }) ||
               any_tensor(outputs_, [](const Tensor& tensor) { return bytes_of(tensor) != 0; });
    }

    // The result lasts as long as the planner.
    const TilingResult& tile() {
        if (functions_.tile == nullptr) {
            throw UsageError(op_.type + " has no tiling function for " + op_.family +
                             "; register one with SetTiling or IMPL_OP_OPTILING");
        }
        equip_for_tiling(node(), functions_.tiling_capacity, owned_);
        if (functions_.make_compile_info != nullptr) {
            node_.compile_info = owned_.emplace_back(functions_.make_compile_info()).get();
            gert::TilingParseContext context(node_);
            run("TilingParse", [&] {
                return functions_.parse != nullptr           ? functions_.parse(&context)
                       : functions_.parse_untyped != nullptr ? functions_.parse_untyped(&context)
                                                             : ge::GRAPH_SUCCESS;
            });
        }
        gert::TilingContext context(node_);
        run("tiling function", [&] { return functions_.tile(&context); });
        const TilingResult& result = node_.tiling;
        if (result.blocks == 0 || result.blocks > kMaxBlocks) {
            fail("tiling function", fmt::format("asks for {} blocks; give SetBlockDim 1 to 65535", result.blocks));
        }
        if (result.key == UINT64_MAX) {
            fail("tiling function", "has no valid tiling key; add the combination to ASCENDC_TPL_SEL");
        }
        if (result.data->GetDataSize() > result.data->GetCapacity()) {
            fail("tiling function",
                 fmt::format("has {} bytes of data, and the limit is {}; give Tiling() a larger size",
                             result.data->GetDataSize(), result.data->GetCapacity()));
        }
        return result;
    }

private:
    const ops::OpParamDef& definition_of(std::size_t output) const {
        return op_.registered->definition.defined_outputs[output];
    }

    void take_attributes(std::map<std::string, Attribute> given) {
        for (const AttributeParameter& attribute : op_.attributes) {
            const auto stated = given.extract(attribute.name);
            if (stated ? stated.mapped().index() != attribute.value.index() : attribute.is_required) {
                refuse(op_, op_.type + " needs the attribute " + attribute.name + (stated ? " in another type" : ""));
            }
            node_.attributes.values.push_back(lay_out(stated ? stated.mapped() : attribute.value));
        }
        if (!given.empty()) {
            refuse(op_, op_.type + " has no attribute " + given.begin()->first);
        }
    }

    Tensors unstated_output(std::size_t index) const {
        const Parameter& output = op_.outputs[index];
        if (const std::optional<std::size_t> input = input_named(op_, output.name)) {
            return inputs_[*input];
        }
        if (output.count != Parameter::Count::Dynamic) {
            const bool is_inferred = functions_.infer_shape != nullptr || !definition_of(index).shape_source.empty();
            return Tensors(output.count == Parameter::Count::Required || is_inferred ? 1 : 0);
        }
        for (std::size_t i = 0; i < inputs_.size(); ++i) {
            if (op_.inputs[i].count == Parameter::Count::Dynamic) {
                return Tensors(inputs_[i].size());
            }
        }
        refuse(op_, fmt::format("the output {0} of {1} is a list; say how many tensors it has, as in {0}=3*",
                                output.name, op_.type));
    }

    std::optional<std::size_t> undecided_output(const std::vector<Combination>& fitting) const {
        for (std::size_t i = 0; i < outputs_.size(); ++i) {
            const std::size_t at = inputs_.size() + i;
            if (!outputs_[i].empty() && std::any_of(fitting.begin(), fitting.end(), [&](const Combination& other) {
                    return other.types[at] != fitting[0].types[at];
                })) {
                return i;
            }
        }
        return std::nullopt;
    }

    static void adopt(const Combination& combination, std::vector<Tensors>& groups, std::size_t first) {
        for (std::size_t i = 0; i < groups.size(); ++i) {
            for (Tensor& tensor : groups[i]) {
                tensor.type = combination.types[first + i];
                tensor.format = combination.formats[first + i];
            }
        }
    }

    // A negative size is one that is not known.
    static void settle(Tensor& tensor, const gert::Shape& inferred) {
        const Dimensions sizes = sizes_of(inferred);
        if (!tensor.shape && std::all_of(sizes.begin(), sizes.end(), [](std::int64_t size) { return size >= 0; })) {
            tensor.shape = sizes;
        }
    }

    template <typename Visit>
    void each_output(const Visit& visit) {
        std::size_t index = 0;
        for (std::size_t i = 0; i < outputs_.size(); ++i) {
            for (Tensor& tensor : outputs_[i]) {
                visit(i, tensor, node_.outputs.tensors[index], index);
                ++index;
            }
        }
    }

    // With what is known by now.
    gert::ComputeNodeInfo& node() {
        node_.inputs = ports_of(op_.inputs, inputs_);
        node_.outputs = ports_of(op_.outputs, outputs_);
        return node_;
    }

    void run(const char* name, const std::function<ge::graphStatus()>& function, const char* remedy = "") const {
        if (std::string outcome = attempt(function); !outcome.empty()) {
            fail(name, outcome.insert(std::min(outcome.find('\n'), outcome.size()), remedy));
        }
    }

    [[noreturn]] void fail(const char* function, const std::string& outcome) const {
        std::string call;
        for (const auto& [parameters, groups] : {std::pair{&op_.inputs, &inputs_}, {&op_.outputs, &outputs_}}) {
            for (std::size_t i = 0; i < groups->size(); ++i) {
                for (const Tensor& tensor : (*groups)[i]) {
                    if (tensor.type && tensor.shape) {
                        call += fmt::format(" {}={}:{}", (*parameters)[i].name, name_of(*tensor.type),
                                            text_of(*tensor.shape));
                    }
                }
            }
        }
        throw TilingFailure(fmt::format("for{}, the {} of {} {}\n{}", call.empty() ? " this call" : call, function,
                                        op_.type, outcome, op_.accepts()));
    }

    const Operator& op_;
    const Functions& functions_;
    std::vector<Tensors>& inputs_;
    std::vector<Tensors>& outputs_;
    gert::ComputeNodeInfo node_;
    std::vector<std::shared_ptr<void>> owned_;
};

}  // namespace

std::uint64_t bytes_of(const Tensor& tensor) {
    return bytes_of(*tensor.type, tensor.storage_shape.value_or(*tensor.shape));
}

Call::Call(Operator op, const Arguments& arguments) : op_(std::move(op)), plan_(std::make_shared<Plan>()) {
    Planner planner(op_, arguments, inputs, outputs);
    plan_->combination = planner.infer_types();
    planner.infer_shapes();
    if (!planner.has_work()) {
        return;
    }
    const TilingResult& result = planner.tile();
    plan_->tiling_key = result.key;
    plan_->blocks = result.blocks;
    plan_->dynamic_ub_bytes = result.dynamic_ub_bytes;
    const auto* data = static_cast<const std::uint8_t*>(result.data->GetData());
    plan_->tiling.assign(data, data + result.data->GetDataSize());
    // The kernel gets one pointer, so several workspaces lie one after the other.
    for (std::size_t i = 0; i < result.workspaces->GetSize(); ++i) {
        std::uint64_t& total = plan_->workspace_bytes;
        total += (0 - total) % kWorkspaceAlignment + static_cast<const std::size_t*>(result.workspaces->GetData())[i];
    }
    plan_->variant = load_variant(op_, plan_->combination, result.key);
}

std::uint64_t Call::tiling_key() const { return plan_->tiling_key; }
std::uint32_t Call::blocks() const { return plan_->blocks; }
std::uint64_t Call::workspace_bytes() const { return plan_->workspace_bytes; }

}  // namespace ascsim::operators
