// The norms whose statistics or weights run across rows: BatchNorm, GroupNorm and LayerNormGradBeta.
#pragma once

#include "lib/data_common/rows.h"
#include "lib/normalization/moments.h"
#include "lib/normalization/norm_tiling.h"

#pragma ascsim on_demand BatchNorm GroupNorm LayerNormGradBeta

namespace ascsim::lib {

// A block of floats for each element.
template <typename T>
Floats spread_to_blocks(Scratch& scratch, const AscendC::LocalTensor<T>& src, std::uint32_t count) {
    const Floats values = float_row(scratch, src, count);
    const Floats blocks = scratch.take(pad_to(count, 8) * kBlockFloats);
    for (std::uint32_t done = 0; done < count; done += 255 * 8) {
        AscendC::Brcb(blocks[done * kBlockFloats], values[done],
                      static_cast<std::uint8_t>(smaller(255, divide_up(count - done, 8))), {1, 8});
    }
    vector_fence();
    return blocks;
}

// y = y * scale + shift, each with a block per row.
inline void scale_rows(const Floats& y, const Floats& scale, const Floats& shift, std::uint32_t rows,
                       std::uint32_t width) {
    for (std::uint32_t first = 0; first < rows; first += kRowBatch) {
        const RowOperand part = RowOperand::matrix(y[first * width], width);
        const std::uint32_t some = smaller(kRowBatch, rows - first);
        combine_rows<RowOp::Mul>(part, part, RowOperand::per_row(scale[first * kBlockFloats]), some, width);
        combine_rows<RowOp::Add>(part, part, RowOperand::per_row(shift[first * kBlockFloats]), some, width);
    }
}

template <typename T>
void store_floats(const FloatOps& v, const AscendC::LocalTensor<T>& dst, const Floats& values, float factor = 1.0F) {
    const Floats y = FloatOps::result_for(dst, values);
    v.muls(values, values, factor);
    if constexpr (std::is_same_v<T, float>) {
        v.muls(y, values, 1.0F);
    }
    v.narrow(dst, y);
}

}  // namespace ascsim::lib

namespace AscendC {

// Normalises each column of [B, S * H]. Gamma and beta have an element per row.
template <typename T, bool isReuseSource = false, bool isBasicBlock = false>
void BatchNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& src, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               const LocalTensor<std::uint8_t>& tmp, ascsim::api::ScalarOf<T> epsilon, const BatchNormTiling& tiling) {
    using namespace ascsim::lib;
    const std::uint32_t rows = tiling.originalBLength, width = tiling.meanVarSize;
    check_row_shape("BatchNorm", width, width, sizeof(T));
    check_call("BatchNorm", kOverlapAllowed,
               {as_result("dst", dst, rows * width), as_result("the mean", mean, width),
                as_result("the variance", variance, width), as_source("src", src, rows * width),
                as_source("gamma", gamma, rows), as_source("beta", beta, rows), as_temporary(tmp)});
    if constexpr (isBasicBlock) {
        check_basic_rows("BatchNorm", rows, width);
    }
    Scratch scratch("BatchNorm", tmp);
    const Floats scale = spread_to_blocks(scratch, gamma, rows);
    const Floats shift = spread_to_blocks(scratch, beta, rows);
    const std::uint32_t step = smaller(width, scratch.fit(3 * sizeof(float), 16));
    const Floats centre = scratch.take(step), spread = scratch.take(step), work = scratch.take(step);
    for (std::uint32_t column = 0; column < width; column += step) {
        const FloatOps v{smaller(step, width - column)};
        const auto row_of = [&](std::uint32_t row) { return v.widen(src[row * width + column], work); };
        v.fill(centre, 0.0F);
        v.fill(spread, 0.0F);
        for (std::uint32_t row = 0; row < rows; ++row) {
            v.add(centre, centre, row_of(row));
        }
        store_floats(v, mean[column], centre, 1.0F / static_cast<float>(rows));
        for (std::uint32_t row = 0; row < rows; ++row) {
            v.sub(work, row_of(row), centre);
            v.mul(work, work, work);
            v.add(spread, spread, work);
        }
        store_floats(v, variance[column], spread, 1.0F / static_cast<float>(rows));
        v.adds(spread, spread, static_cast<float>(epsilon));
        v.sqrt(spread, spread);
        for (std::uint32_t row = 0; row < rows; ++row) {
            const Floats y = FloatOps::result_for(dst[row * width + column], work);
            v.sub(y, row_of(row), centre);
            v.div(y, y, spread);
            scale_rows(y, scale[row * kBlockFloats], shift[row * kBlockFloats], 1, v.count);
            v.narrow(dst[row * width + column], y);
        }
    }
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false>
void BatchNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& src, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               ascsim::api::ScalarOf<T> epsilon, const BatchNormTiling& tiling) {
    BatchNorm<T, isReuseSource, isBasicBlock>(dst, mean, variance, src, gamma, beta, ascsim::lib::stack_bytes(),
                                              epsilon, tiling);
}

// Normalises each group of channels of [N, C, H, W], each channel padded to whole blocks. Gamma and beta have an
// element per channel.
template <typename T, bool isReuseSource = false>
void GroupNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& src, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               const LocalTensor<std::uint8_t>& tmp, ascsim::api::ScalarOf<T> epsilon, const GroupNormTiling& tiling) {
    using namespace ascsim::lib;
    if (tiling.g == 0 || tiling.c % tiling.g != 0) {
        ascsim::port::fail(ascsim::isa::Rule::Parameter, "choose a groupNum that divides C",
                           "GroupNorm is given %u channels in %u groups", tiling.c, tiling.g);
    }
    constexpr bool kWiden = !std::is_same_v<T, float>;
    const std::uint32_t channels = tiling.c / tiling.g, plane = pad_to(tiling.hw, 32 / sizeof(T));
    const std::uint32_t width = channels * plane;
    check_row_shape("GroupNorm", width, width, sizeof(T));
    const std::uint32_t groups = tiling.n * tiling.g;
    check_call("GroupNorm", kOverlapAllowed,
               {as_result("dst", dst, groups * width), as_result("the mean", mean, groups),
                as_result("the variance", variance, groups), as_source("src", src, groups * width),
                as_source("gamma", gamma, tiling.c), as_source("beta", beta, tiling.c), as_temporary(tmp)});
    Scratch scratch("GroupNorm", tmp);
    const Floats scale = spread_to_blocks(scratch, gamma, tiling.c);
    const Floats shift = spread_to_blocks(scratch, beta, tiling.c);
    RowBatch batch(scratch, groups, {width, kWiden ? 2 : 1});
    const Floats work = batch.take_matrix(scratch);
    const Floats spare = batch.take_matrix(scratch, kWiden);
    while (batch.next()) {
        const Floats y = FloatOps::result_for(dst[batch.offset()], spare);
        const auto mean_of = [&](const Floats& x) -> const Floats& {
            if (plane != tiling.hw) {
                ascsim::vector_data::fill_columns<float>({x, plane}, batch.rows() * channels, tiling.hw,
                                                         plane - tiling.hw, 0.0F);
                vector_fence();
            }
            const Floats& sums = batch.reduce<RowOp::Add>(x, width);
            batch.each().muls(sums, sums, 1.0F / static_cast<float>(channels * tiling.hw));
            return sums;
        };
        const Floats x = batch.all().widen(src[batch.offset()], spare);
        // The source's padding is not ours to clear.
        const bool copies = !kWiden && plane != tiling.hw;
        if (copies) {
            batch.all().muls(work, x, 1.0F);
        }
        const Floats& means = mean_of(copies ? work : x);
        batch.store(mean, means, true);
        batch.by_row<RowOp::Sub>(y, x, means);
        batch.all().mul(work, y, y);
        const Floats& values = mean_of(work);
        batch.store(variance, values, true);
        batch.inverse_root(values, static_cast<float>(epsilon));
        batch.by_row<RowOp::Mul>(y, y, values);
        for (std::uint32_t row = 0; row < batch.rows(); ++row) {
            const std::uint32_t at = (batch.first() + row) % tiling.g * channels * kBlockFloats;
            scale_rows(y[row * width], scale[at], shift[at], channels, plane);
        }
        batch.all().narrow(dst[batch.offset()], y);
    }
}

template <typename T, bool isReuseSource = false>
void GroupNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& src, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               ascsim::api::ScalarOf<T> epsilon, const GroupNormTiling& tiling) {
    GroupNorm(dst, mean, variance, src, gamma, beta, ascsim::lib::stack_bytes(), epsilon, tiling);
}

// The column sums of dy * normalised, and of dy.
template <typename T, bool isReuseSource = false>
void LayerNormGradBeta(const LocalTensor<T>& dgamma, const LocalTensor<T>& dbeta, const LocalTensor<T>& normalised,
                       const LocalTensor<T>& dy, const LocalTensor<std::uint8_t>& tmp,
                       const LayerNormGradBetaTiling& tiling) {
    using namespace ascsim::lib;
    const std::uint32_t width = tiling.hLength;
    check_row_shape("LayerNormGradBeta", tiling.originalHLength, width, sizeof(T));
    const std::uint32_t count = tiling.bLength * tiling.sLength * width;
    check_call("LayerNormGradBeta", kOverlapAllowed,
               {as_result("outputPdGamma", dgamma, width), as_result("outputPdBeta", dbeta, width),
                as_source("resForGamma", normalised, count), as_source("inputDy", dy, count), as_temporary(tmp)});
    Scratch scratch("LayerNormGradBeta", tmp);
    const std::uint32_t step = smaller(width, scratch.fit(4 * sizeof(float), 16));
    const Floats products = scratch.take(step), sums = scratch.take(step), work = scratch.take(step),
                 spare = scratch.take(step);
    for (std::uint32_t column = 0; column < width; column += step) {
        const FloatOps v{smaller(step, width - column)};
        v.fill(products, 0.0F);
        v.fill(sums, 0.0F);
        for (std::uint32_t row = 0; row < tiling.bLength * tiling.sLength; ++row) {
            const Floats slope = v.widen(dy[row * width + column], spare);
            v.add(sums, sums, slope);
            v.mul(work, slope, v.widen(normalised[row * width + column], work));
            v.add(products, products, work);
        }
        store_floats(v, dgamma[column], products);
        store_floats(v, dbeta[column], sums);
    }
}

template <typename T, bool isReuseSource = false>
void LayerNormGradBeta(const LocalTensor<T>& dgamma, const LocalTensor<T>& dbeta, const LocalTensor<T>& normalised,
                       const LocalTensor<T>& dy, const LayerNormGradBetaTiling& tiling) {
    LayerNormGradBeta(dgamma, dbeta, normalised, dy, ascsim::lib::stack_bytes(), tiling);
}

}  // namespace AscendC
