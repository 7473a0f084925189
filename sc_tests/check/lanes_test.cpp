// Data flow against execution: a result is labelled exactly if other bytes in the labelled sources can change it.
#include <random>

#include "models/check/data_flow.h"
#include "models/execute/micro_machine.h"
#include "models/isa/families/compare.h"
#include "models/isa/families/gather.h"
#include "models/isa/families/load3d.h"
#include "models/isa/families/mmad.h"
#include "models/isa/families/nd_copy.h"
#include "models/isa/families/rearrange.h"
#include "models/isa/families/sort.h"
#include "sc_tests/check/checker_bench.h"
#include "sc_tests/support/micro_trace.h"

namespace ascsim::testing {
namespace {

using isa::make_instruction;
using isa::MicroCode;
constexpr DataType kByte = DataType::Int8, kHalf = DataType::Half, kFloat = DataType::Float, kWord = DataType::Int32;
constexpr std::uint64_t kSpan = 8192;  // of each operand
constexpr int kSeeds = 4, kTrials = 12;

struct Following : check::FlowPolicy {
    bool is_cautious() const override { return false; }
    void loaded(const check::Use& /*use*/, check::Label /*label*/, bool /*whole*/) override {}
    check::Label stored(const check::Use& /*use*/, check::Label label, bool /*padding*/) override { return label; }
};

// Sources of random numbers, in which some stretches are labelled and get other values in each trial.
class Experiment {
public:
    Experiment(const ChipSpec& spec, unsigned seed) : memories(spec), flow(spec, policy), random_(seed) {}

    void add_source(std::uint32_t core, const isa::Operand& source, std::uint64_t bytes) {
        const std::uint64_t size = bytes_of(source.type);
        randomise({source, bytes});
        for (int i = 0; i < 3; ++i) {
            const std::uint64_t first = random_() % (bytes / size);
            Stretch stretch{source, size * std::min(1 + random_() % 12, bytes / size - first)};
            stretch.start.address += first * size;
            flow.memory(core, source.space)->assign(isa::Region(stretch.start.address, stretch.bytes), 1);
            labelled_.push_back(stretch);
        }
    }

    // Compares, element by element, the labels of the result with what differs between runs.
    template <typename Run>
    void compare(std::uint32_t core, const isa::Operand& result, Run run) {
        const std::uint8_t* bytes = memories.at(result.space, result.address);
        const std::uint64_t size = bytes_of(result.type);
        std::vector<std::uint8_t> first;
        std::vector<bool> differs(kSpan / size);
        for (int trial = 0; trial < kTrials; ++trial) {
            std::for_each(labelled_.begin(), labelled_.end(), [&](const Stretch& stretch) { randomise(stretch); });
            run(trial == 0);
            first = trial == 0 ? std::vector(bytes, bytes + kSpan) : first;
            for (std::uint64_t i = 0; i < differs.size(); ++i) {
                differs[i] = differs[i] || std::memcmp(&first[i * size], bytes + i * size, size) != 0;
            }
        }
        for (std::uint64_t i = 0; i < differs.size(); ++i) {
            const bool labelled = flow.memory(core, result.space)->any(isa::Region(result.address + i * size, size));
            ASSERT_EQ(labelled, differs[i]) << "element " << i;
        }
    }

    Memories memories;
    Following policy;
    check::DataFlow flow;

private:
    struct Stretch {
        isa::Operand start;
        std::uint64_t bytes;
    };

    // Floats lie between 1 and 2, so that no sum swallows a term.
    void randomise(const Stretch& stretch) {
        std::uint8_t* bytes = memories.at(stretch.start.space, stretch.start.address);
        const std::uint64_t size = bytes_of(stretch.start.type);
        for (std::uint64_t at = 0; at < stretch.bytes; at += size) {
            const std::uint64_t bits = stretch.start.type == kHalf    ? 0x3c00 | random_() % 0x400
                                       : stretch.start.type == kFloat ? 0x3f800000 | random_() % 0x800000
                                                                      : random_() | 1;
            std::memcpy(bytes + at, &bits, size);
        }
    }

    std::mt19937 random_;
    std::vector<Stretch> labelled_;
};

isa::Operand at(Space space, DataType type, std::uint64_t slot = 0) { return {slot * kSpan, 0, 0, space, type}; }
isa::Operand ub(DataType type, std::uint64_t slot) { return at(Space::UB, type, slot); }

isa::VectorParams counted(std::uint64_t count, std::uint8_t variant = 0) {
    return {{count, 0}, 0, {32, 32, 32}, {256, 256, 256}, 0, true, variant};
}

isa::Load3dParams window(std::uint32_t channels, std::uint16_t k, bool transpose) {
    isa::Load3dParams p{0, 0, 0, 0, channels, 30, k, 5, 6, 3, 3};
    p.pad_left = p.pad_right = p.pad_top = p.pad_bottom = 1;
    p.transpose = transpose ? 1 : 0;
    return p;
}

isa::BlockListFields block_lists() {
    isa::BlockListFields lists{{}, {}, 512, 512, 2};
    for (std::uint32_t i = 0; i < isa::kListBlocks; ++i) {
        lists.to[i] = 32 * (15 - i);
        lists.from[i] = 32 * i;
    }
    return lists;
}

struct Case {
    const char* name;
    const char* product;
    isa::Instruction instruction;
    unsigned sources = 1;  // operands from 1 on that get labels
};

const std::vector<Case>& cases() {
    constexpr const char *kA2 = "atlas-a2", *k350 = "atlas-350";
    const auto l1 = [](DataType type) { return at(Space::L1, type); };
    const auto l0a = [](DataType type) { return at(Space::L0A, type); };
    const auto l0b = [](DataType type) { return at(Space::L0B, type); };
    static const std::vector<Case> all{
        {"Mmad", kA2,
         make_instruction(isa::kMmad, isa::MmadParams{32, 32, 27}, at(Space::L0C, kFloat), l0a(kHalf), l0b(kHalf)), 2},
        {"MmadOfBytes", k350,
         make_instruction(isa::kMmad, isa::MmadParams{32, 16, 50}, at(Space::L0C, kWord), l0a(kByte), l0b(kByte)), 2},
        {"TransposedHalves", kA2,
         make_instruction(isa::kLoad2d, isa::LoadParams{1, 1, 3, 2, 1, true}, l0b(kHalf), l1(kHalf))},
        {"TransposedBytes", kA2,
         make_instruction(isa::kLoadTransposed, isa::LoadParams{0, 1, 2, 2, 2, true}, l0b(kByte), l1(kByte))},
        {"TransposedFloats", k350,
         make_instruction(isa::kLoad2dV2, isa::LoadParams{0, 2, 2, 2, 2, true}, l0b(kFloat), l1(kFloat))},
        {"Window", kA2, make_instruction(isa::kLoad3dV2, window(16, 64, false), l0a(kHalf), l1(kHalf))},
        {"NarrowWindow", kA2, make_instruction(isa::kLoad3dV2, window(4, 36, false), l0a(kHalf), l1(kHalf))},
        {"TransposedWindow", kA2, make_instruction(isa::kLoad3dV2, window(8, 32, true), l0a(kFloat), l1(kFloat))},
        {"DnToNz", k350,
         make_instruction(isa::kCopyDnToNz, isa::NdToNzParams{0, 20, 1, 18, 21, 32, 1}, l1(kHalf),
                          at(Space::GM, kHalf))},
        {"NdDma", k350,
         make_instruction(isa::kNdDma, isa::NdDmaParams{0, {9, 1}, {1, 16}, {7, 9, 1, 1, 1}, {2, 1}, {1, 0}, 1},
                          ub(kFloat, 0), at(Space::GM, kFloat))},
        {"Select", kA2,
         make_instruction(isa::kSelect, counted(200, isa::kTensorTensor), ub(kFloat, 0), ub(kFloat, 1), ub(kFloat, 2),
                          isa::Operand{}, ub(DataType::UInt8, 4)),
         2},
        {"Gather", kA2,
         make_instruction(isa::kGather, counted(200), ub(kFloat, 0), ub(kFloat, 1), ub(DataType::UInt32, 4))},
        {"Scatter", k350,
         make_instruction(isa::kScatter, counted(200), ub(kFloat, 0), ub(kFloat, 1), ub(DataType::UInt32, 4))},
        {"GatherMask", kA2,
         make_instruction(isa::kGatherMask, isa::GatherMaskFields{3, 64, 64, 32, 256, 8, 0}, ub(kFloat, 0),
                          ub(kFloat, 1), ub(DataType::UInt32, 4))},
        {"And", kA2,
         make_instruction(isa::kAnd, counted(200), ub(DataType::UInt16, 0), ub(DataType::UInt16, 1),
                          ub(DataType::UInt16, 4))},
        {"Interleave", k350,
         make_instruction(isa::kInterleave, counted(64), ub(kFloat, 0), ub(kFloat, 1), ub(kFloat, 2), ub(kFloat, 3)),
         2},
        {"Deinterleave", k350,
         make_instruction(isa::kDeinterleave, counted(64), ub(kFloat, 0), ub(kFloat, 1), ub(kFloat, 2), ub(kFloat, 3)),
         2},
        {"Transpose", kA2,
         make_instruction(isa::kTransposeImages, isa::TransposeFields{2, 3, 16}, ub(kHalf, 0), ub(kHalf, 1))},
        {"BlockLists", kA2, make_instruction(isa::kTransposeBlocks, block_lists(), ub(kFloat, 0), ub(kFloat, 1))},
    };
    return all;
}

class InstructionLanes : public ::testing::TestWithParam<Case> {};

TEST_P(InstructionLanes, AgreeWithExecution) {
    const isa::Instruction& in = GetParam().instruction;
    const ChipSpec& spec = CheckerBench::spec_of(GetParam().product);
    const std::uint32_t core = in.operands[0].space == Space::UB ? kFirst : kCube;
    for (int seed = 0; seed < kSeeds; ++seed) {
        Experiment experiment(spec, seed);
        isa::Ticket ticket = ticket_of(in, spec);
        ASSERT_FALSE(ticket.description.refused()) << ticket.description.findings.front().message;
        ticket.issuer = {0, 1, core};
        for (unsigned source = 1; source <= GetParam().sources; ++source) {
            experiment.add_source(core, in.operands[source], core == kCube ? 2048 : 1024);
        }
        // Distinct offsets, which also serve as bits.
        for (std::uint32_t i = 0; i < 256; ++i) {
            const std::uint32_t offset = (i * 37 + seed) % 256 * 4;
            std::memcpy(experiment.memories.at(Space::UB, 4 * kSpan + 4 * i), &offset, sizeof offset);
        }
        experiment.compare(core, in.operands[0], [&](bool follows) {
            execute::Context context(spec, experiment.memories.bases, in, ticket.description);
            execute::run(context);
            follows ? experiment.flow.follow(ticket, &experiment.memories) : void();
        });
    }
}

INSTANTIATE_TEST_SUITE_P(, InstructionLanes, ::testing::ValuesIn(cases()),
                         [](const auto& info) { return info.param.name; });

// Registers 1 and 2 are loaded, 3 and 4 are stored, and 5 is a mask of some lanes.
struct MicroCase {
    const char* name;
    isa::MicroRecord operation;
    isa::LoadSpread load = isa::LoadSpread::Normal;
    isa::StoreSpread store = isa::StoreSpread::Normal;
};

const std::vector<MicroCase>& micro_cases() {
    using isa::LoadSpread, isa::StoreSpread, numerics::LaneOp;
    constexpr auto kAdd = static_cast<std::uint8_t>(LaneOp::Add);
    const isa::MicroRecord move{{MicroCode::Lanewise, kWord}, {3}, {1}};
    static const std::vector<MicroCase> all{
        {"MaskedAdd", {{MicroCode::Lanewise, kWord, kAdd}, {3}, {1, 2}, 5}},
        {"Select", {{MicroCode::Select, kWord}, {3}, {1, 2}, 5}},
        {"Widen", {{MicroCode::Cast, kFloat, 0, 0, kHalf, 1}, {3}, {1}}},
        {"Narrow", {{MicroCode::Cast, kHalf, 0, 0, kFloat, 1}, {3}, {1}, 5}},
        {"Sum", {{MicroCode::Reduce, kWord, kAdd, 0, kWord}, {3}, {1}, 5}},
        {"BlockSums", {{MicroCode::ReduceBlocks, kWord, kAdd, 0, kWord}, {3}, {1}, 5}},
        {"PairSums", {{MicroCode::ReducePairs, kWord, kAdd, 0, kWord}, {3}, {1}, 5}},
        {"Squeeze", {{MicroCode::Squeeze, kWord}, {3}, {1}, 5}},
        {"Interleave", {{MicroCode::Interleave, kWord}, {3, 4}, {1, 2}}},
        {"Deinterleave", {{MicroCode::Deinterleave, kWord}, {3, 4}, {1, 2}}},
        {"Pack", {{MicroCode::Pack, DataType::UInt16, 0, 0, kWord, 1}, {3}, {1}}},
        {"Unpack", {{MicroCode::Unpack, kWord, 0, 0, DataType::Int16, 1}, {3}, {1}}},
        {"LoadBlock", move, LoadSpread::Block},
        {"LoadPerBlock", move, LoadSpread::ElementPerBlock},
        {"LoadTwice", move, LoadSpread::Twice},
        {"LoadWidened", move, LoadSpread::Widen2},
        {"LoadEveryOther", move, LoadSpread::EveryOther},
        {"StoreNarrowed", move, LoadSpread::Normal, StoreSpread::Narrow2},
        {"StoreInterleaved", move, LoadSpread::Normal, StoreSpread::Interleave},
    };
    return all;
}

class RegisterLanes : public ::testing::TestWithParam<MicroCase> {};

TEST_P(RegisterLanes, AgreeWithExecution) {
    const MicroCase& test = GetParam();
    const ChipSpec& spec = CheckerBench::spec_of("atlas-350");
    const isa::MicroForm& form = test.operation.form;
    const isa::Operand source = ub(form.source_type != DataType::None ? form.source_type : form.type, 1);
    const isa::MicroForm load{MicroCode::Load, source.type, static_cast<std::uint8_t>(test.load)};
    const isa::MicroForm store{MicroCode::Store, form.type, static_cast<std::uint8_t>(test.store)};
    const isa::MicroRecord program[] = {
        {{MicroCode::MakeMask, kWord, 3}, {5}, {}, 0, 5, 0, 0, 0, 0, 50},
        {load, {1}, {}, 0, 5, 0, 0, 0, kSpan},
        {load, {2}, {}, 0, 5, 0, 0, 0, kSpan + 256},
        test.operation,
        {store, {}, {3, 4}, 0, 5, 0, 0, 0, 0},
        {store, {}, {4, 3}, 0, 5, 0, 0, 0, 512},
    };
    isa::Ticket function;
    function.issuer = {0, 1, kFirst};
    for (int seed = 0; seed < 2 * kSeeds; ++seed) {
        Experiment experiment(spec, seed);
        experiment.add_source(kFirst, source, seed < kSeeds ? 64 : 512);
        const DataType stored = test.store == isa::StoreSpread::Narrow2 ? DataType::Int16 : form.type;
        experiment.compare(kFirst, ub(stored, 0), [&](bool follows) {
            execute::MicroMachine machine(spec.size_of(Space::UB));
            machine.begin({}, {});
            machine.provide(5);
            for (const isa::MicroRecord& record : program) {
                const isa::AccessClass kind = class_of(record.form.code);
                const isa::ByteMask mask = machine.mask_of(record);
                execute::MicroTransfer transfer;
                kind == isa::AccessClass::None ? machine.compute(record) : machine.plan(record, transfer);
                for (const isa::MicroRun& run : transfer.view()) {
                    std::uint8_t* sides[] = {transfer.data + run.offset,
                                             experiment.memories.at(Space::UB, run.address)};
                    std::memcpy(sides[is_store(kind) ? 1 : 0], sides[is_store(kind) ? 0 : 1], run.bytes);
                }
                kind == isa::AccessClass::VectorLoad ? machine.deliver(record) : void();
                if (follows) {
                    testing::show_micro_operation(experiment.flow, function, record,
                                                  {transfer.view().begin(), transfer.view().end()}, {}, mask);
                }
            }
        });
    }
}

INSTANTIATE_TEST_SUITE_P(, RegisterLanes, ::testing::ValuesIn(micro_cases()),
                         [](const auto& info) { return info.param.name; });

}  // namespace
}  // namespace ascsim::testing
