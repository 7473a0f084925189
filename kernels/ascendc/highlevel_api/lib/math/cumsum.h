// Running sums along either axis of a matrix. They add in float.
#pragma once

#include "lib/common/row_batch.h"

#pragma ascsim on_demand CumSum* defaultCumSumConfig

namespace ascsim::lib {

template <typename T>
void put_floats(const FloatOps& v, const AscendC::LocalTensor<T>& dst, const Floats& values) {
    if constexpr (std::is_same_v<T, float>) {
        v.muls(dst, values, 1.0F);
    }
    v.narrow(dst, values);
}

template <typename T>
void sum_down(Scratch scratch, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
              std::uint32_t rows, std::uint32_t width) {
    const std::uint32_t step = smaller(width, scratch.fit(2 * sizeof(float), 16));
    const Floats sums = scratch.take(step), spare = scratch.take(step);
    for (std::uint32_t column = 0; column < width; column += step) {
        const FloatOps v{smaller(step, width - column)};
        v.fill(sums, 0.0F);
        for (std::uint32_t at = column; at < rows * width; at += width) {
            v.add(sums, sums, v.widen(src[at], spare));
            put_floats(v, dst[at], sums);
        }
    }
}

// A column is one masked reduction of its strip of 64, for all rows at once, plus the sum of the strips before.
template <typename T>
void sum_along(Scratch scratch, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
               std::uint32_t rows, std::uint32_t width) {
    constexpr bool kWiden = !std::is_same_v<T, float>;
    RowBatch batch(scratch, rows, {width, kWiden ? 2 : 1});
    const Floats sums = batch.take_matrix(scratch), spare = batch.take_matrix(scratch, kWiden);
    const Floats before = batch.take_values(scratch);
    while (batch.next()) {
        const Floats x = batch.all().widen(src[batch.offset()], spare);
        batch.each().fill(before, 0.0F);
        for (std::uint32_t column = 0; column < width; column += kRepeatFloats) {
            const std::uint32_t lanes = smaller(kRepeatFloats, width - column);
            for (std::uint32_t lane = 0; lane < lanes; ++lane) {
                AscendC::ReduceRepeat<AscendC::ReduceType::SUM>(sums[column + lane], x[column],
                                                                static_cast<std::int32_t>(lane + 1), batch.rows(),
                                                                width, 1, width / kBlockFloats);
                vector_fence();
            }
            const RowOperand strip = RowOperand::matrix(sums[column], width);
            combine_rows<RowOp::Add>(strip, strip, RowOperand::per_row(before), batch.rows(), lanes);
            batch.each().add(before, before, batch.reduce<RowOp::Add>(x[column], lanes));
        }
        put_floats(batch.all(), dst[batch.offset()], sums);
    }
}

}  // namespace ascsim::lib

namespace AscendC {

// One method serves both.
enum class CumSumAlgorithm : std::uint8_t { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };
struct CumSumConfig {
    bool isLastAxis = true;
    bool isReuseSource = false;
    bool outputLastRow = false;
    CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};
inline constexpr CumSumConfig defaultCumSumConfig{true, false, true};
struct CumSumInfo {
    std::uint32_t outter = 0;
    std::uint32_t inner = 0;
};

template <typename T, const CumSumConfig& config = defaultCumSumConfig>
void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& last_row, const LocalTensor<T>& src,
            const LocalTensor<std::uint8_t>& tmp, const CumSumInfo& shape) {
    using namespace ascsim::lib;
    static_assert(kIsReal<T>, "[unsupported] CumSum takes half or float; Cast the tensor first");
    check_row_shape("CumSum", shape.inner, shape.inner, sizeof(T));
    if (shape.outter == 0) {
        ascsim::port::fail(ascsim::isa::Rule::Parameter, "give at least one row", "CumSum is given %u rows",
                           shape.outter);
    }
    const std::uint32_t count = shape.outter * shape.inner;
    check_call("CumSum", kOverlapAllowed,
               {as_result("dst", dst, count), as_result("lastRow", last_row, config.outputLastRow ? shape.inner : 0),
                as_source("src", src, count), as_temporary(tmp)});
    if constexpr (config.isLastAxis) {
        sum_along({"CumSum", tmp}, dst, src, shape.outter, shape.inner);
    } else {
        sum_down({"CumSum", tmp}, dst, src, shape.outter, shape.inner);
    }
    if constexpr (config.outputLastRow) {
        DataCopy(last_row, dst[(shape.outter - 1) * shape.inner], shape.inner);
        vector_fence();
    }
}

template <typename T, const CumSumConfig& config = defaultCumSumConfig>
void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& last_row, const LocalTensor<T>& src,
            const CumSumInfo& shape) {
    CumSum<T, config>(dst, last_row, src, ascsim::lib::stack_bytes(), shape);
}

}  // namespace AscendC
