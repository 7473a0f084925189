#include "models/cosim/replay.h"

#include <algorithm>

#include "models/capi/micro_format.h"
#include "models/core/unit.h"
#include "models/cosim/bench.h"
#include "models/cosim/memory_rig.h"
#include "models/cosim/rig.h"

namespace ascsim::cosim {
namespace {

class UnitReplay {
public:
    UnitReplay(const Design& design, const RigSettings& settings, const Instance& instance, ReplayResult& result)
        : rig_(design.plugin, design.spec, settings, instance),
          bench_(design.spec, settings.latency, true),
          result_(result) {}

    void run(const RecordSource& next) {
        try {
            while (std::optional<capi::Record> record = next()) {
                ++result_.taken;
                result_.origin = record->origin;
                offer(*record);
            }
            step_while([] { return true; });
        } catch (const Violation& violation) {
            result_.violation = violation;
            result_.origin = violation.command < jobs_.size() ? jobs_[violation.command].origin : result_.origin;
        }
    }

private:
    struct Job {
        std::string origin;
        isa::Description description;
        bool overlaps;
    };

    template <typename Condition>
    void step_while(Condition waits) {
        for (; rig_.busy() && waits(); ++result_.cycles) {
            if (rig_.step(result_.cycles, bench_).done) {
                bench_.finish_oldest();
                jobs_.pop_front();
                ++result_.passed;
            }
        }
    }

    // Each record stands alone, so its inputs may differ from what a command in flight is reading there.
    bool disturbs(const capi::Record& record, const Job& job) {
        return std::any_of(record.inputs.begin(), record.inputs.end(), [&](const capi::Segment& input) {
            const isa::Region place(input.address, input.bytes.size());
            const auto touches = [&](const isa::Access& access) {
                return access.space == input.space && isa::find_overlap(access.region, place);
            };
            const auto& accesses = job.description.accesses;
            return !std::equal(input.bytes.begin(), input.bytes.end(),
                               bench_.model.at(input.space, input.address, input.bytes.size())) &&
                   std::any_of(accesses.begin(), accesses.end(), touches);
        });
    }

    void offer(capi::Record& record) {
        isa::Instruction command = capi::decode(record.command);
        const bool is_micro = command.opcode == capi::kMicroOperation;
        step_while([&] { return is_micro || rig_.offering(); });
        if (is_micro) {
            // It takes its addresses from its inputs.
            bench_.model.write(record.inputs);
        }
        isa::Description description = bench_.model.describe(command);
        if (!rig_.supports(record.command, description)) {
            ++result_.unsupported;
            return;
        }
        const bool overlaps = rig_.takes_overlap() && !is_micro && core::is_plain(command, description);
        const auto blocks = [&](const Job& job) {
            return !overlaps || !job.overlaps || depends(description, job.description) || disturbs(record, job);
        };
        for (std::size_t before = jobs_.size(); std::any_of(jobs_.begin(), jobs_.end(), blocks); --before) {
            step_while([&] { return jobs_.size() == before; });
        }
        bench_.model.write(record.inputs);
        // A recording holds memory after an atomic command, but the pins carry the values before they are combined.
        if (std::exchange(command.mode.atomic, isa::AtomicOp::None) != isa::AtomicOp::None) {
            record.outputs = bench_.results_of(command, record.inputs);
        }
        bench_.expect(command, description, std::move(record.outputs));
        rig_.offer(record.command, description);
        jobs_.push_back({std::move(record.origin), std::move(description), overlaps});
    }

    Rig rig_;
    Bench bench_;
    ReplayResult& result_;
    std::deque<Job> jobs_;
};

// Reads of bytes that the record does not write go beside its writes, so that the two meet in the banks.
void replay_on_memory(MemoryRig& rig, Space space, capi::Record& record) {
    const auto add = [&](bool writes, capi::Segment& segment) {
        if (segment.space == space) {
            rig.add(writes, segment.address, segment.bytes.size(), segment.bytes.data());
        }
    };
    std::vector<capi::Extent> written;
    for (capi::Segment& input : record.inputs) {
        add(true, input);
        written.push_back(input.extent());
    }
    std::sort(written.begin(), written.end());
    const auto is_apart = [&](const capi::Segment& output) {
        const capi::Extent place = output.extent();
        const auto after = std::lower_bound(written.begin(), written.end(), capi::Extent{place.space, place.end()});
        return after == written.begin() || (after - 1)->space != place.space || (after - 1)->end() <= place.address;
    };
    for (const bool apart : {true, false}) {
        for (capi::Segment& output : record.outputs) {
            if (is_apart(output) == apart) {
                add(false, output);
            }
        }
        rig.pass(0);
    }
}

}  // namespace

ReplayResult replay(const Design& design, const RigSettings& settings, const RecordSource& next,
                    const Instance& instance) {
    ReplayResult result;
    if (!design.block.is_memory()) {
        UnitReplay(design, settings, instance, result).run(next);
        return result;
    }
    MemoryRig rig(design.plugin, design.spec, design.block.memory, settings, true, instance);
    try {
        for (std::optional<capi::Record> record; (record = next()); ++result.passed) {
            ++result.taken;
            result.origin = record->origin;
            replay_on_memory(rig, design.block.memory, *record);
        }
    } catch (const Violation& violation) {
        result.violation = violation;
    }
    result.cycles = rig.cycle();
    return result;
}

}  // namespace ascsim::cosim
