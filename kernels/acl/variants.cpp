// The calls that come down to others.
#include <vector>

#include "kernels/acl/errors.h"
#include "runtime/rt_ffts.h"

using ascsim::acl::fail;

aclError aclrtStreamWaitEventWithTimeout(aclrtStream stream, aclrtEvent event, int32_t /*seconds*/) {
    return aclrtStreamWaitEvent(stream, event);
}

aclError aclrtMallocWithCfg(void** pointer, size_t bytes, aclrtMemMallocPolicy policy, aclrtMallocConfig* /*config*/) {
    return aclrtMalloc(pointer, bytes, policy);
}
aclError aclrtMallocHostWithCfg(void** pointer, uint64_t bytes, aclrtMallocConfig* /*config*/) {
    return aclrtMallocHost(pointer, bytes);
}
aclError aclrtMallocCached(void** pointer, size_t bytes, aclrtMemMallocPolicy policy) {
    return aclrtMalloc(pointer, bytes, policy);
}

aclError aclrtMemsetD32(void* to, size_t room, uint32_t value, size_t count) {
    if (count > room / sizeof value) {
        return fail(ACL_ERROR_INVALID_PARAM, "aclrtMemsetD32: " + std::to_string(count) +
                                                 " words exceed the destination's size " + std::to_string(room));
    }
    // Clearing first checks the range before any memory is taken for the words.
    const std::size_t bytes = count * sizeof value;
    if (const aclError status = aclrtMemset(to, room, 0, bytes)) {
        return status;
    }
    return aclrtMemcpy(to, room, std::vector<uint32_t>(count, value).data(), bytes, ACL_MEMCPY_DEFAULT);
}

aclError aclrtGetDeviceResLimit(int32_t device, aclrtDevResLimitType type, uint32_t* cores) {
    if (cores == nullptr || type > ACL_RT_DEV_RES_VECTOR_CORE) {
        return fail(ACL_ERROR_INVALID_PARAM,
                    "aclrtGetDeviceResLimit: it needs a result pointer, and ACL_RT_DEV_RES_CUBE_CORE or _VECTOR_CORE");
    }
    int64_t count = 0;
    const aclError status = aclrtGetDeviceInfo(
        device, type == ACL_RT_DEV_RES_CUBE_CORE ? ACL_DEV_ATTR_AICORE_CORE_NUM : ACL_DEV_ATTR_VECTOR_CORE_NUM, &count);
    *cores = static_cast<uint32_t>(count);
    return status;
}

aclError aclrtGetResInCurrentThread(aclrtDevResLimitType type, uint32_t* cores) {
    int32_t device = 0;
    const aclError status = aclrtGetDevice(&device);
    return status != ACL_SUCCESS ? status : aclrtGetDeviceResLimit(device, type, cores);
}

rtError_t rtGetC2cCtrlAddr(uint64_t* address, uint32_t* length) {
    if (address == nullptr || length == nullptr) {
        return fail(ACL_ERROR_RT_PARAM_INVALID, "rtGetC2cCtrlAddr: a result pointer is null");
    }
    void* place = nullptr;
    const aclError status = aclrtGetHardwareSyncAddr(&place);
    *address = reinterpret_cast<uint64_t>(place);
    *length = 0;
    return status;
}
