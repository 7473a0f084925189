// A stretch of a vector function's micro-operations, as observers see it once it has run.
#pragma once

#include <array>
#include <vector>

#include "models/isa/micro_op_traits.h"
#include "models/isa/observer.h"

namespace ascsim::isa {

struct MicroTiming {
    Cycle started = 0;
    Cycle finished = 0;
    std::uint32_t busy = 0;  // cycles for which it keeps its port
    MicroEvent::Lane lane = MicroEvent::Lane::Execute;
    std::uint8_t port = 0;
};

// What became of one record.
struct MicroStep {
    ByteMask mask;
    MicroTiming timing;
    std::uint16_t runs = 0;    // how many of the trace's runs are its own
    std::uint16_t extent = 0;  // how many leading bytes of its first source it used
    MicroMisuse misuse = MicroMisuse::None;
};

// Whole functions of one shape differ only in their start and in the values that they compute with. They have the same
// schedule, the same masks and the same bytes of UB, and so they break the same rules. 0 is no shape.
using ShapeId = std::uint64_t;

struct MicroTrace {
    const std::vector<MicroRecord>& records;
    const std::vector<MicroStep>& steps;
    const std::vector<MicroRun>& runs;
    Cycle shift = 0;  // is added to the times of the steps
    ShapeId shape = 0;
    // With a shape: the bytes that it reads before it writes them, and those that it writes.
    const std::vector<Access>* footprint = nullptr;

    // visit(const MicroEvent&), in program order.
    template <typename Visit>
    void for_each(Visit&& visit) const {
        MicroOp operation{nullptr, {runs.data(), 0}};
        for (std::size_t i = 0; i < steps.size(); ++i) {
            const MicroRecord& record = records[i];
            const MicroStep& step = steps[i];
            const MicroTiming& timing = step.timing;
            const Cycle started = timing.started + shift;
            operation = {&record, {operation.runs.end(), step.runs}, step.misuse, step.mask};
            visit(MicroEvent{&operation, name_of(record.form), record.source, timing.lane, timing.port, started,
                             started + timing.busy, timing.finished + shift,
                             record.form.code == MicroCode::Barrier ? timing.finished - timing.started : 0});
        }
    }
};

// Shapes that need no second look. It has a fixed size, and may forget one.
class ShapeSet {
public:
    bool has(ShapeId shape) const { return shape != 0 && shapes_[shape % shapes_.size()] == shape; }
    void add(ShapeId shape) { shapes_[shape % shapes_.size()] = shape; }

private:
    std::array<ShapeId, 1024> shapes_{};
};

}  // namespace ascsim::isa
