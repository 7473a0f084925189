// RmsNorm and LayerNorm along the rows of a matrix. They compute in float.
#pragma once

#include "lib/normalization/norm_tiling.h"
#include "lib/normalization/normalization.h"

#pragma ascsim on_demand RmsNorm LayerNorm LayerNormConfig LayerNormPara LNCFG_NORM

namespace AscendC {

struct LayerNormConfig {
    bool isNoBeta = false;
    bool isNoGamma = false;
    bool isOnlyOutput = false;
    bool isOutputRstd = true;
};
inline constexpr LayerNormConfig LNCFG_NORM{};

struct LayerNormPara {
    std::uint32_t aLength = 0;
    std::uint32_t rLength = 0;
    std::uint32_t rLengthWithPadding = 0;
};

template <typename T, bool isBasicBlock = false>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,
             const LocalTensor<std::uint8_t>& tmp, ascsim::api::ScalarOf<T> epsilon, const RmsNormTiling& tiling) {
    if constexpr (isBasicBlock) {
        ascsim::lib::check_basic_rows("RmsNorm", tiling.bLength * tiling.sLength, tiling.hLength);
    }
    ascsim::lib::normalize_rows<T, T, float>(
        dst, src, tmp,
        {"RmsNorm", ascsim::api::kOverlapAllowed, tiling.bLength * tiling.sLength, tiling.originalHLength,
         tiling.hLength, static_cast<float>(epsilon), &gamma});
}

template <typename T, bool isBasicBlock = false>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,
             ascsim::api::ScalarOf<T> epsilon, const RmsNormTiling& tiling) {
    RmsNorm<T, isBasicBlock>(dst, src, gamma, ascsim::lib::stack_bytes(), epsilon, tiling);
}

// On [B, S, H], giving the mean and the variance.
template <typename T, bool isReuseSource = false>
void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& src, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               const LocalTensor<std::uint8_t>& tmp, ascsim::api::ScalarOf<T> epsilon, const LayerNormTiling& tiling) {
    ascsim::lib::normalize_rows<T, T, T>(
        dst, src, tmp,
        {"LayerNorm", ascsim::api::kInPlaceAllowed, tiling.bLength * tiling.sLength, tiling.originalHLength,
         tiling.hLength, static_cast<float>(epsilon), &gamma, &beta, &mean, &variance});
}

template <typename T, bool isReuseSource = false>
void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& src, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               ascsim::api::ScalarOf<T> epsilon, const LayerNormTiling& tiling) {
    LayerNorm(dst, mean, variance, src, gamma, beta, ascsim::lib::stack_bytes(), epsilon, tiling);
}

// On [A, R], giving the mean and either the reciprocal standard deviation or the variance.
template <typename U, typename T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM>
void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<float>& mean, const LocalTensor<float>& spread,
               const LocalTensor<T>& src, const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,
               const LocalTensor<std::uint8_t>& tmp, const LayerNormPara& shape,
               const LayerNormSeparateTiling& /*tiling*/) {
    static_assert(!config.isOnlyOutput, "[parameter] LayerNorm always gives all three results; clear isOnlyOutput");
    ascsim::lib::normalize_rows<T, U, float>(
        dst, src, tmp,
        {"LayerNorm", ascsim::api::kOperandsApart, shape.aLength, shape.rLength, shape.rLengthWithPadding, epsilon,
         config.isNoGamma ? nullptr : &gamma, config.isNoBeta ? nullptr : &beta, &mean,
         config.isOutputRstd ? nullptr : &spread, config.isOutputRstd ? &spread : nullptr});
}

template <typename U, typename T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM>
void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<float>& mean, const LocalTensor<float>& spread,
               const LocalTensor<T>& src, const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,
               const LayerNormPara& shape, const LayerNormSeparateTiling& tiling) {
    LayerNorm<U, T, isReuseSource, config>(dst, mean, spread, src, gamma, beta, epsilon, ascsim::lib::stack_bytes(),
                                           shape, tiling);
}

}  // namespace AscendC
