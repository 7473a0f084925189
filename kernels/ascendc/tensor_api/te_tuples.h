// Arithmetic on nested tuples whose numbers may be known at compile time.
#pragma once

#include "kernel_operator_layout.h"

#pragma ascsim on_demand Te

namespace ascsim::api::te {

using AscendC::Std::Int;
using AscendC::Std::tuple;

template <typename T>
inline constexpr bool kIsTuple = AscendC::Std::is_tuple_v<T>;

template <typename T>
inline constexpr bool kIsStatic = false;
template <typename T, T kValue>
inline constexpr bool kIsStatic<std::integral_constant<T, kValue>> = true;

template <typename T>
inline constexpr std::size_t kRank = 1;
template <typename... Modes>
inline constexpr std::size_t kRank<tuple<Modes...>> = sizeof...(Modes);

template <typename T>
inline constexpr std::size_t kDepth = 0;
template <typename... Modes>
inline constexpr std::size_t kDepth<tuple<Modes...>> = [] {
    std::size_t deepest = 0;
    ((deepest = kDepth<Modes> > deepest ? kDepth<Modes> : deepest), ...);
    return deepest + 1;
}();

// Whether two tuples nest alike.
template <typename A, typename B>
constexpr bool congruent() {
    if constexpr (!kIsTuple<A> || !kIsTuple<B> || kRank<A> != kRank<B> || kRank<A> == 0) {
        return kIsTuple<A> == kIsTuple<B> && kRank<A> == kRank<B>;
    } else {
        return congruent<decltype(A::first), decltype(B::first)>() && congruent<decltype(A::rest), decltype(B::rest)>();
    }
}

template <typename T>
constexpr T larger_of(T a, T b) {
    return a > b ? a : b;
}

// A limit that has wrapped counts as negative, and leaves nothing.
template <typename T>
constexpr T at_most(T limit, T value) {
    if (static_cast<std::make_signed_t<T>>(limit) <= 0) {
        return 0;
    }
    return limit < value ? limit : value;
}

// The result of each is static if its operands are.
#define ASCSIM_KEEPS_STATIC(name, formula)            \
    template <typename A, typename B>                 \
    constexpr auto name(A a, B b) {                   \
        if constexpr (kIsStatic<A> && kIsStatic<B>) { \
            return Int<name(A::value, B::value)>{};   \
        } else {                                      \
            return formula;                           \
        }                                             \
    }
ASCSIM_KEEPS_STATIC(plus, (a + b))
ASCSIM_KEEPS_STATIC(minus, (a - b))
ASCSIM_KEEPS_STATIC(times, (a * b))
ASCSIM_KEEPS_STATIC(divided_up, ((a + b - 1) / b))
ASCSIM_KEEPS_STATIC(larger, larger_of<decltype(a + b)>(a, b))
ASCSIM_KEEPS_STATIC(clamped, at_most<decltype(a + b)>(a, b))
#undef ASCSIM_KEEPS_STATIC

template <typename First, typename... Rest>
constexpr tuple<First, Rest...> prepend(const First& first, const tuple<Rest...>& rest) {
    tuple<First, Rest...> result;
    result.first = first;
    result.rest = rest;
    return result;
}

// Goes one level deeper with each index.
template <std::size_t... kPath, typename T, std::enable_if_t<sizeof...(kPath) == 0, int> = 0>
constexpr T& descend(T& value) {
    return value;
}
template <std::size_t kIndex, std::size_t... kPath, typename T>
constexpr auto& descend(T& value) {
    using Plain = std::remove_cv_t<T>;
    static_assert(kIndex < kRank<Plain>, "[parameter] this index lies beyond its tuple; count the modes from 0");
    if constexpr (kIsTuple<Plain> && kIndex < kRank<Plain>) {
        return descend<kPath...>(AscendC::Std::get<kIndex>(value));
    } else {
        return value;
    }
}

// Modes of the top level: all without an index, the mode itself with one, and a tuple with several.
template <std::size_t... kModes, typename T>
constexpr decltype(auto) pick(T& value) {
    if constexpr (sizeof...(kModes) <= 1) {
        return descend<kModes...>(value);
    } else {
        return AscendC::Std::make_tuple(descend<kModes>(value)...);
    }
}

template <typename T>
constexpr auto as_tuple(const T& value) {
    if constexpr (kIsTuple<T>) {
        return value;
    } else {
        return tuple<T>(value);
    }
}

template <typename Shape>
constexpr auto product(const Shape& shape) {
    if constexpr (!kIsTuple<Shape>) {
        return shape;
    } else if constexpr (kRank<Shape> == 0) {
        return Int<1>{};
    } else if constexpr (kRank<Shape> == 1) {
        return product(shape.first);
    } else {
        return times(product(shape.first), product(shape.rest));
    }
}

// The largest size times stride.
template <typename Shape, typename Stride>
constexpr auto capacity(const Shape& shape, const Stride& stride) {
    if constexpr (!kIsTuple<Shape>) {
        return times(shape, stride);
    } else if constexpr (kRank<Shape> == 0) {
        return Int<0>{};
    } else {
        return larger(capacity(shape.first, stride.first), capacity(shape.rest, stride.rest));
    }
}

template <typename Shape, typename Stride>
constexpr auto last_index(const Shape& shape, const Stride& stride) {
    if constexpr (!kIsTuple<Shape>) {
        return times(minus(shape, Int<1>{}), stride);
    } else if constexpr (kRank<Shape> == 0) {
        return Int<0>{};
    } else {
        return plus(last_index(shape.first, stride.first), last_index(shape.rest, stride.rest));
    }
}

// Whether a shape is ((rows, fractals down), (columns, fractals across)).
template <typename Shape>
inline constexpr bool kIsFractal = congruent<Shape, tuple<tuple<int, int>, tuple<int, int>>>();

// Strides without gaps: the last mode runs fastest, and a matrix of fractals is NZ.
template <typename Shape, typename Unit = Int<1>>
constexpr auto compact(const Shape& shape, Unit unit = {}) {
    if constexpr (!kIsTuple<Shape>) {
        return unit;
    } else if constexpr (kIsFractal<Shape>) {
        const auto row = times(descend<1, 0>(shape), unit);
        return AscendC::MakeStride(AscendC::MakeStride(row, times(descend<0, 0>(shape), row)),
                                   AscendC::MakeStride(unit, times(product(shape.first), row)));
    } else if constexpr (kRank<Shape> == 0) {
        return shape;
    } else {
        return prepend(compact(shape.first, times(product(shape.rest), unit)), compact(shape.rest, unit));
    }
}

// The shape of a slice, which ends where its parent does. A plain number along a mode of fractals counts elements,
// and is rounded up to whole fractals.
template <typename Coord, typename Shape, typename Wanted>
constexpr auto sliced(const Coord& coord, const Shape& shape, const Wanted& wanted) {
    if constexpr (!kIsTuple<Shape>) {
        using Common = decltype(shape + product(coord) + product(wanted));
        if constexpr (kIsStatic<Shape> && kIsStatic<Coord>) {
            return clamped(minus(shape, coord), product(wanted));
        } else {
            return clamped(static_cast<Common>(shape) - static_cast<Common>(product(coord)), product(wanted));
        }
    } else if constexpr (kRank<Shape> == 0) {
        return shape;
    } else if constexpr (kIsTuple<Coord> && kIsTuple<Wanted> && kRank<Coord> == kRank<Shape> &&
                         kRank<Wanted> == kRank<Shape>) {
        return prepend(sliced(coord.first, shape.first, wanted.first), sliced(coord.rest, shape.rest, wanted.rest));
    } else if constexpr (congruent<Shape, tuple<int, int>>()) {
        const std::size_t first = index_at(coord, shape, AscendC::MakeStride(1, shape.first));
        return AscendC::MakeShape(shape.first, divided_up(sliced(first, product(shape), product(wanted)), shape.first));
    } else {
        return shape;  // the caller has refused it
    }
}

// Whether `Index`, a coordinate or the shape of a slice, has one entry for each mode of `Shape`.
template <typename Index, typename Shape>
constexpr bool fits() {
    if constexpr (!kIsTuple<Index>) {
        return kDepth<Shape> == 0 || congruent<Shape, tuple<int, int>>();
    } else if constexpr (!kIsTuple<Shape> || kRank<Index> != kRank<Shape> || kRank<Index> == 0) {
        return kIsTuple<Shape> && kRank<Index> == kRank<Shape>;
    } else {
        return fits<decltype(Index::first), decltype(Shape::first)>() &&
               fits<decltype(Index::rest), decltype(Shape::rest)>();
    }
}

// Whether Squeeze removes a mode. It takes the kernel's word that a size which is not static is 1.
template <typename Mark, typename Size>
constexpr bool drops() {
    if constexpr (!kIsStatic<Mark> || kIsTuple<Size>) {
        return false;
    } else if constexpr (kIsStatic<Size>) {
        return Mark::value == 1 && Size::value == 1;
    } else {
        return Mark::value == 1;
    }
}

template <typename T>
constexpr auto unwrapped(const T& modes) {
    if constexpr (kRank<T> == 1 && kDepth<T> > 1) {
        return modes.first;
    } else {
        return modes;
    }
}

// `values` is the shape or the stride.
template <typename Marks, typename Shape, typename Values>
constexpr auto squeezed(const Values& values) {
    if constexpr (!kIsTuple<Marks> || !kIsTuple<Shape> || kRank<Shape> == 0) {
        return values;
    } else {
        using Mark = decltype(Marks::first);
        using Size = decltype(Shape::first);
        const auto rest = squeezed<decltype(Marks::rest), decltype(Shape::rest)>(values.rest);
        const auto first = squeezed<Mark, Size>(values.first);
        if constexpr (drops<Mark, Size>() || kRank<std::remove_const_t<decltype(first)>> == 0) {
            return rest;
        } else {
            return prepend(unwrapped(first), rest);
        }
    }
}

}  // namespace ascsim::api::te
