#include "kernels/acl/operators/registry.h"

#include <dlfcn.h>

#include <utility>

#include "aclnn/generated.h"
#include "models/spec/text.h"

namespace ascsim::operators {
namespace {

thread_local Registry* being_loaded = nullptr;

Registry& current() { return being_loaded != nullptr ? *being_loaded : linked_registry(); }

template <typename T>
void override_with(T& setting, const T& other, const T& unset = {}) {
    setting = other != unset ? other : setting;
}

// A config states only what differs on its SoCs.
void override_parameters(const ops::OpParamDefs& changes, ops::OpParamDefs& parameters) {
    for (const ops::OpParamDef& change : changes) {
        ops::OpParamDef& parameter = ops::find_or_add(parameters, change.name.c_str());
        override_with(parameter.option, change.option);
        override_with(parameter.is_read, change.is_read);
        override_with(parameter.has_computed_shape, change.has_computed_shape);
        override_with(parameter.shape_source, change.shape_source);
        if (!change.types.empty() || !change.type_source.empty()) {
            parameter.types = change.types;
            parameter.types_combine_freely = change.types_combine_freely;
            parameter.type_source = change.type_source;
        }
        if (!change.formats.empty() || !change.format_source.empty()) {
            parameter.formats = change.formats;
            parameter.formats_combine_freely = change.formats_combine_freely;
            parameter.format_source = change.format_source;
        }
        if (!change.initial_values.empty()) {
            parameter.initial_values = change.initial_values;
        }
    }
}

// AddConfig wins over REGISTER_OP_AICORE_CONFIG, so it comes first.
std::vector<std::pair<std::string, ops::OpAICoreConfig>> configs_of(const Registry& registry, const std::string& type) {
    auto configs = registry.definitions.at(type).defined_core.configs;
    for (auto [entry, end] = registry.configs.equal_range(type); entry != end; ++entry) {
        configs.emplace_back(family_of(entry->second.first), entry->second.second());
    }
    return configs;
}

// Those for this operator in particular come last.
std::vector<std::string> settings_for(const std::vector<KernelSetting>& settings, const std::string& type,
                                      const std::string& family) {
    std::vector<std::string> texts;
    for (const std::string& wanted : {std::string(), type}) {
        for (const KernelSetting& setting : settings) {
            if (setting.type == wanted && (setting.family.empty() || setting.family == family)) {
                texts.push_back(setting.text);
            }
        }
    }
    return texts;
}

std::vector<Parameter> parameters_of(const ops::OpParamDefs& definitions, const Operator& op) {
    std::vector<Parameter> parameters;
    for (auto definition = definitions.begin(); definition != definitions.end(); ++definition) {
        Parameter parameter{definition->name,
                            definition->option == ops::OPTIONAL || definition->option == ops::VIRTUAL
                                ? Parameter::Count::Optional
                            : definition->option == ops::DYNAMIC ? Parameter::Count::Dynamic
                                                                 : Parameter::Count::Required,
                            definition->types, definition->formats, definition->is_read};
        const std::vector<Parameter>& inputs = op.inputs.empty() ? parameters : op.inputs;
        for (const std::string& source :
             {definition->type_source, definition->format_source, definition->shape_source}) {
            const auto input = std::find_if(inputs.begin(), inputs.end(),
                                            [&](const Parameter& earlier) { return earlier.name == source; });
            if (!source.empty() && input == inputs.end()) {
                throw UsageError("in the OpDef of " + op.type + ", " + parameter.name + " follows " + source +
                                 ", which is not an input before it");
            }
            if (!source.empty() && source == definition->type_source) {
                parameter.types = input->types;
            }
        }
        if (parameter.types.empty()) {
            throw UsageError("in the OpDef of " + op.type + ", " + parameter.name +
                             " has no type; add DataType({...})");
        }
        parameters.push_back(std::move(parameter));
    }
    return parameters;
}

bool lists(const std::vector<std::int32_t>& indices, std::size_t index) {
    return std::count(indices.begin(), indices.end(), static_cast<std::int32_t>(index)) != 0;
}

}  // namespace

std::vector<std::string> Registry::families_of(const std::string& type) const {
    std::vector<std::string> families;
    for (const auto& [family, config] : configs_of(*this, type)) {
        families.push_back(family);
    }
    return families;
}

Operator Registry::find(const std::string& type, const std::string& family) const {
    const auto found = definitions.find(type);
    if (found == definitions.end()) {
        throw UsageError("the program has no OpDef of " + type +
                         "; link all of the package's library, as its CMake target does with --whole-archive");
    }
    auto known = std::make_shared<Registered>(Registered{found->second});
    ops::OpDef& definition = known->definition;
    if (definition.defined_communication.communicates) {
        throw UsageError(type + " uses MC2, which belongs to the communication library; ascsim models one chip");
    }
    const auto configs = configs_of(*this, type);
    auto config =
        std::find_if(configs.begin(), configs.end(), [&](const auto& entry) { return entry.first == family; });
    config = config != configs.end() ? config : configs.begin();
    Operator op{type};
    op.family = config != configs.end() ? config->first : family;
    known->config = config != configs.end() ? config->second : ops::OpAICoreConfig();
    override_parameters(known->config.inputs, definition.defined_inputs);
    override_parameters(known->config.outputs, definition.defined_outputs);

    Functions& all = known->functions;
    all = functions.count(type) != 0 ? functions.at(type) : Functions();
    override_with(all.tile, definition.defined_core.tile);
    override_with(all.infer_shape, definition.defined_functions.infer_shape);
    override_with(all.infer_range, definition.defined_functions.infer_range);
    override_with(all.infer_type, definition.defined_functions.infer_type);
    for (std::size_t i = 0; i < definition.defined_outputs.size(); ++i) {
        definition.defined_outputs[i].has_computed_shape |= lists(all.computed_shapes, i);
    }
    known->tiling_classes = tiling_classes;
    for (const std::string& source : settings_for(kernel_sources, type, op.family)) {
        known->kernel_sources.emplace(known->kernel_sources.begin(), source);
    }
    known->kernel_options = settings_for(kernel_options, type, op.family);

    op.inputs = parameters_of(definition.defined_inputs, op);
    op.outputs = parameters_of(definition.defined_outputs, op);
    for (std::size_t i = 0; i < op.inputs.size(); ++i) {
        op.inputs[i].is_read_on_host |= lists(all.inputs_read, i);
    }
    for (const ops::OpAttrDef& attribute : definition.defined_attributes) {
        op.attributes.push_back({attribute.name, attribute.IsRequired(), attribute.value->value});
    }
    op.registered = std::move(known);
    return op;
}

// Never destroyed: operators may be called while the program exits.
Registry& linked_registry() {
    static auto* registry = new Registry;
    return *registry;
}

const Registry& load_library(const std::filesystem::path& library) {
    static auto* loaded = new std::map<std::filesystem::path, Registry>;
    const auto [entry, is_new] = loaded->try_emplace(library);
    being_loaded = &entry->second;
    const bool failed = is_new && dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL) == nullptr;
    being_loaded = nullptr;
    if (failed) {
        loaded->erase(entry);
        throw UsageError(std::string("cannot load the operator's host code: ") + dlerror());
    }
    return entry->second;
}

std::string current_soc() { return aclrtGetSocName(); }

std::string family_of(const std::string& soc) {
    const std::string name = lower_case(soc);
    // Ascend910B without a number is the first generation's, but in AddConfig it is the A2.
    const std::pair<const char*, const char*> starts[] = {
        {"ascend910_93", "ascend910_93"}, {"ascend910_95", "ascend950"},
        {"ascend910_55", "ascend910_55"}, {"ascend950", "ascend950"},
        {"ascend350", "ascend950"},       {"ascend310p", "ascend310p"},
        {"ascend310b", "ascend310b"},     {"ascend910b", soc == "Ascend910B" ? "ascend910" : "ascend910b"},
        {"ascend910", "ascend910"}};
    for (const auto& [start, family] : starts) {
        if (name.rfind(start, 0) == 0) {
            return family;
        }
    }
    return name;
}

std::string snake_case(const std::string& type) {
    std::string name;
    for (std::size_t i = 0; i < type.size(); ++i) {
        const bool starts_word = i != 0 && std::isupper(type[i]) != 0 && type[i - 1] != '_' &&
                                 (std::isupper(type[i - 1]) == 0 || std::islower(type[i + 1]) != 0);
        name += starts_word ? std::string{'_', type[i]} : std::string{type[i]};
    }
    return lower_case(name);
}

Functions& functions_of(const char* type) { return current().functions[type]; }

bool add_definition(const ops::OpDef& definition) {
    return current().definitions.insert_or_assign(definition.defined_type, definition).second;
}

bool add_config(const char* type, const char* soc, ops::OpAICoreConfig (*make)()) {
    current().configs.emplace(type, std::pair{soc, make});
    return true;
}

bool add_tiling_class(const char* type, TilingClass (*describe)()) {
    return describe != nullptr && current().tiling_classes.emplace(type, describe).second;
}

}  // namespace ascsim::operators

using namespace ascsim::operators;

int ascsim_kernel_source(const char* type, const char* soc, const char* path) {
    current().kernel_sources.push_back({type, family_of(soc), path});
    return 0;
}

int ascsim_kernel_option(const char* type, const char* soc, const char* option) {
    current().kernel_options.push_back({type, family_of(soc), std::string("--compiler-flag=") + option});
    return 0;
}
