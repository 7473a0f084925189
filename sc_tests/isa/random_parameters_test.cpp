// Any parameters give a result or a refusal, and a result touches only the bytes that were described.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <random>

#include "models/execute/execute.h"
#include "platforms/loader/platform.h"

namespace ascsim {
namespace {

isa::Instruction random_instruction(const isa::Definition& definition, std::mt19937_64& random) {
    constexpr Space kSpacesUsed[] = {Space::UB,  Space::GM, Space::L1, Space::L0A, Space::L0B,
                                     Space::L0C, Space::BT, Space::FB, Space::SPR, Space::None};
    constexpr DataType kUsual[] = {DataType::Half, DataType::Float, DataType::Int32, DataType::Int8};
    isa::Instruction in;
    in.opcode = definition.opcode;
    const DataType common = random() % 2 == 0 ? kUsual[random() % 4]
                                              : static_cast<DataType>(1 + random() % (index_of(DataType::Count) - 1));
    for (std::size_t i = 0; i < isa::kMaxOperands; ++i) {
        const bool plausible = random() % 8 != 0;
        const Space cube[] = {Space::L0C, Space::L0A, Space::L0B, Space::BT, Space::None};
        const Space space = plausible && definition.engine == isa::Engine::Vector ? Space::UB
                            : plausible && definition.engine == isa::Engine::Cube
                                ? cube[i]
                                : kSpacesUsed[random() % std::size(kSpacesUsed)];
        in.operands[i] = {random() % 50 == 0 ? random() >> (random() % 64) : 32 * (random() % 64), 0, 0, space,
                          random() % 4 != 0 ? common : kUsual[random() % 4]};
    }
    for (const isa::Field& field : definition.layout->fields) {
        // One-byte fields are flags and enumerations, which the typed API cannot set out of range.
        const std::size_t step = field.bytes > 8 ? 4 : field.bytes;
        for (std::size_t at = 0; at + step <= field.bytes; at += step) {
            const std::uint64_t value = step == 1            ? random() % 2
                                        : random() % 40 == 0 ? random() >> (random() % 64)
                                        : random() % 3 == 0  ? 16 * (random() % 4)
                                                             : random() % 4;
            std::memcpy(in.param_bytes + field.offset + at, &value, step);
        }
    }
    return in;
}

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
                const isa::Instruction in = random_instruction(*definition, random);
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
