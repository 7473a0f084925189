// Checks of calls that take pointers.
#pragma once

#include "../vector/checks.h"

template <typename T>
__aicore__ inline __ubuf__ T* At(const LocalTensor<T>& tensor) {
    return (__ubuf__ T*)tensor.GetPhyAddr();
}
