// What operators need of the running simulation: its platform, its output folder and its report.
#include <boost/json/object.hpp>
#include <boost/json/value.hpp>

#include "kernels/acl/operators/plan.h"
#include "platforms/device/process.h"

namespace ascsim::operators {
namespace {

struct Record {
    std::filesystem::path folder;
    boost::json::array calls;
};

// Never destroyed: the report is written while the process exits.
Record& record() {
    static auto* only = new Record;
    return *only;
}

struct Calls : Extension {
    void finish(boost::json::object& report) override {
        if (!record().calls.empty()) {
            report["operators"] = record().calls;
        }
    }
};

std::unique_ptr<Extension> start(const RunContext& context) {
    record().folder = context.output_folder;
    return std::make_unique<Calls>();
}

const ExtensionRegistration kRegistration{17, start};

}  // namespace

void note_call(const Call& call, const std::string& kernel, std::uint64_t tiling_bytes) {
    record().calls.push_back({{"type", call.op().type},
                              {"kernel", kernel},
                              {"tiling_key", call.tiling_key()},
                              {"blocks", call.blocks()},
                              {"workspace_bytes", call.workspace_bytes()},
                              {"tiling_bytes", tiling_bytes}});
}

std::filesystem::path output_folder() {
    process::simulation();
    return record().folder;
}

std::vector<std::string> platform_words() {
    const Options options = Options::from_environment();
    std::vector<std::string> words{"--platform=" + options.text("platform", process::platform().name)};
    for (const std::string& setting : options.all("set")) {
        words.push_back("--set=" + setting);
    }
    return words;
}

}  // namespace ascsim::operators
