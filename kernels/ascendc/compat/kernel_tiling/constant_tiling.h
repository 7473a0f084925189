// Tiling data that is fixed ahead of time, as the bytes that the host's tiler gave.
#pragma once

#include <cstddef>
#include <cstdint>
#pragma ascsim on_demand convert_from_bytes

template <typename T>
constexpr T convert_from_bytes(const std::uint8_t* bytes) {
    std::uint8_t copy[sizeof(T)] = {};
    for (std::size_t i = 0; i < sizeof(T); ++i) {
        copy[i] = bytes[i];
    }
    return __builtin_bit_cast(T, copy);
}
