#include "models/core/scalar/descriptions.h"

#include <gtest/gtest.h>

#include <random>

#include "sc_tests/check/checker_bench.h"
#include "sc_tests/support/random_instruction.h"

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

auto summary_of(const isa::Description& description) {
    std::vector<std::tuple<isa::Region, Space, isa::AccessKind>> accesses;
    std::vector<std::tuple<std::uint64_t, std::uint64_t, std::uint64_t>> moves;
    std::vector<std::string> findings;
    for (const isa::Access& access : description.accesses) {
        accesses.emplace_back(access.region, access.space, access.kind);
    }
    for (const isa::Move& move : description.moves) {
        moves.emplace_back(move.to, move.from, move.run);
    }
    for (const isa::Finding& finding : description.findings) {
        findings.push_back(finding.message);
    }
    return std::tuple(accesses, moves, findings, description.work.bytes, description.pipe);
}

// This holds only while no definition looks at an address in GM.
TEST(Descriptions, AMovedInstructionIsDescribedAsIfAfresh) {
    std::mt19937_64 random(5);
    std::size_t valid = 0;
    for (const char* product : {"atlas-inference", "atlas-a2", "atlas-350"}) {
        const ChipSpec spec = small_spec({}, product);
        core::Descriptions descriptions(spec);
        isa::Ticket ticket;
        isa::Description fresh;
        for (const isa::Definition* definition : isa::all_definitions()) {
            for (int i = 0; i < (definition->engine == isa::Engine::Transfer ? 1000 : 10); ++i) {
                ticket.instruction = random_instruction(*definition, random);
                isa::Operand& place = ticket.instruction.operands[random() % 2];
                place.space = Space::GM;
                for (const std::uint64_t address :
                     {random() % 4096, 32 * (random() % 4096), random() >> (random() % 64),
                      spec.hbm.size_bytes - random() % 256}) {
                    place.address = address;
                    ASSERT_TRUE(descriptions.describe(ticket));
                    isa::describe(*definition, ticket.instruction, spec, fresh);
                    ASSERT_EQ(place.address, address);
                    ASSERT_EQ(summary_of(ticket.description), summary_of(fresh)) << definition->name;
                    valid += fresh.findings.empty() && !fresh.accesses.empty() ? 1 : 0;
                }
            }
        }
    }
    EXPECT_GT(valid, 1000U);
}

}  // namespace
}  // namespace ascsim::testing
