#include "models/isa/byte_set.h"

#include <gtest/gtest.h>

#include <random>

namespace ascsim::isa {
namespace {

TEST(ByteSet, AgreesWithABoolPerByte) {
    constexpr std::uint64_t kSize = 5000;
    std::mt19937 random(11);
    const auto below = [&](std::uint64_t limit) { return random() % limit; };
    const auto some_bytes = [&] {
        const std::uint64_t step = std::array{1, 64, 1024}[below(3)];
        const std::uint64_t begin = below(kSize) / step * step;
        return Interval{begin, std::min(kSize, begin + (1 + below(1 + (below(2) == 0 ? 40 : 3000) / step)) * step)};
    };
    ByteSet set;
    std::vector<bool> members;
    for (int turn = 0; turn < 6000; ++turn) {
        const bool member = below(2) == 0;
        if (turn % 200 == 0) {
            set.reset(kSize, member);
            members.assign(kSize, member);
        }
        const Interval run = some_bytes();
        const std::uint64_t length = run.end - run.begin;
        const Region region(run.begin, length, {{1 + below(1 + (kSize - run.end) / (length + 7)), length + 7}});
        set.assign(region, !member);
        region.for_each_run([&](Interval bytes) {
            for (std::uint64_t at = bytes.begin; at < bytes.end; ++at) {
                members[at] = !member;
            }
        });

        const Interval asked = some_bytes();
        for (const bool wanted : {false, true}) {
            std::uint64_t first = asked.begin;
            while (first < asked.end && members[first] != wanted) {
                ++first;
            }
            ASSERT_EQ(set.find(asked, wanted), first) << "turn " << turn;
        }
    }
}

}  // namespace
}  // namespace ascsim::isa
