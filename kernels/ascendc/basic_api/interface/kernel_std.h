// AscendC::Std: the part of the standard library that kernels may use.
#pragma once

#include <utility>

#include "kernel_prelude.h"

#pragma ascsim on_demand Std

namespace AscendC::Std {

using std::add_const, std::add_const_t, std::add_cv, std::add_cv_t, std::add_lvalue_reference,
    std::add_lvalue_reference_t, std::add_pointer, std::add_pointer_t, std::add_rvalue_reference,
    std::add_rvalue_reference_t, std::add_volatile, std::add_volatile_t, std::bool_constant, std::conditional,
    std::conditional_t, std::decay, std::decay_t, std::declval, std::enable_if, std::enable_if_t, std::false_type,
    std::forward, std::index_sequence, std::integer_sequence, std::integral_constant, std::is_array, std::is_array_v,
    std::is_base_of, std::is_base_of_v, std::is_const, std::is_const_v, std::is_convertible, std::is_convertible_v,
    std::is_function, std::is_function_v, std::is_integral, std::is_integral_v, std::is_pointer, std::is_pointer_v,
    std::is_reference, std::is_reference_v, std::is_same, std::is_same_v, std::is_void, std::is_void_v,
    std::make_index_sequence, std::make_integer_sequence, std::move, std::remove_const, std::remove_const_t,
    std::remove_cv, std::remove_cv_t, std::remove_pointer, std::remove_pointer_t, std::remove_reference,
    std::remove_reference_t, std::remove_volatile, std::remove_volatile_t, std::true_type, std::void_t;

template <std::size_t kValue>
using Int = integral_constant<std::size_t, kValue>;
template <typename T>
using remove_cvref_t = remove_cv_t<remove_reference_t<T>>;
template <typename T, typename... Choices>
inline constexpr bool is_one_of_v = (is_same_v<T, Choices> || ...);
template <typename T, typename... Choices>
using is_one_of = bool_constant<is_one_of_v<T, Choices...>>;
template <typename T, T kValue, T... kChoices>
using is_one_of_value = bool_constant<((kValue == kChoices) || ...)>;
template <auto kValue, typename T>
struct is_constant : false_type {};
template <auto kValue, typename T, T kOwn>
struct is_constant<kValue, integral_constant<T, kOwn>> : bool_constant<kValue == kOwn> {};
template <typename T, typename U>
using IsSame = is_same<T, U>;
template <typename T, T... kValues>
using IntegerSequence = integer_sequence<T, kValues...>;
template <typename T, T kCount>
using MakeIntegerSequence = make_integer_sequence<T, kCount>;
template <typename T>
inline constexpr bool is_floating_point_v = std::is_floating_point_v<T> || is_same_v<remove_cv_t<T>, half>;
template <typename T>
struct is_floating_point : bool_constant<is_floating_point_v<T>> {};

template <typename T, typename U>
constexpr auto max(const T& a, const U& b) {
    return a < b ? b : a;
}
template <typename T, typename U>
constexpr auto min(const T& a, const U& b) {
    return b < a ? b : a;
}
template <typename T>
constexpr T abs(T value) {
    return value <= 0 ? T(0) - value : value;
}
template <typename T>
T sqrt(T value) {
    return static_cast<T>(__builtin_sqrtl(static_cast<long double>(value)));
}
template <typename T, typename U>
constexpr auto ceil_division(const T& value, const U& unit) {
    return (value + unit - 1) / unit;
}
template <typename T, typename U>
constexpr auto ceil_align(const T& value, const U& unit) {
    return ceil_division(value, unit) * unit;
}

// Not std::tuple, whose header would slow down every kernel's build.
template <typename... Types>
struct tuple {};

template <typename First, typename... Rest>
struct tuple<First, Rest...> {
    constexpr tuple() : first(), rest() {}
    constexpr tuple(const First& value, const Rest&... values)
        : first(static_cast<conditional_t<is_reference_v<First>, First, const First&>>(value)), rest(values...) {}
    template <typename Head, typename... Tail,
              typename = enable_if_t<sizeof...(Tail) == sizeof...(Rest) && is_convertible_v<const Head&, First>>>
    constexpr tuple(const tuple<Head, Tail...>& other) : first(other.first), rest(other.rest) {}

    template <typename Head, typename... Tail>
    constexpr tuple& operator=(const tuple<Head, Tail...>& other) {
        first = other.first;
        rest = other.rest;
        return *this;
    }

    First first;
    tuple<Rest...> rest;
};

template <typename T>
struct is_tuple : false_type {};
template <typename... Types>
struct is_tuple<tuple<Types...>> : true_type {};
template <typename T>
inline constexpr bool is_tuple_v = is_tuple<remove_cvref_t<T>>::value;

template <typename T>
struct tuple_size;
template <typename... Types>
struct tuple_size<tuple<Types...>> : Int<sizeof...(Types)> {};
template <typename T>
struct tuple_size<const T> : tuple_size<T> {};
template <typename T>
inline constexpr std::size_t tuple_size_v = tuple_size<T>::value;

template <std::size_t kIndex, typename T>
struct tuple_element;
template <std::size_t kIndex, typename First, typename... Rest>
struct tuple_element<kIndex, tuple<First, Rest...>> : tuple_element<kIndex - 1, tuple<Rest...>> {};
template <typename First, typename... Rest>
struct tuple_element<0, tuple<First, Rest...>> {
    using type = First;
};
template <std::size_t kIndex, typename T>
struct tuple_element<kIndex, const T> : add_const<typename tuple_element<kIndex, T>::type> {};

template <std::size_t kIndex, typename Tuple, typename = enable_if_t<is_tuple_v<Tuple>>>
constexpr decltype(auto) get(Tuple&& values) noexcept {
    if constexpr (kIndex == 0) {
        return (static_cast<Tuple&&>(values).first);
    } else {
        return Std::get<kIndex - 1>(static_cast<Tuple&&>(values).rest);
    }
}

template <typename... Types>
constexpr tuple<decay_t<Types>...> make_tuple(Types&&... values) {
    return {values...};
}
template <typename... Types>
constexpr tuple<Types&...> tie(Types&... values) {
    return {values...};
}
template <typename... Types>
constexpr tuple<Types&&...> forward_as_tuple(Types&&... values) {
    return {values...};
}

// Takes the place of a value that tie() is to drop.
struct ignore_t {
    template <typename T>
    constexpr const ignore_t& operator=(const T& /*value*/) const {
        return *this;
    }
};
inline constexpr ignore_t ignore{};

}  // namespace AscendC::Std
