// Advice on loops that are issued straight to a chip. Each is run again as the advice says, and must be faster.
#include "models/analysis/advice.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "models/analysis/summary.h"
#include "models/isa/families/scalar.h"
#include "sc_tests/support/bench.h"

namespace ascsim::testing {
namespace {

constexpr std::uint64_t kTile = 16384;  // bytes
constexpr int kTiles = 16;
constexpr std::uint64_t kResults = 8 * kTile;  // in UB

// Advice reads the source, so the lines have a text.
enum Line : std::uint32_t { kWaitForBuffer = 1, kCopyIn, kHandOver, kCompute, kWaitForValue, kCopyOut };
constexpr const char* kText = "WaitFlag\nDataCopy\nWaitFlag\nAdds\nWaitFlag\nDataCopy\n";

struct Loop {
    int buffers = 2;
    int event_ids = buffers;
    int pieces = 1;            // copies per tile
    bool reads_value = false;  // the scalar unit waits for each result
    bool through_gm = false;   // each tile is the result of the one before
};

struct Outcome {
    Cycle cycles = 0;
    std::vector<std::pair<std::string, std::uint32_t>> advice;  // kinds and lines
};

class Advice : public ::testing::Test {
protected:
    Advice() {
        std::ofstream(file_) << kText;
        bench_.environment.observers.attach(summary_);
    }
    ~Advice() override { std::filesystem::remove(file_); }

    Outcome run(const Loop& loop) {
        // The first launch brings the data into L2.
        for (int launch = 0; launch < 2; ++launch) {
            EXPECT_TRUE(bench_.run(1, [&] { issue_loop(loop); }));
        }
        return outcome_;
    }

private:
    void issue(const isa::Instruction& instruction, Line line) { bench_.issue(instruction, line, file_.c_str()); }
    void order(Pipe from, Pipe to, Line line) {
        issue(sync(isa::kSetFlag, from, to), line);
        issue(sync(isa::kWaitFlag, from, to), line);
    }

    void issue_loop(const Loop& loop) {
        const Pipe last = loop.through_gm ? Pipe::MTE3 : Pipe::V;
        for (int tile = 0; tile < kTiles; ++tile) {
            const std::uint64_t buffer = tile % loop.buffers * kTile;
            const std::uint64_t gm = loop.through_gm ? 0 : tile * kTile;
            if (tile >= loop.event_ids) {
                issue(sync(isa::kWaitFlag, last, Pipe::MTE2, tile % loop.event_ids), kWaitForBuffer);
            }
            for (std::uint64_t at = 0; at < kTile; at += kTile / loop.pieces) {
                issue(copy(floats(Space::UB, buffer + at), floats(Space::GM, gm + at), kTile / loop.pieces), kCopyIn);
            }
            order(Pipe::MTE2, Pipe::V, kHandOver);
            for (std::uint64_t pass = 0; pass < 4; ++pass) {
                issue(increment(kResults - pass * kTile, buffer, kTile / 4), kCompute);
            }
            if (loop.through_gm) {
                order(Pipe::V, Pipe::MTE3, kHandOver);
                issue(copy(floats(Space::GM, gm), floats(Space::UB, kResults), kTile), kCopyOut);
            }
            if (tile + loop.event_ids < kTiles) {
                issue(sync(isa::kSetFlag, last, Pipe::MTE2, tile % loop.event_ids), kCompute);
            }
            if (loop.reads_value) {
                order(Pipe::V, Pipe::S, kWaitForValue);
                float value = 0;
                port::scalar_access(isa::kScalarLoad, floats(Space::UB, kResults), &value, sizeof value);
            }
        }
    }

    void measured(const analysis::LaunchFigures& figures) {
        const ChipSpec& spec = bench_.environment.spec;
        outcome_ = {figures.cycles(), {}};
        for (const analysis::Advice& advice : advise(figures, bound_of(figures, spec), spec)) {
            if (advice.kind != std::string("idle-cores")) {
                outcome_.advice.emplace_back(advice.kind, isa::source_line(advice.source).line);
            }
        }
    }

    const std::string file_ = ::testing::TempDir() + "advice" + std::to_string(getpid()) + ".asc";
    ChipBench bench_{small_spec()};
    analysis::Summary summary_{bench_.environment.spec, [this](const auto& figures) { measured(figures); }};
    Outcome outcome_;
};

void expect_helps(const Outcome& flawed, const char* kind, Line line, const Outcome& mended) {
    EXPECT_EQ(flawed.advice, (decltype(flawed.advice){{kind, line}}));
    EXPECT_LT(mended.cycles, flawed.cycles * 9 / 10);
}

TEST_F(Advice, IsSilentOnASoundLoop) { EXPECT_TRUE(run({}).advice.empty()); }

TEST_F(Advice, AsksForASecondBufferWhereThereIsOne) { expect_helps(run({1}), "no-overlap", kWaitForBuffer, run({2})); }

TEST_F(Advice, TakesPiecesOfABufferForOneBuffer) {
    expect_helps(run({1, 1, 2}), "no-overlap", kWaitForBuffer, run({2, 2, 2}));
}

TEST_F(Advice, AsksForAnEventPerBufferWhereThereAreTwo) {
    expect_helps(run({2, 1}), "early-wait", kWaitForBuffer, run({2, 2}));
}

TEST_F(Advice, NamesTheScalarReadWhateverTheBuffers) {
    const Outcome two = run({2, 2, 1, true});
    expect_helps(two, "scalar-wait", kWaitForValue, run({2}));
    const Outcome one = run({1, 1, 1, true});
    EXPECT_EQ(one.advice, two.advice);
    EXPECT_GT(two.cycles, one.cycles * 95 / 100);
}

TEST_F(Advice, AsksForNoBufferWhereEachTileNeedsTheLastResult) {
    EXPECT_TRUE(run({1, 1, 1, false, true}).advice.empty());
}

}  // namespace
}  // namespace ascsim::testing
