// RmsNorm and LayerNorm along the rows of a matrix. They compute in float.
#pragma once

#include "lib/common/rows.h"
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
    const std::uint32_t pitch = job.pitch;
    check_row_shape(job.call, job.width, pitch, sizeof(T));
    Scratch scratch(job.call, tmp);
    const auto weights = [&](const AscendC::LocalTensor<Weight>* given) {
        const std::uint32_t room = given == nullptr || std::is_same_v<Weight, float> ? 0 : pitch;
        const Floats spare = scratch.take(room);
        return RowOperand::per_column(given == nullptr ? spare : FloatOps{job.width}.widen(*given, spare));
    };
    const RowOperand gamma = weights(job.gamma);
    const RowOperand beta = weights(job.beta);
    const std::uint32_t widened = std::is_same_v<T, float> ? 0 : pitch;
    const std::uint32_t batch = smaller(
        smaller(job.rows, kRowBatch),
        scratch.fit(RowStatistic::kBytesPerRow + (pitch + widened) * sizeof(float), 1, RowStatistic::kFixedBytes));
    RowStatistic statistic(scratch, batch);
    const Floats squares = scratch.take(batch * pitch);
    const Floats spare = scratch.take(batch * widened);
    const Floats& values = statistic.blocks();

    for (std::uint32_t first = 0; first < job.rows; first += batch) {
        const std::uint32_t rows = smaller(batch, job.rows - first);
        const auto average = [&](const Floats& of) {
            statistic.reduce<RowOp::Add>(of, rows, job.width, pitch);
            statistic.ops().muls(values, values, 1.0F / static_cast<float>(job.width));
        };
        const auto store = [&](const AscendC::LocalTensor<Statistic>* to) {
            if (to != nullptr) {
                statistic.store_packed((*to)[first]);
            }
        };
        const FloatOps all{rows * pitch};
        Floats x = all.widen(src[first * pitch], spare);
        const Floats y = FloatOps::result_for(dst[first * pitch], spare);
        const RowOperand result = RowOperand::matrix(y, pitch);
        if (job.mean != nullptr) {
            average(x);
            store(job.mean);
            combine_rows<RowOp::Sub>(result, RowOperand::matrix(x, pitch), statistic.operand(), rows, pitch);
            x = y;
        }
        all.mul(squares, x, x);
        average(squares);
        store(job.variance);
        const FloatOps each = statistic.ops();
        each.adds(values, values, job.epsilon);
        each.sqrt(values, values);
        // Rsqrt is too coarse on silicon.
        each.fill(statistic.spare(), 1.0F);
        each.div(values, statistic.spare(), values);
        store(job.rstd);
        combine_rows<RowOp::Mul>(result, RowOperand::matrix(x, pitch), statistic.operand(), rows, pitch);
        if (job.gamma != nullptr) {
            combine_rows<RowOp::Mul>(result, result, gamma, rows, job.width);
        }
        if (job.beta != nullptr) {
            combine_rows<RowOp::Add>(result, result, beta, rows, job.width);
        }
        all.narrow(dst[first * pitch], y);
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
