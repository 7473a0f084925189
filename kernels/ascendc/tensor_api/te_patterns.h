// The standard layouts of matrices, scales and feature maps.
#pragma once

#include "tensor_api/te_layout.h"
#include "tensor_api/te_operands.h"

#pragma ascsim on_demand Te

namespace ascsim::api::te {

// A tensor stands for its elements.
template <typename T, typename = void>
inline constexpr std::int64_t kElementBits = kBits<T>;
template <typename T>
inline constexpr std::int64_t kElementBits<T, std::void_t<typename T::elementType>> = kBits<typename T::elementType>;

}  // namespace ascsim::api::te

namespace AscendC::Te {

#define ASCSIM_PATTERN(Name, form)                                                  \
    struct Name##LayoutPtn {                                                        \
        static constexpr ascsim::api::te::Form kForm = ascsim::api::te::Form::form; \
    };
ASCSIM_PATTERN(ND, ND)
ASCSIM_PATTERN(DN, DN)
ASCSIM_PATTERN(NDExt, ND)
ASCSIM_PATTERN(DNExt, DN)
ASCSIM_PATTERN(NZ, NZ)
ASCSIM_PATTERN(ZN, ZN)
ASCSIM_PATTERN(ZZ, ZZ)
ASCSIM_PATTERN(NN, NN)
ASCSIM_PATTERN(ScaleAND, ScaleAND)
ASCSIM_PATTERN(ScaleADN, ScaleADN)
ASCSIM_PATTERN(ScaleBND, ScaleBND)
ASCSIM_PATTERN(ScaleBDN, ScaleBDN)
ASCSIM_PATTERN(NCHW, NCHW)
ASCSIM_PATTERN(NHWC, NHWC)
ASCSIM_PATTERN(NC1HWC0, NC1HWC0)
#undef ASCSIM_PATTERN

// A row of a fractal, in elements and in multiples of sizeof(T). That is 1 for a 4-bit element.
template <typename T>
inline constexpr std::size_t C0_ELEMENT = 256 / ascsim::api::te::kElementBits<T>;
template <typename T = std::uint8_t>
inline constexpr std::size_t C0_SIZE = ascsim::api::te::kElementBits<T> == 4 ? 64 : 32;
// The MX scales that lie together along K.
inline constexpr std::size_t MX_SCALE_K0 = 2;

template <typename T, typename C0>
struct LayoutTrait {
    static constexpr auto C0_ELEMENT = C0{};
};
// Scales of the MX formats come in pairs.
template <typename T = std::uint16_t>
using LayoutTraitDefault =
    LayoutTrait<Std::ignore_t, Std::Int<Std::is_same_v<Std::remove_cv_t<T>, fp8_e8m0_t> ? 2 : C0_ELEMENT<T>>>;

}  // namespace AscendC::Te

namespace ascsim::api::te {

namespace Te = AscendC::Te;
using AscendC::Std::ignore_t;

template <typename Pattern, typename = void>
inline constexpr Form kFormOfPattern = Form::Unknown;
template <typename Pattern>
inline constexpr Form kFormOfPattern<Pattern, std::void_t<decltype(Pattern::kForm)>> = Pattern::kForm;

template <typename Trait, typename = void>
inline constexpr bool kNamesC0 = false;
template <typename Trait>
inline constexpr bool kNamesC0<Trait, std::void_t<decltype(Trait::C0_ELEMENT)>> = true;

// A trait is left out, or is a number, a type with a C0_ELEMENT, or an element type.
template <typename Pattern, typename Trait>
constexpr std::size_t c0_of() {
    constexpr Form kForm = kFormOfPattern<Pattern>;
    if constexpr (std::is_same_v<Trait, ignore_t>) {
        return kForm >= Form::ZZ && kForm <= Form::ScaleBND ? 2 : 16;
    } else if constexpr (kIsStatic<Trait>) {
        return Trait::value;
    } else if constexpr (kNamesC0<Trait>) {
        return Trait::C0_ELEMENT;
    } else {
        static_assert(type_of<Trait>() != DataType::None,
                      "[parameter] this layout's trait says nothing of C0; pass an element type, a Std::Int, or a "
                      "type with a member C0_ELEMENT");
        return Te::LayoutTraitDefault<Trait>::C0_ELEMENT;
    }
}

template <typename Shape, typename Stride>
constexpr auto mirrored(const Te::Layout<Shape, Stride>& layout) {
    return Te::Select<1, 0>(layout);
}

// Half of the forms are the transposes of the others.
template <Form kForm, bool kFlat, std::size_t kC0, typename Rows, typename Columns>
constexpr auto matrix_layout(Rows rows, Columns columns) {
    using AscendC::MakeShape, AscendC::MakeStride, Te::_0, Te::_1, Te::_2, Te::_16;
    constexpr Int<kC0> c0;
    if constexpr (index_of(kForm) % 2 != 0) {
        return mirrored(matrix_layout<transposed(kForm), kFlat, kC0>(columns, rows));
    } else if constexpr (kFlat) {
        return Te::Layout(MakeShape(rows, columns), MakeStride(columns, _1{}));
    } else if constexpr (kForm == Form::ND || kForm == Form::ScaleAND) {
        return Te::Layout(MakeShape(MakeShape(_1{}, rows), MakeShape(_1{}, columns)),
                          MakeStride(MakeStride(_0{}, columns), MakeStride(_0{}, _1{})));
    } else if constexpr (kForm == Form::ScaleADN) {
        return Te::Layout(MakeShape(MakeShape(_1{}, rows), MakeShape(_2{}, divided_up(columns, _2{}))),
                          MakeStride(MakeStride(_0{}, _2{}), MakeStride(_1{}, times(_2{}, rows))));
    } else {
        const auto down = divided_up(rows, _16{});
        const auto across = divided_up(columns, c0);
        const auto shape = MakeShape(MakeShape(_16{}, down), MakeShape(c0, across));
        constexpr Int<16 * kC0> fractal;
        if constexpr (kForm == Form::NZ) {
            return Te::Layout(shape, MakeStride(MakeStride(c0, fractal), MakeStride(_1{}, times(fractal, down))));
        } else {
            return Te::Layout(shape, MakeStride(MakeStride(c0, times(fractal, across)), MakeStride(_1{}, fractal)));
        }
    }
}

template <Form kForm, bool kFlat, std::size_t kC0, typename Count, typename Rows, typename Columns>
constexpr auto matrix_layout(Count count, Rows rows, Columns columns) {
    const auto one = matrix_layout<kForm, kFlat, kC0>(rows, columns);
    return Te::Layout(AscendC::MakeShape(count, one.Shape()), AscendC::MakeStride(one.Size(), one.Stride()));
}

// How a layout's modes make up a Matrix.
enum class Modes : std::uint8_t { Row, Single, Batch, FlatBatch, Map, Other };

template <typename Shape>
constexpr Modes modes_of(Form form) {
    if (form >= Form::NCHW && form != Form::Unknown) {
        return kDepth<Shape> == 1 && kRank<Shape> == (form == Form::NC1HWC0 ? 5 : 4) ? Modes::Map : Modes::Other;
    }
    using Pair = tuple<int, int>;
    return congruent<Shape, tuple<int>>()                                                              ? Modes::Row
           : congruent<Shape, Pair>() || kIsFractal<Shape>                                             ? Modes::Single
           : congruent<Shape, tuple<int, Pair>>() || congruent<Shape, tuple<int, tuple<Pair, Pair>>>() ? Modes::Batch
           : congruent<Shape, tuple<int, int, int>>() ? Modes::FlatBatch
                                                      : Modes::Other;
}

// With `kStaticOnly`, a number that only the run knows is -1.
template <bool kStaticOnly, typename T>
constexpr std::int64_t number(T value) {
    return kStaticOnly && !kIsStatic<T> ? -1 : static_cast<std::int64_t>(value);
}

template <bool kStaticOnly, typename Shape, typename Stride>
constexpr Side side_of(const Shape& shape, const Stride& stride) {
    if constexpr (kIsTuple<Shape>) {
        return {number<kStaticOnly>(shape.first), number<kStaticOnly>(shape.rest.first),
                number<kStaticOnly>(stride.first), number<kStaticOnly>(stride.rest.first)};
    } else {
        return {1, number<kStaticOnly>(shape), 0, number<kStaticOnly>(stride)};
    }
}

template <Form kForm, bool kStaticOnly, typename Shape, typename Stride>
constexpr void describe(Matrix& matrix, const Shape& shape, const Stride& stride) {
    constexpr Modes kModes = modes_of<Shape>(kForm);
    if constexpr (kModes == Modes::Row) {
        matrix.columns = side_of<kStaticOnly>(shape.first, stride.first);
    } else if constexpr (kModes == Modes::Single) {
        matrix.rows = side_of<kStaticOnly>(shape.first, stride.first);
        matrix.columns = side_of<kStaticOnly>(shape.rest.first, stride.rest.first);
    } else if constexpr (kModes != Modes::Other) {
        matrix.is_batch = true;
        matrix.count = number<kStaticOnly>(shape.first);
        matrix.stride = number<kStaticOnly>(stride.first);
        if constexpr (kModes == Modes::Batch) {
            describe<kForm, kStaticOnly>(matrix, shape.rest.first, stride.rest.first);
        } else if constexpr (kModes == Modes::FlatBatch) {
            describe<kForm, kStaticOnly>(matrix, shape.rest, stride.rest);
        } else {
            constexpr std::size_t kH = kForm == Form::NHWC ? 1 : 2, kC = kForm == Form::NHWC ? 3 : 1;
            matrix.rows = side_of<kStaticOnly>(pick<kH + 1, kH>(shape), pick<kH + 1, kH>(stride));
            if constexpr (kForm == Form::NC1HWC0) {
                matrix.columns = side_of<kStaticOnly>(pick<4, 1>(shape), pick<4, 1>(stride));
            } else {
                matrix.columns = side_of<kStaticOnly>(pick<kC>(shape), pick<kC>(stride));
            }
        }
    }
}

// The part of a layout that is one matrix.
template <typename Shape, typename Stride, typename Info>
constexpr auto one_matrix(const Te::Layout<Shape, Stride, Info>& layout) {
    if constexpr (modes_of<Shape>(Form::Unknown) == Modes::Batch) {
        return Te::Get<1>(layout);
    } else {
        return layout;
    }
}

template <typename Shape, typename Stride>
constexpr auto inferred_pattern() {
    Matrix known;
    describe<Form::Unknown, true>(known, Shape{}, Stride{});
    return form_of(known.rows, known.columns);
}

}  // namespace ascsim::api::te

namespace AscendC::Te {

template <typename T>
struct GetPattern {
    using type = Std::ignore_t;
};
template <typename T, typename U, typename Pattern, typename Trait>
struct GetPattern<Layout<T, U, Std::tuple<Pattern, Trait>>> {
    using type = Pattern;
};
template <typename T, typename U>
struct GetPattern<Layout<T, U>> {
private:
    static constexpr bool kFlat = decltype(ascsim::api::te::one_matrix(Layout<T, U>{}))::depth == 1;
    // In the order of Form.
    using Patterns = Std::tuple<Std::conditional_t<kFlat, NDLayoutPtn, NDExtLayoutPtn>,
                                Std::conditional_t<kFlat, DNLayoutPtn, DNExtLayoutPtn>, NZLayoutPtn, ZNLayoutPtn,
                                ZZLayoutPtn, NNLayoutPtn, ScaleANDLayoutPtn, ScaleBDNLayoutPtn, ScaleADNLayoutPtn,
                                ScaleBNDLayoutPtn, NCHWLayoutPtn, NHWCLayoutPtn, NC1HWC0LayoutPtn, Std::ignore_t>;

public:
    using type =
        typename Std::tuple_element<ascsim::index_of(ascsim::api::te::inferred_pattern<T, U>()), Patterns>::type;
};
template <typename T>
using GetLayoutPattern = typename GetPattern<Std::remove_cvref_t<T>>::type;

// `T` is a tensor or a layout.
template <typename T, typename Pattern>
inline constexpr bool IsSatisfiedPtnFormatV = Std::is_same_v<GetLayoutPattern<T>, Pattern>;

template <typename Pattern, typename Trait = Std::ignore_t, typename T, typename U>
constexpr auto MakePatternLayout(const T& shape, const U& stride) {
    using Info = Std::tuple<Pattern, LayoutTrait<Std::ignore_t, Std::Int<ascsim::api::te::c0_of<Pattern, Trait>()>>>;
    return Layout<T, U, Info>(shape, stride);
}

template <typename Pattern, typename Trait = Std::ignore_t, typename... Sizes>
constexpr auto MakeFrameLayout(const Sizes&... sizes) {
    namespace te = ascsim::api::te;
    constexpr te::Form kForm = te::kFormOfPattern<Pattern>;
    constexpr std::size_t kCount = sizeof...(Sizes);
    if constexpr (kForm < te::Form::NCHW && (kCount == 2 || kCount == 3)) {
        constexpr bool kFlat = Std::is_one_of_v<Pattern, NDLayoutPtn, DNLayoutPtn>;
        const auto layout = te::matrix_layout<kForm, kFlat, te::c0_of<Pattern, Trait>()>(sizes...);
        return MakePatternLayout<Pattern, Trait>(layout.Shape(), layout.Stride());
    } else {
        static_assert(
            te::modes_of<Shape<Sizes...>>(kForm) == te::Modes::Map,
            "[parameter] MakeFrameLayout has an unknown pattern, or the wrong number of sizes; pass (m, n) or "
            "(batch, m, n) for a matrix, four sizes for NCHW and NHWC, and five for NC1HWC0");
        return MakePatternLayout<Pattern, Trait>(MakeShape(sizes...), te::compact(MakeShape(sizes...)));
    }
}
template <typename Pattern, std::size_t kC0, typename... Sizes>
constexpr auto MakeFrameLayout(const Sizes&... sizes) {
    return MakeFrameLayout<Pattern, Std::Int<kC0>>(sizes...);
}

// MakeFrameLayout as a type.
template <typename Pattern, typename Trait = Std::ignore_t>
struct FrameLayoutFormat {
    template <typename... Sizes>
    constexpr auto operator()(const Sizes&... sizes) const {
        return MakeFrameLayout<Pattern, Trait>(sizes...);
    }
};

enum class AttrInfo : std::uint8_t { Shape, Stride, Row, Column };

// One of the eight numbers of a matrix's layout. Level 0 lies within a fractal, and level 1 counts fractals.
template <AttrInfo kPart, AttrInfo kSide, std::size_t kLevel, typename T, typename U, typename Info>
constexpr auto GetElement(const Layout<T, U, Info>& layout) {
    const auto side =
        ascsim::api::te::one_matrix(layout).template Get<kPart == AttrInfo::Stride, kSide == AttrInfo::Column>();
    if constexpr (Std::is_tuple_v<decltype(side)>) {
        return Te::Get<kLevel>(side);
    } else if constexpr (kLevel == 0) {
        return Std::Int<kPart == AttrInfo::Shape>{};
    } else {
        return side;
    }
}

template <typename T, typename U, typename Info>
constexpr auto GetTotalRowShape(const Layout<T, U, Info>& layout) {
    return ascsim::api::te::one_matrix(layout).template Size<0>();
}
template <typename T, typename U, typename Info>
constexpr auto GetTotalColumnShape(const Layout<T, U, Info>& layout) {
    return ascsim::api::te::one_matrix(layout).template Size<1>();
}

}  // namespace AscendC::Te
