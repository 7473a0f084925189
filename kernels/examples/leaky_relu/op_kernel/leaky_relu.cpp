// Each block streams its share of x through UB. DTYPE_X is the type of the call's x.
#include "kernel_operator.h"
#include "leaky_relu_tiling.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void leaky_relu(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(LeakyReluTiling);
    GET_TILING_DATA(plan, tiling);
    GlobalTensor<DTYPE_X> source;
    GlobalTensor<DTYPE_X> result;
    source.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_X*>(x), plan.count);
    result.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_X*>(y), plan.count);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> loaded;
    TQue<TPosition::VECOUT, 1> computed;
    pipe.InitBuffer(loaded, 2, plan.tile * sizeof(DTYPE_X));
    pipe.InitBuffer(computed, 2, plan.tile * sizeof(DTYPE_X));

    const uint32_t begin = GetBlockIdx() * plan.share;
    const uint32_t end = plan.count - begin < plan.share ? plan.count : begin + plan.share;
    for (uint32_t at = begin; at < end; at += plan.tile) {
        const uint32_t length = end - at < plan.tile ? end - at : plan.tile;
        const DataCopyExtParams run{1, static_cast<uint32_t>(length * sizeof(DTYPE_X)), 0, 0, 0};

        LocalTensor<DTYPE_X> in = loaded.AllocTensor<DTYPE_X>();
        DataCopyPad(in, source[at], run, DataCopyPadExtParams<DTYPE_X>{false, 0, 0, 0});
        loaded.EnQue(in);

        in = loaded.DeQue<DTYPE_X>();
        LocalTensor<DTYPE_X> out = computed.AllocTensor<DTYPE_X>();
        LeakyRelu(out, in, static_cast<DTYPE_X>(plan.slope), length);
        computed.EnQue(out);
        loaded.FreeTensor(in);

        out = computed.DeQue<DTYPE_X>();
        DataCopyPad(result[at], out, run);
        computed.FreeTensor(out);
    }
}
