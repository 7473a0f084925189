// --no-data and --threads.
#include <sched.h>

#include <boost/json/object.hpp>
#include <boost/json/value.hpp>

#include "models/core/no_data.h"
#include "models/core/threaded_cube.h"
#include "models/spec/text.h"
#include "platforms/device/extension.h"

namespace ascsim {
namespace {

constexpr std::uint64_t kMaxThreads = 1024;

const OptionRegistration kOptions{{
    {"no-data", nullptr, "skip arithmetic and large copies: the same cycles, but no results"},
    {"threads", "N", "host threads for heavy arithmetic (default: all cores)"},
}};

struct Skipping : Extension {
    void finish(boost::json::object& report) override {
        report["no_data"] = true;
        std::fputs("ascsim: --no-data: no results were computed, so the program's own verdict means nothing\n", stderr);
    }
};

std::uint64_t host_cores() {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

std::unique_ptr<Extension> start(const RunContext& context) {
    core::Environment& environment = context.environment;
    const Options& options = context.options;
    const auto threads = static_cast<unsigned>(options.number("threads", host_cores(), 1, kMaxThreads));
    // A unit that is not ours reaches the memories without asking for pending results.
    const bool own_units = !options.has("rtl") && !options.has("record");
    if (options.has("no-data")) {
        if (!own_units) {
            throw UsageError("--rtl and --record need the data; leave out --no-data");
        }
        environment.data = std::make_shared<core::NoData>(environment.spec, environment.faults);
    } else if (threads > 1 && own_units) {
        environment.data = std::make_shared<core::ThreadedCube>(environment.spec, threads);
    }
    if (environment.data) {
        environment.observers.attach(*environment.data);
    }
    return options.has("no-data") ? std::make_unique<Skipping>() : nullptr;
}

const ExtensionRegistration kRegistration{15, start};

}  // namespace
}  // namespace ascsim
