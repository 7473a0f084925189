#include "models/isa/overlap.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

#include "models/isa/families/elementwise.h"
#include "platforms/loader/platform.h"

namespace ascsim::check {
namespace {

using Bytes = std::set<std::uint64_t>;

struct Call {
    isa::Opcode opcode = isa::kAdd;
    DataType type = DataType::Float;
    std::uint64_t addresses[3] = {0, 4096, 0};
    isa::VectorParams params{{UINT64_MAX, UINT64_MAX}, 0, {32, 32, 32}, {0, 256, 0}, 4};

    bool is_reported() const {
        static const ChipSpec spec = load_platform("atlas-a2").spec;
        const auto operand = [&](int i) { return isa::Operand{addresses[i], 0, 0, Space::UB, type}; };
        const isa::Instruction instruction = isa::make_instruction(opcode, params, operand(0), operand(1), operand(2));
        isa::Description description;
        isa::describe(*isa::find_definition(opcode), instruction, spec, description);
        EXPECT_FALSE(description.refused());
        return find_bad_overlap(*isa::find_definition(opcode), instruction, description).has_value();
    }

    Bytes bytes(int operand, std::uint64_t repeat) const {
        Bytes all;
        for (std::uint64_t byte = 0; byte < 256; ++byte) {
            const std::uint64_t lane = byte / bytes_of(type);
            if (((params.mask[lane / 64] >> (lane % 64)) & 1U) != 0) {
                all.insert(addresses[operand] + repeat * params.repeat_stride[operand] +
                           byte / 32 * params.block_stride[operand] + byte % 32);
            }
        }
        return all;
    }
};

bool meet(const Bytes& a, const Bytes& b) {
    return std::any_of(a.begin(), a.end(), [&](std::uint64_t byte) { return b.count(byte) != 0; });
}

TEST(OverlapException, HoldsForSevenCallsOnly) {
    for (const isa::Opcode opcode :
         {isa::kAdd, isa::kSub, isa::kMul, isa::kMax, isa::kMin, isa::kAddRelu, isa::kSubRelu}) {
        EXPECT_FALSE(Call{opcode}.is_reported());
    }
    EXPECT_TRUE(Call{isa::kDiv}.is_reported());
}

TEST(OverlapException, HoldsForThreeTypesOnly) {
    for (const DataType type : {DataType::Half, DataType::Int32, DataType::Float}) {
        EXPECT_FALSE((Call{isa::kAdd, type}.is_reported()));
    }
    EXPECT_TRUE((Call{isa::kAdd, DataType::Int16}.is_reported()));
}

TEST(OverlapException, HoldsForTheSecondSourceOnly) {
    Call call{isa::kAdd, DataType::Float, {0, 0, 4096}};
    std::swap(call.params.repeat_stride[1], call.params.repeat_stride[2]);
    EXPECT_TRUE(call.is_reported());
}

TEST(OverlapException, NeedsEitherRepeatStrideToBeZero) {
    const auto reported = [](std::uint32_t destination, std::uint32_t source) {
        Call call{isa::kAdd, DataType::Float, {512, 4096, destination == 256 && source == 0 ? 512U : 0U}};
        call.params.repeat_stride[0] = destination;
        call.params.repeat_stride[2] = source;
        return call.is_reported();
    };
    EXPECT_FALSE(reported(0, 256));
    EXPECT_FALSE(reported(256, 0));
    EXPECT_TRUE(reported(256, 256));
}

TEST(OverlapProperty, AgreesWithAByteByByteOracle) {
    std::mt19937_64 random(7);
    int faulty = 0;
    constexpr int kCalls = 600;
    for (int i = 0; i < kCalls; ++i) {
        Call call{random() % 2 == 0 ? isa::kAdd : isa::kDiv, random() % 2 == 0 ? DataType::Half : DataType::Float};
        const std::uint64_t masks[] = {UINT64_MAX, 0xff, random(), 0xffff0000ffff};
        call.params = {{masks[random() % 4], masks[random() % 4]}};
        call.params.repeats = 1 + random() % 3;
        for (int operand = 0; operand < 3; ++operand) {
            const bool in_place = operand != 0 && random() % 3 == 0;
            call.addresses[operand] = in_place ? call.addresses[0] : 32 * (random() % 64);
            call.params.block_stride[operand] = in_place ? call.params.block_stride[0] : 32 * (1 + random() % 2);
            call.params.repeat_stride[operand] = in_place ? call.params.repeat_stride[0] : 128 * (random() % 5);
        }
        bool wrong = false;
        for (int source = 1; source < 3; ++source) {
            const bool exempt = call.opcode == isa::kAdd && source == 2 &&
                                (call.params.repeat_stride[0] == 0 || call.params.repeat_stride[2] == 0);
            for (std::uint64_t repeat = 0; repeat < call.params.repeats; ++repeat) {
                const Bytes read = call.bytes(source, repeat);
                wrong = wrong || (meet(read, call.bytes(0, repeat)) && read != call.bytes(0, repeat));
                for (std::uint64_t earlier = 0; earlier < repeat; ++earlier) {
                    wrong = wrong || (!exempt && meet(read, call.bytes(0, earlier)));
                }
            }
        }
        ASSERT_EQ(call.is_reported(), wrong) << "call " << i;
        faulty += wrong ? 1 : 0;
    }
    EXPECT_GT(faulty, kCalls / 5);
    EXPECT_LT(faulty, kCalls * 4 / 5);
}

TEST(RegionProperty, OverlapIsExact) {
    std::mt19937 random(3);
    for (int i = 0; i < 2000; ++i) {
        Bytes bytes[2];
        isa::Region regions[2];
        for (int side = 0; side < 2; ++side) {
            const std::uint64_t base = random() % 100, run = 1 + random() % 4;
            const isa::Axis a{1 + random() % 4, random() % 12}, b{1 + random() % 4, random() % 40};
            regions[side] = isa::Region(base, run, {a, b});
            for (std::uint64_t n = 0; n < run * a.count * b.count; ++n) {
                bytes[side].insert(base + n % run + n / run % a.count * a.stride + n / run / a.count * b.stride);
            }
        }
        ASSERT_EQ(isa::find_overlap(regions[0], regions[1]).has_value(), meet(bytes[0], bytes[1])) << "pair " << i;
    }
}

}  // namespace
}  // namespace ascsim::check
