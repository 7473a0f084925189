// A pointer with a layout.
#pragma once

#include "tensor_api/te_patterns.h"
#include "tensor_api/te_pointer.h"

#pragma ascsim on_demand Te

namespace AscendC::Te {

template <typename EngineType, typename LayoutType>
struct TensorAttribute {};

template <typename Attribute>
struct BaseTensor;
template <typename Attribute>
struct LocalTensor;
template <typename Attribute>
struct GlobalTensor;

}  // namespace AscendC::Te

namespace ascsim::api::te {

template <typename Engine>
inline constexpr Space kSpaceOf = Engine::iterator::ptrPattern::kSpace;

// One whose memory is not known passes for both kinds.
template <typename Engine, typename Layout, typename Attribute = Te::TensorAttribute<Engine, Layout>>
using TensorOf = std::conditional_t<kSpaceOf<Engine> == Space::GM || kSpaceOf<Engine> == Space::None,
                                    Te::GlobalTensor<Attribute>, Te::LocalTensor<Attribute>>;

template <typename Engine, typename Layout, typename Attribute = Te::TensorAttribute<Engine, Layout>>
using GlobalBase =
    std::conditional_t<kSpaceOf<Engine> == Space::None, Te::LocalTensor<Attribute>, Te::BaseTensor<Attribute>>;

template <typename Engine, typename Layout>
constexpr TensorOf<Engine, Layout> tensor_of(const Engine& engine, const Layout& layout) {
    return {engine, layout};
}

template <typename T>
inline constexpr bool kIsPointer = false;
template <typename Where, typename Raw>
inline constexpr bool kIsPointer<Te::HardwareMemPtr<Where, Raw>> = true;
template <typename Iterator>
inline constexpr bool kIsPointer<Te::ViewEngine<Iterator>> = kIsPointer<Iterator>;

template <typename T, typename = void>
inline constexpr bool kIsTensor = false;
template <typename T>
inline constexpr bool kIsTensor<T, std::void_t<typename T::engineType, typename T::layoutType>> = true;

}  // namespace ascsim::api::te

namespace AscendC::Te {

template <typename T>
inline constexpr bool IsAttrTensorV = ascsim::api::te::kIsTensor<Std::remove_cvref_t<T>>;

template <typename EngineType, typename LayoutType>
struct BaseTensor<TensorAttribute<EngineType, LayoutType>> {
    using iterator = typename EngineType::iterator;
    using valueType = typename EngineType::valueType;
    using elementType = typename EngineType::elementType;
    using reference = typename EngineType::reference;
    using engineType = EngineType;
    using layoutType = LayoutType;

    static constexpr int rank = LayoutType::rank;

    constexpr BaseTensor() = default;
    constexpr BaseTensor(const EngineType& engine, const LayoutType& layout) : engine_(engine), layout_(layout) {}
    template <typename E, typename L,
              typename = Std::enable_if_t<Std::is_convertible_v<E, EngineType> && Std::is_convertible_v<L, LayoutType>>>
    constexpr BaseTensor(const BaseTensor<TensorAttribute<E, L>>& other)
        : engine_(other.Engine()), layout_(other.Layout()) {}

    constexpr const BaseTensor& Tensor() const { return *this; }
    constexpr const EngineType& Engine() const { return engine_; }
    constexpr EngineType& Engine() { return engine_; }
    constexpr const LayoutType& Layout() const { return layout_; }
    constexpr const iterator& Data() const { return engine_.Begin(); }
    constexpr iterator& Data() { return engine_.Begin(); }
    constexpr decltype(auto) Shape() const { return layout_.Shape(); }
    constexpr decltype(auto) Stride() const { return layout_.Stride(); }
    constexpr auto Size() const { return layout_.Size(); }
    constexpr auto Capacity() const { return layout_.Capacity(); }

    template <typename CoordType>
    constexpr reference operator[](const CoordType& coord) const {
        constexpr ascsim::Space kSpace = ascsim::api::te::kSpaceOf<EngineType>;
        static_assert(kSpace == ascsim::Space::GM || kSpace == ascsim::Space::UB || kSpace == ascsim::Space::None,
                      "[unsupported] the scalar unit reaches only elements in GM and UB; copy the tensor there");
        return Data()[layout_(coord)];
    }

    // From a coordinate to the end.
    template <typename CoordType>
    constexpr auto operator()(const CoordType& coord) const {
        return Slice(coord, Shape());
    }
    template <typename First, typename Second, typename... Rest>
    constexpr auto operator()(const First& first, const Second& second, const Rest&... rest) const {
        return (*this)(MakeCoord(first, second, rest...));
    }

    template <typename CoordType, typename Wanted>
    constexpr auto Slice(const CoordType& coord, const Wanted& wanted) const {
        EngineType moved = engine_;
        if constexpr (ascsim::api::te::fits<decltype(ascsim::api::te::as_tuple(coord)),
                                            Std::remove_cvref_t<decltype(Shape())>>()) {
            moved.Begin() += layout_(coord);
        }
        return ascsim::api::te::tensor_of(moved, Te::MakeSliceLayout(coord, layout_, wanted));
    }

private:
    EngineType engine_;
    LayoutType layout_;
};

template <typename EngineType, typename LayoutType>
struct LocalTensor<TensorAttribute<EngineType, LayoutType>> : BaseTensor<TensorAttribute<EngineType, LayoutType>> {
    using BaseTensor<TensorAttribute<EngineType, LayoutType>>::BaseTensor;
};

template <typename EngineType, typename LayoutType>
struct GlobalTensor<TensorAttribute<EngineType, LayoutType>> : ascsim::api::te::GlobalBase<EngineType, LayoutType> {
    using Base = ascsim::api::te::GlobalBase<EngineType, LayoutType>;
    using Base::Base;

    constexpr void SetL2CacheHint(CacheMode mode) { this->Engine().SetCacheMode(mode); }
};

template <typename EngineType, typename LayoutType>
struct GetPattern<LocalTensor<TensorAttribute<EngineType, LayoutType>>> : GetPattern<LayoutType> {};
template <typename EngineType, typename LayoutType>
struct GetPattern<GlobalTensor<TensorAttribute<EngineType, LayoutType>>> : GetPattern<LayoutType> {};

// After the pointer comes a layout, or what MakeLayout takes.
template <typename Iterator, typename First, typename... Rest>
constexpr auto MakeTensor(const Iterator& pointer, const First& first, const Rest&... rest) {
    if constexpr (!ascsim::api::te::kIsPointer<Iterator>) {
        static_assert(sizeof(Iterator) == 0, "[parameter] MakeTensor is given a plain pointer; wrap it in MakeMemPtr");
        return Te::MakeTensor(Te::MakeMemPtr(pointer), first, rest...);
    } else if constexpr (!IsLayoutV<First>) {
        return Te::MakeTensor(pointer, Te::MakeLayout(first, rest...));
    } else {
        return ascsim::api::te::tensor_of(ViewEngine(pointer), first);
    }
}

template <typename Tensor, typename CoordType, typename Wanted>
constexpr auto Slice(const Tensor& tensor, const CoordType& coord, const Wanted& wanted) {
    return tensor.Slice(coord, wanted);
}

template <typename Marks, typename Attribute>
constexpr auto Squeeze(const BaseTensor<Attribute>& tensor, const Marks& marks) {
    return ascsim::api::te::tensor_of(tensor.Engine(), Te::Squeeze(tensor.Layout(), marks));
}
// `value` is a layout or a tensor.
template <std::size_t... kModes, typename T>
constexpr auto Squeeze(const T& value) {
    return Te::Squeeze(value, ascsim::api::te::marks_for<kModes...>(Std::make_index_sequence<T::rank>{}));
}

}  // namespace AscendC::Te
