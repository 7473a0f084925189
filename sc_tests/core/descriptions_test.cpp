#include "models/core/scalar/descriptions.h"

#include <gtest/gtest.h>

#include <random>

#include "sc_tests/check/checker_bench.h"

namespace ascsim::testing {
namespace {

// Few enough to come again, and many of them differ only in a length, which does not choose their entry.
TEST(Descriptions, AnInstructionThatComesAgainHasItsOwnFootprint) {
    const ChipSpec spec = small_spec();
    const std::uint64_t size = spec.size_of(Space::UB);
    core::Descriptions descriptions(spec);
    std::mt19937 random(2);
    isa::Ticket ticket;
    for (int turn = 0; turn < 5000; ++turn) {
        const std::uint64_t address = size - 256 * (1 + random() % 20);
        const std::uint64_t count = 64 * (1 + random() % 3);
        ticket.instruction = fill(address, count);
        ASSERT_TRUE(descriptions.describe(ticket));
        ASSERT_EQ(ticket.description.accesses.size(), 1U);
        ASSERT_EQ(ticket.description.accesses[0].region, isa::Region(address, 4 * count));
        ASSERT_EQ(ticket.description.refused(), address + 4 * count > size);
    }
}

}  // namespace
}  // namespace ascsim::testing
