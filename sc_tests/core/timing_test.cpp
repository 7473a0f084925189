// The timing rules of units, queues, flags and the scheduler. Delays come from the platform's values.
#include <gtest/gtest.h>

#include "models/isa/families/fixpipe.h"
#include "models/isa/families/mmad.h"
#include "sc_tests/support/bench.h"

namespace ascsim::testing {
namespace {

// One unit alone, between a command socket and one memory that stands for every space.
struct UnitBench : sc_core::sc_module, core::CommandInitiator {
    core::Environment environment;
    core::CommandInitiatorSocket out{"out"};
    memory::BankedMemory memory;
    std::unique_ptr<core::Unit> unit;
    core::Command command;
    Cycle ready = 0;
    bool done = false;

    UnitBench(const sc_core::sc_module_name& name, Pipe pipe, const std::vector<std::string>& settings)
        : sc_module(name),
          environment(small_spec(settings)),
          memory("memory", {1U << 20U, 0, 32, 256, 1, 65536, 4096, 16, 32}, Space::L1, 0, environment.clock,
                 environment.observers),
          unit(core::make_model_unit({"unit", environment, 0, pipe})) {
        out.bind(*this);
        out.bind(unit->commands);
        unit->memory.bind(memory.in);
    }
    tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override {
        ready = phase == tlm::END_REQ ? environment.clock.cycle_of(delay) : ready;
        done = phase == tlm::BEGIN_RESP;
        return done ? tlm::TLM_COMPLETED : tlm::TLM_ACCEPTED;
    }

    // The first float of the destination changes from -1 to `result` in cycle `finish`, and not a cycle before.
    void expect(const isa::Instruction& instruction, Cycle release, Cycle finish, float result) {
        auto* first = reinterpret_cast<float*>(memory.storage().data() + instruction.operands[0].address);
        *first = -1;
        sc_core::sc_start(sc_core::SC_ZERO_TIME);
        command.ticket.instruction = instruction;
        command.ticket.definition = isa::find_definition(instruction.opcode);
        isa::describe(*command.ticket.definition, instruction, environment.spec, command.ticket.description);
        ASSERT_FALSE(command.ticket.description.refused());
        tlm::tlm_phase phase = tlm::BEGIN_REQ;
        sc_core::sc_time delay(1, sc_core::SC_PS);
        out->nb_transport_fw(command.payload, phase, delay);
        sc_core::sc_start(environment.clock.duration(finish));
        EXPECT_FALSE(done);
        EXPECT_EQ(*first, -1);
        sc_core::sc_start(environment.clock.duration(1));
        EXPECT_TRUE(done);
        EXPECT_EQ(*first, result);
        EXPECT_EQ(ready, release);
    }
};

TEST(Units, AnMteMovesAtThePathsWidth) {
    UnitBench bench("bench", Pipe::MTE1,
                    {"paths.l1_to_l0a.bytes_per_cycle=64", "paths.l1_to_l0a.startup_cycles=5",
                     "paths.l1_to_l0a.latency_cycles=30"});
    bench.expect(copy(floats(Space::L0A, 8192), floats(Space::L1, 0), 4096), 5 + 64, 5 + 64 + 30, 0);
}

TEST(Units, TheVectorUnitTakesItsCyclesPerRepeat) {
    UnitBench bench("bench", Pipe::V,
                    {"vector.cycles_per_repeat.simple=3", "vector.startup_cycles=4", "vector.latency_cycles=17"});
    bench.expect(increment(8192, 0, 64 * 9 + 1), 4 + 30, 4 + 30 + 17, 1);
}

TEST(Units, TheCubeTakesItsCyclesPerFractalPair) {
    UnitBench bench("bench", Pipe::M,
                    {"cube.cycles_per_fractal.float32=2", "cube.startup_cycles=7", "cube.latency_cycles=40"});
    const auto mmad = isa::make_instruction(isa::kMmad, isa::MmadParams{32, 48, 16}, floats(Space::L0C, 16384),
                                            floats(Space::L0A, 0), floats(Space::L0B, 0));
    bench.expect(mmad, 7 + 2 * 3 * 2 * 2, 7 + 24 + 40, 0);
}

TEST(Units, TheFixPipeMovesAtThePathsWidth) {
    UnitBench bench("bench", Pipe::FIX,
                    {"paths.l0c_to_l1.bytes_per_cycle=32", "paths.l0c_to_l1.startup_cycles=2",
                     "paths.l0c_to_l1.latency_cycles=11"});
    isa::FixpipeParams params{0, 0, 512, 16, 16, 16};
    params.layout = isa::FixpipeLayout::Nz;
    isa::Instruction fixpipe =
        isa::make_instruction(isa::kFixpipe, params, floats(Space::L1, 8192), floats(Space::L0C, 0));
    fixpipe.operands[0].type = DataType::Half;
    bench.expect(fixpipe, 2 + 16, 2 + 16 + 11, 0);
}

TEST(Flags, AWaitPassesAfterTheSourcesEarlierWork) {
    ChipBench bench(small_spec({"sync.flag_cycles=9"}));
    ASSERT_TRUE(bench.run(1, [&] {
        bench.issue(copy(floats(Space::UB, 0), floats(Space::GM, 0), 4096));
        bench.issue(sync(isa::kSetFlag, Pipe::MTE2, Pipe::V));
        bench.issue(sync(isa::kWaitFlag, Pipe::MTE2, Pipe::V));
        bench.issue(increment(0, 0, 64));
        bench.issue(copy(floats(Space::UB, 8192), floats(Space::GM, 8192), 32));
    }));
    EXPECT_EQ(bench.times(3).started, bench.times(0).finished + 9);
    // The set holds nothing back on its own pipe.
    EXPECT_EQ(bench.times(4).started, bench.times(0).released);
}

TEST(Flags, ABarrierHoldsItsPipeUntilEarlierWorkHasFinished) {
    ChipBench bench(small_spec());
    ASSERT_TRUE(bench.run(1, [&] {
        bench.issue(increment(8192, 0, 2048));
        bench.issue(increment(16384, 0, 2048));
        bench.issue(sync(isa::kPipeBarrier, Pipe::V));
        bench.issue(increment(0, 8192, 2048));
    }));
    EXPECT_LT(bench.times(1).started, bench.times(0).finished);
    EXPECT_EQ(bench.times(3).started, bench.times(1).finished);
}

TEST(Flags, AutomaticSyncSeesTensorsButNotPointers) {
    ChipBench bench(small_spec());
    for (const std::uint8_t flags : {std::uint8_t{isa::Operand::kTensor}, std::uint8_t{0}}) {
        isa::Instruction step = increment(0, 0, 2048);
        step.operands[0].flags = step.operands[1].flags = flags;
        ASSERT_TRUE(bench.run(1,
                              [&] {
                                  bench.issue(step);
                                  bench.issue(step);
                              },
                              {0, 1, true}));
        EXPECT_EQ(bench.tickets.size(), flags != 0 ? 3U : 2U);
    }
}

TEST(Queues, AFullQueueStallsIssueUntilAnInstructionStarts) {
    ChipBench bench(small_spec({"queues.v_depth=2"}));
    ASSERT_TRUE(bench.run(1, [&] {
        for (int i = 0; i < 4; ++i) {
            bench.issue(increment(32768, 0, 8192));
        }
    }));
    EXPECT_EQ(bench.times(2).issued, bench.times(2).requested);
    EXPECT_EQ(bench.times(3).issued, bench.times(1).started);
    EXPECT_GT(bench.times(3).issued, bench.times(3).requested);
}

TEST(Data, BytesAreReadAtTheStartAndWrittenAtTheEnd) {
    ChipBench bench(small_spec());
    auto* gm = reinterpret_cast<float*>(bench.hbm.storage().data());
    gm[0] = 5;
    ASSERT_TRUE(bench.run(1, [&] {
        // The short increment ends while the long copy is still under way.
        bench.issue(copy(floats(Space::GM, 0), floats(Space::UB, 0), 32768));
        bench.issue(increment(0, 0, 64));
        bench.issue(sync(isa::kBarrierAll, Pipe::S));
        bench.issue(copy(floats(Space::GM, 65536), floats(Space::UB, 0), 32));
    }));
    ASSERT_LT(bench.times(1).finished, bench.times(0).finished);
    EXPECT_EQ(gm[0], 0);
    EXPECT_EQ(gm[65536 / 4], 1);
}

TEST(Scheduler, FurtherBlocksWaitForAFreeCore) {
    ChipBench bench(
        small_spec({"launch.startup_cycles=100", "launch.block_interval_cycles=10", "launch.wave_cycles=500"}));
    ASSERT_TRUE(bench.run(5, [&] { bench.issue(increment(0, 0, 8192)); }));
    ASSERT_EQ(bench.starts.size(), 5U);
    EXPECT_EQ(bench.starts[3].cycle, 130U);
    EXPECT_EQ(bench.starts[4].core, bench.starts[0].core);
    EXPECT_EQ(bench.starts[4].cycle, bench.ends[0] + 500);
}

TEST(Scheduler, ABlockStartsWithItsOwnScalarTime) {
    ChipBench bench(small_spec({"scalar.start_cycles=333", "scalar.issue_cycles=4"}));
    ASSERT_TRUE(bench.run(1, [&] { bench.issue(increment(0, 0, 64)); }));
    EXPECT_EQ(bench.times(0).started, bench.starts[0].cycle + 333 + 4);
}

TEST(CrossCore, ABarrierOpensAfterTheLastReport) {
    ChipBench bench(small_spec({"sync.cross_core_cycles=77"}));
    const auto kernel = [&] {
        bench.issue(increment(0, 0, 1024 * (std::uint64_t{port::block().index} + 1)));
        bench.issue(sync(isa::kCrossCoreSet, Pipe::V));
        bench.issue(sync(isa::kCrossCoreWait, Pipe::S));
    };
    ASSERT_TRUE(bench.run(4, kernel));
    Cycle last_report = 0;
    for (const auto& [serial, ticket] : bench.tickets) {
        last_report =
            std::max(last_report, ticket.instruction.opcode == isa::kCrossCoreSet ? ticket.times.finished : 0);
    }
    for (std::size_t block = 0; block < 4; ++block) {
        EXPECT_EQ(bench.times(3 * block + 2).started, last_report + 77);
    }
    EXPECT_FALSE(bench.run(5, kernel)) << "five blocks cannot meet on four cores";
}

}  // namespace
}  // namespace ascsim::testing
