// Checks the inside of vector functions, on the products that have them.
#include "models/check/local_mem_bar.h"

#include "platforms/device/extension.h"

namespace ascsim {
namespace {

class LocalMemBarExtension : public Extension {
public:
    explicit LocalMemBarExtension(core::Environment& environment) : checker_(environment.spec, environment.faults) {
        environment.observers.attach(checker_);
    }

private:
    check::LocalMemBarChecker checker_;
};

std::unique_ptr<Extension> start(const RunContext& context) {
    if (context.options.has("no-check") || !context.environment.spec.has(Feature::Reg)) {
        return nullptr;
    }
    return std::make_unique<LocalMemBarExtension>(context.environment);
}

const ExtensionRegistration kRegistration{11, start};

}  // namespace
}  // namespace ascsim
