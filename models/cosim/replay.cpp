#include "models/cosim/replay.h"

#include "models/capi/model.h"
#include "models/cosim/scoreboard.h"
#include "models/spec/text.h"

namespace ascsim::cosim {
namespace {

class Bench : public Memories {
public:
    explicit Bench(const ChipSpec& spec) : model(spec) {}

    void load(const std::vector<capi::Segment>& segments) {
        for (const capi::Segment& segment : segments) {
            std::copy(segment.bytes.begin(), segment.bytes.end(),
                      model.at(segment.space, segment.address, segment.bytes.size()));
        }
    }

    // A recording holds memory after an atomic command, but the pins carry the values before they are combined.
    void remove_combining(capi::Record& record, isa::Instruction instruction) {
        instruction.mode.atomic = isa::AtomicOp::None;
        model.execute(instruction);
        for (capi::Segment& output : record.outputs) {
            std::copy_n(model.at(output.space, output.address, output.bytes.size()), output.bytes.size(),
                        output.bytes.begin());
        }
    }

    void observe_write(const capi::Extent& place, const std::uint8_t* data) override {
        scoreboard.observe_write(place, data);
    }

    Cycle transfer(bool writes, const capi::Extent& place, std::uint8_t* data, Cycle cycle) override {
        try {
            std::uint8_t* bytes = model.at(place.space, place.address, place.bytes);
            std::memcpy(writes ? bytes : data, writes ? data : bytes, place.bytes);
        } catch (const UsageError& error) {
            throw Violation(Violation::Kind::Footprint, std::string("leaves its memory: ") + error.what());
        }
        return cycle + 1;
    }

    capi::Model model;
    Scoreboard scoreboard;
};

}  // namespace

ReplayResult replay(capi::RecordingReader& recording, Rig& rig) {
    Bench bench(recording.spec());
    ReplayResult result;
    while (std::optional<capi::Record> record = recording.next()) {
        const isa::Instruction instruction = capi::decode(record->command);
        // A micro-operation takes its addresses from its inputs.
        bench.load(record->inputs);
        const isa::Description description = bench.model.describe(instruction);
        try {
            if (!rig.supports(record->command, description)) {
                ++result.unsupported;
                continue;
            }
            if (instruction.mode.atomic != isa::AtomicOp::None) {
                bench.remove_combining(*record, instruction);
                bench.load(record->inputs);
            }
            bench.scoreboard.expect(
                instruction, description, std::move(record->outputs),
                [&](Space space, std::uint64_t address) { return bench.model.at(space, address, 0); });
            for (rig.offer(record->command, description); rig.busy(); ++result.cycles) {
                rig.step(result.cycles, bench);
            }
            bench.scoreboard.finish_oldest();
            ++result.passed;
        } catch (const Violation& violation) {
            result.failure = record->origin + ": in cycle " + std::to_string(result.cycles) +
                             " of the replay, the RTL " + violation.what();
            break;
        }
    }
    return result;
}

}  // namespace ascsim::cosim
