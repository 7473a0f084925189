// Remembers what vector functions have done, so that a later call of the same shape is neither scheduled nor judged
// again. All cores of a chip run the same program, and share one such memory. It changes no cycle and no byte.
// Plain C++.
#pragma once

#include <array>
#include <memory>
#include <unordered_map>
#include <vector>

#include "models/execute/micro_program.h"

namespace ascsim::core {

struct FunctionShape {
    isa::ShapeId id = 0;
    execute::MicroProgram program;
    std::vector<isa::MicroStep> steps;
    std::vector<isa::MicroRun> runs;
    std::vector<isa::Access> footprint;
    Cycle start = 0;  // of the call whose times the steps hold
    Cycle cycles = 0;
    Cycle bank_stalls = 0;
    // Where an access comes while a store to its bytes is in flight: the front of the pipeline after each step.
    std::vector<Cycle> fronts;
};

class FunctionShapes {
public:
    static std::shared_ptr<FunctionShapes> of(const ChipSpec& chip);

    // `values` get the scalars in which the records differ from the shape's.
    std::shared_ptr<const FunctionShape> find(const std::vector<isa::MicroRecord>& records,
                                              std::vector<execute::MicroValue>& values);
    // Gives it its id.
    std::shared_ptr<const FunctionShape> add(FunctionShape shape);

    // Engines borrow this for their records, so that those stay in the host's cache from one core to the next.
    std::vector<isa::MicroRecord> spare_records;

private:
    std::unordered_map<std::uint64_t, std::shared_ptr<const FunctionShape>> shapes_;  // by a hash of their records
    std::array<std::shared_ptr<const FunctionShape>, 61> recent_;                     // by a hash of a sample
    std::size_t entries_ = 0;
};

}  // namespace ascsim::core
