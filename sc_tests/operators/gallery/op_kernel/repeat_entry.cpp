#include "kernel_operator.h"
#include "repeat_key.h"

#if ORIG_DTYPE_X != DT_INT32 && ORIG_DTYPE_X != DT_BF16
#error "the type's number does not arrive"
#endif

#ifndef OVERRUN
#define OVERRUN 0
#endif

template <typename T, int kTimes, bool kReversed>
__global__ __aicore__ void repeat(GM_ADDR x, GM_ADDR times, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    static_assert(std::is_same_v<T, DTYPE_Y> && FORMAT_X == FORMAT_ND);
    REGISTER_TILING_DEFAULT(RepeatTiling);
    GET_TILING_DATA(plan, tiling);
    for (int64_t i = 0; i < plan.count * kTimes + OVERRUN; i += plan.step) {
        reinterpret_cast<__gm__ T*>(y)[i] =  // <- writes
            reinterpret_cast<__gm__ T*>(x)[kReversed ? plan.count - 1 - i % plan.count : i % plan.count];
    }
}

// Left over from a direct launch, and no longer valid.
void repeat_do(GM_ADDR x) { repeat<<<1, nullptr, nullptr>>>(x); }
