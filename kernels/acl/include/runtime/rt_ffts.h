// The call of the runtime below AscendCL that launchers of mixed kernels make.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t rtError_t;
typedef void* rtStream_t;
enum { RT_ERROR_NONE = 0 };

// The older form of aclrtGetHardwareSyncAddr. Nothing is behind the address, so its length is 0.
rtError_t rtGetC2cCtrlAddr(uint64_t* address, uint32_t* length);

#ifdef __cplusplus
}
#endif
