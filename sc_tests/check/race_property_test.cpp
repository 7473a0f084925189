// Random programs on several pipes and cores, against reachability in the graph of their synchronisation.
#include <gtest/gtest.h>

#include <random>

#include "models/check/checker.h"
#include "sc_tests/support/bench.h"

namespace ascsim::testing {
namespace {

constexpr std::uint32_t kCores = 3;
constexpr Pipe kDataPipes[] = {Pipe::V, Pipe::MTE2, Pipe::MTE3};

struct Step {
    std::uint32_t core;
    Pipe pipe;
    isa::Instruction instruction;
    // 32-byte blocks: GM's from 0, then each core's UB.
    std::set<std::uint64_t> reads, writes;
};

class Generator {
public:
    explicit Generator(unsigned seed) : random_(seed) {}

    std::vector<Step> program() {
        for (int phase = 0; phase < 2; ++phase) {
            for (std::uint32_t core = 0; core < kCores; ++core) {
                for (std::uint64_t i = below(3); i > 0; --i) {
                    add_data(core);
                    for (std::uint64_t j = below(12); j > 0; --j) {
                        add_sync(core);
                    }
                }
            }
            for (std::uint32_t core = 0; core < kCores && phase == 0; ++core) {
                const Pipe pipe = kDataPipes[below(3)];
                steps_.push_back({core, pipe, sync(isa::kCrossCoreSet, pipe)});
                steps_.push_back({core, Pipe::S, sync(isa::kCrossCoreWait, Pipe::S)});
            }
        }
        return steps_;
    }

private:
    std::uint64_t below(std::uint64_t limit) { return random_() % limit; }

    void add_data(std::uint32_t core) {
        const Pipe pipe = kDataPipes[below(3)];
        const std::uint64_t ub = 1000 * (std::uint64_t{core} + 1);
        const std::uint64_t a = below(8);
        const std::uint64_t b = pipe == Pipe::V ? a + 4 : below(60);
        const std::uint64_t gap = pipe == Pipe::V ? 0 : below(3);
        Step step{core, pipe, increment(32 * b, 32 * a, 24)};
        for (std::uint64_t i = 0; i < 3; ++i) {
            (pipe == Pipe::MTE2 ? step.writes : step.reads).insert(ub + a + i);
            (pipe == Pipe::MTE2 ? step.reads : step.writes).insert(pipe == Pipe::V ? ub + b + i : b + i * (gap + 1));
        }
        const auto stride = static_cast<std::int64_t>(gap);
        if (pipe == Pipe::MTE2) {
            step.instruction = isa::make_instruction(isa::kCopyBlocks, isa::CopyParams{1, stride, 0, 0, 3},
                                                     floats(Space::UB, 32 * a), floats(Space::GM, 32 * b));
        } else if (pipe == Pipe::MTE3) {
            step.instruction = isa::make_instruction(isa::kCopyBlocks, isa::CopyParams{1, 0, stride, 0, 3},
                                                     floats(Space::GM, 32 * b), floats(Space::UB, 32 * a));
        }
        steps_.push_back(step);
    }

    void add_sync(std::uint32_t core) {
        const Pipe from = kDataPipes[below(3)];
        const Pipe to = below(5) == 0 ? Pipe::S : kDataPipes[below(3)];
        if (below(10) == 0) {
            steps_.push_back({core, Pipe::S, sync(isa::kBarrierAll, Pipe::S)});
        } else if (from == to) {
            steps_.push_back({core, from, sync(isa::kPipeBarrier, from)});
        } else {
            steps_.push_back({core, from, sync(isa::kSetFlag, from, to)});
            if (below(12) == 0) {
                add_data(core);
            }
            steps_.push_back({core, to, sync(isa::kWaitFlag, from, to)});
        }
    }

    std::mt19937 random_;
    std::vector<Step> steps_;
};

// The racing pairs of steps. Each step has three nodes: its issue, its start and its finish.
std::set<std::pair<std::size_t, std::size_t>> oracle(const std::vector<Step>& steps) {
    std::vector<std::vector<std::size_t>> after(3 * steps.size());
    for (std::size_t b = 0; b < steps.size(); ++b) {
        const isa::Opcode opcode = steps[b].instruction.opcode;
        after[3 * b].push_back(3 * b + 1);
        after[3 * b + 1].push_back(3 * b + 2);
        std::size_t set = b;
        for (std::size_t a = 0; a < steps.size(); ++a) {
            const isa::Opcode other = steps[a].instruction.opcode;
            if (opcode == isa::kCrossCoreWait && other == isa::kCrossCoreSet) {
                after[3 * a + 2].push_back(3 * b + 1);
            }
            if (a >= b || steps[a].core != steps[b].core) {
                continue;
            }
            const bool same_pipe = steps[a].pipe == steps[b].pipe;
            after[3 * a + (steps[a].pipe == Pipe::S ? 2 : 0)].push_back(3 * b);
            if (same_pipe) {
                after[3 * a + 1].push_back(3 * b + 1);
            }
            if (opcode == isa::kBarrierAll || (same_pipe && opcode == isa::kPipeBarrier)) {
                after[3 * a + 2].push_back(3 * b + 1);
            }
            if (same_pipe && isa::is_signal(opcode)) {
                after[3 * a + 2].push_back(3 * b + 2);
            }
            set = other == isa::kSetFlag ? a : set;
        }
        if (opcode == isa::kWaitFlag) {
            after[3 * set + 2].push_back(3 * b + 1);
        }
    }
    const auto precedes = [&](std::size_t a, std::size_t b) {
        std::vector<bool> seen(after.size());
        for (std::vector<std::size_t> open{3 * a + 2}; !open.empty();) {
            const std::size_t node = open.back();
            open.pop_back();
            for (const std::size_t next : after[node]) {
                if (!seen[next]) {
                    seen[next] = true;
                    open.push_back(next);
                }
            }
        }
        return static_cast<bool>(seen[3 * b + 1]);
    };
    const auto clobbers = [](const Step& a, const Step& b) {
        return std::any_of(a.writes.begin(), a.writes.end(),
                           [&](std::uint64_t block) { return b.reads.count(block) + b.writes.count(block) != 0; });
    };
    std::set<std::pair<std::size_t, std::size_t>> races;
    for (std::size_t b = 0; b < steps.size(); ++b) {
        for (std::size_t a = 0; a < b; ++a) {
            if ((clobbers(steps[a], steps[b]) || clobbers(steps[b], steps[a])) && !precedes(a, b) && !precedes(b, a)) {
                races.emplace(a, b);
            }
        }
    }
    return races;
}

TEST(RaceProperty, TheCheckerAgreesWithReachabilityBothWays) {
    ChipBench bench(small_spec());
    isa::FaultLog& log = bench.environment.faults;
    check::Checker checker(bench.environment.spec, log);
    bench.environment.observers.attach(checker);
    unsigned racy = 0;
    constexpr unsigned kSeeds = 600;
    for (unsigned seed = 0; seed < kSeeds; ++seed) {
        const std::vector<Step> steps = Generator(seed).program();
        log = {};
        log.keep_going = true;
        ASSERT_TRUE(bench.run(kCores, [&] {
            for (std::uint32_t i = 0; i < steps.size(); ++i) {
                if (steps[i].core == port::block().index) {
                    bench.issue(steps[i].instruction, i);
                }
            }
        }));
        const auto races = oracle(steps);
        bool reported = false;
        for (const isa::Fault& fault : log.faults()) {
            if (fault.rule == isa::Rule::Race) {
                const std::size_t a = isa::source_line(fault.issuer.source).line;
                const std::size_t b = isa::source_line(fault.related.front().source).line;
                ASSERT_EQ(races.count(std::minmax(a, b)), 1U) << "seed " << seed << ": " << fault.message;
                reported = true;
            }
        }
        ASSERT_EQ(reported, !races.empty()) << "seed " << seed;
        racy += reported ? 1 : 0;
    }
    EXPECT_GT(racy, kSeeds / 5);
    EXPECT_LT(racy, kSeeds * 4 / 5);
}

}  // namespace
}  // namespace ascsim::testing
