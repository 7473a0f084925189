// SoftMax and LogSoftMax along the rows of a matrix, and the steps that the flash forms share with them.
#pragma once

#include "lib/activation/softmax_registers.h"

#pragma ascsim on_demand SoftMax LogSoftMax run_softmax

namespace ascsim::lib {

template <bool kNz, typename T, typename U>
void softmax_on_tensors(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src, Scratch scratch,
                        const AscendC::SoftMaxShapeInfo& shape, const SoftmaxJob<T, U>& job) {
    using Batch = ScoreBatch<T, kNz>;
    const bool update = job.update(), packed = job.packed();
    Batch batch(scratch, shape, Batch::kWidens, update ? 2 : 0);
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
            carry_maxima(each, maxima, rescale);
        }
        store(job.maxima, maxima);
        batch.exponentials(y, x, maxima);
        const Floats& sums = batch.template reduce_rows<RowOp::Add>(y);
        if (update) {
            carry_sums(each, sums, carried, rescale, job.result);
            store(job.rescale, rescale);
        }
        store(job.sums, sums);
        if (job.result != SoftmaxResult::Exponentials) {
            batch.template with_row_values<RowOp::Div>(y, y, sums);
        }
        if (job.result == SoftmaxResult::Logarithms) {
            batch.each_strip([&](const FloatOps& v, std::uint32_t strip) {
                const Floats shares = y[strip];
                decimal_logarithm(v, shares);
            });
        }
        batch.write(dst, y);
    }
}

template <bool kNz, bool kBasicBlock, typename T, typename U>
void run_softmax(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src, const TmpBytes& tmp,
                 const SoftMaxTiling& tiling, const AscendC::SoftMaxShapeInfo& given, const SoftmaxJob<T, U>& job) {
    const AscendC::SoftMaxShapeInfo shape = softmax_shape<kNz>(job.call, given, src, tiling, job.config);
    const std::uint32_t count = shape.srcM * shape.srcK, values = statistic_size<U>(shape.srcM, job.packed());
    const std::uint32_t carried = job.update() ? values : 0;
    check_call(job.call, job.result == SoftmaxResult::Logarithms ? kAllApart : kInPlaceAllowed,
               {as_result("dst", dst, count), as_result("the sums", job.sums, values),
                as_result("the maxima", job.maxima, values), as_result("outReduceMax", job.own_maxima, carried),
                as_result("expMax", job.rescale, job.update() ? statistic_size<T>(shape.srcM, job.packed()) : 0),
                as_source("src", src, count), as_source("the old sums", job.old_sums, carried),
                as_source("the old maxima", job.old_maxima, carried), as_temporary(tmp)});
    if constexpr (kBasicBlock) {
        check_basic_block<T>(job.call, shape, job.config);
    }
    if constexpr (kSoftmaxInRegisters<kNz>) {
        softmax_in_registers(dst, src, Scratch(job.call, tmp), shape, job);
    } else {
        softmax_on_tensors<kNz>(dst, src, {job.call, tmp}, shape, job);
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
    ascsim::lib::run_softmax<isDataFormatNZ, isBasicBlock, T, U>(
        dst, src, tmp, tiling, shape, {"SoftMax", ascsim::lib::SoftmaxResult::Shares, config, &sums, &maxima});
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
    ascsim::lib::run_softmax<false, isBasicBlock, T, T>(dst, src, tmp, tiling, shape,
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
    ascsim::lib::run_softmax<isDataFormatNZ, false, T, T>(
        dst, src, tmp, tiling, shape, {"LogSoftMax", ascsim::lib::SoftmaxResult::Logarithms, {}, &sums, &maxima});
}

}  // namespace AscendC
