// The scalar unit's own time, its loads and stores, and its polling.
#include <gtest/gtest.h>

#include "models/isa/families/scalar.h"
#include "sc_tests/support/bench.h"

namespace ascsim::testing {
namespace {

float load(isa::Opcode opcode, Space space, std::uint64_t address) {
    float value = 0;
    core::Scalar::current()->access(opcode, floats(space, address), &value, sizeof value);
    return value;
}

TEST(Scalar, ABlockStartsWithItsOwnTime) {
    ChipBench bench(small_spec({"scalar.start_cycles=333", "scalar.issue_cycles=4"}));
    ASSERT_TRUE(bench.run(1, [&] { bench.issue(increment(0, 0, 64)); }));
    EXPECT_EQ(bench.times(0).started, bench.starts[0].cycle + 333 + 4);
}

TEST(Scalar, TheKernelsOwnOperationsDelayTheNextInstruction) {
    ChipBench bench(small_spec({"scalar.cycles_per_operation=2.5", "scalar.issue_cycles=4"}));
    ASSERT_TRUE(bench.run(1, [&] {
        bench.issue(increment(0, 0, 64));
        ascsim_device.budget -= 100;
        bench.issue(increment(0, 0, 64));
    }));
    EXPECT_EQ(bench.times(1).issued - bench.times(0).issued, 250U + 4);
}

TEST(Scalar, ALoadReturnsWhatWasStoredAfterItsCycles) {
    ChipBench bench(small_spec({"scalar.load_cycles=21", "scalar.store_cycles=5"}));
    ASSERT_TRUE(bench.run(1, [&] {
        float value = 7;
        core::Scalar::current()->access(isa::kScalarStore, floats(Space::UB, 64), &value, sizeof value);
        EXPECT_EQ(load(isa::kScalarLoad, Space::UB, 64), 7);
    }));
    EXPECT_EQ(bench.times(0).finished - bench.times(0).started, 5U);
    EXPECT_EQ(bench.times(1).finished - bench.times(1).started, 21U);
}

// Block 1 polls a word of GM, which block 0 writes, or does not, after long work.
bool polling_ends(bool writes) {
    ChipBench bench(small_spec());
    return bench.run(2, [&] {
        if (port::block().index == 0) {
            core::Scalar::current()->spend(1e6);
            bench.issue(increment(0, 0, 64));
            bench.issue(sync(isa::kBarrierAll, Pipe::S));
            bench.issue(copy(floats(Space::GM, writes ? 0 : 4096), floats(Space::UB, 0), 32));
            return;
        }
        std::size_t turns = 0;
        for (; load(isa::kUncachedLoad, Space::GM, 0) == 0; ++turns) {
            core::Scalar::current()->poll();
        }
        EXPECT_LT(turns, 500U) << "it sleeps instead of turning";
    });
}

TEST(Scalar, APollingCoreSleepsUntilMemoryIsWritten) { EXPECT_TRUE(polling_ends(true)); }
TEST(Scalar, HopelessPollingRunsTheSimulationDry) { EXPECT_FALSE(polling_ends(false)); }

}  // namespace
}  // namespace ascsim::testing
