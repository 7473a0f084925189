// --monitor and --no-dmi
#include <boost/json/object.hpp>
#include <boost/json/value.hpp>

#include "models/core/monitors.h"
#include "platforms/device/extension.h"

namespace ascsim {
namespace {

const OptionRegistration kOptions{{
    {"monitor", nullptr, "check the TLM protocol on every socket of the model"},
    {"no-dmi", nullptr, "as --monitor, and refuse DMI, so that every byte travels in a transaction"},
}};

class Monitoring : public Extension {
public:
    Monitoring(isa::FaultLog& faults, bool refuse_dmi)
        : monitors_({[&faults](const std::string& message) {
                         isa::Fault fault{isa::Rule::Trap,
                                          {},
                                          "the TLM protocol is broken at " + message,
                                          "correct the module on that socket; the kernel is not at fault"};
                         fault.fatal = true;
                         faults.report(std::move(fault));
                     },
                     refuse_dmi}) {}

    void finish(boost::json::object& report) override {
        report["monitors"] = {{"sockets", monitors_.sockets()}, {"transactions", monitors_.transactions()}};
    }

private:
    core::Monitors monitors_;
};

std::unique_ptr<Extension> start(const RunContext& context) {
    const bool refuse_dmi = context.options.has("no-dmi");
    return refuse_dmi || context.options.has("monitor")
               ? std::make_unique<Monitoring>(context.environment.faults, refuse_dmi)
               : nullptr;
}

const ExtensionRegistration kRegistration{5, start};

}  // namespace
}  // namespace ascsim
