// What surrounds a SoftMax: applying known sums and maxima, patching masked rows, and the gradient.
#pragma once

#include "lib/activation/softmax.h"
#include "lib/common/row_batch.h"

#pragma ascsim on_demand SimpleSoftMax SoftmaxGrad SoftmaxGradFront AdjustSoftMaxRes

namespace ascsim::lib {

template <bool kNz, typename T>
void check_softmax(const char* call, const AscendC::SoftMaxShapeInfo& shape) {
    static_assert(kIsReal<T>, "[unsupported] the SoftMax family takes half or float; Cast the tensor first");
    if constexpr (kNz) {
        port::not_modelled("SoftMax on the NZ format");
    }
    check_row_shape(call, shape.oriSrcK, shape.srcK, sizeof(T));
}

// With s the row sums of grad * src: s itself, a block per row, if `front`; else (grad - s) * src.
template <bool kNz, typename T>
void softmax_gradient(const char* call, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& grad,
                      const AscendC::LocalTensor<T>& src, const TmpBytes& tmp, const AscendC::SoftMaxShapeInfo& shape,
                      bool front) {
    check_softmax<kNz, T>(call, shape);
    constexpr bool kWiden = !std::is_same_v<T, float>;
    Scratch scratch(call, tmp);
    RowBatch batch(scratch, shape.srcM, {shape.srcK, kWiden ? 3 : 1});
    const Floats work = batch.take_matrix(scratch);
    const Floats spare[] = {batch.take_matrix(scratch, kWiden), batch.take_matrix(scratch, kWiden)};
    while (batch.next()) {
        const FloatOps all = batch.all();
        const Floats g = all.widen(grad[batch.offset()], spare[0]);
        const Floats x = all.widen(src[batch.offset()], spare[1]);
        all.mul(work, g, x);
        const Floats& sums = batch.reduce<RowOp::Add>(work, shape.oriSrcK);
        if (front) {
            batch.store(dst, sums, false);
            continue;
        }
        const Floats y = FloatOps::result_for(dst[batch.offset()], work);
        batch.by_row<RowOp::Sub>(work, g, sums);
        all.mul(y, work, x);
        all.narrow(dst[batch.offset()], y);
    }
}

template <AscendC::HardEvent kEvent>
void order_pipes() {
    const auto id = static_cast<event_t>(GetTPipePtr() != nullptr ? GetTPipePtr()->FetchEventID(kEvent) : 0);
    AscendC::SetFlag<kEvent>(id);
    AscendC::WaitFlag<kEvent>(id);
}

}  // namespace ascsim::lib

namespace AscendC {

template <typename T, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, typename U>
void SimpleSoftMax(const LocalTensor<T>& dst, const LocalTensor<U>& sums, const LocalTensor<U>& maxima,
                   const LocalTensor<T>& src, const LocalTensor<std::uint8_t>& tmp, const SoftMaxTiling& tiling,
                   const SoftMaxShapeInfo& given = {}) {
    using namespace ascsim::lib;
    const SoftMaxShapeInfo shape = softmax_shape(config, given, tiling, sizeof(T));
    check_softmax<isDataFormatNZ, T>("SimpleSoftMax", shape);
    constexpr bool kWiden = !std::is_same_v<T, float>;
    constexpr bool kPacked = config.mode != SoftmaxMode::SOFTMAX_NORMAL;
    Scratch scratch("SimpleSoftMax", tmp);
    RowBatch batch(scratch, shape.srcM, {shape.srcK, kWiden});
    const Floats spare = batch.take_matrix(scratch, kWiden);
    const Floats values = batch.take_values(scratch);
    while (batch.next()) {
        const Floats y = FloatOps::result_for(dst[batch.offset()], spare);
        batch.load(values, maxima, kPacked);
        batch.by_row<RowOp::Sub>(y, batch.all().widen(src[batch.offset()], spare), values);
        batch.all().exp(y, y);
        batch.load(values, sums, kPacked);
        batch.by_row<RowOp::Div>(y, y, values);
        batch.all().narrow(dst[batch.offset()], y);
    }
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, typename U>
void SimpleSoftMax(const LocalTensor<T>& dst, const LocalTensor<U>& sums, const LocalTensor<U>& maxima,
                   const LocalTensor<T>& src, const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}) {
    SimpleSoftMax<T, isReuseSource, isBasicBlock, isDataFormatNZ, config>(dst, sums, maxima, src,
                                                                          ascsim::lib::stack_bytes(), tiling, shape);
}

template <typename T, bool isReuseSource = false, bool isDataFormatNZ = false>
void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                 const LocalTensor<std::uint8_t>& tmp, const SoftMaxTiling& tiling, bool isFront = false,
                 const SoftMaxShapeInfo& shape = {}) {
    ascsim::lib::softmax_gradient<isDataFormatNZ>("SoftmaxGrad", dst, grad, src, tmp,
                                                  ascsim::lib::softmax_shape({}, shape, tiling, sizeof(T)), isFront);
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
    ascsim::lib::softmax_gradient<isDataFormatNZ>("SoftmaxGradFront", dst, grad, src, tmp,
                                                  ascsim::lib::softmax_shape({}, shape, tiling, sizeof(T)), true);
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
    const SoftMaxShapeInfo shape = ascsim::lib::softmax_shape({}, given, {}, sizeof(T1));
    ascsim::lib::check_softmax<isDataFormatNZ, T1>("AdjustSoftMaxRes", shape);
    using Bits = std::conditional_t<sizeof(T2) == 2, std::uint16_t, std::uint32_t>;
    const LocalTensor<Bits> bits = maxima.template ReinterpretCast<Bits>();
    ascsim::lib::vector_fence();
    ascsim::lib::order_pipes<HardEvent::V_S>();
    bool found = false;
    for (std::uint32_t row = 0; row < shape.srcM; ++row) {
        if (bits.GetValue(stepSizeMode == 0 ? row * 32 / sizeof(T2) : row) == static_cast<Bits>(from)) {
            Duplicate(result[row * shape.srcK], static_cast<T1>(to), static_cast<std::int32_t>(shape.srcK));
            found = true;
        }
    }
    ascsim::lib::vector_fence();
    return found;
}

}  // namespace AscendC
