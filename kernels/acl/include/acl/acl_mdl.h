// Captured streams: launches and asynchronous copies that are recorded once and run many times.
#pragma once

#include "acl/acl_base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef void* aclmdlRI;
typedef enum {
    ACL_MODEL_RI_CAPTURE_MODE_GLOBAL,
    ACL_MODEL_RI_CAPTURE_MODE_THREAD_LOCAL,
    ACL_MODEL_RI_CAPTURE_MODE_RELAXED
} aclmdlRICaptureMode;

aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode mode);
aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* model);
aclError aclmdlRICaptureThreadExchangeMode(aclmdlRICaptureMode* mode);
aclError aclmdlRIExecuteAsync(aclmdlRI model, aclrtStream stream);
// Writes the names of the tasks, in their order.
aclError aclmdlRIDebugJsonPrint(aclmdlRI model, const char* path, uint32_t flags);
aclError aclmdlRIDestroy(aclmdlRI model);

#ifdef __cplusplus
}
#endif
