// Small helpers of the workloads' kernels.
#pragma once

#include "kernel_operator.h"
#include "tilings.h"

namespace ascsim::workloads {

using namespace AscendC;

__aicore__ inline uint32_t least(uint32_t a, uint32_t b) { return a < b ? a : b; }
__aicore__ inline uint32_t pieces(uint32_t count, uint32_t size) { return (count + size - 1) / size; }
__aicore__ inline uint32_t whole(uint32_t count, uint32_t size) { return pieces(count, size) * size; }

template <typename T>
__aicore__ inline GlobalTensor<T> global(GM_ADDR address, uint64_t element = 0) {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address) + element);
    return tensor;
}

template <HardEvent kEvent>
__aicore__ inline void order(int32_t id) {
    SetFlag<kEvent>(id);
    WaitFlag<kEvent>(id);
}

// Flags that mean "free to overwrite" start set, and a kernel must leave none set.
template <HardEvent kEvent>
__aicore__ inline void set_free(int32_t slots) {
    for (int32_t id = 0; id < slots; ++id) {
        SetFlag<kEvent>(id);
    }
}

template <HardEvent kEvent>
__aicore__ inline void wait_free(int32_t slots) {
    for (int32_t id = 0; id < slots; ++id) {
        WaitFlag<kEvent>(id);
    }
}

}  // namespace ascsim::workloads
