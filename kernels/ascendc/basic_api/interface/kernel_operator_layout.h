// Layouts, coordinates and TensorTrait.
#pragma once

#include "kernel_std.h"
#include "kernel_tensor.h"

#pragma ascsim on_demand Layout Shape Stride Coord MakeLayout MakeShape MakeStride MakeCoord Crd2Idx is_layout
#pragma ascsim on_demand TensorTrait MakeTensorTrait is_tensorTrait

namespace ascsim::api {

template <typename Shape>
constexpr std::size_t elements_in(const Shape& shape) {
    if constexpr (!AscendC::Std::is_tuple_v<Shape>) {
        return shape;
    } else if constexpr (std::is_empty_v<Shape>) {
        return 1;
    } else {
        return elements_in(shape.first) * elements_in(shape.rest);
    }
}

// A plain number spreads over a nested shape, first dimension fastest; the last one takes what is left.
template <typename Coord, typename Shape, typename Stride>
constexpr std::size_t index_at(const Coord& coord, const Shape& shape, const Stride& stride) {
    if constexpr (!AscendC::Std::is_tuple_v<Shape>) {
        return coord * stride;
    } else if constexpr (std::is_empty_v<Shape>) {
        return 0;
    } else if constexpr (AscendC::Std::is_tuple_v<Coord>) {
        return index_at(coord.first, shape.first, stride.first) + index_at(coord.rest, shape.rest, stride.rest);
    } else if constexpr (std::is_empty_v<decltype(shape.rest)>) {
        return index_at(coord, shape.first, stride.first);
    } else {
        return index_at(coord % elements_in(shape.first), shape.first, stride.first) +
               index_at(coord / elements_in(shape.first), shape.rest, stride.rest);
    }
}

}  // namespace ascsim::api

namespace AscendC {

template <typename... Types>
using Shape = Std::tuple<Types...>;
template <typename... Types>
using Stride = Std::tuple<Types...>;
template <typename... Types>
using Coord = Std::tuple<Types...>;

template <typename... Types>
constexpr Shape<Types...> MakeShape(const Types&... values) {
    return {values...};
}
template <typename... Types>
constexpr Stride<Types...> MakeStride(const Types&... values) {
    return {values...};
}
template <typename... Types>
constexpr Coord<Types...> MakeCoord(const Types&... values) {
    return {values...};
}

template <typename ShapeType, typename StrideType>
class Layout {
public:
    constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {}) : shape_(shape), stride_(stride) {}

    constexpr Layout& layout() { return *this; }
    constexpr const Layout& layout() const { return *this; }
    constexpr ShapeType& GetShape() { return shape_; }
    constexpr const ShapeType& GetShape() const { return shape_; }
    constexpr StrideType& GetStride() { return stride_; }
    constexpr const StrideType& GetStride() const { return stride_; }
    constexpr std::size_t GetSize() const { return ascsim::api::elements_in(shape_); }
    template <typename CoordType>
    constexpr std::size_t operator()(const CoordType& coord) const {
        return ascsim::api::index_at(coord, shape_, stride_);
    }

private:
    ShapeType shape_;
    StrideType stride_;
};

template <typename ShapeType, typename StrideType>
constexpr Layout<ShapeType, StrideType> MakeLayout(const ShapeType& shape, const StrideType& stride) {
    return {shape, stride};
}

template <typename CoordType, typename ShapeType, typename StrideType>
constexpr std::size_t Crd2Idx(const CoordType& coord, const Layout<ShapeType, StrideType>& layout) {
    return layout(coord);
}
template <typename CoordType, typename ShapeType, typename StrideType>
constexpr std::size_t Crd2Idx(const CoordType& coord, const ShapeType& shape, const StrideType& stride) {
    return ascsim::api::index_at(coord, shape, stride);
}

template <typename T>
struct is_layout : std::false_type {};
template <typename ShapeType, typename StrideType>
struct is_layout<Layout<ShapeType, StrideType>> : std::true_type {};

template <typename T, TPosition kPosition = TPosition::GM, typename LayoutType = Layout<Shape<>, Stride<>>>
class TensorTrait {
public:
    using LiteType = T;
    using LiteLayoutType = LayoutType;
    static constexpr TPosition tPos = kPosition;

    constexpr TensorTrait(const LayoutType& layout = {}) : layout_(layout) {}

    constexpr LayoutType& GetLayout() { return layout_; }
    constexpr const LayoutType& GetLayout() const { return layout_; }
    constexpr void SetLayout(const LayoutType& layout) { layout_ = layout; }

private:
    LayoutType layout_;
};

template <typename T, TPosition kPosition, typename LayoutType>
constexpr TensorTrait<T, kPosition, LayoutType> MakeTensorTrait(const LayoutType& layout) {
    return {layout};
}

template <typename T>
struct is_tensorTrait : std::false_type {};
template <typename T, TPosition kPosition, typename LayoutType>
struct is_tensorTrait<TensorTrait<T, kPosition, LayoutType>> : std::true_type {};

}  // namespace AscendC
