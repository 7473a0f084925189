// The micro-operations of a vector function that has run once, ready to run again straight in UB. That is right for a
// function whose addresses and masks do not depend on data, and none of whose accesses meets a store in flight.
#pragma once

#include <memory>
#include <vector>

#include "models/execute/execute.h"
#include "models/isa/micro_trace.h"

namespace ascsim::execute {

// A call may compute with another scalar than the first one did.
struct MicroValue {
    std::size_t record;
    std::uint64_t scalar;
};

class MicroProgram {
public:
    // The runs are as the records have moved them, with any bytes that nothing needed.
    explicit MicroProgram(const isa::MicroTrace& trace);

    const std::vector<isa::MicroRecord>& records() const { return records_; }
    isa::Interval reach() const { return reach_; }  // in UB

    // `values` ascend.
    void run(const Context& context, const std::vector<MicroValue>& values) const;

private:
    enum class Way : std::uint8_t { Compute, Load, LoadSpread, Store, Plan };
    struct Step {
        Way way;
        std::uint8_t runs;
    };

    static Way way_of(const isa::MicroForm& form);

    std::vector<isa::MicroRecord> records_;
    std::vector<Step> steps_;
    std::vector<isa::MicroRun> runs_;
    isa::Interval reach_;
    isa::RegisterId registers_ = 0;
};

struct MicroCall {
    std::shared_ptr<const MicroProgram> program;
    std::vector<MicroValue> values;
};

}  // namespace ascsim::execute
