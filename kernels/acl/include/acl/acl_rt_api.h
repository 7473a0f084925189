// AscendCL's overloads for C++.
#pragma once

#include "acl/acl_rt_variants.h"

#ifdef __cplusplus
inline aclError aclrtSynchronizeDevice(int32_t milliseconds) { return aclrtSynchronizeDeviceWithTimeout(milliseconds); }
inline aclError aclrtSynchronizeStream(aclrtStream stream, int32_t milliseconds) {
    return aclrtSynchronizeStreamWithTimeout(stream, milliseconds);
}
inline aclError aclrtSynchronizeEvent(aclrtEvent event, int32_t milliseconds) {
    return aclrtSynchronizeEventWithTimeout(event, milliseconds);
}
inline aclError(aclrtStreamWaitEvent)(aclrtStream stream, aclrtEvent event, int32_t seconds) {
    return aclrtStreamWaitEventWithTimeout(stream, event, seconds);
}
inline aclError aclrtCreateStream(aclrtStream* stream, uint32_t priority, uint32_t flags) {
    return aclrtCreateStreamWithConfig(stream, priority, flags);
}
inline aclError aclrtCreateEvent(aclrtEvent* event, uint32_t flags) { return aclrtCreateEventExWithFlag(event, flags); }

template <typename T>
aclError aclrtMalloc(T** pointer, size_t bytes, aclrtMemMallocPolicy policy, aclrtMallocConfig* config = nullptr) {
    return aclrtMallocWithCfg(reinterpret_cast<void**>(pointer), bytes, policy, config);
}
template <typename T>
aclError aclrtMalloc(T** pointer, size_t bytes, aclrtMallocConfig* config = nullptr) {
    return aclrtMalloc(pointer, bytes, ACL_MEM_MALLOC_HUGE_FIRST, config);
}
template <typename T>
aclError aclrtMallocHost(T** pointer, size_t bytes, aclrtMallocConfig* config = nullptr) {
    return aclrtMallocHostWithCfg(reinterpret_cast<void**>(pointer), bytes, config);
}
#endif
