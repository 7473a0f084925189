// Flags are resolved ahead of simulated time. Random programs must still get the times of a plain recurrence.
#include <gtest/gtest.h>

#include <queue>
#include <random>

#include "sc_tests/support/bench.h"

namespace ascsim::testing {
namespace {

constexpr Pipe kUsed[] = {Pipe::V, Pipe::MTE2, Pipe::MTE3, Pipe::S};
constexpr Cycle kIssueCycles = 3;
constexpr Cycle kSyncCycles = 1;
constexpr Cycle kFlagCycles = 7;
constexpr std::size_t kDepth = 3;

struct Step {
    isa::Instruction instruction;
    Pipe pipe;
    Cycle pause;  // the kernel's own code before it
};

// Each wait comes after its set, so none can deadlock. With long pauses the scalar unit is the bound, else the pipes.
std::vector<Step> random_program(unsigned seed) {
    std::mt19937 random(seed);
    std::vector<Step> steps;
    std::vector<isa::SyncParams> set;
    const auto add = [&](const isa::Instruction& instruction, Pipe pipe) {
        steps.push_back({instruction, pipe, random() % 3 == 0 ? random() % (1U << (seed % 11)) : 0});
    };
    const auto add_data = [&](Pipe pipe) {
        const std::uint64_t bytes = 32U << (random() % 8);
        add(pipe == Pipe::V      ? increment(0, 0, bytes / 4)
            : pipe == Pipe::MTE2 ? copy(floats(Space::UB, 0), floats(Space::GM, 0), bytes)
                                 : copy(floats(Space::GM, 0), floats(Space::UB, 0), bytes),
            pipe);
    };
    while (steps.size() < 80) {
        const Pipe pipe = kUsed[random() % 3];
        const Pipe from = kUsed[random() % 4];
        const Pipe to = kUsed[random() % 4];
        const auto id = static_cast<std::int32_t>(random() % 2);
        if (const std::uint64_t choice = random() % 16; choice < 4) {
            add_data(pipe);
        } else if (choice < 8 && from != to) {
            add(sync(isa::kSetFlag, from, to, id), from);
            set.push_back({id, from, to});
        } else if (choice < 12 && !set.empty()) {
            std::swap(set[random() % set.size()], set.back());
            add(isa::make_instruction(isa::kWaitFlag, set.back()), set.back().to);
            set.pop_back();
        } else if (choice == 12) {
            add(sync(isa::kPipeBarrier, pipe), pipe);
        } else if (choice == 13 && from == to) {
            add(sync(isa::kBarrierAll, Pipe::S), Pipe::S);
        } else if (choice > 13) {
            add(sync(isa::kLock, pipe, Pipe::S, id), pipe);
            add_data(pipe);
            add(sync(isa::kUnlock, pipe, Pipe::S, id), pipe);
        }
    }
    return steps;
}

// In program order. Only how long the units take comes from the model.
class Recurrence {
public:
    explicit Recurrence(Cycle begin) : scalar_(begin) {}

    isa::Times next(const Step& step, const isa::Times& observed) {
        const isa::Opcode opcode = step.instruction.opcode;
        Lane& lane = lanes_[index_of(step.pipe)];
        isa::Times times;
        times.requested = scalar_ += step.pause + (isa::is_sync(opcode) ? kSyncCycles : kIssueCycles);
        times.started = std::max({times.requested, lane.free_at, cause_of(step)});
        times.finished = !isa::is_sync(opcode)    ? observed.finished
                         : isa::is_signal(opcode) ? std::max(times.started, lane.finished)
                                                  : times.started;
        if (isa::is_signal(opcode)) {
            tokens_of(step).push(times.finished + kFlagCycles);
        }
        lane.free_at = isa::is_sync(opcode) ? times.started : observed.released;
        lane.finished = std::max(lane.finished, times.finished);
        last_finish_ = std::max(last_finish_, times.finished);
        lane.starts.push_back(times.started);
        const std::size_t depth = step.pipe == Pipe::S ? 0 : kDepth;
        if (lane.starts.size() > depth) {
            scalar_ = std::max(scalar_, lane.starts[lane.starts.size() - 1 - depth]);
        }
        return times;
    }

private:
    struct Lane {
        Cycle free_at = 0;
        Cycle finished = 0;
        std::vector<Cycle> starts;
    };

    std::queue<Cycle>& tokens_of(const Step& step) {
        const auto p = step.instruction.params<isa::SyncParams>();
        return tokens_[{p.id, step.instruction.opcode >= isa::kLock ? Pipe::None : p.pipe, p.to}];
    }
    Cycle cause_of(const Step& step) {
        const isa::Opcode opcode = step.instruction.opcode;
        if ((opcode == isa::kWaitFlag || opcode == isa::kLock) && !tokens_of(step).empty()) {
            const Cycle ready = tokens_of(step).front();
            tokens_of(step).pop();
            return ready;
        }
        return opcode == isa::kBarrierAll    ? last_finish_
               : opcode == isa::kPipeBarrier ? lanes_[index_of(step.pipe)].finished
                                             : 0;
    }

    Cycle scalar_;
    Cycle last_finish_ = 0;
    std::array<Lane, kPipes> lanes_;
    std::map<std::tuple<std::int32_t, Pipe, Pipe>, std::queue<Cycle>> tokens_;
};

struct EarlyPasses : isa::Observer {
    explicit EarlyPasses(const memory::Clock& time) : clock(time) {}
    void sync_passed(const isa::SyncRecord& /*sync*/, const isa::Passage& passage) override {
        ++(passage.passed > clock.now() ? early : on_time);
    }

    const memory::Clock& clock;
    std::size_t early = 0;
    std::size_t on_time = 0;
};

TEST(TimeStamps, GiveTheTimesOfAPlainRecurrence) {
    ChipBench bench(small_spec({"features.mutex=true", "scalar.start_cycles=10", "scalar.code_miss_cycles=0",
                                "scalar.issue_cycles=3", "scalar.sync_cycles=1", "sync.flag_cycles=7",
                                "queues.v_depth=3", "queues.mte2_depth=3", "queues.mte3_depth=3"}));
    EarlyPasses passes(bench.environment.clock);
    bench.environment.observers.attach(passes);
    for (unsigned seed = 0; seed < 400; ++seed) {
        const std::vector<Step> steps = random_program(seed);
        ASSERT_TRUE(bench.run(1, [&] {
            for (const Step& step : steps) {
                core::Scalar::current()->spend(static_cast<double>(step.pause));
                bench.issue(step.instruction);
            }
        }));
        ASSERT_EQ(bench.tickets.size(), steps.size());
        Recurrence recurrence(bench.starts.back().cycle + 10);
        for (std::size_t i = 0; i < steps.size(); ++i) {
            const isa::Times& got = bench.times(i);
            const isa::Times wanted = recurrence.next(steps[i], got);
            ASSERT_EQ(std::tie(got.requested, got.started, got.finished),
                      std::tie(wanted.requested, wanted.started, wanted.finished))
                << "seed " << seed << ", step " << i;
        }
    }
    EXPECT_GT(std::min(passes.early, passes.on_time), 2000U) << "both ways must be tried";
}

}  // namespace
}  // namespace ascsim::testing
