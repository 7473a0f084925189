// SoftMax and LogSoftMax along the rows of a matrix, and the steps that the flash forms share with them.
#pragma once

#include "lib/activation/softmax_scores.h"

#pragma ascsim on_demand SoftMax LogSoftMax SoftmaxResult

namespace ascsim::lib {

enum class SoftmaxResult : std::uint8_t { Exponentials, Shares, Logarithms };

// Null tensors are left out. Without `old_maxima` nothing is carried, and the fields after it are unused.
template <typename T, typename U>
struct SoftmaxJob {
    const char* call;
    SoftmaxResult result;
    AscendC::SoftmaxConfig config;
    const AscendC::LocalTensor<U>* sums = nullptr;
    const AscendC::LocalTensor<U>* maxima = nullptr;
    const AscendC::LocalTensor<U>* old_maxima = nullptr;
    const AscendC::LocalTensor<U>* old_sums = nullptr;
    const AscendC::LocalTensor<T>* rescale = nullptr;
    const AscendC::LocalTensor<U>* own_maxima = nullptr;
};

template <bool kNz, typename T, typename U>
void softmax(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src, const TmpBytes& tmp,
             const SoftMaxTiling& tiling, const AscendC::SoftMaxShapeInfo& shape, const SoftmaxJob<T, U>& job) {
    using Batch = ScoreBatch<T, kNz>;
    const bool update = job.old_maxima != nullptr;
    const bool packed = job.config.mode != AscendC::SoftmaxMode::SOFTMAX_NORMAL;
    Scratch scratch(job.call, tmp);
    Batch batch(scratch, softmax_shape<kNz>(job.call, shape, src, tiling, job.config), Batch::kWidens, update ? 2 : 0);
    const Floats spare = batch.take_matrix(scratch, Batch::kWidens);
    const Floats rescale = update ? batch.take_values(scratch) : Floats();
    const Floats carried = update ? batch.take_values(scratch) : Floats();
    const auto store = [&](const auto* to, const Floats& values) {
        if (to != nullptr) {
            batch.store(*to, values, packed);
        }
    };
    while (batch.next()) {
        const FloatOps each = batch.each();
        const Strips x = batch.read(src, spare);
        const Strips y = batch.result_for(dst, spare);
        const Floats& maxima = batch.template reduce_rows<RowOp::Max>(x);
        if (update) {
            batch.load(rescale, *job.old_maxima, packed);
            batch.load(carried, *job.old_sums, packed);
            store(job.own_maxima, maxima);
            each.max(maxima, maxima, rescale);
            each.sub(rescale, rescale, maxima);
            each.exp(rescale, rescale);
            each.mul(carried, carried, rescale);
        }
        store(job.maxima, maxima);
        batch.exponentials(y, x, maxima);
        const Floats& sums = batch.template reduce_rows<RowOp::Add>(y);
        if (update) {
            each.add(sums, sums, carried);
            if (job.result == SoftmaxResult::Shares) {
                each.div(rescale, carried, sums);
            }
            store(job.rescale, rescale);
        }
        store(job.sums, sums);
        if (job.result != SoftmaxResult::Exponentials) {
            batch.template with_row_values<RowOp::Div>(y, y, sums);
        }
        if (job.result == SoftmaxResult::Logarithms) {
            batch.each_strip([&](const FloatOps& v, std::uint32_t strip) {
                v.ln(y[strip], y[strip]);
                v.muls(y[strip], y[strip], 0.434294482F);
            });
        }
        batch.write(dst, y);
    }
}

}  // namespace ascsim::lib

namespace AscendC {

// The sums and maxima are of type T, or float beside half. A program may then name either type first.
template <typename = void, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, typename T, typename U>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<U>& sums, const LocalTensor<U>& maxima,
             const LocalTensor<T>& src, const LocalTensor<std::uint8_t>& tmp, const SoftMaxTiling& tiling,
             const SoftMaxShapeInfo& shape = {}) {
    ascsim::lib::softmax<isDataFormatNZ, T, U>(dst, src, tmp, tiling, shape,
                                               {"SoftMax", ascsim::lib::SoftmaxResult::Shares, config, &sums, &maxima});
}

template <typename = void, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, typename T, typename U>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<U>& sums, const LocalTensor<U>& maxima,
             const LocalTensor<T>& src, const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}) {
    SoftMax<T, isReuseSource, isBasicBlock, isDataFormatNZ, config>(dst, sums, maxima, src, ascsim::lib::stack_bytes(),
                                                                    tiling, shape);
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<std::uint8_t>& tmp,
             const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}) {
    ascsim::lib::softmax<false, T, T>(dst, src, tmp, tiling, shape,
                                      {"SoftMax", ascsim::lib::SoftmaxResult::Shares, config});
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SoftMaxTiling& tiling,
             const SoftMaxShapeInfo& shape = {}) {
    SoftMax<T, isReuseSource, isBasicBlock, config>(dst, src, ascsim::lib::stack_bytes(), tiling, shape);
}

// The logarithm is to base 10, as the reference defines it.
template <typename T, bool isReuseSource = false, bool isDataFormatNZ = false>
void LogSoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& sums, const LocalTensor<T>& maxima,
                const LocalTensor<T>& src, const LocalTensor<std::uint8_t>& tmp, const LogSoftMaxTiling& tiling,
                const SoftMaxShapeInfo& shape = {}) {
    ascsim::lib::softmax<isDataFormatNZ, T, T>(
        dst, src, tmp, tiling, shape, {"LogSoftMax", ascsim::lib::SoftmaxResult::Logarithms, {}, &sums, &maxima});
}

}  // namespace AscendC
