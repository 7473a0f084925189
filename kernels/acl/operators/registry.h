// What a project's host code registers while it is loaded.
#pragma once

#include "kernels/acl/operators/variant.h"
#include "op_framework/op_def.h"
#include "register/tiling_class.h"

struct ops::OpAttrDef::Value {
    ascsim::operators::Attribute value;
};

namespace ascsim::operators {

// Something that a package's CMake says about a kernel. An empty type or family stands for all.
struct KernelSetting {
    std::string type;
    std::string family;
    std::string text;
};

struct Registry {
    std::map<std::string, ops::OpDef> definitions;
    std::map<std::string, Functions> functions;
    std::multimap<std::string, std::pair<std::string, ops::OpAICoreConfig (*)()>> configs;
    std::map<std::string, TilingClass (*)()> tiling_classes;
    std::vector<KernelSetting> kernel_sources;  // a file, or a folder to search
    std::vector<KernelSetting> kernel_options;
    mutable std::map<std::string, Operator> found;

    // Throws UsageError.
    Operator find(const std::string& type, const std::string& family) const;
    // The families that the operator has a config for.
    std::vector<std::string> families_of(const std::string& type) const;
};

// All that is known of one operator on one family of SoCs.
struct Registered {
    ops::OpDef definition;  // with the family's config applied
    ops::OpAICoreConfig config;
    Functions functions;
    std::map<std::string, TilingClass (*)()> tiling_classes;
    std::vector<std::filesystem::path> kernel_sources;
    std::vector<std::string> kernel_options;
    mutable std::map<std::string, Variant> variants;  // by their macros
};

// Remembers its answer. Throws UsageError.
Operator find_for_platform(const Registry& registry, const std::string& type);

// That of the host code which the program itself links.
Registry& linked_registry();
// A library stays loaded. Throws UsageError.
const Registry& load_library(const std::filesystem::path& library);

// The simulated SoC, and its family as AddConfig names it, such as Ascend910B1 and ascend910b.
std::string current_soc();
std::string family_of(const std::string& soc);
inline std::string current_family() { return family_of(current_soc()); }

// AddCustom gives add_custom.
std::string snake_case(const std::string& type);

}  // namespace ascsim::operators
