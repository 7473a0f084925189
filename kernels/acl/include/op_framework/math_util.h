// Integer arithmetic for tiling. A divisor of 0 gives the dividend, and an alignment of 0 gives 0.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace Ops::Base {

template <typename T>
std::enable_if_t<std::is_integral_v<T>, T> FloorDiv(T dividend, T divisor) {
    return divisor != 0 ? static_cast<T>(dividend / divisor) : dividend;
}

template <typename T>
std::enable_if_t<std::is_integral_v<T>, T> CeilDiv(T dividend, T divisor) {
    const bool rounds_up = divisor != 0 && dividend % divisor != 0 && (dividend > 0) == (divisor > 0);
    return static_cast<T>(FloorDiv(dividend, divisor) + (rounds_up ? 1 : 0));
}

template <typename T>
std::enable_if_t<std::is_integral_v<T>, T> FloorAlign(T value, T alignment) {
    return static_cast<T>(FloorDiv(value, alignment) * alignment);
}

// It saturates.
template <typename T>
std::enable_if_t<std::is_integral_v<T>, T> CeilAlign(T value, T alignment) {
    T aligned = 0;
    return __builtin_mul_overflow(CeilDiv(value, alignment), alignment, &aligned) ? std::numeric_limits<T>::max()
                                                                                  : aligned;
}

template <typename T>
std::enable_if_t<std::is_floating_point_v<T>, bool> IsFloatEqual(T a, T b) {
    return a == b || std::fabs(a - b) <= std::numeric_limits<T>::epsilon();
}

}  // namespace Ops::Base
