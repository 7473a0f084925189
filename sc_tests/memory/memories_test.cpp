// The memories, driven through their sockets. Delays come from the platform's values.
#include <gtest/gtest.h>

#include <random>
#include <set>

#include "sc_tests/support/bench.h"

namespace ascsim::testing {
namespace {

struct Driver : sc_core::sc_module, memory::Initiator {
    memory::InitiatorSocket out{"out"};
    memory::Transaction transaction;
    const memory::Clock& clock;

    Driver(const sc_core::sc_module_name& name, const memory::Clock& chip_clock) : sc_module(name), clock(chip_clock) {
        out.bind(*this);
    }

    Cycle send(Cycle at = 0) {
        sc_core::sc_time delay = clock.duration(at);
        out->b_transport(transaction.payload, delay);
        return clock.cycle_of(delay);
    }
    Cycle access(bool writes, const isa::Region& region, Cycle at = 0, void* data = nullptr) {
        transaction.prepare(writes, Space::GM, region, static_cast<std::uint8_t*>(data), 0);
        return send(at);
    }
};

struct UbTest : ::testing::Test {
    core::Environment environment{small_spec()};
    memory::BankedMemory ub{
        "ub", environment.spec.memory(Space::UB), Space::UB, 0, environment.clock, environment.observers};
    Driver driver{"driver", environment.clock};

    UbTest() {
        driver.out.bind(ub.in);
        sc_core::sc_start(sc_core::SC_ZERO_TIME);
    }
};

TEST_F(UbTest, AReadQueuesUntilTheBanksAreFree) {
    // 256 rows over 16 groups.
    ASSERT_EQ(driver.access(false, {0, 8192}), 16U);
    EXPECT_EQ(driver.access(false, {0, 512}, 15), 17U);
    EXPECT_EQ(driver.transaction.burst.response.stall, 1U);
    EXPECT_EQ(driver.access(false, {0, 512}, 17), 18U);
    EXPECT_EQ(driver.transaction.burst.response.stall, 0U);
}

TEST_F(UbTest, RowsOfOneGroupTakeTurns) {
    EXPECT_EQ(driver.access(true, {0, 32, {{8, 512}}}), 8U);
    EXPECT_EQ(driver.access(false, {0, 32, {{8, 256}}}), 4U);
}

TEST_F(UbTest, StridedBytesComeBackAndGapsStay) {
    std::uint8_t image[10] = {1, 2, 9, 9, 3, 4, 9, 9, 5, 6};
    driver.access(true, {64, 2, {{3, 4}}}, 0, image);
    std::vector<std::uint8_t> read(10);
    driver.access(false, {64, 10}, 0, read.data());
    EXPECT_EQ(read, (std::vector<std::uint8_t>{1, 2, 0, 0, 3, 4, 0, 0, 5, 6}));
}

TEST_F(UbTest, TheLastByteIsTheLimit) {
    const std::uint64_t size = environment.spec.size_of(Space::UB);
    driver.access(false, {size - 32, 32});
    EXPECT_TRUE(driver.transaction.payload.is_response_ok());
    driver.access(false, {size - 32, 33});
    EXPECT_EQ(driver.transaction.payload.get_response_status(), tlm::TLM_ADDRESS_ERROR_RESPONSE);
}

TEST(BankModel, FollowsTheDocumentedConflicts) {
    const auto cycles = [](const char* product, std::uint64_t src1, std::uint64_t dst) {
        isa::BankModel banks(load_platform(product).spec.memory(Space::UB));
        return banks.cycles_for({{0, 32, 256, 0xff, false}, {src1, 32, 256, 0xff, false}, {dst, 32, 256, 0xff, true}},
                                64);
    };
    EXPECT_EQ(cycles("atlas-a2", 0x10100, 0x20000), 64U);
    EXPECT_EQ(cycles("atlas-a2", 0x10000, 0x14100), 128U);
    EXPECT_EQ(cycles("atlas-a2", 0x10100, 0x4000), 64U);
    // Reads and writes collide, except while the first 13 results are on their way.
    EXPECT_EQ(cycles("atlas-a2", 0x10100, 0x4020), 2U * 64 - 13);
    EXPECT_EQ(cycles("atlas-350", 0x5100, 0xa100), 128U);
}

struct L1Test : ::testing::Test {
    static constexpr std::uint64_t kOtherBank = 256U << 10U;
    core::Environment environment{small_spec()};
    memory::BankedMemory l1{
        "l1", environment.spec.memory(Space::L1), Space::L1, 0, environment.clock, environment.observers};
    Driver driver{"driver", environment.clock};

    L1Test() {
        driver.out.bind(l1.in);
        sc_core::sc_start(sc_core::SC_ZERO_TIME);
    }
    // 8 KiB are 32 cycles of a bank, here spread over 128.
    Cycle collisions(bool inflow, std::uint64_t address, Cycle at) {
        driver.transaction.prepare(inflow, Space::L1, {address, 8192}, nullptr, 0,
                                   inflow ? memory::Message(memory::Inflow{128}) : memory::Transfer{false, 128});
        driver.send(at);
        return driver.transaction.burst.response.collisions;
    }
};

TEST_F(L1Test, AReadAndAnInflowOfOneBankDelayEachOther) {
    EXPECT_EQ(collisions(true, 0, 0), 0U);
    EXPECT_EQ(collisions(false, 65536, 10), 32U);
    EXPECT_EQ(collisions(true, 8192, 128), 32U);
}

TEST_F(L1Test, AReadOfTheOtherBankOrAfterTheInflowCostsNothing) {
    collisions(true, 0, 0);
    EXPECT_EQ(collisions(false, kOtherBank, 10), 0U);
    EXPECT_EQ(collisions(false, 0, 128), 0U);
    EXPECT_EQ(collisions(true, 8192, 200), 0U);
}

// Four channels of 16 bytes per cycle.
struct ChannelTest : ::testing::Test {
    core::Environment environment{small_spec({"chip.clock_mhz=1000", "l2.clock_mhz=1000", "hbm.bandwidth_gb_per_s=64",
                                              "hbm.latency_cycles=200", "hbm.page_miss_cycles=0", "hbm.channels=4",
                                              "hbm.interleave_bytes=1024", "hbm.least_request_bytes=256"})};
    memory::Hbm hbm{"hbm", environment.spec, environment.clock};
    Driver driver{"driver", environment.clock};

    ChannelTest() {
        driver.out.bind(hbm.in);
        sc_core::sc_start(sc_core::SC_ZERO_TIME);
    }
};

TEST_F(ChannelTest, NeighbouringStripesRunSideBySideAndOneStripeQueues) {
    EXPECT_EQ(driver.access(false, {0, 3072}), 1024U / 16 + 200);
    EXPECT_EQ(driver.access(false, {3072, 512}), 512U / 16 + 200);
    EXPECT_EQ(driver.access(false, {0, 512}), 1536U / 16 + 200);
}

TEST_F(ChannelTest, AShortVisitTakesTheLeastTimeOnce) {
    EXPECT_EQ(driver.access(false, {0, 32, {{4, 128}}}), 256U / 16 + 200);
}

TEST_F(ChannelTest, APowerOfTwoStrideSpreadsOverTheChannels) {
    constexpr Cycle kIfEven = 1024 * 256 / 64;
    EXPECT_LT(driver.access(false, {0, 256, {{1024, 16384}}}) - 200, kIfEven * 5 / 4);
}

// 1 GHz, so that GB/s is bytes per cycle.
struct GmTest : ::testing::Test, isa::Observer {
    core::Environment environment{
        small_spec({"chip.clock_mhz=1000", "l2.clock_mhz=1000", "hbm.bandwidth_gb_per_s=64", "hbm.latency_cycles=200",
                    "l2.bandwidth_gb_per_s=512", "l2.latency_cycles=50", "l2.line_cycles=20", "l2.size_bytes=4096",
                    "l2.ways=8", "scalar.cache_hit_cycles=3", "scalar.cache_miss_cycles=30", "hbm.channels=1",
                    "hbm.page_miss_cycles=0", "hbm.least_request_bytes=1", "l2.uncached_line_cycles=700"})};
    memory::Hbm hbm{"hbm", environment.spec, environment.clock};
    memory::L2Cache l2{"l2", environment.spec, environment.clock, environment.observers};
    memory::ScalarCache cache{"cache", environment.spec.scalar, 128, environment.clock};
    Driver driver{"driver", environment.clock};
    Driver scalar{"scalar", environment.clock};
    isa::GmTraffic last;

    GmTest() {
        driver.out.bind(l2.in);
        scalar.out.bind(cache.in);
        cache.out.bind(l2.in);
        l2.out.bind(hbm.in);
        environment.observers.attach(*this);
        sc_core::sc_start(sc_core::SC_ZERO_TIME);
    }
    void gm_traffic(const isa::GmTraffic& traffic) override { last = traffic; }
};

TEST_F(GmTest, AMissPaysForHbmAndAHitWaitsForTheFill) {
    constexpr Cycle kFilled = 512 / 64 + 200;
    EXPECT_EQ(driver.access(false, {0, 512}), kFilled + 50);
    EXPECT_EQ(driver.access(false, {0, 64}, kFilled - 1), kFilled + 50);
    EXPECT_EQ(driver.access(false, {0, 64}, 1000), 1050U);
}

TEST_F(GmTest, RequestsToOneLineTakeTurns) {
    driver.access(false, {0, 64});
    driver.access(false, {0, 64}, 1000);
    EXPECT_EQ(driver.access(false, {0, 64}, 1019), 1070U);
    EXPECT_EQ(driver.access(false, {0, 64}, 1040), 1090U);
}

TEST_F(GmTest, RequestsThatWaitForOneFillTakeTurnsAfterIt) {
    const Cycle first = driver.access(false, {0, 64});
    EXPECT_EQ(driver.access(false, {64, 64}), first);
    EXPECT_EQ(driver.access(false, {128, 64}), first + 20);
}

TEST_F(GmTest, ABypassingRequestKeepsOnlyOtherCoresFromItsLine) {
    const auto read = [&](std::uint32_t core, Cycle at) {
        driver.transaction.prepare(false, Space::GM, {0, 64}, nullptr, core, memory::Transfer{true});
        return driver.send(at);
    };
    read(0, 0);
    EXPECT_EQ(read(0, 100), 100U + 1 + 250);
    EXPECT_EQ(read(1, 200), 100U + 700 + 50);
}

TEST_F(GmTest, RequestsShareTheBandwidthOfHbm) {
    driver.access(false, {0, 2048});
    EXPECT_EQ(driver.access(false, {8192, 2048}), 4096U / 64 + 250);
}

TEST_F(GmTest, TheLeastRecentlyUsedLineGoesAndIsWrittenBack) {
    driver.access(true, {0, 4096});
    EXPECT_EQ(last.hbm_write_bytes + last.hbm_read_bytes, 0U);
    driver.access(false, {0, 512});
    driver.access(false, {8192, 512});
    EXPECT_EQ(last.hbm_write_bytes, 512U);
    driver.access(false, {0, 512});
    EXPECT_EQ(last.hits, 1U);
    driver.access(false, {512, 512});
    EXPECT_EQ(last.misses, 1U);
}

// This L2 is one set of eight lines, so a list in the order of use says what it holds.
TEST_F(GmTest, RandomTilesHitAndEvictAsAPlainListSays) {
    std::mt19937 random(5);
    std::vector<std::pair<std::uint64_t, bool>> held;  // with whether it is dirty, the oldest first
    for (int access = 0; access < 3000; ++access) {
        const bool writes = random() % 3 == 0;
        const std::uint64_t first = random() % 10, rows = 1 + random() % 4, step = 1 + random() % 2;
        std::uint32_t hits = 0, written_back = 0;
        for (std::uint64_t line = first; line < first + rows * step; line += step) {
            auto found = std::find_if(held.begin(), held.end(), [&](const auto& each) { return each.first == line; });
            const bool dirty = writes || (found != held.end() && found->second);
            if (found != held.end()) {
                ++hits;
                held.erase(found);
            } else if (held.size() == 8) {
                written_back += held.front().second ? 512 : 0;
                held.erase(held.begin());
            }
            held.emplace_back(line, dirty);
        }
        driver.access(writes, {first * 512, 64U << random() % 4, {{rows, step * 512}}});
        ASSERT_EQ(last.hits, hits) << access;
        ASSERT_EQ(last.misses, rows - hits) << access;
        ASSERT_EQ(last.hbm_write_bytes, written_back) << access;
        if (random() % 100 == 0) {
            l2.empty();
            held.clear();
        }
    }
}

TEST_F(GmTest, RandomRunsVisitEachOfTheirLinesOnce) {
    std::mt19937 random(6);
    for (int access = 0; access < 2000; ++access) {
        const std::uint64_t run = 1 + random() % (32U << random() % 7);
        const isa::Region region(random() % 4 * 512 + random() % 2 * (random() % 512), run,
                                 {{1 + random() % 4, run + random() % 600}});
        std::set<std::uint64_t> lines;
        region.for_each_run([&](isa::Interval bytes) {
            for (std::uint64_t at = bytes.begin; at < bytes.end; ++at) {
                lines.insert(at / 512);
            }
        });
        l2.empty();
        driver.access(false, region);
        ASSERT_EQ(std::tuple(last.hits, last.misses, last.bytes), std::tuple(0, lines.size(), region.bytes()))
            << access;
    }
}

TEST_F(GmTest, ABypassingReadAllocatesNothing) {
    driver.transaction.prepare(false, Space::GM, {0, 512}, nullptr, 0, memory::Transfer{true});
    driver.send();
    driver.access(false, {0, 512});
    EXPECT_EQ(last.misses, 1U);
}

TEST_F(GmTest, TheScalarCacheIsStaleUntilItIsFlushed) {
    std::uint8_t value = 7;
    EXPECT_EQ(scalar.access(true, {0, 1}, 0, &value), 8U + 200 + 50 + 30 + 3);
    EXPECT_EQ(hbm.storage().data()[0], 0);
    hbm.storage().data()[1] = 9;
    EXPECT_EQ(scalar.access(false, {1, 1}, 0, &value), 3U);
    EXPECT_EQ(value, 0);
    scalar.transaction.prepare(true, Space::GM, {0, 1}, nullptr, 0, memory::Flush{});
    scalar.send();
    // The whole line is written back, over what arrived meanwhile.
    EXPECT_EQ(hbm.storage().data()[0], 7);
    EXPECT_EQ(hbm.storage().data()[1], 0);
}

}  // namespace
}  // namespace ascsim::testing
