// An operator's definition: its inputs, outputs and attributes, and the SoCs that it is for.
//
// A setting whose parameter has no name is for the graph engine or for documentation. It changes nothing in a single
// call, on silicon either.
#pragma once

#include <deque>
#include <iostream>

#include "op_framework/op_impl_registry.h"

namespace optiling {
using OP_CHECK_FUNC = ge::graphStatus (*)(const ge::Operator&, ge::AscendString&);
using PARAM_GENERALIZE_FUNC = ge::graphStatus (*)(const ge::Operator&, const ge::AscendString&, ge::AscendString&);
}  // namespace optiling

namespace ops {

enum Option { IGNORE = 0, OPTIONAL = 1, REQUIRED = 2, DYNAMIC = 3, VIRTUAL = 4 };
enum class FormatCheckOption : std::uint32_t { DEFAULT, STRICT };
enum class DependScope : std::uint32_t { ALL, TILING };
enum class FollowType : std::uint32_t { ALL, DTYPE, FORMAT, SHAPE };
enum class CommentSection : std::uint32_t { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };
enum class HcclServerType : std::uint32_t { AICPU, AICORE, CCU };
enum class ScalarType : std::uint32_t { UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16 };

struct ScalarVar {
    template <typename T>
    ScalarVar(ScalarType type, T number) : scalar_type(type), number(static_cast<long double>(number)) {}

    ScalarType scalar_type;
    long double number;
};

class OpParamDef {
public:
    explicit OpParamDef(const char* name) : name(name) {}

    OpParamDef& ParamType(Option kind) { return option = kind, *this; }
    OpParamDef& DataType(std::vector<ge::DataType> list);
    OpParamDef& DataTypeList(std::vector<ge::DataType> list);
    OpParamDef& Format(std::vector<ge::Format> list);
    OpParamDef& FormatList(std::vector<ge::Format> list);
    OpParamDef& ValueDepend(Option /*constant*/, DependScope /*scope*/ = {}) { return is_read = true, *this; }
    OpParamDef& AutoContiguous() { return *this; }
    OpParamDef& IgnoreContiguous() { return *this; }
    OpParamDef& Scalar() { return is_scalar = true, *this; }
    OpParamDef& ScalarList() { return is_scalar_list = true, *this; }
    OpParamDef& To(ge::DataType type) { return converted_type = type, *this; }
    OpParamDef& To(const char* input) { return converted_like = input, *this; }
    OpParamDef& Version(std::uint32_t number) { return version = number, *this; }
    OpParamDef& InitValue(std::uint64_t value) { return InitValue(ScalarVar(ScalarType::UINT8, value)); }
    OpParamDef& InitValue(const ScalarVar& value) { return InitValue(std::vector<ScalarVar>(1, value)); }
    OpParamDef& InitValue(const std::vector<ScalarVar>& values);
    OpParamDef& OutputShapeDependOnCompute() { return has_computed_shape = true, *this; }
    OpParamDef& Follow(const char* input, FollowType what = FollowType::ALL);
    OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>&) { return *this; }
    OpParamDef& DataTypeForBinQuery(const std::vector<ge::DataType>&) { return *this; }
    OpParamDef& FormatForBinQuery(const std::vector<ge::Format>&) { return *this; }
    OpParamDef& Comment(const char*) { return *this; }

    std::string name;
    Option option = IGNORE;  // as REQUIRED, unless it overrides another definition
    std::vector<ge::DataType> types;
    std::vector<ge::Format> formats;
    bool types_combine_freely = false;
    bool formats_combine_freely = false;
    bool is_read = false;
    bool is_scalar = false;
    bool is_scalar_list = false;
    bool has_computed_shape = false;
    ge::DataType converted_type = ge::DT_UNDEFINED;
    std::string converted_like;
    std::uint32_t version = 0;
    std::vector<ScalarVar> initial_values;
    std::string type_source;  // the inputs that it follows
    std::string format_source;
    std::string shape_source;
};

// References to the elements stay valid.
using OpParamDefs = std::deque<OpParamDef>;
OpParamDef& find_or_add(OpParamDefs& list, const char* name);

class OpAttrDef {
public:
    explicit OpAttrDef(const char* name);

    OpAttrDef& AttrType(Option kind) { return option = kind, *this; }
    OpAttrDef& Bool(bool initial = false);
    OpAttrDef& Int(std::int64_t initial = 0);
    OpAttrDef& Float(float initial = 0);
    OpAttrDef& String(const char* initial = "");
    OpAttrDef& ListBool(std::vector<bool> initial = {});
    OpAttrDef& ListInt(std::vector<std::int64_t> initial = {});
    OpAttrDef& ListFloat(std::vector<float> initial = {});
    OpAttrDef& ListListInt(std::vector<std::vector<std::int64_t>> initial = {});
    OpAttrDef& Version(std::uint32_t number) { return version = number, *this; }
    OpAttrDef& Comment(const char*) { return *this; }
    bool IsRequired() const { return option == REQUIRED; }

    struct Value;
    std::string name;
    Option option = REQUIRED;
    std::uint32_t version = 0;
    std::shared_ptr<const Value> value;
};

class OpAICoreConfig {
public:
    OpAICoreConfig() = default;
    OpAICoreConfig(const char* /*soc*/) {}

    OpParamDef& Input(const char* name) { return find_or_add(inputs, name); }
    OpParamDef& Output(const char* name) { return find_or_add(outputs, name); }
    OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value);
    OpAICoreConfig& DynamicCompileStaticFlag(bool) { return *this; }
    OpAICoreConfig& DynamicFormatFlag(bool) { return *this; }
    OpAICoreConfig& DynamicRankSupportFlag(bool) { return *this; }
    OpAICoreConfig& DynamicShapeSupportFlag(bool) { return *this; }
    OpAICoreConfig& NeedCheckSupportFlag(bool) { return *this; }
    OpAICoreConfig& PrecisionReduceFlag(bool) { return *this; }

    OpParamDefs inputs;
    OpParamDefs outputs;
    std::string kernel_file;  // opFile.value
    std::string kernel_name;  // opInterface.value
};

class OpAICoreDef {
public:
    OpAICoreDef& SetTiling(gert::OpImplRegisterV2::TilingKernelFunc function) { return tile = function, *this; }
    OpAICoreDef& AddConfig(const char* soc, const OpAICoreConfig& config = {});
    OpAICoreDef& LaunchWithZeroEleOutputTensors(bool launches) { return launches_if_empty = launches, *this; }
    OpAICoreDef& SetCheckSupport(optiling::OP_CHECK_FUNC) { return *this; }
    OpAICoreDef& SetOpSelectFormat(optiling::OP_CHECK_FUNC) { return *this; }
    OpAICoreDef& SetOpSupportInfo(optiling::OP_CHECK_FUNC) { return *this; }
    OpAICoreDef& SetOpSpecInfo(optiling::OP_CHECK_FUNC) { return *this; }
    OpAICoreDef& SetParamGeneralize(optiling::PARAM_GENERALIZE_FUNC) { return *this; }

    gert::OpImplRegisterV2::TilingKernelFunc tile = nullptr;
    bool launches_if_empty = false;
    std::vector<std::pair<std::string, OpAICoreConfig>> configs;
};

// An operator may also have a version for a CPU. Only the one for the AI Core is run.
class OpAICPUDef {
public:
    OpAICPUDef& Engine(const char*) { return *this; }
    OpAICPUDef& FlagPartial(bool) { return *this; }
    OpAICPUDef& ComputeCost(const char*) { return *this; }
    OpAICPUDef& FlagAsync(bool) { return *this; }
    OpAICPUDef& OpKernelLib(const char*) { return *this; }
    OpAICPUDef& KernelSo(const char*) { return *this; }
    OpAICPUDef& FunctionName(const char*) { return *this; }
    OpAICPUDef& UserDefined(bool) { return *this; }
    OpAICPUDef& ExtendCfgInfo(const char*, const char*) { return *this; }
};
using OpHostCPUDef = OpAICPUDef;

class OpMC2Def {
public:
    OpMC2Def& HcclGroup(const char* /*attribute*/) { return communicates = true, *this; }
    OpMC2Def& HcclGroup(const std::vector<const char*>& /*attributes*/) { return communicates = true, *this; }
    void HcclServerType(enum HcclServerType /*server*/, const char* /*soc*/ = nullptr) { communicates = true; }

    bool communicates = false;
};

// A derived class's constructor names its parameter `name` or `type`, so the members here have longer names.
class OpDef {
public:
    explicit OpDef(const char* type);
    OpDef(const OpDef& other);
    OpDef& operator=(const OpDef& other);
    ~OpDef();

    OpParamDef& Input(const char* name) { return find_or_add(defined_inputs, name); }
    OpParamDef& Output(const char* name) { return find_or_add(defined_outputs, name); }
    OpAttrDef& Attr(const char* name);
    OpDef& SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc function);
    OpDef& SetInferShapeRange(gert::OpImplRegisterV2::InferShapeRangeKernelFunc function);
    OpDef& SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc function);
    OpDef& FormatMatchMode(FormatCheckOption option) { return defined_format_match = option, *this; }
    OpAICoreDef& AICore() { return defined_core; }
    OpAICPUDef& AICPU() { return defined_cpu; }
    OpHostCPUDef& HostCPU() { return defined_cpu; }
    OpMC2Def& MC2() { return defined_communication; }
    OpDef& EnableFallBack() { return *this; }
    OpDef& Comment(CommentSection, const char*) { return *this; }

    std::string defined_type;
    OpParamDefs defined_inputs;
    OpParamDefs defined_outputs;
    std::deque<OpAttrDef> defined_attributes;
    ascsim::operators::Functions defined_functions;
    FormatCheckOption defined_format_match = FormatCheckOption::DEFAULT;
    OpAICoreDef defined_core;
    OpAICPUDef defined_cpu;
    OpMC2Def defined_communication;
};

}  // namespace ops

namespace ascsim::operators {

bool add_definition(const ops::OpDef& definition);
bool add_config(const char* type, const char* soc, ops::OpAICoreConfig (*make)());

}  // namespace ascsim::operators

#define OP_ADD(type, ...) \
    [[maybe_unused]] static const bool ascsim_added_##type = ::ascsim::operators::add_definition(type(#type))
#define REGISTER_OP_AICORE_CONFIG(type, soc, ...)                                 \
    [[maybe_unused]] static const bool ASCSIM_JOIN(ascsim_config_, __COUNTER__) = \
        ::ascsim::operators::add_config(#type, #soc, __VA_ARGS__)
