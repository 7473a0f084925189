#include "kernel_operator.h"

extern "C" __global__ __aicore__ void take_above(__gm__ int32_t* x, __gm__ int32_t* limit, __gm__ int32_t* x_after,
                                                 __gm__ int32_t* taken, __gm__ DTYPE_FLAGS* flags,
                                                 __gm__ uint64_t* shapes, GM_ADDR workspace, __gm__ int64_t* count) {
    uint64_t found = 0;
    for (int64_t i = 0; TILING_KEY_IS(1) && i < *count; ++i) {
        if (x[i] > *limit) {
            taken[found++] = x[i];
            x_after[i] = 0;
            flags[i] = 1;
        }
    }
    shapes[0] = 1;
    shapes[1] = found;
}
