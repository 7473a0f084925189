// The launches of report.json, and their explanation on the terminal.
#include "models/analysis/summary.h"

#include <boost/json/array.hpp>
#include <boost/json/value.hpp>
#include <set>

#include "models/analysis/area.h"
#include "models/analysis/explanation.h"
#include "models/analysis/per_launch.h"
#include "platforms/device/extension.h"
#include "platforms/device/summary.h"

namespace ascsim {
namespace {

// Beyond this, only the first launch of each kernel has its source lines in the report.
constexpr std::size_t kDetailedLaunches = 100;

const OptionRegistration kOptions{{{"brief", nullptr, "print one line per launch, without the explanation"}}};

// A process has one simulation, which lives until it exits.
const boost::json::array* launches_so_far = nullptr;

class SummaryExtension : public Extension {
public:
    explicit SummaryExtension(const RunContext& context)
        : spec_(context.environment.spec), brief_(context.options.has("brief")), summary_(spec_, [this] {
              return std::make_unique<analysis::Summary>(
                  spec_, [this](const analysis::LaunchFigures& figures) { add(figures); });
          }) {
        using isa::Topic;
        context.environment.observers.attach(summary_, {Topic::Issued, Topic::Requested, Topic::Blocked, Topic::Started,
                                                        Topic::Finished, Topic::Sync, Topic::Gm});
        launches_so_far = &launches_;
    }

    void finish(boost::json::object& report) override {
        report["launches"] = std::move(launches_);
        const analysis::Area area = analysis::area_of(spec_);
        report["area_mm2"] = area.total();
        report["area_by_part_mm2"] = {{"cube", area.cube},       {"vector", area.vector},
                                      {"control", area.control}, {"local_memories", area.local_memories},
                                      {"l2", area.l2},           {"hbm_interface", area.hbm_interface},
                                      {"other", area.other}};
    }

private:
    void add(const analysis::LaunchFigures& figures) {
        const analysis::Explanation explanation(figures, spec_);
        const bool first = kernels_.insert(figures.launch.kernel).second;
        launches_.push_back(explanation.to_json(first || launches_.size() < kDetailedLaunches));
        launches_.back().as_object()["stream"] = figures.launch.stream;
        const bool explains = first && figures.complete && !brief_;
        std::fputs((explanation.headline() + (explains ? explanation.details() : "")).c_str(), stderr);
    }

    const ChipSpec& spec_;
    const bool brief_;
    analysis::PerLaunch<analysis::Summary> summary_;
    std::set<std::string> kernels_;
    boost::json::array launches_;
};

const ExtensionRegistration kRegistration{20, [](const RunContext& context) -> std::unique_ptr<Extension> {
                                              return std::make_unique<SummaryExtension>(context);
                                          }};

}  // namespace

boost::json::object last_launch_report() {
    return launches_so_far == nullptr || launches_so_far->empty() ? boost::json::object{}
                                                                  : launches_so_far->back().as_object();
}

}  // namespace ascsim
