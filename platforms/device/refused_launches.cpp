#include "platforms/device/refused_launches.h"

#include <boost/json/object.hpp>
#include <boost/json/value.hpp>

#include "platforms/device/extension.h"

namespace ascsim {
namespace {

// Never destroyed: the report is written while the process exits.
boost::json::array& kernels() {
    static auto* list = new boost::json::array;
    return *list;
}

struct RefusedLaunches : Extension {
    void finish(boost::json::object& report) override {
        if (!kernels().empty()) {
            report["refused_launches"] = kernels();
        }
    }
};

std::unique_ptr<Extension> start(const RunContext& /*context*/) { return std::make_unique<RefusedLaunches>(); }

const ExtensionRegistration kRegistration{16, start};

}  // namespace

void note_refused_launch(const std::string& kernel) { kernels().emplace_back(kernel); }

}  // namespace ascsim
