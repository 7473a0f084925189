// Arithmetic on counts of elements and bytes, for library calls and host tiling.
#pragma once

#include <cstdint>
#include <type_traits>

namespace ascsim::lib {

constexpr std::uint32_t divide_up(std::uint32_t value, std::uint32_t unit) { return (value + unit - 1) / unit; }
constexpr std::uint32_t pad_to(std::uint32_t value, std::uint32_t unit) { return divide_up(value, unit) * unit; }
constexpr std::uint32_t smaller(std::uint32_t a, std::uint32_t b) { return a < b ? a : b; }
constexpr std::uint32_t larger(std::uint32_t a, std::uint32_t b) { return a < b ? b : a; }

// Two ints, or two 64-bit ints, give their own type, since tilings hold signed sizes. Any other pair counts as
// unsigned.
template <typename T>
using IfInt = std::enable_if_t<std::is_same_v<T, int> || std::is_same_v<T, std::int64_t>, T>;

template <typename T>
constexpr IfInt<T> divide_up(T value, T unit) {
    return (value + unit - 1) / unit;
}
template <typename T>
constexpr IfInt<T> pad_to(T value, T unit) {
    return divide_up(value, unit) * unit;
}
template <typename T>
constexpr IfInt<T> smaller(T a, T b) {
    return a < b ? a : b;
}
template <typename T>
constexpr IfInt<T> larger(T a, T b) {
    return a < b ? b : a;
}

}  // namespace ascsim::lib
