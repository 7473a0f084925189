// The start and the end of a program that calls operators, and the status of such a call.
#pragma once

#include "aclnn/acl_meta.h"

#define ACLNN_SUCCESS 0
#define ACLNN_ERR_PARAM_NULLPTR 161001
#define ACLNN_ERR_PARAM_INVALID 161002
#define ACLNN_ERR_RUNTIME_ERROR 361001
#define ACLNN_ERR_INNER 561000
#define ACLNN_ERR_INNER_TILING_ERROR 561002
#define ACLNN_ERR_INNER_FIND_KERNEL_ERROR 561003

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnInit(const char* config_path);
aclnnStatus aclnnFinalize(void);

#ifdef __cplusplus
}
#endif
