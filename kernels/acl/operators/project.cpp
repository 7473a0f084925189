#include "kernels/acl/operators/project.h"

#include <fmt/format.h>

#include "kernels/acl/operators/registry.h"
#include "models/spec/text.h"

namespace ascsim::operators {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

const Registry& load_host(const fs::path& folder, Words words, const Words& options) {
    if (!Project::is_one(folder)) {
        throw UsageError(folder.string() + " is not an operator project, which has the folders op_host and op_kernel");
    }
    words.push_back(fs::absolute(folder).string());
    words.insert(words.end(), options.begin(), options.end());
    return load_library(builder()(words));
}

Words types_in(const Registry& registry) {
    Words types;
    for (const auto& [type, definition] : registry.definitions) {
        types.push_back(type);
    }
    return types;
}

// Also takes the name of the operator's file.
std::string choose(const Registry& registry, const fs::path& folder, const std::string& wanted) {
    const Words types = types_in(registry);
    for (const std::string& type : types) {
        if (wanted.empty() ? types.size() == 1 : wanted == type || wanted == snake_case(type)) {
            return type;
        }
    }
    throw UsageError(types.empty() ? (folder / "op_host").string() + " defines no operator; add an OpDef, and OP_ADD it"
                                   : fmt::format("{} has {}; choose with op=NAME among {}", folder.string(),
                                                 wanted.empty() ? "several operators" : "no operator " + wanted,
                                                 join(types, ", ")));
}

std::string product_of(const std::string& family) {
    const std::map<std::string, std::string> products{
        {"ascend910b", "atlas-a2"},        {"ascend910_93", "atlas-a3"},    {"ascend950", "atlas-350"},
        {"ascend310p", "atlas-inference"}, {"ascend310b", "atlas-200i-a2"}, {"ascend910", "atlas-training"}};
    return products.count(family) != 0 ? products.at(family) : "";
}

}  // namespace

bool Project::is_one(const fs::path& folder) {
    std::error_code ignored;
    return fs::is_directory(folder / "op_host", ignored) && fs::is_directory(folder / "op_kernel", ignored);
}

Project::Project(const fs::path& folder, const Words& options) : folder_(folder) {
    auto registry = std::make_shared<Registry>(load_host(folder, platform_words(), options));
    registry->kernel_sources.push_back({"", "", (folder / "op_kernel").lexically_normal()});
    for (const std::string& option : options) {
        registry->kernel_options.push_back({"", "", option});
    }
    registry_ = std::move(registry);
}

Words Project::types() const { return types_in(*registry_); }

Operator Project::find(const std::string& type) const {
    return find_for_platform(*registry_, choose(*registry_, folder_, type));
}

Operator find_for_platform(const Registry& registry, const std::string& type) {
    const auto known = registry.found.find(type);
    if (known != registry.found.end()) {
        return known->second;
    }
    const Operator op = registry.find(type, current_family());
    // The A2 and the A3 have the same core.
    if (op.family != current_family() &&
        std::set{op.family, current_family()} != std::set<std::string>{"ascend910b", "ascend910_93"}) {
        fmt::print(stderr,
                   "ascsim: warning: {} has no AddConfig(\"{}\"), so the vendor's toolkit would not run it on "
                   "this platform; using that of {}\n",
                   type, current_family(), op.family);
    }
    return registry.found[type] = op;
}

std::string default_platform(const fs::path& folder, const Words& options, const std::string& type) {
    const Registry& registry = load_host(folder, {"--platform=atlas-a2"}, options);
    std::string product;
    for (const std::string& family :
         registry.families_of(choose(registry, folder, registry.definitions.size() == 1 ? "" : type))) {
        product = product.empty() || family == "ascend910b" ? product_of(family) : product;
    }
    return product.empty() ? "atlas-a2" : product;
}

}  // namespace ascsim::operators
