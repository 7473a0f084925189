#include "platforms/device/gm_allocator.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

namespace ascsim {
namespace {

constexpr std::uint64_t kPage = 4096;
constexpr std::uint64_t kPages = 64;

// The oracle is a flag per page. An allocation needs its pages and a free one on each side, but for the memory's end.
TEST(GmAllocator, RefusesOnlyWhatFitsNowhere) {
    std::mt19937 random(5);
    GmAllocator allocator(kPages * kPage);
    std::vector<bool> used(kPages + 1);
    std::vector<isa::Interval> live;
    const auto mark = [&](isa::Interval bytes, bool value) {
        for (std::uint64_t page = bytes.begin / kPage; page * kPage < bytes.end; ++page) {
            used[page] = value;
        }
    };
    const auto fits = [&](std::uint64_t first, std::uint64_t pages) {
        const auto begin = used.begin() + static_cast<std::ptrdiff_t>(first);
        return first >= 1 && first + pages <= kPages &&
               std::count(begin - 1, begin + static_cast<std::ptrdiff_t>(pages) + 1, true) == 0;
    };
    for (int step = 0; step < 5000; ++step) {
        if (!live.empty() && random() % 2 == 0) {
            std::swap(live[random() % live.size()], live.back());
            ASSERT_EQ(allocator.free(live.back().begin).value_or(isa::Interval{}).end, live.back().end);
            ASSERT_FALSE(allocator.containing(live.back().begin) || allocator.free(live.back().begin));
            allocator.release(live.back());
            mark(live.back(), false);
            live.pop_back();
            continue;
        }
        const std::uint64_t bytes = 1 + random() % (12 * kPage);
        const std::uint64_t pages = (bytes + kPage - 1) / kPage;
        if (const std::optional<isa::Interval> got = allocator.allocate(bytes)) {
            ASSERT_TRUE(got->begin % kPage == 0 && got->end - got->begin == bytes && fits(got->begin / kPage, pages));
            ASSERT_TRUE(allocator.containing(got->end - 1) && !allocator.containing(got->end));
            mark(live.emplace_back(*got), true);
            continue;
        }
        for (std::uint64_t first = 1; first < kPages; ++first) {
            ASSERT_FALSE(fits(first, pages)) << "step " << step;
        }
    }
}

}  // namespace
}  // namespace ascsim
