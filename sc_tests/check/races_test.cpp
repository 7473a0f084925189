// Which races are errors, which are warnings, and which are a flag in memory at work.
#include "sc_tests/check/checker_bench.h"

namespace ascsim::testing {
namespace {

const Findings kNone;

// The core writes 64 floats of this value to GM.
void publish(CheckerBench& bench, std::uint32_t core, std::uint64_t address, std::uint32_t bits, std::uint32_t line,
             std::uint64_t bytes = 256) {
    bench.then(core, fill(0, 64, bits));
    bench.then(core, copy_out(address, 0, bytes), line);
}

TEST(Race, ARacingReadIsAnErrorIfItsOwnLanesAreUsed) {
    for (const bool write_comes_first : {true, false}) {
        for (const std::uint64_t stored : {128, 256}) {
            CheckerBench bench;
            bench.then(kFirst, fill(0, 64));
            bench.run(kFirst, sync(isa::kBarrierAll, Pipe::S));
            const auto write = [&] { bench.run(kFirst, copy_in(128, kIn, 128), 1); };
            write_comes_first ? write() : void();
            bench.run(kFirst, increment(1024, 0, 64), 1);
            bench.run(kFirst, sync(isa::kPipeBarrier, Pipe::V));
            bench.run(kFirst, increment(2048, 1024, 64));
            write_comes_first ? void() : write();
            bench.then(kFirst, copy_out(kOut, 2048, stored));
            EXPECT_EQ(bench.finish(), Findings{stored == 128 ? "race warning 1" : "race error 1"});
        }
    }
}

TEST(Race, AValueThatHasLeftBeforeTheWriteShowsIsStillAnError) {
    for (const unsigned instructions_between : {0, 5000}) {
        CheckerBench bench;
        bench.run(kFirst, copy_in(0, kIn, 256), 1);
        bench.then(kFirst, scalar(isa::kScalarLoad, Space::UB, 8));
        for (unsigned i = 0; i < instructions_between; ++i) {
            bench.run(kFirst, scalar(isa::kScalarStore, Space::UB, 1024));
        }
        publish(bench, kSecond, kIn, 1, 2);
        EXPECT_EQ(bench.finish(), Findings{"race error 1"});
    }
}

TEST(Race, TwoPipesThatWriteTheSameBytesAreAnError) {
    CheckerBench bench;
    bench.run(kFirst, copy_in(0, kIn, 256), 1);
    bench.run(kFirst, fill(0, 8, 0), 2);
    EXPECT_EQ(bench.finish(), Findings{"race error 2"});
}

TEST(Race, CoresThatWriteTheSameBytesAreAWarningUnlessThereIsNoData) {
    for (const auto& [bits, has_data, verdict] :
         {std::tuple(7, true, "race warning 2"), {8, true, "race error 2"}, {7, false, "race error 2"}}) {
        CheckerBench bench("atlas-a2", has_data);
        publish(bench, kFirst, kOut, 7, 1);
        publish(bench, kSecond, kOut + 128, bits, 2);
        EXPECT_EQ(bench.finish(), Findings{verdict});
    }
}

TEST(Race, AReaderOfLikeWritesMustFollowOneOfThem) {
    for (const bool follows : {true, false}) {
        CheckerBench bench;
        constexpr std::uint32_t kThird = 2;
        publish(bench, kFirst, kOut, 7, 1);
        publish(bench, kSecond, kOut, 7, 1);
        follows ? bench.await(kThird, bench.signal(kFirst)) : void();
        bench.run(kThird, copy_in(0, kOut, 256), 2);
        bench.then(kThird, copy_out(kFresh, 0, 256));
        const Findings findings = bench.finish();
        EXPECT_EQ(std::count(findings.begin(), findings.end(), follows ? "race warning 2" : "race error 2"), 1);
        EXPECT_EQ(bench.log.has_errors(), !follows);
    }
}

TEST(Race, AWriteThatChangesNothingIsAWarningButZerosOverFreshMemoryAreAChange) {
    for (const bool write_comes_first : {true, false}) {
        for (const std::uint64_t address : {kIn, kFresh}) {
            CheckerBench bench;
            write_comes_first ? publish(bench, kFirst, address, 0, 1) : void();
            bench.run(kSecond, copy_in(0, address, 256), 2);
            bench.then(kSecond, copy_out(kOut, 0, 256));
            write_comes_first ? void() : publish(bench, kFirst, address, 0, 1);
            EXPECT_EQ(bench.finish(), Findings{address == kIn ? "race warning 2" : "race error 2"});
        }
    }
}

TEST(Race, EachTileOfALoopKeepsItsOwnPlaceInTheOrder) {
    constexpr std::uint64_t kTiles = 6, kSignalled = 3;
    for (std::uint64_t read = 0; read < kTiles; ++read) {
        CheckerBench bench;
        for (std::uint64_t tile = 0; tile < kTiles; ++tile) {
            tile == kSignalled ? bench.await(kSecond, bench.signal(kFirst)) : void();
            publish(bench, kFirst, kOut + 256 * tile, 7, 1);
        }
        bench.run(kSecond, copy_in(0, kOut + 256 * read + 128, 128), 2);
        bench.then(kSecond, copy_out(kFresh, 0, 128));
        EXPECT_EQ(bench.finish(), read < kSignalled ? kNone : Findings{"race error 2"}) << read;
    }
}

TEST(Race, APollOrdersItsCoreAfterTheWriter) {
    for (const bool by_copy : {true, false}) {
        CheckerBench bench;
        const auto poll = [&] {
            by_copy ? bench.then(kSecond, copy_in(512, kIn, 32), 1)
                    : void(bench.run(kSecond, scalar(isa::kCacheFlushLine, Space::GM, kIn)));
            bench.then(kSecond, scalar(isa::kScalarLoad, by_copy ? Space::UB : Space::GM, by_copy ? 512 : kIn), 2);
        };
        poll();
        publish(bench, kFirst, kOut, 7, 3);
        publish(bench, kFirst, kIn, 1, 4, 32);
        poll();
        bench.then(kSecond, copy_in(0, kOut, 256), 5);
        bench.then(kSecond, copy_out(kFresh, 0, 256));
        EXPECT_EQ(bench.finish(), kNone) << by_copy;
    }
}

TEST(Race, AScalarFlagVouchesForWhatCameBeforeItsFlush) {
    CheckerBench bench;
    const auto poll = [&] {
        bench.run(kSecond, scalar(isa::kCacheFlushLine, Space::GM, kIn));
        bench.run(kSecond, scalar(isa::kScalarLoad, Space::GM, kIn), 1);
    };
    bench.run(kFirst, scalar(isa::kScalarStore, Space::GM, kOut), 2);
    bench.run(kFirst, scalar(isa::kScalarStore, Space::GM, kIn), 3);
    poll();
    bench.run(kFirst, scalar(isa::kCacheFlushAll, Space::GM, kIn));
    poll();
    bench.run(kSecond, scalar(isa::kScalarLoad, Space::GM, kOut), 4);
    EXPECT_EQ(bench.finish(), kNone);
}

TEST(Race, ReadingAValueAgainForEachTileIsNoPoll) {
    for (const bool by_copy : {true, false}) {
        CheckerBench bench;
        for (std::uint64_t tile = 0; tile < 4; ++tile) {
            bench.run(kSecond, scalar(isa::kCacheFlushLine, Space::GM, kIn));
            bench.then(kSecond, by_copy ? copy_in(0, kIn, 32) : scalar(isa::kScalarLoad, Space::GM, kIn), 1);
            by_copy ? void() : bench.then(kSecond, fill(0, 8));
            bench.then(kSecond, copy_out(kOut + 32 * tile, 0, 32));
        }
        publish(bench, kFirst, kIn, 1, 2, 32);
        EXPECT_EQ(bench.finish(), Findings{"race error 1"}) << by_copy;
    }
}

TEST(Race, ALoopOfScalarStoresIsKnownByteByByte) {
    for (const std::uint64_t offset : {4, 8}) {
        CheckerBench bench;
        for (std::uint64_t address = kOut; address < kOut + 1024; address += 8) {
            bench.run(kFirst, scalar(isa::kScalarStore, Space::GM, address), 1);
        }
        bench.run(kFirst, scalar(isa::kCacheFlushAll, Space::GM, kOut));
        bench.run(kSecond, scalar(isa::kScalarLoad, Space::GM, kOut + 512 + offset), 2);
        EXPECT_EQ(bench.finish(), offset == 4 ? kNone : Findings{"race error 2"});
    }
}

TEST(Race, ALaunchThatEndsLeavesAnothersHistoryAlone) {
    CheckerBench bench;
    isa::Launch other;
    other.number = 100;
    bench.checker.launch_began(other);
    publish(bench, kFirst, kOut, 7, 1);
    bench.checker.launch_ended(other);
    publish(bench, kSecond, kOut, 8, 2);
    EXPECT_EQ(bench.finish(), Findings{"race error 2"});
}

}  // namespace
}  // namespace ascsim::testing
