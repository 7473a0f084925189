// What report.json and the terminal say about the streams as a whole: their copies, and how long all the tasks took.
#include <fmt/format.h>

#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <boost/json/value.hpp>
#include <set>

#include "platforms/device/extension.h"

namespace ascsim {
namespace {

class Streams : public Extension, public isa::Observer {
public:
    explicit Streams(core::Environment& environment) : spec_(environment.spec) {
        environment.observers.attach(*this, {});
    }

    void task_ended(const isa::Task& task) override {
        if (task.kind == isa::Task::Kind::Copy) {
            copies_.push_back({{"call", task.name},
                               {"stream", task.stream},
                               {"bytes", task.bytes},
                               {"begin_cycle", task.begin},
                               {"cycles", task.end - task.begin}});
        }
        if (task.kind == isa::Task::Kind::Copy || task.kind == isa::Task::Kind::Launch) {
            overlapped_ = overlapped_ || task.begin < end_;
            end_ = task.end;
            streams_.insert(task.stream);
            ++tasks_;
        }
    }

    void finish(boost::json::object& report) override {
        if (!copies_.empty()) {
            report["copies"] = std::move(copies_);
        }
        if (overlapped_) {
            report["elapsed_cycles"] = end_;
            report["elapsed_us"] = spec_.microseconds(end_);
            std::fputs(fmt::format("ascsim: {} tasks on {} streams, some side by side: {:.2f} us in all\n", tasks_,
                                   streams_.size(), spec_.microseconds(end_))
                           .c_str(),
                       stderr);
        }
    }

private:
    const ChipSpec& spec_;
    boost::json::array copies_;
    std::set<isa::StreamId> streams_;
    std::uint64_t tasks_ = 0;
    Cycle end_ = 0;
    bool overlapped_ = false;
};

const ExtensionRegistration kRegistration{21, [](const RunContext& context) -> std::unique_ptr<Extension> {
                                              return std::make_unique<Streams>(context.environment);
                                          }};

}  // namespace
}  // namespace ascsim
