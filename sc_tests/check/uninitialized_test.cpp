// Never-written bytes, from their memory to the scalar unit or the host.
#include <random>

#include "models/check/shadow_memory.h"
#include "models/isa/families/fixpipe.h"
#include "models/isa/families/load.h"
#include "models/isa/families/mmad.h"
#include "models/isa/families/reduce.h"
#include "sc_tests/check/checker_bench.h"

namespace ascsim::testing {
namespace {

TEST(ShadowMemory, AgreesWithALabelPerByte) {
    constexpr std::uint64_t kBase = (256U << 10U) - 2048, kSize = 4096;  // across the end of a chunk
    std::mt19937 random(1);
    check::ShadowMemory shadow;
    std::vector<check::Label> plain(kSize);
    for (int step = 0; step < 3000; ++step) {
        const std::uint64_t begin = random() % kSize;
        const std::uint64_t end = std::min(kSize, begin + 1 + random() % (step % 7 == 0 ? 2500 : 12));
        const auto label = static_cast<check::Label>(random() % 3);
        const auto clean = std::count(&plain[begin], plain.data() + end, check::kClean);
        ASSERT_EQ(shadow.all({kBase + begin, kBase + end}), clean == 0);
        ASSERT_EQ(shadow.any(isa::Interval{kBase + begin, kBase + end}), begin + clean != end);
        shadow.assign(isa::Interval{kBase + begin, kBase + end}, label);
        std::fill(&plain[begin], plain.data() + end, label);
        std::vector<check::Label> found(kSize);
        shadow.for_each_stretch({0, 2 * kBase}, [&](isa::Interval bytes, check::Label stretch) {
            std::fill(&found.at(bytes.begin - kBase), &found.at(bytes.end - kBase - 1) + 1, stretch);
        });
        ASSERT_EQ(found, plain) << "step " << step;
    }
}

TEST(Uninitialized, WhatIsOnlyMovedIsBlamedOnTheCopyOnceTheHostReadsIt) {
    CheckerBench bench;
    bench.then(kFirst, fill(0, 1));
    bench.then(kFirst, copy_out(kOut, 0, 128), 1);
    bench.end_launch();
    bench.host_read(kOut + 128, 128);
    bench.host_read(kFresh);
    bench.checker.run_ended();
    EXPECT_EQ(bench.findings(), Findings{});
    bench.host_read(kOut);
    EXPECT_EQ(bench.findings(), Findings{"uninitialized error 1"});
}

TEST(Uninitialized, AResultThatNobodyReadsIsReportedWhenTheRunEnds) {
    for (const bool is_workspace : {false, true}) {
        CheckerBench bench;
        bench.then(kFirst, fill(0, 8));
        bench.then(kFirst, increment(0, 0, 16), 1);
        bench.then(kFirst, copy_out(kFresh, 0, 64), 2);
        is_workspace ? bench.then(kFirst, copy_in(0, kFresh, 32)) : void();
        bench.end_launch();
        bench.checker.gm_freed({kFresh, kFresh + CheckerBench::kBytes});
        bench.checker.run_ended();
        EXPECT_EQ(bench.findings(), is_workspace ? Findings{} : Findings{"uninitialized error 1"});
    }
}

TEST(Uninitialized, AnAtomicModeBelongsToTheBlockThatSetIt) {
    CheckerBench bench;
    for (const std::uint32_t line : {1, 2, 3}) {
        line != 3 ? bench.checker.atomic_mode_set(bench.issuer(kFirst, 9)) : void();
        bench.then(kFirst, fill(0, 8));
        bench.then(kFirst, atomic(copy_out(kOut, 0, 32)), line);
        bench.end_launch();
        bench.begin_launch();
    }
    EXPECT_EQ(bench.findings(), Findings{"uninitialized error 3"});
}

TEST(Uninitialized, OnlyIntegersAreCancelledByZeros) {
    for (const DataType type : {DataType::Int8, DataType::Half}) {
        CheckerBench bench;
        const DataType sums = type == DataType::Half ? DataType::Float : DataType::Int32;
        const auto at = [](Space space, DataType element) { return isa::Operand{0, 0, 0, space, element}; };
        const auto k = static_cast<std::uint32_t>(32 / bytes_of(type));
        bench.then(kCube, copy(floats(Space::L1, 0), floats(Space::GM, kIn), 512));
        bench.then(kCube, isa::make_instruction(isa::kLoad2d, isa::LoadParams{0, 1, 1}, at(Space::L0A, type),
                                                at(Space::L1, type)));
        bench.then(kCube,
                   isa::make_instruction(isa::kMmad, isa::MmadParams{16, 16, k}, at(Space::L0C, sums),
                                         at(Space::L0A, type), at(Space::L0B, type)),
                   1);
        bench.then(kCube, isa::make_instruction(isa::kFixpipe, isa::FixpipeParams{0, 0, 64, 16, 16, 16},
                                                isa::Operand{kOut, 0, 0, Space::GM, sums}, at(Space::L0C, sums)));
        bench.end_launch();
        bench.host_read(kOut);
        EXPECT_EQ(bench.findings(), type == DataType::Int8 ? Findings{} : Findings{"uninitialized error 1"});
    }
}

// What the manual says of each float of UB and of GM, with no shortcut.
class Oracle {
public:
    static constexpr std::uint64_t kFloats = 64;
    enum class State { Written, Unwritten, Copied, Computed };
    using Memory = std::vector<State>;

    static State combine(std::initializer_list<State> sources) {
        return std::max(sources) == State::Written ? State::Written : State::Computed;
    }

    void store(std::uint64_t to, std::uint64_t from, std::uint64_t count, bool adds) {
        for (std::uint64_t i = 0; i < count; ++i) {
            const State source = ub[from + i];
            if (adds || source == State::Written || source == State::Computed) {
                gm[to + i] = adds ? combine({source, gm[to + i]}) : source;
                continue;
            }
            // Padding follows the last written float of a block.
            const auto has_data = [&](std::uint64_t first, std::uint64_t end) {
                return std::count(&ub[from + first], &ub[from] + end, State::Written) != 0;
            };
            const bool padding = has_data(i / 8 * 8, i) && !has_data(i, std::min(count, i / 8 * 8 + 8));
            gm[to + i] = padding ? State::Unwritten : State::Copied;
        }
    }

    Memory ub = Memory(kFloats, State::Unwritten);
    Memory gm = Memory(kFloats, State::Unwritten);
};

TEST(UninitializedProperty, ChainsOfWritesCopiesAndComputationsAgreeWithAnOracleBothWays) {
    using State = Oracle::State;
    unsigned errors = 0;
    unsigned passes = 0;
    for (unsigned seed = 0; seed < 400; ++seed) {
        std::mt19937 random(seed);
        CheckerBench bench;
        Oracle oracle;
        for (std::uint32_t line = 1; line <= 24; ++line) {
            // Blocks of UB that are apart, any place in GM, and up to two blocks of floats.
            const std::uint64_t a = random() % 3 * 8;
            const std::uint64_t b = 32 + random() % 3 * 8;
            const auto [to, from] = random() % 2 == 0 ? std::pair(a, b) : std::pair(b, a);
            const std::uint64_t place = random() % 48;
            const std::uint64_t count = 1 + random() % 16;
            const isa::Interval bytes{kFresh + 4 * place, kFresh + 4 * (place + count)};
            switch (const unsigned kind = random() % 13) {
                case 0:
                case 1:
                case 2:
                case 3:
                    bench.then(kFirst, fill(4 * to, count), line);
                    std::fill_n(&oracle.ub[to], count, State::Written);
                    break;
                case 4:
                    bench.then(kFirst, increment(4 * to, 4 * from, count), line);
                    std::transform(&oracle.ub[from], &oracle.ub[from] + count, &oracle.ub[to],
                                   [](State state) { return Oracle::combine({state}); });
                    break;
                case 5:
                    bench.then(kFirst,
                               isa::make_instruction(isa::kReduceSum,
                                                     isa::VectorParams{{count, 0}, 0, {32, 32}, {256, 256}, 0, true},
                                                     floats(Space::UB, 4 * to), floats(Space::UB, 4 * from)),
                               line);
                    oracle.ub[to] = Oracle::combine({*std::max_element(&oracle.ub[from], &oracle.ub[from] + count)});
                    break;
                case 6:
                    bench.then(kFirst, copy(floats(Space::UB, 4 * to), floats(Space::GM, bytes.begin), 64), line);
                    std::copy_n(&oracle.gm[place], 16, &oracle.ub[to]);
                    break;
                case 7:
                case 8:
                case 9: {
                    const isa::Instruction store = copy_out(bytes.begin, 4 * from, 4 * count);
                    bench.then(kFirst, kind == 9 ? atomic(store) : store, line);
                    oracle.store(place, from, count, kind == 9);
                    break;
                }
                case 10:
                    bench.checker.host_wrote(bytes);
                    std::fill_n(&oracle.gm[place], count, State::Written);
                    break;
                case 11: {
                    bench.checker.host_copied(bytes, {kFresh + 4 * a, kFresh + 4 * (a + count)});
                    const Oracle::Memory before = oracle.gm;
                    std::copy_n(&before[place], count, &oracle.gm[a]);
                    break;
                }
                default:
                    bench.end_launch();
                    bench.begin_launch();
                    oracle.ub.assign(Oracle::kFloats, State::Unwritten);
            }
        }
        ASSERT_EQ(bench.findings(), Findings{}) << "seed " << seed;
        // Each float by itself: the scalar unit loads those of UB, and then the host reads those of GM.
        for (std::uint32_t i = 0; i < Oracle::kFloats; ++i) {
            bench.log = {};
            bench.then(kFirst, scalar(isa::kScalarLoad, Space::UB, 4 * i), 100);
            bench.checker.launch_began({});
            bench.checker.launch_ended(bench.launch());
            ASSERT_EQ(bench.log.has_errors(), oracle.ub[i] != State::Written) << "seed " << seed << ", UB " << i;
            bench.log = {};
            bench.host_read(kFresh + 4 * i, 4);
            ASSERT_EQ(bench.log.has_errors(), oracle.gm[i] >= State::Copied) << "seed " << seed << ", GM " << i;
            ++(bench.log.has_errors() ? errors : passes);
        }
    }
    EXPECT_GT(std::min(errors, passes), (errors + passes) / 5);
}

}  // namespace
}  // namespace ascsim::testing
