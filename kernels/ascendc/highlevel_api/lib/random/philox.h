// Philox 4x32 random numbers. Each lane runs one counter.
#pragma once

#include "lib/data_common/rows.h"

#pragma ascsim on_demand PHILOX_* PhiloxRandom PhiloxKey PhiloxCounter PhiloxRandomParams

namespace AscendC {

constexpr std::uint16_t PHILOX_KEY_SIZE = 2;
constexpr std::uint16_t PHILOX_COUNTER_SIZE = 4;
using PhiloxKey = std::uint32_t[PHILOX_KEY_SIZE];
using PhiloxCounter = std::uint32_t[PHILOX_COUNTER_SIZE];

struct PhiloxRandomParams {
    std::uint32_t stride;
    std::uint32_t row;
    std::uint32_t column;
};

}  // namespace AscendC

namespace ascsim::vector_data {

class PhiloxLanes {
public:
    static constexpr std::uint32_t kArrays = 10;

    PhiloxLanes(const Bytes& memory, std::uint32_t lanes) : memory_(as<std::uint32_t>(memory)), lanes_(lanes) {}

    // Lane i takes counter number first + i of a matrix whose rows use `used` counters and then skip `skipped`.
    void count(const AscendC::PhiloxCounter& base, std::uint32_t first, std::uint32_t used,
               std::uint32_t skipped) const {
        AscendC::CreateVecIndex(as<std::int32_t>(array(0)), static_cast<std::int32_t>(first), lanes_);
        if (skipped != 0) {
            AscendC::Div(array(1), array(0), constant(used), lanes_);
            AscendC::Mul(array(1), array(1), constant(skipped), lanes_);
            AscendC::Add(array(0), array(0), array(1), lanes_);
        }
        AscendC::Add(array(0), array(0), constant(base[0]), lanes_);
        const Bytes not_carried = as<std::uint8_t>(array(4));
        AscendC::Compares(not_carried, array(0), base[0], AscendC::CMPMODE::GE, lanes_);
        bool carry = true;
        for (std::uint32_t word = 1; word < 4; ++word) {
            const std::uint32_t next = base[word] + (carry ? 1 : 0);
            carry = carry && next == 0;
            AscendC::Select(array(word), not_carried, constant(base[word]), next,
                            AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE, lanes_);
        }
    }

    void scramble(const AscendC::PhiloxKey& key, std::uint32_t rounds) const {
        for (std::uint32_t round = 0; round < rounds; ++round) {
            AscendC::Mull(array(4), array(5), array(0), constant(0xD2511F53), lanes_);
            AscendC::Mull(array(6), array(7), array(2), constant(0xCD9E8D57), lanes_);
            exclusive_or(array(0), array(7), array(1));
            exclusive_or(array(0), array(0), constant(key[0] + round * 0x9E3779B9));
            exclusive_or(array(2), array(5), array(3));
            exclusive_or(array(2), array(2), constant(key[1] + round * 0xBB67AE85));
            AscendC::Copy(array(1), array(6), lanes_);
            AscendC::Copy(array(3), array(4), lanes_);
        }
    }

    // The four words of each counter lie side by side.
    template <typename T>
    void store(const LocalTensor<T>& dst, std::uint32_t count) const {
        AscendC::Interleave(array(4), array(5), array(0), array(2), lanes_);
        AscendC::Interleave(array(6), array(7), array(1), array(3), lanes_);
        AscendC::Interleave(array(0), array(2), array(4), array(6), 2 * lanes_);
        if constexpr (std::is_same_v<T, float>) {
            // The low 23 bits are the fraction of a number in [1, 2).
            AscendC::ShiftLeft(array(0), array(0), 9, count);
            AscendC::ShiftRight(array(0), array(0), 9, count);
            AscendC::Adds(as<std::int32_t>(array(0)), as<std::int32_t>(array(0)), 0x3f800000, count);
            AscendC::Adds(dst, as<float>(array(0)), -1.0F, count);
        } else {
            AscendC::Copy(as<std::uint32_t>(dst), array(0), count);
        }
    }

private:
    using Words = LocalTensor<std::uint32_t>;

    Words array(std::uint32_t index) const { return memory_[index * lanes_]; }
    Words constant(std::uint32_t value) const {
        AscendC::Duplicate(array(8), value, lanes_);
        return array(8);
    }
    void exclusive_or(const Words& dst, const Words& a, const Words& b) const {
        AscendC::And(array(9), a, b, lanes_);
        AscendC::Or(dst, a, b, lanes_);
        AscendC::Sub(dst, dst, array(9), lanes_);
    }

    Words memory_;
    std::uint32_t lanes_;
};

// Only products that keep vector instructions in order have this call, so it needs no barriers.
template <std::uint16_t kRounds, typename T>
void philox(const LocalTensor<T>& dst, const AscendC::PhiloxKey& key, const AscendC::PhiloxCounter& counter,
            std::uint32_t count, std::uint32_t used, std::uint32_t skipped) {
    static_assert(kRounds == 7 || kRounds == 10, "[parameter] PhiloxRandom has 7 or 10 rounds; choose one of them");
    static_assert(kIsOneOf<T, std::uint32_t, std::int32_t, float>,
                  "[unsupported] PhiloxRandom makes 32-bit elements; Cast them afterwards");
    port::require("PhiloxRandom");
    constexpr std::uint32_t kLaneBytes = PhiloxLanes::kArrays * sizeof(std::uint32_t);
    Scratch work("PhiloxRandom", lib::reserve_bytes());
    const std::uint32_t slice = work.fit(kLaneBytes, kLeastSlice);
    for (std::uint32_t first = 0; 4 * first < count; first += slice) {
        const std::uint32_t words = smaller(4 * slice, count - 4 * first);
        const PhiloxLanes lanes(work.rest(), pad_to(divide_up(words, 4), kLeastSlice));
        lanes.count(counter, first, used, skipped);
        lanes.scramble(key, kRounds);
        lanes.store(dst[4 * first], words);
    }
}

}  // namespace ascsim::vector_data

namespace AscendC {

template <std::uint16_t kRounds = 7, typename T>
void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter, std::uint16_t count) {
    ascsim::vector_data::philox<kRounds>(dst, key, counter, count, 1, 0);
}

template <std::uint16_t kRounds = 7, typename T>
void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter,
                  const PhiloxRandomParams& shape) {
    ascsim::vector_data::require(
        shape.column != 0 && shape.column % 4 == 0 && shape.stride % 4 == 0 && shape.stride >= shape.column,
        "PhiloxRandom", "needs a column and a stride in multiples of 4, with stride >= column",
        "check the PhiloxRandomParams");
    ascsim::vector_data::philox<kRounds>(dst, key, counter, shape.row * shape.column, shape.column / 4,
                                         (shape.stride - shape.column) / 4);
}

}  // namespace AscendC
