// Rule `uninitialized` for SIMT threads. It follows never-written bytes, and what a shuffle takes from a lane that is
// not active, to the stores, addresses and branches that the compiler has found to depend on them.
#pragma once

#include <unordered_map>

#include "models/check/data_flow.h"
#include "models/isa/simt_run.h"

namespace ascsim::check {

class ThreadFlow {
public:
    ThreadFlow(const ChipSpec& spec, DataFlow& memories, FlowPolicy& policy, isa::FaultLog& faults)
        : memories_(memories), policy_(policy), faults_(faults), cores_(spec.core_count()) {}

    // Returns the lanes of an access whose bytes had never been written.
    isa::LaneMask step(const isa::Ticket& function, const isa::WarpEvent& event);

private:
    // Where one lane's value is from, if it is undefined.
    struct Taint {
        Label label = kClean;
        std::uint8_t idle_lane = 0;  // 1 + the lane that a shuffle took it from, or 0
        Space space = Space::None;
        std::uint8_t bytes = 0;
        isa::SourceId source = 0;
        std::uint64_t address = 0;

        explicit operator bool() const { return label != kClean || idle_lane != 0; }
    };
    using Taints = std::array<Taint, isa::kWarpSize>;
    struct Core {
        std::uint64_t serial = 0;
        std::unordered_map<std::uint64_t, Taints> results;  // by step and warp; only those that have had one
    };
    struct Current {
        const isa::Ticket& function;
        const isa::WarpEvent& event;
        Core& core;
    };

    static bool gather(const Current& current, const isa::SimtSources& sources, Taints& taints);
    static void set_result(const Current& current, const Taints* taints);
    static Use use_of(const Current& current, const Taint& taint);
    isa::LaneMask read_labels(const Current& current, Taints& taints);
    void exchange(const Current& current);
    void store(const Current& current, const Taints* before, isa::LaneMask labelled);
    void report_idle_lane(const Current& current, std::uint32_t lane, const Taint& taint, const char* use);

    DataFlow& memories_;
    FlowPolicy& policy_;
    isa::FaultLog& faults_;
    std::vector<Core> cores_;
    Taints memory_;  // of the step that is being followed
    Taints values_;
};

}  // namespace ascsim::check
