// The means and variances of a batch of rows.
#pragma once

#include "lib/common/row_batch.h"

#pragma ascsim on_demand float_row row_means mean_squares centre_rows check_basic_rows

namespace ascsim::lib {

template <typename T>
Floats float_row(Scratch& scratch, const AscendC::LocalTensor<T>& row, std::uint32_t width) {
    return FloatOps{width}.widen(row, scratch.take(std::is_same_v<T, float> ? 0 : width));
}

inline const Floats& row_means(const RowBatch& batch, const Floats& x, std::uint32_t width) {
    const Floats& means = batch.reduce<RowOp::Add>(x, width);
    batch.each().muls(means, means, 1.0F / static_cast<float>(width));
    return means;
}

inline const Floats& mean_squares(const RowBatch& batch, const Floats& x, const Floats& work, std::uint32_t width) {
    batch.all().mul(work, x, x);
    return row_means(batch, work, width);
}

// y = x less the mean of its row, which goes to `mean`. Returns the variances.
template <typename T>
const Floats& centre_rows(const RowBatch& batch, const Floats& y, const Floats& x, const Floats& work,
                          std::uint32_t width, const AscendC::LocalTensor<T>& mean) {
    const Floats& means = row_means(batch, x, width);
    batch.store(mean, means, true);
    batch.by_row<RowOp::Sub>(y, x, means);
    return mean_squares(batch, y, work, width);
}

// What a norm's isBasicBlock promises.
inline void check_basic_rows(const char* call, std::uint32_t rows, std::uint32_t width) {
    if constexpr (!kRegisterBased) {
        check_limits(call, {{"the length of a row under isBasicBlock", width, 64, 0, 2047},
                            {"the number of rows under isBasicBlock", rows, 8}});
    }
}

}  // namespace ascsim::lib
