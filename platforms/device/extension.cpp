#include "platforms/device/extension.h"

namespace ascsim {
namespace {

std::multimap<int, ExtensionFactory>& factories() {
    static std::multimap<int, ExtensionFactory> all;
    return all;
}

}  // namespace

ExtensionRegistration::ExtensionRegistration(int order, ExtensionFactory factory) noexcept {
    factories().emplace(order, factory);
}

std::vector<std::unique_ptr<Extension>> start_extensions(const RunContext& context) {
    std::vector<std::unique_ptr<Extension>> started;
    for (const auto& [order, factory] : factories()) {
        if (std::unique_ptr<Extension> extension = factory(context)) {
            started.push_back(std::move(extension));
        }
    }
    return started;
}

}  // namespace ascsim
