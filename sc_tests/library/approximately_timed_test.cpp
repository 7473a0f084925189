// The chip on an approximately timed memory.
#include <gtest/gtest.h>

#include "models/core/monitors.h"
#include "models/isa/families/scalar.h"
#include "models/memory/approximately_timed_adapter.h"
#include "models/spec/text.h"
#include "sc_tests/library/dram_model.h"
#include "sc_tests/support/bench.h"

namespace ascsim::testing {
namespace {

constexpr std::uint64_t kKiB = 1024, kMiB = kKiB * kKiB;
using Body = std::function<void(core::Scalar&, std::uint64_t block)>;

struct OnDram {
    explicit OnDram(const DramModel::Config& timing, std::vector<std::string> settings = {},
                    const memory::ApproximatelyTimedBridge::Config& config = {0, 256})
        : environment(small_spec((settings.emplace_back("hbm.size_bytes=4MiB"), settings))),
          adapter("adapter", environment.spec, config),
          dram("dram", 4 * kMiB, timing) {
        core::wire(chip.gm(), adapter.in);
        adapter.out.bind(dram.in);
    }

    // Runs on vector cores, and returns the nanoseconds from the first instruction of a block to the last end.
    double run(std::uint32_t blocks, const Body& body) {
        sc_core::sc_start(sc_core::SC_ZERO_TIME);
        std::uint32_t ended = 0;
        const Cycle begin = environment.clock.now();
        for (std::uint32_t block = 0; block < blocks; ++block) {
            const std::uint32_t core = block / 2 * 3 + 1 + block % 2;
            chip.cores()[core]->start_block(
                {block, blocks, 0, 1, core, 0, CoreKind::Vector}, begin,
                [&body, block] { body(*core::Scalar::current(), block); }, [&] { ++ended; });
        }
        sc_core::sc_start();
        EXPECT_TRUE(environment.faults.has_errors() || (ended == blocks && dram.checker.is_idle()));
        const Cycle cycles = environment.clock.now() - begin - environment.spec.scalar.start_cycles;
        return 1000 * environment.spec.microseconds(cycles);
    }

    core::Environment environment;
    const core::Monitors monitors{{}};
    chip::Chip chip{"chip", environment};
    memory::ApproximatelyTimedAdapter<> adapter;
    DramModel dram;
};

// Each block moves `bytes` of GM, `apart` from those of the block before, in copies of `tile` bytes.
Body stream(bool writes, std::uint64_t bytes, std::uint64_t apart, std::uint64_t tile) {
    return [=](core::Scalar& scalar, std::uint64_t block) {
        for (std::uint64_t at = 0; at < bytes; at += tile) {
            const isa::Operand gm = floats(Space::GM, block * apart + at);
            const isa::Operand ub = floats(Space::UB, at % (128 * kKiB));
            scalar.issue(writes ? copy(gm, ub, tile) : copy(ub, gm, tile));
        }
    };
}

void expect_near_peak(std::uint64_t bytes, double ns, double peak) {
    EXPECT_LE(static_cast<double>(bytes) / ns, peak);
    EXPECT_GE(static_cast<double>(bytes) / ns, 0.9 * peak);
}

TEST(ApproximatelyTimed, AStreamOfReadsNearsThePeak) {
    OnDram system({128, 100});
    expect_near_peak(4 * kMiB, system.run(4, stream(false, kMiB, kMiB, 16 * kKiB)), 128);
    EXPECT_EQ(system.dram.read_bytes, 4 * kMiB);
    EXPECT_EQ(system.dram.longest, 256);
}

TEST(ApproximatelyTimed, AStreamOfWritesNearsThePeak) {
    OnDram system({64, 100}, {"l2.size_bytes=64KiB"});
    const double ns = system.run(4, stream(true, 512 * kKiB, kMiB, 16 * kKiB));
    expect_near_peak(system.dram.written_bytes, ns, 64);
    EXPECT_GE(system.dram.written_bytes, 2 * kMiB - 64 * kKiB);
}

// Each copy is 4 requests, and 16 such copies are under way.
TEST(ApproximatelyTimed, AUnitKeepsAllItsRequestsInFlightAcrossInstructions) {
    OnDram system({1024, 2000}, {"dma.requests_in_flight=64"}, {0, 512});
    const double ns = system.run(1, stream(false, kMiB, 0, 2 * kKiB));
    EXPECT_EQ(system.dram.checker.most_open, 64);
    const double round_trips = static_cast<double>(kMiB) / (64 * 512);
    EXPECT_GT(ns, round_trips * 2000);
    EXPECT_LT(ns, round_trips * 2300);
}

TEST(ApproximatelyTimed, AHitWaitsForTheFillOfItsLine) {
    OnDram system({64, 5000});
    Cycle done[2] = {};
    system.run(2, [&](core::Scalar& scalar, std::uint64_t block) {
        stream(false, kKiB, 0, kKiB)(scalar, block);
        scalar.issue(sync(isa::kBarrierAll, Pipe::S));
        float value = 0;
        scalar.access(isa::kUncachedLoad, floats(Space::GM, 0), &value, sizeof value);
        done[block] = system.environment.clock.now();
    });
    EXPECT_EQ(system.dram.read_bytes, kKiB);
    EXPECT_GT(system.environment.spec.microseconds(std::min(done[0], done[1])), 5);
}

TEST(ApproximatelyTimed, AScalarLoadWaitsForItsAnswer) {
    OnDram system({64, 5000});
    system.dram.bytes[8] = 7;
    std::uint32_t value = 0;
    const double ns = system.run(1, [&](core::Scalar& scalar, std::uint64_t /*block*/) {
        scalar.access(isa::kUncachedLoad, floats(Space::GM, 8), &value, sizeof value);
    });
    EXPECT_EQ(value, 7);
    EXPECT_GT(ns, 5000);
}

// The cores add to random, overlapping places through a tiny L2, so write-backs race with later writes.
void expect_right_sums(bool has_debug) {
    constexpr std::uint64_t kFloats = 8192, kRun = 72, kRounds = 150;
    OnDram system({16, 40, true, has_debug}, {"l2.size_bytes=4096", "l2.ways=2"}, {0, 128, 64});
    std::vector<float> sums(kFloats);
    const auto place = [](std::mt19937& random) { return random() % (kFloats - kRun); };
    for (std::uint32_t block = 0; block < 4; ++block) {
        std::mt19937 random(block);
        for (std::uint64_t round = 0; round < kRounds; ++round) {
            const auto first = sums.begin() + static_cast<std::ptrdiff_t>(place(random));
            std::for_each(first, first + kRun, [](float& sum) { ++sum; });
        }
    }
    system.run(4, [&](core::Scalar& scalar, std::uint64_t block) {
        scalar.issue(copy(floats(Space::UB, 0), floats(Space::GM, kMiB), 4 * kRun));
        scalar.issue(sync(isa::kBarrierAll, Pipe::S));
        scalar.issue(increment(0, 0, kRun));
        scalar.issue(sync(isa::kBarrierAll, Pipe::S));
        scalar.mode() = {isa::AtomicOp::Add, DataType::Float};
        std::mt19937 random(block);
        for (std::uint64_t round = 0; round < kRounds; ++round) {
            isa::Operand to = floats(Space::GM, 4 * place(random));
            to.flags = round % 3 == 0 ? isa::Operand::kBypassL2 : 0;
            scalar.issue(copy(to, floats(Space::UB, 0), 4 * kRun));
        }
    });
    EXPECT_FALSE(system.environment.faults.has_errors());
    EXPECT_EQ(std::memcmp(system.dram.bytes.data(), sums.data(), 4 * kFloats), 0);
    EXPECT_GT(system.dram.written_bytes, 4 * kRounds * 4 * kRun);
    EXPECT_EQ(system.dram.shortest, 64);
}

TEST(ApproximatelyTimed, NoWriteIsLostOnAnyPathThroughThePhases) { expect_right_sums(true); }
TEST(ApproximatelyTimed, TheTargetNeedsNoDebugTransport) { expect_right_sums(false); }

TEST(ApproximatelyTimed, ALateErrorResponseIsAFault) {
    OnDram system({});
    system.dram.refuses = true;
    system.run(1, stream(false, kKiB, 0, kKiB));
    EXPECT_TRUE(system.environment.faults.has_errors());
}

TEST(ApproximatelyTimed, RefusesALeastSizeThatDoesNotDivideTheLargest) {
    EXPECT_THROW(memory::ApproximatelyTimedAdapter<>("adapter", small_spec(), {0, 64, 48}), UsageError);
}

}  // namespace
}  // namespace ascsim::testing
