// The timing rules of queues, flags and the scheduler. Delays come from the platform's values.
#include <gtest/gtest.h>

#include "sc_tests/support/bench.h"

namespace ascsim::testing {
namespace {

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
