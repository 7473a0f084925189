// AscendCL's calls that are another call with more options: time limits, kinds of memory and limits on cores.
#pragma once

#include "acl/acl_rt.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    ACL_RT_MEM_ATTR_RSV,
    ACL_RT_MEM_ATTR_MODULE_ID,
    ACL_RT_MEM_ATTR_DEVICE_ID,
    ACL_RT_MEM_ATTR_VA_FLAG
} aclrtMallocAttrType;
typedef union {
    uint16_t moduleId;
    uint32_t deviceId;
    uint32_t vaFlag;
    uint8_t rsv[8];
} aclrtMallocAttrValue;
typedef struct {
    aclrtMallocAttrType attr;
    aclrtMallocAttrValue value;
} aclrtMallocAttribute;
typedef struct {
    aclrtMallocAttribute* attrs;
    size_t numAttrs;
} aclrtMallocConfig;
typedef enum { ACL_RT_DEV_RES_CUBE_CORE, ACL_RT_DEV_RES_VECTOR_CORE } aclrtDevResLimitType;

// In simulated time.
aclError aclrtSynchronizeDeviceWithTimeout(int32_t milliseconds);
aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t milliseconds);
// The wait ends when the event comes or a deadlock is found, so its time limit does not run out.
aclError aclrtStreamWaitEventWithTimeout(aclrtStream stream, aclrtEvent event, int32_t seconds);

// The attributes only label an allocation, and the host has no cache of GM.
aclError aclrtMallocWithCfg(void** pointer, size_t bytes, aclrtMemMallocPolicy policy, aclrtMallocConfig* config);
aclError aclrtMallocHostWithCfg(void** pointer, uint64_t bytes, aclrtMallocConfig* config);
aclError aclrtMallocCached(void** pointer, size_t bytes, aclrtMemMallocPolicy policy);
// Writes `count` words.
aclError aclrtMemsetD32(void* to, size_t room, uint32_t value, size_t count);

// A program has all the cores of the platform.
aclError aclrtGetDeviceResLimit(int32_t device, aclrtDevResLimitType type, uint32_t* cores);
aclError aclrtGetResInCurrentThread(aclrtDevResLimitType type, uint32_t* cores);

#ifdef __cplusplus
}
#endif

#define aclrtMemsetD32(...) ASCSIM_CALL(aclrtMemsetD32(__VA_ARGS__))
