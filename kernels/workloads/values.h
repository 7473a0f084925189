// Seeded inputs, and the number formats of the workloads as the host sees them.
#pragma once

#include <cstdint>

#include "kernels/workloads/device/tilings.h"

namespace ascsim::workloads {

inline std::uint64_t scrambled(std::uint64_t x) {
    x = (x ^ x >> 30U) * 0xbf58476d1ce4e5b9ULL;
    x = (x ^ x >> 27U) * 0x94d049bb133111ebULL;
    return x ^ x >> 31U;
}

// An endless array of sixteenths from -1 to 1, times a power of two. Every type holds them exactly, and the reference
// needs no copy of them.
struct Seeded {
    std::uint64_t seed;
    float gain = 1;

    float operator[](std::uint64_t index) const {
        return gain * (static_cast<float>(scrambled(index + (seed << 44U)) >> 59U) - 16) / 16;
    }
};

// `value` must be one that the type holds.
void encode(float value, Type type, std::uint8_t* to);
double decode(const std::uint8_t* from, Type type);

}  // namespace ascsim::workloads
