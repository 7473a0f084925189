// The launches of report.json, and their line on the terminal.
#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <boost/json/value.hpp>

#include "platforms/simulation/extension.h"

namespace ascsim {
namespace {

class Summary : public Extension, public isa::Observer {
public:
    explicit Summary(const ChipSpec& spec) : spec_(spec) {}

    void launch_began(const isa::Launch& /*launch*/) override {
        cores_.assign(spec_.core_count(), {});
        instructions_ = 0;
    }
    void block_began(std::uint32_t core, const port::Block& /*block*/, Cycle /*now*/) override {
        cores_[core].used = true;
    }
    void finished(const isa::Ticket& ticket) override {
        ++instructions_;
        if (ticket.definition->engine != isa::Engine::Sync) {
            PipeTime& pipe = cores_[ticket.party.core].pipes[index_of(ticket.pipe())];
            pipe.busy += ticket.times.finished - std::max(ticket.times.started, pipe.until);
            pipe.until = ticket.times.finished;
        }
    }
    void launch_ended(const isa::Launch& launch) override {
        const Cycle cycles = launch.end - launch.begin;
        boost::json::object pipes;
        for (std::size_t pipe = 0; pipe < kPipes; ++pipe) {
            Cycle busy = 0;
            Cycle count = 0;
            for (std::uint32_t core = 0; core < cores_.size(); ++core) {
                busy += cores_[core].pipes[pipe].busy;
                count += cores_[core].used && spec_.has_pipe(spec_.kind_of(core), static_cast<Pipe>(pipe)) ? 1 : 0;
            }
            if (count != 0) {
                pipes[name_of(static_cast<Pipe>(pipe))] = {{"busy_cycles", busy / count}};
            }
        }
        launches_.push_back({{"kernel", launch.kernel},
                             {"blocks", launch.blocks},
                             {"cycles", cycles},
                             {"time_us", spec_.microseconds(cycles)},
                             {"instructions", instructions_},
                             {"pipes", std::move(pipes)}});
        std::fprintf(stderr, "ascsim: %s on %s: %llu cycles, %.2f us\n", launch.kernel.c_str(), spec_.name.c_str(),
                     static_cast<unsigned long long>(cycles), spec_.microseconds(cycles));
    }
    void finish(boost::json::object& report) override { report["launches"] = launches_; }

private:
    struct PipeTime {
        Cycle busy = 0;
        Cycle until = 0;
    };
    struct CoreTime {
        bool used = false;
        std::array<PipeTime, kPipes> pipes;
    };

    const ChipSpec& spec_;
    std::vector<CoreTime> cores_;
    std::uint64_t instructions_ = 0;
    boost::json::array launches_;
};

std::unique_ptr<Extension> start(const RunContext& context) {
    auto summary = std::make_unique<Summary>(context.environment.spec);
    context.environment.observers.attach(*summary);
    return summary;
}

const ExtensionRegistration kRegistration{20, start};

}  // namespace
}  // namespace ascsim
