// RmsNorm and LayerNorm along the rows of a matrix. They compute in float.
#pragma once

#include "lib/normalization/moments.h"
#include "lib/normalization/norm_tiling.h"

#pragma ascsim on_demand RmsNorm LayerNorm LayerNormConfig LayerNormPara LNCFG_NORM normalize_rows

namespace ascsim::lib {

// y = (x - mean) / sqrt(variance + epsilon) * gamma + beta. Null parts are left out; without a mean it is RmsNorm.
template <typename T, typename Weight, typename Statistic>
struct Normalization {
    const char* call;
    std::uint32_t rows, width, pitch;
    float epsilon;
    const AscendC::LocalTensor<Weight>* gamma = nullptr;
    const AscendC::LocalTensor<Weight>* beta = nullptr;
    const AscendC::LocalTensor<Statistic>* mean = nullptr;
    const AscendC::LocalTensor<Statistic>* variance = nullptr;
    const AscendC::LocalTensor<Statistic>* rstd = nullptr;
};

template <typename T, typename Weight, typename Statistic>
void normalize_rows(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src, const TmpBytes& tmp,
                    const Normalization<T, Weight, Statistic>& job) {
    static_assert(kIsReal<T> || std::is_same_v<T, bfloat16_t>,
                  "[unsupported] the norms take half, bfloat16_t or float; Cast the tensor first");
    constexpr bool kWiden = !std::is_same_v<T, float>;
    check_row_shape(job.call, job.width, job.pitch, sizeof(T));
    Scratch scratch(job.call, tmp);
    const Floats gamma = job.gamma == nullptr ? Floats() : float_row(scratch, *job.gamma, job.width);
    const Floats beta = job.beta == nullptr ? Floats() : float_row(scratch, *job.beta, job.width);
    RowBatch batch(scratch, job.rows, {job.pitch, kWiden ? 2 : 1, 0});
    const Floats squares = batch.take_matrix(scratch);
    const Floats spare = batch.take_matrix(scratch, kWiden);
    while (batch.next()) {
        const Floats x = batch.all().widen(src[batch.offset()], spare);
        const Floats y = FloatOps::result_for(dst[batch.offset()], spare);
        const bool centred = job.mean != nullptr;
        const Floats& values = centred ? centre_rows(batch, y, x, squares, job.width, *job.mean)
                                       : mean_squares(batch, x, squares, job.width);
        if (job.variance != nullptr) {
            batch.store(*job.variance, values, true);
        }
        batch.inverse_root(values, job.epsilon);
        if (job.rstd != nullptr) {
            batch.store(*job.rstd, values, true);
        }
        batch.by_row<RowOp::Mul>(y, centred ? y : x, values);
        if (job.gamma != nullptr) {
            batch.by_column<RowOp::Mul>(y, y, gamma, job.width);
        }
        if (job.beta != nullptr) {
            batch.by_column<RowOp::Add>(y, y, beta, job.width);
        }
        batch.all().narrow(dst[batch.offset()], y);
    }
}

}  // namespace ascsim::lib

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
    ascsim::lib::normalize_rows<T, T, float>(dst, src, tmp,
                                             {"RmsNorm", tiling.bLength * tiling.sLength, tiling.originalHLength,
                                              tiling.hLength, static_cast<float>(epsilon), &gamma});
}

template <typename T, bool isBasicBlock = false>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,
             ascsim::api::ScalarOf<T> epsilon, const RmsNormTiling& tiling) {
    RmsNorm(dst, src, gamma, ascsim::lib::stack_bytes(), epsilon, tiling);
}

// On [B, S, H], giving the mean and the variance.
template <typename T, bool isReuseSource = false>
void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& src, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               const LocalTensor<std::uint8_t>& tmp, ascsim::api::ScalarOf<T> epsilon, const LayerNormTiling& tiling) {
    ascsim::lib::normalize_rows<T, T, T>(
        dst, src, tmp,
        {"LayerNorm", tiling.bLength * tiling.sLength, tiling.originalHLength, tiling.hLength,
         static_cast<float>(epsilon), &gamma, &beta, &mean, &variance});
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
        {"LayerNorm", shape.aLength, shape.rLength, shape.rLengthWithPadding, epsilon,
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
