// What surrounds a SoftMax: applying known sums and maxima, patching masked rows, and the gradient.
#pragma once

#include "lib/activation/softmax_registers.h"

#pragma ascsim on_demand SimpleSoftMax SoftmaxGrad SoftmaxGradFront AdjustSoftMaxRes

namespace ascsim::lib {

template <bool kNz, typename T>
void softmax_gradient_on_tensors(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& grad,
                                 const AscendC::LocalTensor<T>& src, Scratch scratch,
                                 const AscendC::SoftMaxShapeInfo& shape, bool front) {
    using Batch = ScoreBatch<T, kNz>;
    Batch batch(scratch, shape, 1 + 2 * Batch::kWidens, 0);
    const Floats products = batch.take_matrix(scratch);
    const Floats spare[] = {batch.take_matrix(scratch, Batch::kWidens), batch.take_matrix(scratch, Batch::kWidens)};
    while (batch.next()) {
        const Strips g = batch.read(grad, spare[0]), x = batch.read(src, spare[1]);
        const Strips work = batch.in_temporary(products), y = batch.result_for(dst, products);
        batch.each_strip([&](const FloatOps& v, std::uint32_t strip) { v.mul(work[strip], g[strip], x[strip]); });
        const Floats& sums = batch.template reduce_rows<RowOp::Add>(work);
        if (front) {
            batch.store(dst, sums, false);
            continue;
        }
        batch.template with_row_values<RowOp::Sub>(work, g, sums);
        batch.each_strip([&](const FloatOps& v, std::uint32_t strip) { v.mul(y[strip], work[strip], x[strip]); });
        batch.write(dst, y);
    }
}

// With s the row sums of grad * src: s itself, a block per row, if `front`; else (grad - s) * src.
template <bool kNz, bool kBasicBlock, typename T>
void softmax_gradient(const char* call, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& grad,
                      const AscendC::LocalTensor<T>& src, const TmpBytes& tmp, const SoftMaxTiling& tiling,
                      const AscendC::SoftMaxShapeInfo& given, bool front) {
    const AscendC::SoftMaxShapeInfo shape = softmax_shape<kNz>(call, given, src, tiling);
    const std::uint32_t count = shape.srcM * shape.srcK;
    check_call(call, kInPlaceAllowed,
               {as_result("dst", dst, front ? statistic_size<T>(shape.srcM) : count), as_source("grad", grad, count),
                as_source("src", src, count), as_temporary(tmp)});
    if constexpr (kBasicBlock) {
        check_basic_block<T>(call, shape);
    }
    if constexpr (kSoftmaxInRegisters<kNz>) {
        softmax_gradient_in_registers(dst, grad, src, Scratch(call, tmp), shape, front);
    } else {
        softmax_gradient_on_tensors<kNz>(dst, grad, src, {call, tmp}, shape, front);
    }
}

template <bool kNz, typename T, typename U>
void shares_on_tensors(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                       const AscendC::LocalTensor<U>& sums, const AscendC::LocalTensor<U>& maxima, Scratch scratch,
                       const AscendC::SoftMaxShapeInfo& shape, bool packed) {
    using Batch = ScoreBatch<T, kNz>;
    Batch batch(scratch, shape, Batch::kWidens, 1);
    const Floats spare = batch.take_matrix(scratch, Batch::kWidens);
    const Floats values = batch.take_values(scratch);
    while (batch.next()) {
        const Strips y = batch.result_for(dst, spare);
        batch.load(values, maxima, packed);
        batch.exponentials(y, batch.read(src, spare), values);
        batch.load(values, sums, packed);
        batch.template with_row_values<RowOp::Div>(y, y, values);
        batch.write(dst, y);
    }
}

}  // namespace ascsim::lib

namespace AscendC {

template <typename = void, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, typename T, typename U>
void SimpleSoftMax(const LocalTensor<T>& dst, const LocalTensor<U>& sums, const LocalTensor<U>& maxima,
                   const LocalTensor<T>& src, const LocalTensor<std::uint8_t>& tmp, const SoftMaxTiling& tiling,
                   const SoftMaxShapeInfo& shape = {}) {
    using namespace ascsim::lib;
    constexpr bool kPacked = config.mode != SoftmaxMode::SOFTMAX_NORMAL;
    const Scratch scratch("SimpleSoftMax", tmp);
    const SoftMaxShapeInfo known = softmax_shape<isDataFormatNZ>("SimpleSoftMax", shape, src, tiling, config);
    const std::uint32_t count = known.srcM * known.srcK, values = statistic_size<U>(known.srcM, kPacked);
    check_call("SimpleSoftMax", kInPlaceAllowed,
               {as_result("dst", dst, count), as_source("src", src, count), as_source("the sums", sums, values),
                as_source("the maxima", maxima, values), as_temporary(tmp)});
    if constexpr (isBasicBlock) {
        check_basic_block<T>("SimpleSoftMax", known, config);
    }
    if constexpr (kSoftmaxInRegisters<isDataFormatNZ>) {
        shares_in_registers(dst, src, sums, maxima, scratch, known, kPacked);
    } else {
        shares_on_tensors<isDataFormatNZ>(dst, src, sums, maxima, scratch, known, kPacked);
    }
}

template <typename = void, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, typename T, typename U>
void SimpleSoftMax(const LocalTensor<T>& dst, const LocalTensor<U>& sums, const LocalTensor<U>& maxima,
                   const LocalTensor<T>& src, const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}) {
    SimpleSoftMax<T, isReuseSource, isBasicBlock, isDataFormatNZ, config>(dst, sums, maxima, src,
                                                                          ascsim::lib::stack_bytes(), tiling, shape);
}

template <typename T, bool isReuseSource = false, bool isDataFormatNZ = false>
void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                 const LocalTensor<std::uint8_t>& tmp, const SoftMaxTiling& tiling, bool isFront = false,
                 const SoftMaxShapeInfo& shape = {}) {
    ascsim::lib::softmax_gradient<isDataFormatNZ, false>("SoftmaxGrad", dst, grad, src, tmp, tiling, shape, isFront);
}

template <typename T, bool isReuseSource = false, bool isDataFormatNZ = false>
void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                 const SoftMaxTiling& tiling, bool isFront = false, const SoftMaxShapeInfo& shape = {}) {
    SoftmaxGrad<T, isReuseSource, isDataFormatNZ>(dst, grad, src, ascsim::lib::stack_bytes(), tiling, isFront, shape);
}

template <typename T, bool isBasicBlock = false, bool isDataFormatNZ = false>
void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                      const LocalTensor<std::uint8_t>& tmp, const SoftMaxTiling& tiling,
                      const SoftMaxShapeInfo& shape = {}) {
    ascsim::lib::softmax_gradient<isDataFormatNZ, isBasicBlock>("SoftmaxGradFront", dst, grad, src, tmp, tiling, shape,
                                                                true);
}

template <typename T, bool isBasicBlock = false, bool isDataFormatNZ = false>
void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                      const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}) {
    SoftmaxGradFront<T, isBasicBlock, isDataFormatNZ>(dst, grad, src, ascsim::lib::stack_bytes(), tiling, shape);
}

// Fills with `to` each row whose maximum has the bits `from`, and says whether there was one.
template <typename T1, typename T2, bool isDataFormatNZ = false, std::uint8_t stepSizeMode = 0>
bool AdjustSoftMaxRes(const LocalTensor<T1>& result, const LocalTensor<T2>& maxima, std::uint32_t from,
                      ascsim::api::ScalarOf<T1> to, const SoftMaxShapeInfo& given) {
    ASCSIM_MAY_NEED_SCRATCH("AdjustSoftMaxRes");
    const SoftMaxShapeInfo shape = ascsim::lib::softmax_shape<isDataFormatNZ>("AdjustSoftMaxRes", given, result, {});
    const std::uint32_t width = isDataFormatNZ ? ascsim::lib::kNzWidth : shape.srcK;
    using Bits = std::conditional_t<sizeof(T2) == 2, std::uint16_t, std::uint32_t>;
    const LocalTensor<Bits> bits = maxima.template ReinterpretCast<Bits>();
    ascsim::lib::vector_fence();
    ascsim::api::order_without_auto_sync(ascsim::Pipe::V, ascsim::Pipe::S);
    bool found = false;
    for (std::uint32_t row = 0; row < shape.srcM; ++row) {
        if (bits.GetValue(stepSizeMode == 0 ? row * 32 / sizeof(T2) : row) == static_cast<Bits>(from)) {
            for (std::uint32_t column = 0; column < shape.srcK; column += width) {
                Duplicate(result[column * shape.srcM + row * width], static_cast<T1>(to),
                          static_cast<std::int32_t>(width));
            }
            found = true;
        }
    }
    ascsim::api::order_without_auto_sync(ascsim::Pipe::S, ascsim::Pipe::V);
    ascsim::lib::vector_fence();
    return found;
}

}  // namespace AscendC
