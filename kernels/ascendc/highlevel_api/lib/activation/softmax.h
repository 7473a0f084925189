// SoftMax along the rows of a matrix. It computes in float.
#pragma once

#include "lib/activation/softmax_tiling.h"
#include "lib/common/rows.h"

#pragma ascsim on_demand SoftMax SoftMaxShapeInfo SoftmaxConfig SoftmaxMode SOFTMAX_DEFAULT_CFG

namespace AscendC {

enum class SoftmaxMode : std::uint8_t { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };
struct SoftmaxConfig {
    bool isCheckTiling = true;
    std::uint32_t oriSrcM = 0;
    std::uint32_t oriSrcK = 0;
    SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL;
};
inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG{};

struct SoftMaxShapeInfo {
    std::uint32_t srcM = 0;
    std::uint32_t srcK = 0;
    std::uint32_t oriSrcM = 0;
    std::uint32_t oriSrcK = 0;
};

}  // namespace AscendC

namespace ascsim::lib {

// The shape of a call, from the first of its three sources that has one.
inline AscendC::SoftMaxShapeInfo softmax_shape(const AscendC::SoftmaxConfig& config, AscendC::SoftMaxShapeInfo shape,
                                               const SoftMaxTiling& tiling, std::uint32_t element_bytes) {
    if (config.oriSrcM != 0 && config.oriSrcK != 0) {
        return {config.oriSrcM, pad_to(config.oriSrcK, 32 / element_bytes), config.oriSrcM, config.oriSrcK};
    }
    if (shape.srcM == 0 || shape.srcK == 0) {
        return {tiling.srcM, tiling.srcK, tiling.srcM, tiling.srcK};
    }
    shape.oriSrcK = shape.oriSrcK != 0 ? shape.oriSrcK : shape.srcK;
    return shape;
}

// `sums` and `maxima` may be null.
template <bool kNz, typename T, typename U>
void softmax(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>* sums,
             const AscendC::LocalTensor<U>* maxima, const AscendC::LocalTensor<T>& src, const TmpBytes& tmp,
             const AscendC::SoftMaxShapeInfo& shape, AscendC::SoftmaxMode mode) {
    static_assert(kIsReal<T>, "[unsupported] SoftMax takes half or float; Cast the tensor first");
    if constexpr (kNz) {
        port::not_modelled("SoftMax on the NZ format");
    }
    const std::uint32_t pitch = shape.srcK;
    check_row_shape("SoftMax", shape.oriSrcK, pitch, sizeof(T));
    Scratch scratch("SoftMax", tmp);
    const std::uint32_t widened = std::is_same_v<T, float> ? 0 : pitch;
    const std::uint32_t batch =
        smaller(smaller(shape.srcM, kRowBatch),
                scratch.fit(RowStatistic::kBytesPerRow + widened * sizeof(float), 1, RowStatistic::kFixedBytes));
    RowStatistic statistic(scratch, batch);
    const Floats spare = scratch.take(batch * widened);
    for (std::uint32_t first = 0; first < shape.srcM; first += batch) {
        const std::uint32_t rows = smaller(batch, shape.srcM - first);
        const auto store = [&](const AscendC::LocalTensor<U>* to) {
            if (to != nullptr && mode == AscendC::SoftmaxMode::SOFTMAX_NORMAL) {
                statistic.store_blocks((*to)[first * 32 / sizeof(U)]);
            } else if (to != nullptr) {
                statistic.store_packed((*to)[first]);
            }
        };
        const FloatOps all{rows * pitch};
        const Floats x = all.widen(src[first * pitch], spare);
        const Floats y = FloatOps::result_for(dst[first * pitch], spare);
        const RowOperand result = RowOperand::matrix(y, pitch);
        statistic.reduce<RowOp::Max>(x, rows, shape.oriSrcK, pitch);
        store(maxima);
        combine_rows<RowOp::Sub>(result, RowOperand::matrix(x, pitch), statistic.operand(), rows, pitch);
        all.exp(y, y);
        statistic.reduce<RowOp::Add>(y, rows, shape.oriSrcK, pitch);
        store(sums);
        combine_rows<RowOp::Div>(result, result, statistic.operand(), rows, pitch);
        all.narrow(dst[first * pitch], y);
    }
}

}  // namespace ascsim::lib

namespace AscendC {

// The sums and maxima are of type T, or float beside half.
template <typename T, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, typename U>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<U>& sums, const LocalTensor<U>& maxima,
             const LocalTensor<T>& src, const LocalTensor<std::uint8_t>& tmp, const SoftMaxTiling& tiling,
             const SoftMaxShapeInfo& shape = {}) {
    ascsim::lib::softmax<isDataFormatNZ>(dst, &sums, &maxima, src, tmp,
                                         ascsim::lib::softmax_shape(config, shape, tiling, sizeof(T)), config.mode);
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, typename U>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<U>& sums, const LocalTensor<U>& maxima,
             const LocalTensor<T>& src, const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}) {
    SoftMax<T, isReuseSource, isBasicBlock, isDataFormatNZ, config>(dst, sums, maxima, src, ascsim::lib::stack_bytes(),
                                                                    tiling, shape);
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<std::uint8_t>& tmp,
             const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}) {
    ascsim::lib::softmax<false, T, T>(dst, nullptr, nullptr, src, tmp,
                                      ascsim::lib::softmax_shape(config, shape, tiling, sizeof(T)), config.mode);
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SoftMaxTiling& tiling,
             const SoftMaxShapeInfo& shape = {}) {
    SoftMax<T, isReuseSource, isBasicBlock, config>(dst, src, ascsim::lib::stack_bytes(), tiling, shape);
}

}  // namespace AscendC
