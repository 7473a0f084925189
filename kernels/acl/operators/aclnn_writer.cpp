// Writes an operator's aclnn calls.
#include <fmt/format.h>

#include "kernels/acl/operators/aclnn_signature.h"
#include "kernels/acl/operators/project.h"
#include "kernels/acl/operators/registry.h"
#include "models/spec/files.h"
#include "models/spec/text.h"

namespace ascsim::operators {
namespace {

namespace fs = std::filesystem;
using Kind = AclnnParameter::Kind;
using Role = AclnnParameter::Role;

constexpr std::string_view kMark = "// Written by ascsim aclnn.\n";
constexpr const char* kSpellings[] = {"const aclTensor*",
                                      "const aclTensorList*",
                                      "const aclScalar*",
                                      "const aclScalarList*",
                                      "const aclBoolArray*",
                                      "const aclIntArray*",
                                      "const aclFloatArray*",
                                      "bool",
                                      "int64_t",
                                      "double",
                                      "const char*"};

// An input whose values the host reads is an array, if all its types are of one kind.
Kind kind_of(const ops::OpParamDef& definition, const Parameter& parameter) {
    const auto all = [&](auto holds) { return std::all_of(parameter.types.begin(), parameter.types.end(), holds); };
    if (definition.is_scalar || definition.is_scalar_list) {
        return definition.is_scalar ? Kind::Scalar : Kind::ScalarList;
    }
    if (parameter.count == Parameter::Count::Dynamic) {
        return Kind::TensorList;
    }
    return !definition.is_read                                           ? Kind::Tensor
           : all(is_integer)                                             ? Kind::IntArray
           : all([](ge::DataType type) { return type == ge::DT_FLOAT; }) ? Kind::FloatArray
           : all([](ge::DataType type) { return type == ge::DT_BOOL; })  ? Kind::BoolArray
                                                                         : Kind::Tensor;
}

unsigned last_version(const ops::OpDef& definition) {
    unsigned last = 0;
    for (const ops::OpParamDef& input : definition.defined_inputs) {
        last = std::max(last, input.version);
    }
    for (const ops::OpAttrDef& attribute : definition.defined_attributes) {
        last = std::max(last, attribute.version);
    }
    return last;
}

std::string c_string(const std::string& text) {
    std::string quoted = "\"";
    for (const unsigned char letter : text) {
        quoted += std::isalnum(letter) != 0 || std::strchr("/._- ", letter) != nullptr
                      ? std::string(1, static_cast<char>(letter))
                      : fmt::format("\\{:03o}", letter);
    }
    return quoted + "\"";
}

struct Function {
    std::string head;
    std::string body;
};

std::vector<Function> functions_for(const Operator& op, const fs::path& project) {
    std::vector<Function> functions;
    for (unsigned version = 0; version <= last_version(op.registered->definition); ++version) {
        std::string declared;
        std::string addresses;
        const std::vector<AclnnParameter> parameters = aclnn_parameters(op, version);
        for (const AclnnParameter& parameter : parameters) {
            // The suffix keeps a name such as `operator` or `stream` apart.
            const std::string name = parameter.name + (parameter.role == Role::Output  ? "Out"
                                                       : parameter.is_in_place         ? "Ref"
                                                       : parameter.role == Role::Input ? "In"
                                                                                       : "Attr");
            declared += fmt::format("\n    {} {},", kSpellings[static_cast<std::size_t>(parameter.kind)], name);
            addresses += "&" + name + ", ";
        }
        const std::string name = "aclnn" + op.type + (version != 0 ? fmt::format("V{}", version) : "");
        functions.push_back(
            {fmt::format(
                 "aclnnStatus {}GetWorkspaceSize({}\n    uint64_t* workspaceSize,\n    aclOpExecutor** executor)", name,
                 declared),
             fmt::format("const void* arguments[] = {{{}NULL}};\n"
                         "    return ascsim_prepare_operator({}, {}, {}, arguments, {}, workspaceSize, executor);",
                         addresses, project.empty() ? "NULL" : c_string(project), c_string(op.type), version,
                         parameters.size())});
        functions.push_back(
            {"aclnnStatus " + name +
                 "(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream)",
             "return ascsim_launch_operator(" + c_string(op.type) + ", workspace, workspaceSize, executor, stream);"});
    }
    return functions;
}

// An unchanged file keeps its time, so that a build does not start again.
void publish(const fs::path& file, const std::string& text) {
    const std::string before = fs::exists(file) ? read_file(file) : "";
    if (!before.empty() && before.rfind(kMark, 0) != 0) {
        throw UsageError(file.string() + " is not ours, and would be overwritten; name another folder with -o");
    }
    if (const std::string after = std::string(kMark) + text; after != before) {
        write_file(file, after);
    }
}

}  // namespace

std::vector<AclnnParameter> aclnn_parameters(const Operator& op, unsigned version) {
    constexpr Kind kOfAttribute[] = {Kind::Bool,      Kind::Int,      Kind::Float,     Kind::Text,
                                     Kind::BoolArray, Kind::IntArray, Kind::FloatArray};
    const ops::OpDef& definition = op.registered->definition;
    std::vector<AclnnParameter> parameters;
    for (std::size_t i = 0; i < op.inputs.size(); ++i) {
        const Parameter& input = op.inputs[i];
        if (definition.defined_inputs[i].version <= version && definition.defined_inputs[i].option != ops::VIRTUAL) {
            parameters.push_back({Role::Input, i, input.name, kind_of(definition.defined_inputs[i], input),
                                  input.count == Parameter::Count::Optional,
                                  std::any_of(op.outputs.begin(), op.outputs.end(),
                                              [&](const Parameter& output) { return output.name == input.name; })});
        }
    }
    for (std::size_t i = 0; i < op.attributes.size(); ++i) {
        // aclnn has no list of lists.
        if (const AttributeParameter& attribute = op.attributes[i];
            definition.defined_attributes[i].version <= version && attribute.value.index() < std::size(kOfAttribute)) {
            parameters.push_back(
                {Role::Attribute, i, attribute.name, kOfAttribute[attribute.value.index()], !attribute.is_required});
        }
    }
    for (std::size_t i = 0; i < op.outputs.size(); ++i) {
        if (const Parameter& output = op.outputs[i]; !input_named(op, output.name)) {
            parameters.push_back({Role::Output, i, output.name,
                                  output.count == Parameter::Count::Dynamic ? Kind::TensorList : Kind::Tensor,
                                  output.count == Parameter::Count::Optional});
        }
    }
    return parameters;
}

void write_aclnn(const fs::path& library, const fs::path& project, const fs::path& folder) {
    const Registry& registry = load_library(library);
    if (registry.definitions.empty()) {
        throw UsageError("the host code defines no operator; add an OpDef, and OP_ADD it");
    }
    fs::create_directories(folder);
    for (const auto& [type, definition] : registry.definitions) {
        const std::string stem = "aclnn_" + snake_case(type);
        std::string declarations;
        std::string definitions;
        for (const Function& function : functions_for(registry.find(type, ""), project)) {
            declarations += "__attribute__((visibility(\"default\")))\n" + function.head + ";\n\n";
            definitions += fmt::format("{}{} {{\n    {}\n}}\n\n", project.empty() ? "" : "static inline ",
                                       function.head, function.body);
        }
        publish(folder / (stem + ".h"),
                "#pragma once\n\n#include \"aclnn/generated.h\"\n\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n" +
                    (project.empty() ? declarations : definitions) + "#ifdef __cplusplus\n}\n#endif\n");
        if (project.empty()) {
            publish(folder / (stem + ".cpp"), "#include \"" + stem + ".h\"\n\n" + definitions);
        }
    }
}

}  // namespace ascsim::operators
