// Atoms, which tie an operation to its trait and its parameters, and the calls that run them.
#pragma once

#include "tensor_api/te_tensor.h"

#pragma ascsim on_demand Te

namespace ascsim::api::te {

struct NoTrait {
    using TraitType = NoTrait;
    static const TraitType value;
};
inline constexpr NoTrait NoTrait::value{};

template <typename Operation, typename = void>
struct DefaultTrait {
    using Type = NoTrait;
};
template <typename Operation>
struct DefaultTrait<Operation, std::void_t<typename Operation::DefaultTrait>> {
    using Type = typename Operation::DefaultTrait;
};

// Stands for an operation after with(), which has bound its last argument.
template <typename Operation, typename Trait, typename Params>
struct Bound;

}  // namespace ascsim::api::te

namespace AscendC::Te {

// A kernel brings an operation of its own by deriving XTraits<Operation> from the form with four arguments: the
// operation and its trait, then the two that take their places after with(). The operation has a static member
// `template <typename TraitType, const TraitType& trait, ...> X(operands...)`.
#define ASCSIM_ATOM(X, MakeX)                                                                                       \
    template <typename Operation, typename... Arguments>                                                            \
    struct X##Traits;                                                                                               \
    template <typename... Arguments>                                                                                \
    struct X##Atom;                                                                                                 \
                                                                                                                    \
    template <typename Operation, typename Trait, typename OperationWith, typename TraitWith>                       \
    struct X##Traits<Operation, Trait, OperationWith, TraitWith> {                                                  \
        using TraitType = typename Trait::TraitType;                                                                \
                                                                                                                    \
        template <typename... Operands>                                                                             \
        void Call(const Operands&... operands) const {                                                              \
            Operation::template X<TraitType, Trait::value>(operands...);                                            \
        }                                                                                                           \
        template <typename Params>                                                                                  \
        constexpr auto with(const Params& params) const {                                                           \
            return X##Atom<ascsim::api::te::Bound<OperationWith, TraitWith, Params>>{params};                       \
        }                                                                                                           \
    };                                                                                                              \
    template <typename Operation, typename Trait>                                                                   \
    struct X##Traits<Operation, Trait> : X##Traits<Operation, Trait, Operation, Trait> {};                          \
    template <typename Operation>                                                                                   \
    struct X##Traits<Operation> : X##Traits<Operation, typename ascsim::api::te::DefaultTrait<Operation>::Type> {}; \
                                                                                                                    \
    template <typename Operation>                                                                                   \
    struct X##Atom<Operation> : X##Traits<Operation> {};                                                            \
    template <typename Operation, typename... Arguments>                                                            \
    struct X##Atom<X##Traits<Operation, Arguments...>> : X##Traits<Operation, Arguments...> {};                     \
    template <typename Operation, typename Trait, typename Params>                                                  \
    struct X##Atom<ascsim::api::te::Bound<Operation, Trait, Params>> {                                              \
        template <typename... Operands>                                                                             \
        void Call(const Operands&... operands) const {                                                              \
            Operation::template X<typename Trait::TraitType, Trait::value>(operands..., params);                    \
        }                                                                                                           \
        template <typename Other>                                                                                   \
        constexpr auto with(const Other& other) const {                                                             \
            return X##Atom<ascsim::api::te::Bound<Operation, Trait, Other>>{other};                                 \
        }                                                                                                           \
                                                                                                                    \
        Params params;                                                                                              \
    };                                                                                                              \
                                                                                                                    \
    template <typename Operation, typename... Trait>                                                                \
    constexpr X##Atom<X##Traits<Operation, Trait...>> MakeX(const Operation& /*operation*/,                         \
                                                            const Trait&... /*trait*/) {                            \
        return {};                                                                                                  \
    }                                                                                                               \
    template <typename Atom, typename Result, typename Source, typename... More>                                    \
    void X(const X##Atom<Atom>& atom, const Result& dst, const Source& src, const More&... more) {                  \
        atom.Call(dst, src, more...);                                                                               \
    }
ASCSIM_ATOM(Copy, MakeCopy)
ASCSIM_ATOM(Mmad, MakeMmad)
#undef ASCSIM_ATOM

template <typename T>
inline constexpr bool IsCopyQuantParamV = Std::is_integral_v<Std::remove_cvref_t<T>> || IsAttrTensorV<T>;

template <typename Attribute, typename Source, typename... More>
void Copy(const BaseTensor<Attribute>& /*dst*/, const Source& /*src*/, const More&... /*more*/) {
    static_assert(sizeof(Source) == 0,
                  "[parameter] Copy has no atom; pass the route first, as in Copy(MakeCopy(CopyGM2L1{}), dst, src)");
}

}  // namespace AscendC::Te
