// Functions that give or take a truth value per element. They need a product that selects bytes.
#pragma once

#include "lib/common/unary_forms.h"

#pragma ascsim on_demand Logical* DEFAULT_LOGICAL_* IsNan* IsInf* IsFinite DEFAULT_IS_* Where

namespace ascsim::lib {

// A bool is its byte.
template <typename T>
using Stored = std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>;

template <typename T>
AscendC::LocalTensor<Stored<T>> stored(const AscendC::LocalTensor<T>& tensor) {
    return tensor.template ReinterpretCast<Stored<T>>();
}

// Calls `body(first, count, bits, more_bits)` on as many rounds as the space for two bit masks needs.
template <typename Body>
void in_mask_rounds(Scratch scratch, std::uint32_t count, Body body) {
    const std::uint32_t bytes = smaller(pad_to(count, 256) / 8, scratch.fit(2, 32));
    const TmpBytes bits = scratch.take<std::uint8_t>(bytes), more = scratch.take<std::uint8_t>(bytes);
    for (std::uint32_t done = 0; done < count; done += 8 * bytes) {
        body(done, smaller(8 * bytes, count - done), bits, more);
    }
}

// dst = value where the bit is clear.
template <typename T>
void set_unless(const AscendC::LocalTensor<T>& dst, const TmpBytes& bits, T value, std::uint32_t count) {
    vector_fence();
    AscendC::Select(dst, bits, dst, value, AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE, count);
    vector_fence();
}

template <typename T>
void test_zero(const TmpBytes& bits, const AscendC::LocalTensor<T>& x, AscendC::CMPMODE mode, std::uint32_t count) {
    AscendC::Compares(bits, stored(x), Stored<T>{}, mode, count);
}

enum class Connective : std::uint8_t { And, Or, Xor };

template <Connective kConnective, typename T, typename U>
void connect(const Scratch& scratch, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& a,
             const AscendC::LocalTensor<U>& b, std::uint32_t count) {
    static_assert(std::is_same_v<T, bool>, "[unsupported] the logical functions give bool; make dst a tensor of bool");
    using AscendC::CMPMODE;
    in_mask_rounds(scratch, count,
                   [&](std::uint32_t first, std::uint32_t some, const TmpBytes& bits, const TmpBytes& more) {
                       const TmpBytes y = stored(dst)[first];
                       // One operand settles And when it is zero, and Or when it is not.
                       constexpr bool kAnd = kConnective == Connective::And;
                       test_zero(bits, a[first], kAnd ? CMPMODE::NE : CMPMODE::EQ, some);
                       test_zero(more, b[first], kAnd ? CMPMODE::NE : CMPMODE::EQ, some);
                       AscendC::Duplicate(y, std::uint8_t{kAnd}, static_cast<std::int32_t>(some));
                       set_unless(y, bits, std::uint8_t{!kAnd}, some);
                       if constexpr (kConnective == Connective::Xor) {
                           // Where b holds, the result so far turns over.
                           test_zero(bits, y, CMPMODE::EQ, some);
                           AscendC::Or(bits, bits, more, static_cast<std::int32_t>(pad_to(some, 8) / 8));
                           set_unless(y, more, std::uint8_t{1}, some);
                           set_unless(y, bits, std::uint8_t{0}, some);
                       } else {
                           set_unless(y, more, std::uint8_t{!kAnd}, some);
                       }
                   });
}

// dst = (x mode 0).
template <typename T, typename U>
void truth(const char* call, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& x,
           AscendC::CMPMODE mode, std::uint32_t count) {
    static_assert(std::is_same_v<T, bool>, "[unsupported] the logical functions give bool; make dst a tensor of bool");
    in_mask_rounds({call, reserve_bytes()}, count,
                   [&](std::uint32_t first, std::uint32_t some, const TmpBytes& bits, const TmpBytes&) {
                       test_zero(bits, x[first], mode, some);
                       AscendC::Duplicate(stored(dst)[first], std::uint8_t{1}, static_cast<std::int32_t>(some));
                       set_unless(stored(dst)[first], bits, std::uint8_t{0}, some);
                   });
}

// b is a scalar, or the first element of a tensor.
template <Connective kConnective, typename T, typename U, typename B>
void connect_scalar(const char* call, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& a, const B& b,
                    std::uint32_t count) {
    check_lanewise(call, kOperandsApart, {}, count, dst, a);
    constexpr bool kNeutral = kConnective == Connective::And;
    if constexpr (api::kIsLocalTensor<B>) {
        constexpr std::uint32_t kStep = 4096 / sizeof(U);
        Scratch scratch(call, reserve_bytes());
        const AscendC::LocalTensor<U> copies = scratch.take<U>(kStep);
        AscendC::Duplicate(stored(copies), stored(b), static_cast<std::int32_t>(smaller(kStep, count)));
        for (std::uint32_t done = 0; done < count; done += kStep) {
            connect<kConnective>(scratch, dst[done], a[done], copies, smaller(kStep, count - done));
        }
    } else if ((static_cast<float>(b) != 0) == kNeutral) {
        truth(call, dst, a, AscendC::CMPMODE::NE, count);
    } else {
        AscendC::Duplicate(stored(dst), std::uint8_t{!kNeutral}, static_cast<std::int32_t>(count));
        vector_fence();
    }
}

enum class NumberClass : std::uint8_t { Nan, Infinite, Finite };

template <NumberClass kClass, typename T, typename U>
void classify(Scratch scratch, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& x,
              std::uint32_t count) {
    using AscendC::CMPMODE;
    const auto one = static_cast<Stored<T>>(1.0F), zero = static_cast<Stored<T>>(0.0F);
    const auto infinity = static_cast<U>(__builtin_inff()), below = static_cast<U>(-__builtin_inff());
    in_mask_rounds(scratch, count,
                   [&](std::uint32_t first, std::uint32_t some, const TmpBytes& bits, const TmpBytes& more) {
                       constexpr bool kFinite = kClass == NumberClass::Finite;
                       const auto y = stored(dst)[first];
                       const auto otherwise = kFinite ? zero : one;
                       if constexpr (kClass == NumberClass::Nan) {
                           AscendC::Compare(bits, x[first], x[first], CMPMODE::EQ, some);
                       } else {
                           AscendC::Compares(bits, x[first], infinity, kFinite ? CMPMODE::LT : CMPMODE::NE, some);
                           AscendC::Compares(more, x[first], below, kFinite ? CMPMODE::GT : CMPMODE::NE, some);
                       }
                       AscendC::Duplicate(y, kFinite ? one : zero, static_cast<std::int32_t>(some));
                       set_unless(y, bits, otherwise, some);
                       if constexpr (kClass != NumberClass::Nan) {
                           set_unless(y, more, otherwise, some);
                       }
                   });
}

}  // namespace ascsim::lib

namespace AscendC {

#define ASCSIM_CONNECTIVE(Name, kDefault, kConnective)                                                               \
    ASCSIM_REUSE_CONFIG(Name##Config, kDefault)                                                                      \
    template <const Name##Config& config = kDefault, typename T, typename U>                                         \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, std::uint32_t count) {    \
        ascsim::lib::check_lanewise(#Name, ascsim::api::kOperandsApart, {}, count, dst, a, b);                       \
        ascsim::lib::connect<ascsim::lib::Connective::kConnective>({#Name, ascsim::lib::reserve_bytes()}, dst, a, b, \
                                                                   count);                                           \
    }
ASCSIM_CONNECTIVE(LogicalAnd, DEFAULT_LOGICAL_AND_CONFIG, And)
ASCSIM_CONNECTIVE(LogicalOr, DEFAULT_LOGICAL_OR_CONFIG, Or)
ASCSIM_CONNECTIVE(LogicalXor, DEFAULT_LOGICAL_XOR_CONFIG, Xor)
#undef ASCSIM_CONNECTIVE

#define ASCSIM_SCALAR_CONNECTIVE(Name, kDefault, kConnective)                                                 \
    struct Name##Config {                                                                                     \
        bool isReuseSource = false;                                                                           \
        std::int8_t scalarTensorIndex = 1;                                                                    \
    };                                                                                                        \
    inline constexpr Name##Config kDefault{};                                                                 \
    template <const Name##Config& config = kDefault, typename T, typename U, typename S>                      \
    void Name(const LocalTensor<T>& dst, const U& a, const S& b, std::uint32_t count) {                       \
        using namespace ascsim;                                                                               \
        if constexpr (!api::kIsLocalTensor<U> || (api::kIsLocalTensor<S> && config.scalarTensorIndex == 0)) { \
            lib::connect_scalar<lib::Connective::kConnective>(#Name, dst, b, a, count);                       \
        } else {                                                                                              \
            lib::connect_scalar<lib::Connective::kConnective>(#Name, dst, a, b, count);                       \
        }                                                                                                     \
    }
ASCSIM_SCALAR_CONNECTIVE(LogicalAnds, DEFAULT_LOGICAL_ANDS_CONFIG, And)
ASCSIM_SCALAR_CONNECTIVE(LogicalOrs, DEFAULT_LOGICAL_ORS_CONFIG, Or)
#undef ASCSIM_SCALAR_CONNECTIVE

ASCSIM_REUSE_CONFIG(LogicalNotConfig, DEFAULT_LOGICAL_NOT_CONFIG)
template <const LogicalNotConfig& config = DEFAULT_LOGICAL_NOT_CONFIG, typename T, typename U>
void LogicalNot(const LocalTensor<T>& dst, const LocalTensor<U>& src, std::uint32_t count) {
    ascsim::lib::check_lanewise("LogicalNot", ascsim::api::kOperandsApart, {}, count, dst, src);
    ascsim::lib::truth("LogicalNot", dst, src, CMPMODE::EQ, count);
}

#define ASCSIM_CLASSIFIER(Name, kDefault, kClass)                                                         \
    ASCSIM_REUSE_CONFIG(Name##Config, kDefault)                                                           \
    template <const Name##Config& config = kDefault, typename T, typename U>                              \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, const LocalTensor<std::uint8_t>& tmp, \
              std::uint32_t count) {                                                                      \
        ascsim::lib::check_lanewise(#Name, ascsim::api::kOperandsApart, tmp, count, dst, src);            \
        ascsim::lib::classify<ascsim::lib::NumberClass::kClass>({#Name, tmp}, dst, src, count);           \
    }                                                                                                     \
    template <const Name##Config& config = kDefault, typename T, typename U>                              \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, std::uint32_t count) {                \
        Name(dst, src, ascsim::lib::reserve_bytes(), count);                                              \
    }
ASCSIM_CLASSIFIER(IsNan, DEFAULT_IS_NAN_CONFIG, Nan)
ASCSIM_CLASSIFIER(IsInf, DEFAULT_IS_INF_CONFIG, Infinite)
#undef ASCSIM_CLASSIFIER

template <typename T, typename U>
void IsFinite(const LocalTensor<U>& dst, const LocalTensor<T>& src, std::uint32_t count) {
    ascsim::lib::check_lanewise("IsFinite", ascsim::api::kOperandsApart, {}, count, dst, src);
    ascsim::lib::classify<ascsim::lib::NumberClass::Finite>({"IsFinite", ascsim::lib::reserve_bytes()}, dst, src,
                                                            count);
}

// dst = condition ? a : b, each a tensor or a scalar.
template <typename T, typename U, typename S, typename V>
void Where(const LocalTensor<T>& dst, const U& a, const S& b, const LocalTensor<V>& condition, std::uint32_t count) {
    using namespace ascsim::lib;
    check_call("Where", kOperandsApart,
               {as_result("dst", dst, count), as_source("src0", a, count), as_source("src1", b, count),
                as_source("condition", condition, count)});
    in_mask_rounds(
        {"Where", reserve_bytes()}, count,
        [&](std::uint32_t first, std::uint32_t some, const TmpBytes& bits, const TmpBytes&) {
            const auto y = stored(dst)[first];
            constexpr bool kTensorA = ascsim::api::kIsLocalTensor<U>, kTensorB = ascsim::api::kIsLocalTensor<S>;
            // Select takes its scalar second, so the test turns over where only b is a tensor.
            test_zero(bits, condition[first], kTensorB && !kTensorA ? CMPMODE::EQ : CMPMODE::NE, some);
            vector_fence();
            if constexpr (kTensorA && kTensorB) {
                Select(y, bits, stored(a)[first], stored(b)[first], SELMODE::VSEL_TENSOR_TENSOR_MODE, some);
            } else if constexpr (kTensorA) {
                Select(y, bits, stored(a)[first], static_cast<Stored<T>>(b), SELMODE::VSEL_TENSOR_SCALAR_MODE, some);
            } else if constexpr (kTensorB) {
                Select(y, bits, stored(b)[first], static_cast<Stored<T>>(a), SELMODE::VSEL_TENSOR_SCALAR_MODE, some);
            } else {
                Duplicate(y, static_cast<Stored<T>>(a), static_cast<std::int32_t>(some));
                set_unless(y, bits, static_cast<Stored<T>>(b), some);
            }
            vector_fence();
        });
}

}  // namespace AscendC
