// SoftmaxFlashV3: a flash SoftMax that shifts its scores by their means, to keep them within half's range.
#pragma once

#include "lib/activation/softmax_scores.h"

#pragma ascsim on_demand SoftmaxFlashV3 SoftMaxParams

namespace AscendC {

struct SoftMaxParams {
    std::uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
    std::uint32_t loopCnt = 1;
    std::uint32_t splitMeanCnt = 8;
    float alpha = 0.9375F;
};

}  // namespace AscendC

namespace ascsim::lib {

// y = x - gain (row mean - local mean) in each eighth of a row. As the reference has it, local mean j takes the j-th
// of the first eight strips of 64, and the j-th block of every later strip.
inline void shift_eighths(RowBatch& batch, const Floats& y, const Floats& x, const Floats& mean, const Floats& local,
                          std::uint32_t width, float gain) {
    const FloatOps each = batch.each();
    const std::uint32_t eighth = width / 8;
    each.muls(mean, batch.reduce<RowOp::Add>(x, width), 1.0F / static_cast<float>(width));
    for (std::uint32_t part = 0; part < 8; ++part) {
        each.muls(local, batch.reduce<RowOp::Add>(x[part * kRepeatFloats], kRepeatFloats), 1.0F);
        for (std::uint32_t strip = 8 * kRepeatFloats; strip < width; strip += kRepeatFloats) {
            each.add(local, local, batch.reduce<RowOp::Add>(x[strip + part * kBlockFloats], kBlockFloats));
        }
        each.muls(local, local, 1.0F / static_cast<float>(eighth));
        each.sub(local, mean, local);
        each.muls(local, local, gain);
        combine_rows<RowOp::Sub>(RowOperand::matrix(y[part * eighth], width),
                                 RowOperand::matrix(x[part * eighth], width), RowOperand::per_row(local), batch.rows(),
                                 eighth);
    }
}

}  // namespace ascsim::lib

namespace AscendC {

template <typename T, typename U, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftmaxFlashV3(const LocalTensor<T>& dst, const LocalTensor<U>& means, const LocalTensor<U>& sums,
                    const LocalTensor<U>& maxima, const LocalTensor<T>& src, const LocalTensor<T>& rescale,
                    const LocalTensor<U>& old_means, const LocalTensor<U>& old_sums, const LocalTensor<U>& old_maxima,
                    const LocalTensor<std::uint8_t>& tmp, const SoftMaxTiling& /*tiling*/,
                    const SoftMaxParams& params) {
    using namespace ascsim::lib;
    static_assert(
        std::is_same_v<T, half> && std::is_same_v<U, float> && !isDataFormatNZ,
        "[unsupported] SoftmaxFlashV3 takes half scores in ND format and float statistics; use SoftmaxFlashV2");
    const std::uint32_t width = params.srcK;
    if (width < 512 || width % 64 != 0 || params.splitMeanCnt != 8 || (isUpdate && params.loopCnt == 0)) {
        ascsim::port::fail(ascsim::isa::Rule::Parameter,
                           "use a multiple of 64 from 512 for srcK, 8 for splitMeanCnt, and a loopCnt from 1",
                           "SoftmaxFlashV3 is given srcK %u, splitMeanCnt %u and loopCnt %u", width,
                           params.splitMeanCnt, params.loopCnt);
    }
    const std::uint32_t count = params.srcM * width, values = statistic_size<U>(params.srcM),
                        carried = isUpdate ? values : 0;
    check_limits("SoftmaxFlashV3", {{"srcM", params.srcM, 8}});
    check_call(
        "SoftmaxFlashV3", kInPlaceAllowed,
        {as_result("dst", dst, count), as_result("the means", means, values), as_result("the sums", sums, values),
         as_result("the maxima", maxima, values),
         as_result("expMax", rescale, isUpdate ? statistic_size<T>(params.srcM) : 0), as_source("src", src, count),
         as_source("the old means", old_means, carried), as_source("the old sums", old_sums, carried),
         as_source("the old maxima", old_maxima, carried), as_temporary(tmp)});
    const float gain = params.alpha / (1 - params.alpha);
    Scratch scratch("SoftmaxFlashV3", tmp);
    RowBatch batch(scratch, params.srcM, {width, 2});
    const Floats x = batch.take_matrix(scratch), y = batch.take_matrix(scratch);
    const Floats own = batch.take_values(scratch), old = batch.take_values(scratch), work = batch.take_values(scratch);
    while (batch.next()) {
        const FloatOps each = batch.each();
        shift_eighths(batch, y, batch.all().widen(src[batch.offset()], x), own, work, width, gain);
        const Floats& most = batch.reduce<RowOp::Max>(y, width);
        if constexpr (isUpdate) {
            // Both maxima move to the new running mean.
            batch.load(old, old_means, false);
            each.muls(work, old, static_cast<float>(params.loopCnt - 1));
            each.add(work, work, own);
            each.muls(work, work, 1.0F / static_cast<float>(params.loopCnt));
            batch.store(means, work, false);
            for (const Floats* shift : {&own, &old}) {
                each.sub(*shift, *shift, work);
                each.muls(*shift, *shift, gain);
            }
            batch.load(work, old_maxima, false);
            each.add(old, old, work);
            each.add(most, most, own);
            each.max(most, most, old);
            batch.store(maxima, most, false);
            each.sub(old, old, most);
            each.exp(old, old);
            batch.store(rescale, old, false);
            each.sub(most, most, own);
        } else {
            batch.store(means, own, false);
            batch.store(maxima, most, false);
        }
        batch.by_row<RowOp::Sub>(y, y, most);
        batch.all().exp(y, y);
        const Floats& total = batch.reduce<RowOp::Add>(y, width);
        if constexpr (isUpdate) {
            batch.load(work, old_sums, false);
            each.mul(work, work, old);
            each.add(total, total, work);
        }
        batch.store(sums, total, false);
        batch.all().narrow(dst[batch.offset()], y);
    }
}

template <typename T, typename U, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftmaxFlashV3(const LocalTensor<T>& dst, const LocalTensor<U>& means, const LocalTensor<U>& sums,
                    const LocalTensor<U>& maxima, const LocalTensor<T>& src, const LocalTensor<T>& rescale,
                    const LocalTensor<U>& old_means, const LocalTensor<U>& old_sums, const LocalTensor<U>& old_maxima,
                    const SoftMaxTiling& tiling, const SoftMaxParams& params) {
    SoftmaxFlashV3<T, U, isUpdate, isReuseSource, isBasicBlock, isDataFormatNZ, config>(
        dst, means, sums, maxima, src, rescale, old_means, old_sums, old_maxima, ascsim::lib::stack_bytes(), tiling,
        params);
}

}  // namespace AscendC
