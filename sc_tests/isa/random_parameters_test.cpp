// Any parameters give a result or a refusal, and a result touches only the bytes that were described.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "models/execute/execute.h"
#include "platforms/loader/platform.h"
#include "sc_tests/support/random_instruction.h"

namespace ascsim {
namespace {

TEST(RandomParameters, GiveAResultOrARefusal) {
    std::mt19937_64 random(11);
    std::size_t executed = 0;
    for (const char* product : {"atlas-inference", "atlas-a2", "atlas-350"}) {
        const ChipSpec spec = load_platform(product, {"hbm.size_bytes=1MiB"}).spec;
        // Each memory lies between two guards.
        constexpr std::size_t kGuard = 256;
        std::array<std::vector<std::uint8_t>, kSpaces> memories;
        execute::Bases bases{};
        for (std::size_t space = 0; space < kSpaces; ++space) {
            memories[space].assign(spec.size_of(static_cast<Space>(space)) + 2 * kGuard, 0x5a);
            bases[space] = reinterpret_cast<std::uintptr_t>(memories[space].data() + kGuard);
        }
        for (const isa::Definition* definition : isa::all_definitions()) {
            for (int i = 0; i < 200; ++i) {
                const isa::Instruction in = testing::random_instruction(*definition, random);
                isa::Description description;
                isa::describe(*definition, in, spec, description);
                const bool has_function =
                    definition->engine != isa::Engine::Sync && definition->engine != isa::Engine::Scalar;
                if (has_function && !description.refused() && description.work.repeats < 5000 &&
                    description.work.bytes < (1U << 20U)) {
                    execute::Context context(spec, bases, in, description);
                    execute::run(context);
                    executed += description.accesses.empty() ? 0 : 1;
                }
            }
            for (const std::vector<std::uint8_t>& memory : memories) {
                ASSERT_EQ(std::count(memory.begin(), memory.begin() + kGuard, 0x5a) +
                              std::count(memory.end() - kGuard, memory.end(), 0x5a),
                          2 * kGuard)
                    << definition->name << " on " << product;
            }
        }
    }
    EXPECT_GT(executed, 2000U);
}

}  // namespace
}  // namespace ascsim
