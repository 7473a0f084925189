// The scalar functions that device code has at global scope, with no header.
#pragma once

#include "kernel_prelude.h"

#pragma ascsim on_demand min() max() abs() sqrt()

// The parameter pack ranks these below the program's own functions and the standard library's. The parentheses keep
// macros of the same names out.
template <typename A, typename B, typename... None>
constexpr auto(min)(A a, B b, None... /*none*/)
    -> std::enable_if_t<sizeof...(None) == 0, std::decay_t<decltype(b < a ? b : a)>> {
    return b < a ? b : a;
}
template <typename A, typename B, typename... None>
constexpr auto(max)(A a, B b, None... /*none*/)
    -> std::enable_if_t<sizeof...(None) == 0, std::decay_t<decltype(a < b ? b : a)>> {
    return a < b ? b : a;
}
template <typename T, typename... None>
constexpr auto(abs)(T value, None... /*none*/)
    -> std::enable_if_t<sizeof...(None) == 0 && !std::is_class_v<T>, decltype(+value)> {
    return value <= 0 ? 0 - value : value;
}

extern "C" double(sqrt)(double value) noexcept;
