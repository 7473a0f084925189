// The setters of an OpDef.
#include "kernels/acl/operators/registry.h"

namespace ops {
namespace {

template <typename List>
auto& named(List& list, const char* name) {
    const auto found = std::find_if(list.begin(), list.end(), [&](const auto& entry) { return entry.name == name; });
    return found != list.end() ? *found : list.emplace_back(name);
}

OpAttrDef& with_value(OpAttrDef& attribute, ascsim::operators::Attribute value) {
    attribute.value = std::make_shared<OpAttrDef::Value>(OpAttrDef::Value{std::move(value)});
    return attribute;
}

}  // namespace

OpParamDef& find_or_add(OpParamDefs& list, const char* name) { return named(list, name); }

OpParamDef& OpParamDef::DataType(std::vector<ge::DataType> list) {
    types = std::move(list);
    types_combine_freely = false;
    return *this;
}

OpParamDef& OpParamDef::DataTypeList(std::vector<ge::DataType> list) {
    types = std::move(list);
    types_combine_freely = true;
    return *this;
}

OpParamDef& OpParamDef::Format(std::vector<ge::Format> list) {
    formats = std::move(list);
    formats_combine_freely = false;
    return *this;
}

OpParamDef& OpParamDef::FormatList(std::vector<ge::Format> list) {
    formats = std::move(list);
    formats_combine_freely = true;
    return *this;
}

OpParamDef& OpParamDef::InitValue(const std::vector<ScalarVar>& values) {
    initial_values = values;
    return *this;
}

OpParamDef& OpParamDef::Follow(const char* input, FollowType what) {
    type_source = what == FollowType::ALL || what == FollowType::DTYPE ? input : type_source;
    format_source = what == FollowType::ALL || what == FollowType::FORMAT ? input : format_source;
    shape_source = what == FollowType::ALL || what == FollowType::SHAPE ? input : shape_source;
    return *this;
}

OpAttrDef::OpAttrDef(const char* name) : name(name) { Bool(); }
OpAttrDef& OpAttrDef::Bool(bool initial) { return with_value(*this, initial); }
OpAttrDef& OpAttrDef::Int(std::int64_t initial) { return with_value(*this, initial); }
OpAttrDef& OpAttrDef::Float(float initial) { return with_value(*this, initial); }
OpAttrDef& OpAttrDef::String(const char* initial) { return with_value(*this, std::string(initial)); }
OpAttrDef& OpAttrDef::ListBool(std::vector<bool> initial) { return with_value(*this, std::move(initial)); }
OpAttrDef& OpAttrDef::ListInt(std::vector<std::int64_t> initial) { return with_value(*this, std::move(initial)); }
OpAttrDef& OpAttrDef::ListFloat(std::vector<float> initial) { return with_value(*this, std::move(initial)); }
OpAttrDef& OpAttrDef::ListListInt(std::vector<std::vector<std::int64_t>> initial) {
    return with_value(*this, std::move(initial));
}

OpAICoreConfig& OpAICoreConfig::ExtendCfgInfo(const char* key, const char* value) {
    kernel_file = std::strcmp(key, "opFile.value") == 0 ? value : kernel_file;
    kernel_name = std::strcmp(key, "opInterface.value") == 0 ? value : kernel_name;
    return *this;
}

OpAICoreDef& OpAICoreDef::AddConfig(const char* soc, const OpAICoreConfig& config) {
    configs.emplace_back(ascsim::operators::family_of(soc), config);
    return *this;
}

// Here, so that a project's sources do not compile them.
OpDef::OpDef(const char* type) : defined_type(type) {}
OpDef::OpDef(const OpDef& other) = default;
OpDef& OpDef::operator=(const OpDef& other) = default;
OpDef::~OpDef() = default;

OpAttrDef& OpDef::Attr(const char* name) { return named(defined_attributes, name); }

OpDef& OpDef::SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc function) {
    defined_functions.infer_shape = function;
    return *this;
}

OpDef& OpDef::SetInferShapeRange(gert::OpImplRegisterV2::InferShapeRangeKernelFunc function) {
    defined_functions.infer_range = function;
    return *this;
}

OpDef& OpDef::SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc function) {
    defined_functions.infer_type = function;
    return *this;
}

}  // namespace ops

namespace gert {

OpImplRegisterV2& OpImplRegisterV2::InferOutDataTypeSameWithFirstInput() {
    return InferDataType([](InferDataTypeContext* context) {
        for (std::size_t i = 0; i < context->GetComputeNodeOutputNum(); ++i) {
            context->SetOutputDataType(i, context->GetInputDataType(0));
        }
        return ge::GRAPH_SUCCESS;
    });
}

OpImplRegisterV2& OpImplRegisterV2::add(std::vector<std::int32_t>& list, Indices more) {
    list.insert(list.end(), more);
    return *this;
}

}  // namespace gert
