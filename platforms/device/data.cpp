// --no-data and --threads.
#include <sched.h>

#include <boost/json/object.hpp>
#include <boost/json/value.hpp>

#include "models/core/byte_queues.h"
#include "models/core/no_data.h"
#include "models/spec/text.h"
#include "platforms/device/extension.h"

namespace ascsim {
namespace {

constexpr std::uint64_t kMaxThreads = 1024;

const OptionRegistration kOptions{{
    {"no-data", nullptr, "skip arithmetic and large copies: the same cycles, but no results"},
    {"threads", "N", "host threads that compute and move bytes (default: all cores)"},
}};

struct Skipping : Extension {
    explicit Skipping(const RunContext& context) : unknown(context.environment.spec, context.environment.faults) {
        context.environment.observers.attach(unknown, {isa::Topic::Finished});
        context.make_unit = core::model_units(std::make_shared<core::NoData>(unknown));
    }

    void finish(boost::json::object& report) override {
        report["no_data"] = true;
        std::fputs("ascsim: --no-data: no results were computed, so the program's own verdict means nothing\n", stderr);
    }

    core::UnknownBytes unknown;
};

struct Queueing : Extension, isa::Observer {
    Queueing(const RunContext& context, unsigned threads)
        : queues(std::make_shared<core::ByteQueues>(context.environment.spec, threads)) {
        context.environment.observers.attach(*this, {});
        context.make_unit = core::model_units(queues);
    }

    void launch_ended(const isa::Launch& /*launch*/) override { queues->settle_all(); }

    const std::shared_ptr<core::ByteQueues> queues;
};

std::uint64_t host_cores() {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

std::unique_ptr<Extension> start(const RunContext& context) {
    const Options& options = context.options;
    const auto threads = static_cast<unsigned>(options.number("threads", host_cores(), 1, kMaxThreads));
    if (options.has("no-data")) {
        return std::make_unique<Skipping>(context);
    }
    return std::make_unique<Queueing>(context, threads);
}

const ExtensionRegistration kRegistration{15, start};

}  // namespace
}  // namespace ascsim
