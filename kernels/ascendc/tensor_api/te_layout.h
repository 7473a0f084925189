// Te::Layout, which maps coordinates to offsets, and the functions on it.
#pragma once

#include "tensor_api/te_tuples.h"

#pragma ascsim on_demand Te

namespace AscendC::Te {

// One set of names, so that a kernel may use both namespaces.
using AscendC::Coord, AscendC::Crd2Idx, AscendC::MakeCoord, AscendC::MakeShape, AscendC::MakeStride, AscendC::Shape,
    AscendC::Stride;

template <typename... Types>
using Tile = Std::tuple<Types...>;
template <typename... Types>
constexpr Tile<Types...> MakeTile(const Types&... values) {
    return {values...};
}

// NOLINTBEGIN(bugprone-reserved-identifier)
#define ASCSIM_NUMBERS(a, b, c, d) \
    using _##a = Std::Int<a>;      \
    using _##b = Std::Int<b>;      \
    using _##c = Std::Int<c>;      \
    using _##d = Std::Int<d>;
ASCSIM_NUMBERS(0, 1, 2, 3)
ASCSIM_NUMBERS(4, 5, 6, 7)
ASCSIM_NUMBERS(8, 9, 10, 16)
ASCSIM_NUMBERS(24, 32, 48, 64)
ASCSIM_NUMBERS(96, 128, 192, 256)
ASCSIM_NUMBERS(512, 1024, 2048, 4096)
#undef ASCSIM_NUMBERS

// In Squeeze's pattern, a mode that stays.
struct Underscore {};
inline constexpr Underscore _{};
// NOLINTEND(bugprone-reserved-identifier)

template <typename T>
inline constexpr std::size_t NestingDepthV = ascsim::api::te::kDepth<Std::remove_cvref_t<T>>;

// `Info` is a tuple of a pattern and a trait, if the layout has them.
template <typename T, typename U, typename Info = Std::ignore_t>
struct Layout {
    static_assert(Std::is_tuple_v<T> && ascsim::api::te::congruent<T, U>(),
                  "[parameter] this layout's shape and stride are not tuples that nest alike; give one stride for "
                  "each size, with MakeShape and MakeStride");

    static constexpr auto depth = NestingDepthV<T>;
    static constexpr auto rank = ascsim::api::te::kRank<T>;

    constexpr Layout(const T& shape = {}, const U& stride = {}) : modes_(shape, stride) {}
    // The two differ only in their integer types.
    template <typename V, typename W, typename = Std::enable_if_t<ascsim::api::te::congruent<T, V>()>>
    constexpr Layout(const Layout<V, W, Info>& other) : modes_(other.Shape(), other.Stride()) {}

    constexpr Layout& layout() { return *this; }
    constexpr const Layout& layout() const { return *this; }

#define ASCSIM_ACCESSORS(qualifier)                                             \
    template <std::size_t... kModes>                                            \
    constexpr decltype(auto) Shape() qualifier {                                \
        return ascsim::api::te::pick<kModes...>(modes_.first);                  \
    }                                                                           \
    template <std::size_t... kModes>                                            \
    constexpr decltype(auto) Stride() qualifier {                               \
        return ascsim::api::te::pick<kModes...>(modes_.rest.first);             \
    }                                                                           \
    template <std::size_t... kPath> /* 0 leads to the shape, 1 to the stride */ \
    constexpr decltype(auto) Get() qualifier {                                  \
        return ascsim::api::te::descend<kPath...>(modes_);                      \
    }
    ASCSIM_ACCESSORS()
    ASCSIM_ACCESSORS(const)
#undef ASCSIM_ACCESSORS

    template <std::size_t... kModes>
    constexpr auto Rank() const {
        return Std::Int<ascsim::api::te::kRank<Std::remove_cvref_t<decltype(Shape<kModes...>())>>>{};
    }
    template <std::size_t... kModes>
    constexpr auto Size() const {
        return ascsim::api::te::product(Shape<kModes...>());
    }
    template <std::size_t... kModes>
    constexpr auto Capacity() const {
        return ascsim::api::te::capacity(Shape<kModes...>(), Stride<kModes...>());
    }
    template <typename CoordType>
    constexpr std::size_t operator()(const CoordType& coord) const {
        constexpr bool kFits = !Std::is_tuple_v<CoordType> || ascsim::api::te::fits<CoordType, T>();
        static_assert(kFits,
                      "[parameter] this coordinate does not nest as the layout's shape does; give one number for each "
                      "mode, and MakeCoord(batch, MakeCoord(row, column)) for a batch");
        if constexpr (kFits) {
            return ascsim::api::index_at(coord, Shape(), Stride());
        }
        return 0;
    }

private:
    Std::tuple<T, U> modes_;
};

template <typename T>
inline constexpr bool IsLayoutV = false;
template <typename T, typename U, typename Info>
inline constexpr bool IsLayoutV<Layout<T, U, Info>> = true;
template <typename T>
inline constexpr bool IsLayoutV<const T> = IsLayoutV<T>;

template <typename T, typename U>
constexpr auto MakeLayout(const T& shape, const U& stride) {
    return Layout(ascsim::api::te::as_tuple(shape), ascsim::api::te::as_tuple(stride));
}
template <typename T>
constexpr auto MakeLayout(const T& shape) {
    return Te::MakeLayout(shape, ascsim::api::te::compact(shape));
}

template <std::size_t... kPath, typename... Modes>
constexpr auto Get(const Std::tuple<Modes...>& values) {
    return ascsim::api::te::descend<kPath...>(values);
}

#define ASCSIM_OF_LAYOUT(Name, ...)                                         \
    template <std::size_t... kModes, typename T, typename U, typename Info> \
    constexpr auto Name(const Layout<T, U, Info>& layout) {                 \
        return __VA_ARGS__;                                                 \
    }
ASCSIM_OF_LAYOUT(GetShape, layout.template Shape<kModes...>())
ASCSIM_OF_LAYOUT(GetStride, layout.template Stride<kModes...>())
ASCSIM_OF_LAYOUT(Rank, layout.template Rank<kModes...>())
ASCSIM_OF_LAYOUT(Size, layout.template Size<kModes...>())
ASCSIM_OF_LAYOUT(Capacity, layout.template Capacity<kModes...>())
ASCSIM_OF_LAYOUT(Get, Te::MakeLayout(layout.template Get<0, kModes...>(), layout.template Get<1, kModes...>()))
ASCSIM_OF_LAYOUT(Select, Te::MakeLayout(Te::GetShape<kModes...>(layout), Te::GetStride<kModes...>(layout)))
ASCSIM_OF_LAYOUT(Coshape, ascsim::api::te::plus(ascsim::api::te::last_index(Te::GetShape<kModes...>(layout),
                                                                            Te::GetStride<kModes...>(layout)),
                                                _1{}))
ASCSIM_OF_LAYOUT(Cosize, Te::Coshape<kModes...>(layout))
#undef ASCSIM_OF_LAYOUT

template <typename CoordType, typename T, typename U, typename Info>
constexpr std::size_t Crd2Idx(const CoordType& coord, const Layout<T, U, Info>& layout) {
    return layout(coord);
}

// `wanted` is a shape or a layout. The slice keeps its parent's strides and pattern.
template <typename CoordType, typename T, typename U, typename Info, typename Wanted>
constexpr auto MakeSliceLayout(const CoordType& coord, const Layout<T, U, Info>& layout, const Wanted& wanted) {
    namespace te = ascsim::api::te;
    if constexpr (IsLayoutV<Wanted>) {
        return Te::MakeSliceLayout(coord, layout, wanted.Shape());
    } else if constexpr (te::fits<decltype(te::as_tuple(wanted)), T>() &&
                         te::fits<decltype(te::as_tuple(coord)), T>()) {
        const auto shape = te::sliced(te::as_tuple(coord), layout.Shape(), te::as_tuple(wanted));
        return Layout<Std::remove_const_t<decltype(shape)>, U, Info>(shape, layout.Stride());
    } else {
        static_assert(sizeof(T) == 0,
                      "[parameter] this slice's coordinate or shape does not nest as the tensor's shape does; give one "
                      "number for each mode, and (batch, (row, column)) for a batch");
        return layout;
    }
}

template <typename Marks, typename T, typename U, typename Info>
constexpr auto Squeeze(const Layout<T, U, Info>& layout, const Marks& /*marks*/) {
    namespace te = ascsim::api::te;
    constexpr bool kFits = te::kIsTuple<Marks> && te::kRank<Marks> == te::kRank<T>;
    static_assert(kFits,
                  "[parameter] Squeeze's pattern does not nest as the shape does; mark each mode with _1{} or _");
    using Used = Std::conditional_t<kFits, Marks, Underscore>;
    auto shape = te::unwrapped(te::squeezed<Used, T>(layout.Shape()));
    auto stride = te::unwrapped(te::squeezed<Used, T>(layout.Stride()));
    return Layout<decltype(shape), decltype(stride), Info>(shape, stride);
}

}  // namespace AscendC::Te

namespace ascsim::api::te {

template <std::size_t kMode, std::size_t... kDropped>
using MarkOf = std::conditional_t<((kMode == kDropped) || ...), Int<1>, AscendC::Te::Underscore>;

template <std::size_t... kDropped, std::size_t... kModes>
constexpr tuple<MarkOf<kModes, kDropped...>...> marks_for(std::index_sequence<kModes...> /*modes*/) {
    static_assert(sizeof...(kDropped) != 0 && ((kDropped < sizeof...(kModes)) && ...),
                  "[parameter] Squeeze names no mode, or one that the shape lacks; count the modes from 0");
    return {};
}

}  // namespace ascsim::api::te
