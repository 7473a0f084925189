// The SoftMax forms that carry a row's maximum and sum from one block of columns to the next.
#pragma once

#include "lib/activation/softmax.h"
#include "lib/activation/softmax_split.h"

#pragma ascsim on_demand SoftmaxFlash SoftmaxFlashV2 SoftMaxFlashV2TilingFunc

namespace AscendC {

// What every flash form takes after dst. The sums and maxima are of type T, or float beside half.
#define ASCSIM_FLASH_OPERANDS                                                                                       \
    const LocalTensor<U>&sums, const LocalTensor<U>&maxima, const LocalTensor<T>&src, const LocalTensor<T>&rescale, \
        const LocalTensor<U>&old_sums, const LocalTensor<U>&old_maxima
#define ASCSIM_FLASH_V2                                                                                      \
    template <typename = void, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false, \
              bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, typename T, typename U>

template <typename = void, bool isReuseSource = false, bool isBasicBlock = false, typename T, typename U>
void SoftmaxFlash(const LocalTensor<T>& dst, ASCSIM_FLASH_OPERANDS, const LocalTensor<std::uint8_t>& tmp,
                  const SoftMaxTiling& tiling, bool isUpdate = false, const SoftMaxShapeInfo& shape = {}) {
    ascsim::lib::run_softmax<false, isBasicBlock, T, U>(dst, src, tmp, tiling, shape,
                                                        {"SoftmaxFlash",
                                                         ascsim::lib::SoftmaxResult::Shares,
                                                         {},
                                                         &sums,
                                                         &maxima,
                                                         isUpdate ? &old_maxima : nullptr,
                                                         &old_sums,
                                                         &rescale});
}

template <typename = void, bool isReuseSource = false, bool isBasicBlock = false, typename T, typename U>
void SoftmaxFlash(const LocalTensor<T>& dst, ASCSIM_FLASH_OPERANDS, const SoftMaxTiling& tiling, bool isUpdate = false,
                  const SoftMaxShapeInfo& shape = {}) {
    SoftmaxFlash<T, isReuseSource, isBasicBlock>(dst, sums, maxima, src, rescale, old_sums, old_maxima,
                                                 ascsim::lib::stack_bytes(), tiling, isUpdate, shape);
}

ASCSIM_FLASH_V2
void SoftmaxFlashV2(const LocalTensor<T>& dst, ASCSIM_FLASH_OPERANDS, const LocalTensor<std::uint8_t>& tmp,
                    const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}) {
    ascsim::lib::run_softmax<isDataFormatNZ, isBasicBlock, T, U>(
        dst, src, tmp, tiling, shape,
        {"SoftmaxFlashV2", ascsim::lib::SoftmaxResult::Exponentials, config, &sums, &maxima,
         isUpdate ? &old_maxima : nullptr, &old_sums, &rescale});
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
    if constexpr (config.mode == SoftmaxMode::SOFTMAX_NORMAL) {
        ascsim::port::fail(ascsim::isa::Rule::Parameter, "set the SoftmaxConfig's mode to SOFTMAX_OUTPUT_WITHOUT_BRC",
                           "%s with outReduceMax computes nothing in the mode SOFTMAX_NORMAL", "SoftmaxFlashV2");
    }
    ascsim::lib::run_softmax<isDataFormatNZ, isBasicBlock, T, U>(
        dst, src, tmp, tiling, shape,
        {"SoftmaxFlashV2", ascsim::lib::SoftmaxResult::Exponentials, config, &sums, &maxima,
         isUpdate ? &old_maxima : nullptr, &old_sums, &rescale, &own_maxima});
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
    ascsim::lib::split_softmax(tiling, shape.srcM, {shape.srcK, type_size < 4, 2}, statistic_size, bytes);
    return tiling;
}

}  // namespace AscendC
