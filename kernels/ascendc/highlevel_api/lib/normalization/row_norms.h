// Normalize, DeepNorm and the gradient of LayerNorm, along the rows of a matrix. They compute in float.
#pragma once

#include "lib/common/reduce_pattern.h"
#include "lib/normalization/moments.h"
#include "lib/normalization/norm_tiling.h"
#include "lib/normalization/normalization.h"

#pragma ascsim on_demand Normalize NormalizeConfig NormalizePara NLCFG_* DeepNorm LayerNormGrad LayerNormGradShapeInfo

namespace AscendC {

struct NormalizeConfig {
    ReducePattern reducePattern = ReducePattern::AR;
    std::int32_t aLength = -1;
    bool isNoBeta = false;
    bool isNoGamma = false;
    bool isOnlyOutput = false;
};
inline constexpr NormalizeConfig NLCFG_NORM{};
inline constexpr NormalizeConfig NLCFG_NOBETA{ReducePattern::AR, -1, true, false};
inline constexpr NormalizeConfig NLCFG_NOGAMMA{ReducePattern::AR, -1, false, true};
inline constexpr NormalizeConfig NLCFG_NOOPT{ReducePattern::AR, -1, true, true};

struct NormalizePara {
    std::uint32_t aLength = 0;
    std::uint32_t rLength = 0;
    std::uint32_t rLengthWithPadding = 0;
};

struct LayerNormGradShapeInfo {
    DataFormat dataFormat = DataFormat::ND;
};

// LayerNorm with a known mean and variance.
template <typename U, typename T, bool isReuseSource = false, const NormalizeConfig& config = NLCFG_NORM>
void Normalize(const LocalTensor<T>& dst, const LocalTensor<float>& rstd, const LocalTensor<float>& mean,
               const LocalTensor<float>& variance, const LocalTensor<T>& src, const LocalTensor<U>& gamma,
               const LocalTensor<U>& beta, const LocalTensor<std::uint8_t>& tmp, float epsilon,
               const NormalizePara& shape) {
    using namespace ascsim::lib;
    static_assert(config.reducePattern == ReducePattern::AR,
                  "[parameter] Normalize reduces the last axis; use ReducePattern::AR");
    normalize_rows<T, U, float, true>(
        dst, src, tmp,
        {"Normalize", kOperandsApart, shape.aLength, shape.rLength, shape.rLengthWithPadding, epsilon,
         config.isNoGamma ? nullptr : &gamma, config.isNoBeta ? nullptr : &beta, &mean, &variance,
         config.isOnlyOutput ? nullptr : &rstd});
}

template <typename U, typename T, bool isReuseSource = false, const NormalizeConfig& config = NLCFG_NORM>
void Normalize(const LocalTensor<T>& dst, const LocalTensor<float>& rstd, const LocalTensor<float>& mean,
               const LocalTensor<float>& variance, const LocalTensor<T>& src, const LocalTensor<U>& gamma,
               const LocalTensor<U>& beta, float epsilon, const NormalizePara& shape) {
    Normalize<U, T, isReuseSource, config>(dst, rstd, mean, variance, src, gamma, beta, ascsim::lib::stack_bytes(),
                                           epsilon, shape);
}

// LayerNorm of alpha * src + sublayer. The reference calls the third result rstd, but the vendor's example checks
// it as the variance.
template <typename T, bool isReuseSrc = false, bool isBasicBlock = false>
void DeepNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
              const LocalTensor<T>& src, const LocalTensor<T>& sublayer, const LocalTensor<T>& beta,
              const LocalTensor<T>& gamma, const LocalTensor<std::uint8_t>& tmp, ascsim::api::ScalarOf<T> alpha,
              ascsim::api::ScalarOf<T> epsilon, const DeepNormTiling& tiling) {
    using namespace ascsim::lib;
    constexpr bool kWiden = !std::is_same_v<T, float>;
    const std::uint32_t width = tiling.originalHLength;
    check_row_shape("DeepNorm", width, tiling.hLength, sizeof(T));
    const std::uint32_t rows = tiling.bLength * tiling.sLength, count = rows * tiling.hLength;
    check_call("DeepNorm", isReuseSrc ? kOverlapAllowed : kOperandsApart,
               {as_result("dst", dst, count), as_source("src", src, count), as_temporary(tmp)});
    if constexpr (isBasicBlock) {
        check_basic_rows("DeepNorm", rows, tiling.hLength);
    }
    Scratch scratch("DeepNorm", tmp);
    const Floats scale = float_row(scratch, gamma, width);
    const Floats shift = float_row(scratch, beta, width);
    RowBatch batch(scratch, rows, {tiling.hLength, kWiden ? 2 : 1});
    const Floats work = batch.take_matrix(scratch);
    const Floats spare = batch.take_matrix(scratch, kWiden);
    while (batch.next()) {
        const FloatOps all = batch.all();
        const Floats y = FloatOps::result_for(dst[batch.offset()], spare);
        all.muls(work, all.widen(src[batch.offset()], work), static_cast<float>(alpha));
        all.add(y, work, all.widen(sublayer[batch.offset()], spare));
        const Floats& values = centre_rows(batch, y, y, work, width, mean);
        batch.store(variance, values, true);
        batch.inverse_root(values, static_cast<float>(epsilon));
        batch.by_row<RowOp::Mul>(y, y, values);
        batch.by_column<RowOp::Mul>(y, y, scale, width);
        batch.by_column<RowOp::Add>(y, y, shift, width);
        all.narrow(dst[batch.offset()], y);
    }
}

template <typename T, bool isReuseSrc = false, bool isBasicBlock = false>
void DeepNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
              const LocalTensor<T>& src, const LocalTensor<T>& sublayer, const LocalTensor<T>& beta,
              const LocalTensor<T>& gamma, ascsim::api::ScalarOf<T> alpha, ascsim::api::ScalarOf<T> epsilon,
              const DeepNormTiling& tiling) {
    DeepNorm<T, isReuseSrc, isBasicBlock>(dst, mean, variance, src, sublayer, beta, gamma, ascsim::lib::stack_bytes(),
                                          alpha, epsilon, tiling);
}

// With n the normalised x, g = dy * gamma and E a row's mean: dx = rstd (g - E[g] - (n - E[n]) E[g n]).
template <typename T, bool isReuseSource = false>
void LayerNormGrad(const LocalTensor<T>& dx, const LocalTensor<T>& normalised, const LocalTensor<T>& dy,
                   const LocalTensor<T>& x, const LocalTensor<T>& variance, const LocalTensor<T>& mean,
                   const LocalTensor<T>& gamma, const LocalTensor<std::uint8_t>& tmp, ascsim::api::ScalarOf<T> epsilon,
                   const LayerNormGradTiling& tiling, const LayerNormGradShapeInfo& shape = {}) {
    using namespace ascsim::lib;
    if (shape.dataFormat != DataFormat::ND) {
        ascsim::port::fail(ascsim::isa::Rule::Parameter, "use DataFormat::ND", "LayerNormGrad is given format %d",
                           static_cast<int>(shape.dataFormat));
    }
    const std::uint32_t width = tiling.originalHLength;
    check_row_shape("LayerNormGrad", width, tiling.hLength, sizeof(T));
    const std::uint32_t rows = tiling.bLength * tiling.sLength, count = rows * tiling.hLength;
    check_call(
        "LayerNormGrad", kOverlapAllowed,
        {as_result("outputPdX", dx, count), as_result("resForGamma", normalised, count),
         as_source("inputDy", dy, count), as_source("inputX", x, count), as_source("the variance", variance, rows),
         as_source("the mean", mean, rows), as_source("gamma", gamma, width), as_temporary(tmp)});
    Scratch scratch("LayerNormGrad", tmp);
    const Floats scale = float_row(scratch, gamma, width);
    RowBatch batch(scratch, rows, {tiling.hLength, 3});
    const Floats n = batch.take_matrix(scratch), g = batch.take_matrix(scratch), work = batch.take_matrix(scratch);
    const Floats rstd = batch.take_values(scratch), values = batch.take_values(scratch);
    while (batch.next()) {
        const FloatOps all = batch.all();
        batch.load(values, mean, true);
        batch.load(rstd, variance, true);
        batch.inverse_root(rstd, static_cast<float>(epsilon));
        batch.by_row<RowOp::Sub>(n, all.widen(x[batch.offset()], n), values);
        all.muls(g, all.widen(dy[batch.offset()], g), 1.0F);
        batch.by_column<RowOp::Mul>(g, g, scale, width);
        const Floats shown = FloatOps::result_for(normalised[batch.offset()], n);
        batch.by_row<RowOp::Mul>(shown, n, rstd);
        all.narrow(normalised[batch.offset()], shown);
        all.mul(work, g, shown);
        batch.each().muls(values, row_means(batch, work, width), 1.0F);
        batch.by_row<RowOp::Sub>(work, shown, row_means(batch, shown, width));
        batch.by_row<RowOp::Mul>(work, work, values);
        batch.by_row<RowOp::Sub>(g, g, row_means(batch, g, width));
        all.sub(g, g, work);
        const Floats y = FloatOps::result_for(dx[batch.offset()], g);
        batch.by_row<RowOp::Mul>(y, g, rstd);
        all.narrow(dx[batch.offset()], y);
    }
}

template <typename T, bool isReuseSource = false>
void LayerNormGrad(const LocalTensor<T>& dx, const LocalTensor<T>& normalised, const LocalTensor<T>& dy,
                   const LocalTensor<T>& x, const LocalTensor<T>& variance, const LocalTensor<T>& mean,
                   const LocalTensor<T>& gamma, ascsim::api::ScalarOf<T> epsilon, const LayerNormGradTiling& tiling,
                   const LayerNormGradShapeInfo& shape = {}) {
    LayerNormGrad(dx, normalised, dy, x, variance, mean, gamma, ascsim::lib::stack_bytes(), epsilon, tiling, shape);
}

}  // namespace AscendC
