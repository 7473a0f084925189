#include "kernel_operator.h"
#include "lib/matmul_intf.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void product(GM_ADDR a, GM_ADDR b, GM_ADDR c, GM_ADDR workspace, GM_ADDR tiling) {
    GET_TILING_DATA(plan, tiling);
    SetSysWorkspace(workspace);
    using In = MatmulType<TPosition::GM, CubeFormat::ND, half>;
    Matmul<In, In, MatmulType<TPosition::GM, CubeFormat::ND, float>> matmul;
    TPipe pipe;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), matmul, &plan.cube);
    if (GetBlockIdx() == 0 && plan.after == 7) {
        GlobalTensor<half> left;
        GlobalTensor<half> right;
        GlobalTensor<float> result;
        left.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(a));
        right.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(b));
        result.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(c));
        matmul.SetTensorA(left);
        matmul.SetTensorB(right);
        matmul.IterateAll(result);
        matmul.End();
    }
}
