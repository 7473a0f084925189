// The SoftMax forms that carry a row's maximum and sum from one block of columns to the next, and LogSoftMax.
#pragma once

#include "lib/activation/softmax.h"
#include "lib/activation/softmax_split.h"
#include "lib/common/row_batch.h"

#pragma ascsim on_demand SoftmaxFlash SoftmaxFlashV2 SoftMaxFlashV2TilingFunc LogSoftMax

namespace ascsim::lib {

enum class SoftmaxResult : std::uint8_t { Exponentials, Shares, Logarithms };

// Without `old_maxima` nothing is carried, and the fields after it are unused.
template <typename T, typename U>
struct RunningSoftmax {
    const char* call;
    SoftmaxResult result;
    bool packed;
    const AscendC::LocalTensor<U>& sums;
    const AscendC::LocalTensor<U>& maxima;
    const AscendC::LocalTensor<U>* old_maxima = nullptr;
    const AscendC::LocalTensor<U>* old_sums = nullptr;
    const AscendC::LocalTensor<T>* rescale = nullptr;
    const AscendC::LocalTensor<U>* own_maxima = nullptr;
};

template <bool kNz, typename T, typename U>
void running_softmax(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src, const TmpBytes& tmp,
                     const AscendC::SoftMaxShapeInfo& shape, const RunningSoftmax<T, U>& job) {
    static_assert(kIsReal<T>, "[unsupported] the SoftMax family takes half or float; Cast the tensor first");
    if constexpr (kNz) {
        port::not_modelled("SoftMax on the NZ format");
    }
    constexpr bool kWiden = !std::is_same_v<T, float>;
    check_row_shape(job.call, shape.oriSrcK, shape.srcK, sizeof(T));
    Scratch scratch(job.call, tmp);
    RowBatch batch(scratch, shape.srcM, {shape.srcK, kWiden});
    const Floats spare = batch.take_matrix(scratch, kWiden);
    const Floats rescale = batch.take_values(scratch);
    const Floats carried = batch.take_values(scratch);
    const bool update = job.old_maxima != nullptr;
    while (batch.next()) {
        const FloatOps all = batch.all();
        const FloatOps each = batch.each();
        const Floats x = all.widen(src[batch.offset()], spare);
        const Floats y = FloatOps::result_for(dst[batch.offset()], spare);
        const Floats& maxima = batch.reduce<RowOp::Max>(x, shape.oriSrcK);
        if (update) {
            batch.load(rescale, *job.old_maxima, job.packed);
            batch.load(carried, *job.old_sums, job.packed);
            if (job.own_maxima != nullptr) {
                batch.store(*job.own_maxima, maxima, job.packed);
            }
            AscendC::Max(maxima, maxima, rescale, static_cast<std::int32_t>(each.count));
            vector_fence();
            each.sub(rescale, rescale, maxima);
            each.exp(rescale, rescale);
            each.mul(carried, carried, rescale);
        }
        batch.store(job.maxima, maxima, job.packed);
        batch.by_row<RowOp::Sub>(y, x, maxima);
        all.exp(y, y);
        const Floats& sums = batch.reduce<RowOp::Add>(y, shape.oriSrcK);
        if (update) {
            each.add(sums, sums, carried);
            if (job.result == SoftmaxResult::Shares) {
                each.div(rescale, carried, sums);
            }
            batch.store(*job.rescale, rescale, job.packed);
        }
        batch.store(job.sums, sums, job.packed);
        if (job.result != SoftmaxResult::Exponentials) {
            batch.by_row<RowOp::Div>(y, y, sums);
        }
        if (job.result == SoftmaxResult::Logarithms) {
            all.ln(y, y);
            all.muls(y, y, 0.434294482F);
        }
        all.narrow(dst[batch.offset()], y);
    }
}

}  // namespace ascsim::lib

namespace AscendC {

// The logarithm is to base 10, as the reference defines it.
template <typename T, bool isReuseSource = false, bool isDataFormatNZ = false>
void LogSoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& sums, const LocalTensor<T>& maxima,
                const LocalTensor<T>& src, const LocalTensor<std::uint8_t>& tmp, const LogSoftMaxTiling& tiling,
                const SoftMaxShapeInfo& shape = {}) {
    ascsim::lib::running_softmax<isDataFormatNZ, T, T>(
        dst, src, tmp, ascsim::lib::softmax_shape({}, shape, tiling, sizeof(T)),
        {"LogSoftMax", ascsim::lib::SoftmaxResult::Logarithms, false, sums, maxima});
}

// What every flash form takes after dst. The sums and maxima are of type T, or float beside half.
#define ASCSIM_FLASH_OPERANDS                                                                                       \
    const LocalTensor<U>&sums, const LocalTensor<U>&maxima, const LocalTensor<T>&src, const LocalTensor<T>&rescale, \
        const LocalTensor<U>&old_sums, const LocalTensor<U>&old_maxima
#define ASCSIM_FLASH_V2                                                                                 \
    template <typename T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false, \
              bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, typename U>

template <typename T, bool isReuseSource = false, bool isBasicBlock = false, typename U>
void SoftmaxFlash(const LocalTensor<T>& dst, ASCSIM_FLASH_OPERANDS, const LocalTensor<std::uint8_t>& tmp,
                  const SoftMaxTiling& tiling, bool isUpdate = false, const SoftMaxShapeInfo& shape = {}) {
    ascsim::lib::running_softmax<false, T, U>(dst, src, tmp, ascsim::lib::softmax_shape({}, shape, tiling, sizeof(T)),
                                              {"SoftmaxFlash", ascsim::lib::SoftmaxResult::Shares, false, sums, maxima,
                                               isUpdate ? &old_maxima : nullptr, &old_sums, &rescale});
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false, typename U>
void SoftmaxFlash(const LocalTensor<T>& dst, ASCSIM_FLASH_OPERANDS, const SoftMaxTiling& tiling, bool isUpdate = false,
                  const SoftMaxShapeInfo& shape = {}) {
    SoftmaxFlash(dst, sums, maxima, src, rescale, old_sums, old_maxima, ascsim::lib::stack_bytes(), tiling, isUpdate,
                 shape);
}

ASCSIM_FLASH_V2
void SoftmaxFlashV2(const LocalTensor<T>& dst, ASCSIM_FLASH_OPERANDS, const LocalTensor<std::uint8_t>& tmp,
                    const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}) {
    ascsim::lib::running_softmax<isDataFormatNZ, T, U>(
        dst, src, tmp, ascsim::lib::softmax_shape(config, shape, tiling, sizeof(T)),
        {"SoftmaxFlashV2", ascsim::lib::SoftmaxResult::Exponentials, config.mode != SoftmaxMode::SOFTMAX_NORMAL, sums,
         maxima, isUpdate ? &old_maxima : nullptr, &old_sums, &rescale});
}

ASCSIM_FLASH_V2
void SoftmaxFlashV2(const LocalTensor<T>& dst, ASCSIM_FLASH_OPERANDS, const SoftMaxTiling& tiling,
                    const SoftMaxShapeInfo& shape = {}) {
    SoftmaxFlashV2<T, isUpdate, isReuseSource, isBasicBlock, isDataFormatNZ, config>(
        dst, sums, maxima, src, rescale, old_sums, old_maxima, ascsim::lib::stack_bytes(), tiling, shape);
}

// An update also gives the maxima of src alone.
ASCSIM_FLASH_V2
void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<U>& own_maxima, ASCSIM_FLASH_OPERANDS,
                    const LocalTensor<std::uint8_t>& tmp, const SoftMaxTiling& tiling,
                    const SoftMaxShapeInfo& shape = {}) {
    ascsim::lib::running_softmax<isDataFormatNZ, T, U>(
        dst, src, tmp, ascsim::lib::softmax_shape(config, shape, tiling, sizeof(T)),
        {"SoftmaxFlashV2", ascsim::lib::SoftmaxResult::Exponentials, config.mode != SoftmaxMode::SOFTMAX_NORMAL, sums,
         maxima, isUpdate ? &old_maxima : nullptr, &old_sums, &rescale, &own_maxima});
}

ASCSIM_FLASH_V2
void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<U>& own_maxima, ASCSIM_FLASH_OPERANDS,
                    const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}) {
    SoftmaxFlashV2<T, isUpdate, isReuseSource, isBasicBlock, isDataFormatNZ, config>(
        dst, own_maxima, sums, maxima, src, rescale, old_sums, old_maxima, ascsim::lib::stack_bytes(), tiling, shape);
}

#undef ASCSIM_FLASH_V2
#undef ASCSIM_FLASH_OPERANDS

constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shape, std::uint32_t type_size,
                                                 std::uint32_t statistic_size, std::uint32_t bytes,
                                                 bool /*update*/ = false, bool /*basic_block*/ = false,
                                                 bool /*nz*/ = false, bool /*output_brc*/ = false) {
    SoftMaxTiling tiling;
    ascsim::lib::split_softmax(tiling, shape.srcM, {shape.srcK, type_size < 4}, statistic_size, bytes);
    return tiling;
}

}  // namespace AscendC
