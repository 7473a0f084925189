// Timing and checking trust an instruction's description, so its function must keep to the described bytes.
#include <gtest/gtest.h>

#include <cstring>
#include <random>

#include "models/execute/execute.h"
#include "models/isa/families/gather.h"
#include "models/isa/families/rearrange.h"
#include "models/isa/families/sort.h"
#include "platforms/loader/platform.h"

namespace ascsim::isa {
namespace {

constexpr std::uint32_t kUbBytes = 8192;

class RandomInstructions {
public:
    Instruction next(const Definition& definition, const ChipSpec& spec) {
        Instruction in = with_parameters(definition);
        const DataType usual = type_in(definition.support.on(spec));
        const DataType sources = below(2) == 0 ? usual : type_in(types::kAny);
        for (Operand& operand : in.operands) {
            const bool in_register = below(8) == 0;
            operand = {in_register ? kCompareMask : kBlockBytes * below(128), 0, 0,
                       in_register ? Space::SPR : Space::UB,
                       below(4) == 0             ? type_in(types::kAny)
                       : &operand == in.operands ? usual
                                                 : sources};
        }
        for (std::size_t i = 1 + below(kMaxOperands); i < kMaxOperands; ++i) {
            in.operands[i] = {};
        }
        return in;
    }

    // Small words, so that they are good offsets too.
    void fill(std::vector<std::uint8_t>& bytes) {
        for (std::size_t i = 0; i < bytes.size(); i += sizeof(std::uint32_t)) {
            const std::uint32_t word = kBlockBytes * below(64);
            std::memcpy(&bytes[i], &word, sizeof word);
        }
    }

private:
    std::uint32_t below(std::uint64_t limit) { return static_cast<std::uint32_t>(random_() % limit); }
    std::uint32_t blocks(std::uint32_t limit) { return kBlockBytes * below(limit); }

    DataType type_in(TypeSet set) {
        for (;;) {
            const auto type = static_cast<DataType>(index_of(DataType::Int4) +
                                                    below(index_of(DataType::Count) - index_of(DataType::Int4)));
            if ((set & type_set(type)) != 0) {
                return type;
            }
        }
    }

    Instruction with_parameters(const Definition& definition) {
        const std::string layout = definition.layout->name;
        const Opcode opcode = definition.opcode;
        const auto length = [&] { return static_cast<std::uint16_t>(below(20)); };
        if (layout == "sort") {
            return make_instruction(opcode, SortFields{{length(), length(), length(), length()},
                                                       static_cast<std::int32_t>(below(4)),
                                                       static_cast<std::int32_t>(below(7)),
                                                       static_cast<std::uint16_t>((4U << below(3)) - 1),
                                                       below(2) == 0});
        }
        if (layout == "gather_mask") {
            return make_instruction(opcode,
                                    GatherMaskFields{below(4), below(200), below(200), blocks(3), blocks(10), blocks(3),
                                                     static_cast<std::uint8_t>(below(2) * below(9))});
        }
        if (layout == "transpose") {
            return make_instruction(opcode, TransposeFields{below(3), below(6), 16 * below(3), below(2) == 0});
        }
        if (layout == "block_lists") {
            BlockListFields lists{{}, {}, blocks(4), blocks(4), below(3), below(2) == 0, below(2) == 0};
            for (std::uint32_t i = 0; i < kListBlocks; ++i) {
                lists.to[i] = blocks(64);
                lists.from[i] = blocks(64);
            }
            return make_instruction(opcode, lists);
        }
        VectorParams params{{random_(), random_()}, below(4)};
        params.counter = below(2) == 0;
        params.mask[0] = params.counter ? below(300) : params.mask[0];
        params.repeats = below(4);
        params.variant = static_cast<std::uint8_t>(below(below(2) == 0 ? 3 : 64));
        for (std::size_t i = 0; i < kVectorOperands; ++i) {
            params.block_stride[i] = blocks(3);
            params.repeat_stride[i] = blocks(12);
        }
        return make_instruction(opcode, params);
    }

    std::mt19937_64 random_{11};
};

// UB, then the special registers.
using Memory = std::vector<std::uint8_t>;

Description run_on(Memory& memory, const Definition& definition, const Instruction& in, const ChipSpec& spec) {
    Description description;
    describe(definition, in, spec, description);
    if (!description.refused()) {
        execute::Bases bases{};
        bases[index_of(Space::UB)] = reinterpret_cast<std::uintptr_t>(memory.data());
        bases[index_of(Space::SPR)] = reinterpret_cast<std::uintptr_t>(&memory[kUbBytes]);
        execute::Context context(spec, bases, in, description);
        execute::run(context);
    }
    return description;
}

// Copies the bytes that the instruction says it writes, or all that it touches.
void copy_described(Memory& to, const Memory& from, const Description& description, bool only_written) {
    for (const Access& access : description.accesses) {
        const std::uint64_t origin = access.space == Space::SPR ? kUbBytes : 0;
        if (access.writes() || !only_written) {
            access.region.for_each_run([&](Interval run) {
                std::memcpy(&to[origin + run.begin], &from[origin + run.begin], run.end - run.begin);
            });
        }
    }
}

bool is_on_tensors(Opcode opcode) {
    const auto family = static_cast<Family>(opcode >> 8U);
    return family == Family::Elementwise || family == Family::Cast ||
           (family >= Family::Compare && family <= Family::Compound);
}

TEST(VectorFootprint, ExecutionReadsAndWritesOnlyDescribedBytes) {
    RandomInstructions random;
    for (const char* product : {"atlas-350", "atlas-a2", "atlas-inference"}) {
        ChipSpec spec = load_platform(product).spec;
        spec.memories[index_of(Space::UB)].size_bytes = kUbBytes;
        Memory before(kUbBytes + spec.size_of(Space::SPR));
        random.fill(before);
        for (const Definition* definition : all_definitions()) {
            if (!is_on_tensors(definition->opcode) || definition->support.on(spec) == 0) {
                continue;
            }
            SCOPED_TRACE(std::string(definition->name) + " on " + product);
            int executed = 0;
            for (int trial = 0; trial < 20000 && executed < 25; ++trial) {
                const Instruction in = random.next(*definition, spec);
                Description description;
                describe(*definition, in, spec, description);
                if (description.refused()) {
                    continue;
                }
                Memory after = before;
                description = run_on(after, *definition, in, spec);
                if (description.refused()) {
                    continue;
                }
                ++executed;
                Memory expected = before;
                copy_described(expected, after, description, true);
                ASSERT_TRUE(after == expected) << "trial " << trial << " writes bytes that it does not describe";

                Memory elsewhere(before.size(), 0x5a);
                copy_described(elsewhere, before, description, false);
                run_on(elsewhere, *definition, in, spec);
                copy_described(expected, elsewhere, description, true);
                ASSERT_TRUE(after == expected) << "trial " << trial << " depends on bytes that it does not describe";
            }
            EXPECT_GT(executed, 0);
        }
    }
}

}  // namespace
}  // namespace ascsim::isa
