// An arithmetic progression.
#pragma once

#include "lib/data_common/elements.h"

#pragma ascsim on_demand Arange ArithProgression

namespace AscendC {

template <typename T>
void Arange(const LocalTensor<T>& dst, ascsim::api::ScalarOf<T> first, ascsim::api::ScalarOf<T> step,
            std::int32_t count) {
    if (step == T(1)) {
        CreateVecIndex(dst, first, count);
        return;
    }
    CreateVecIndex(dst, T(0), count);
    ascsim::vector_data::vector_fence();
    Muls(dst, dst, step, count);
    ascsim::vector_data::vector_fence();
    Adds(dst, dst, first, count);
}

template <typename T>
void ArithProgression(const LocalTensor<T>& dst, ascsim::api::ScalarOf<T> first, ascsim::api::ScalarOf<T> step,
                      std::int32_t count) {
    Arange(dst, first, step, count);
}

}  // namespace AscendC
