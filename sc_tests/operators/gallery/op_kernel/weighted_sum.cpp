#include "kernel_operator.h"

using namespace AscendC;

// The sums pass through the workspace.
__aicore__ inline void add_up(const SumTiling& sum, GM_ADDR x, GM_ADDR bias, GM_ADDR y, GM_ADDR workspace) {
    ListTensorDesc list(x);
    auto* totals = reinterpret_cast<__gm__ float*>(workspace);
    for (uint64_t i = 0; i < sum.extent.count; ++i) {
        totals[i] = bias != nullptr ? *reinterpret_cast<__gm__ float*>(bias) : 0;
        for (uint32_t term = 0; term < list.GetSize(); ++term) {
            totals[i] += sum.weights[term] * list.GetDataPtr<float>(term)[i];
        }
        reinterpret_cast<__gm__ float*>(y)[i] = totals[i];
    }
}

extern "C" __global__ __aicore__ void weighted_sum(GM_ADDR x, GM_ADDR bias, GM_ADDR y, GM_ADDR workspace,
                                                   GM_ADDR tiling) {
    GET_TILING_DATA(plan, tiling);
#if TILING_KEY_VAR == 2
    add_up(plan.sum, x, bias, y, GetUserWorkspace(workspace));
#else
    add_up(plan, x, bias, y, workspace);
#endif
}
