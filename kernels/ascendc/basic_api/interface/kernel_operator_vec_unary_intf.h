// Element-wise functions, logic and division.
#pragma once

#include "kernel_vector_issue.h"
#include "models/isa/families/compound.h"

#pragma ascsim on_demand Abs AbsSub FusedAbsSub Relu Not Neg Prelu And Or AddRelu SubRelu Exp Ln Sqrt Rsqrt Reciprocal Div
#pragma ascsim on_demand ExpAlgo LnAlgo SqrtAlgo RsqrtAlgo ReciprocalAlgo DivAlgo ExpConfig LnConfig SqrtConfig
#pragma ascsim on_demand RsqrtConfig ReciprocalConfig DivConfig

namespace AscendC {

ASCSIM_UNARY(Abs)
ASCSIM_UNARY(Relu)
ASCSIM_UNARY(Not)
ASCSIM_UNARY(Neg)
ASCSIM_BINARY(Prelu)
ASCSIM_BINARY(AbsSub)
ASCSIM_BINARY(AddRelu)
ASCSIM_BINARY(SubRelu)

template <typename T, typename U, typename = std::enable_if_t<!std::is_same_v<T, U>>>
void Abs(const LocalTensor<T>& dst, const LocalTensor<U>& complex, std::int32_t count) {
    ascsim::api::issue_vector({ascsim::isa::kComplexAbs, {dst.operand(), complex.operand()}}, count);
}

template <typename T>
void FusedAbsSub(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                 std::int32_t count) {
    AbsSub(dst, src0, src1, count);
}

#define ASCSIM_LOGIC(Name)                                                                                             \
    template <typename T>                                                                                              \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, std::int32_t count) { \
        ascsim::api::issue_logic({ascsim::isa::k##Name, {dst.operand(), src0.operand(), src1.operand()}}, count);      \
    }                                                                                                                  \
    template <typename T, bool kSetMask = true>                                                                        \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,                       \
              const ascsim::api::Mask& mask, std::uint8_t repeats, const BinaryRepeatParams& strides) {                \
        ascsim::api::issue_vector({ascsim::isa::k##Name, {dst.operand(), src0.operand(), src1.operand()}},             \
                                  kSetMask ? &mask : nullptr, repeats, strides);                                       \
    }
ASCSIM_LOGIC(And)
ASCSIM_LOGIC(Or)
#undef ASCSIM_LOGIC

enum class ExpAlgo : std::uint8_t { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class LnAlgo : std::uint8_t { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class ReciprocalAlgo : std::uint8_t { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class SqrtAlgo : std::uint8_t {
    INTRINSIC,
    FAST_INVERSE,
    PRECISION_1ULP_FTZ_TRUE,
    PRECISION_0ULP_FTZ_FALSE,
    PRECISION_1ULP_FTZ_FALSE
};
enum class RsqrtAlgo : std::uint8_t {
    INTRINSIC,
    FAST_INVERSE,
    PRECISION_1ULP_FTZ_TRUE,
    PRECISION_0ULP_FTZ_FALSE,
    PRECISION_1ULP_FTZ_FALSE
};
enum class DivAlgo : std::uint8_t {
    INTRINSIC,
    DIFF_COMPENSATION,
    PRECISION_1ULP_FTZ_TRUE,
    PRECISION_0ULP_FTZ_TRUE,
    PRECISION_0ULP_FTZ_FALSE,
    PRECISION_1ULP_FTZ_FALSE
};

}  // namespace AscendC

namespace ascsim::api {

// Every algorithm rounds correctly here, so they differ only at the ends of the range.
template <typename Algorithm>
constexpr std::uint8_t algorithm_flags(Algorithm algorithm) {
    bool keeps = algorithm != Algorithm::INTRINSIC && algorithm != Algorithm::PRECISION_1ULP_FTZ_TRUE;
    if constexpr (std::is_same_v<Algorithm, AscendC::DivAlgo>) {
        keeps = algorithm >= Algorithm::PRECISION_0ULP_FTZ_FALSE;
    }
    if constexpr (std::is_same_v<Algorithm, AscendC::SqrtAlgo> || std::is_same_v<Algorithm, AscendC::RsqrtAlgo>) {
        if (algorithm == Algorithm::FAST_INVERSE || algorithm == Algorithm::PRECISION_0ULP_FTZ_FALSE) {
            return isa::kKeepSubnormals | isa::kFastInverse;
        }
    }
    return keeps ? isa::kKeepSubnormals : 0;
}

}  // namespace ascsim::api

namespace AscendC {

#define ASCSIM_CONFIGURED(Name, kDefault, RepeatParams, parameters, operands)                                        \
    struct Name##Config {                                                                                            \
        Name##Algo algo = Name##Algo::INTRINSIC;                                                                     \
    };                                                                                                               \
    inline constexpr Name##Config kDefault{};                                                                        \
    template <typename T, const Name##Config& kConfig = kDefault>                                                    \
    void Name(ASCSIM_UNWRAP parameters, std::int32_t count) {                                                        \
        ascsim::api::issue_vector(                                                                                   \
            {ascsim::isa::k##Name, {ASCSIM_UNWRAP operands}, 0, ascsim::api::algorithm_flags(kConfig.algo)}, count); \
    }                                                                                                                \
    template <typename T, bool kSetMask = true, const Name##Config& kConfig = kDefault>                              \
    void Name(ASCSIM_UNWRAP parameters, const ascsim::api::Mask& mask, std::uint8_t repeats,                         \
              const RepeatParams& strides) {                                                                         \
        ascsim::api::issue_vector(                                                                                   \
            {ascsim::isa::k##Name, {ASCSIM_UNWRAP operands}, 0, ascsim::api::algorithm_flags(kConfig.algo)},         \
            kSetMask ? &mask : nullptr, repeats, strides);                                                           \
    }
#define ASCSIM_FUNCTION(Name, kDefault)                                                                          \
    ASCSIM_CONFIGURED(Name, kDefault, UnaryRepeatParams, (const LocalTensor<T>& dst, const LocalTensor<T>& src), \
                      (dst.operand(), src.operand()))
ASCSIM_FUNCTION(Exp, DEFAULT_EXP_CONFIG)
ASCSIM_FUNCTION(Ln, DEFAULT_LN_CONFIG)
ASCSIM_FUNCTION(Sqrt, DEFAULT_SQRT_CONFIG)
ASCSIM_FUNCTION(Rsqrt, DEFAULT_RSQRT_CONFIG)
ASCSIM_FUNCTION(Reciprocal, DEFAULT_RECIPROCAL_CONFIG)
ASCSIM_CONFIGURED(Div, DEFAULT_DIV_CONFIG, BinaryRepeatParams,
                  (const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1),
                  (dst.operand(), src0.operand(), src1.operand()))
#undef ASCSIM_FUNCTION
#undef ASCSIM_CONFIGURED

}  // namespace AscendC
