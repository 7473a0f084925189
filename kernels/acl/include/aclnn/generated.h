// What the code that `ascsim aclnn` writes is built on.
#pragma once

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

// `project` is the operator's folder, or null if the program links its host code. `arguments` has the address of each
// input, attribute and output of this version of the call.
aclnnStatus ascsim_prepare_operator(const char* project, const char* type, unsigned version,
                                    const void* const* arguments, size_t count, uint64_t* workspace_bytes,
                                    aclOpExecutor** executor);
aclnnStatus ascsim_launch_operator(const char* type, void* workspace, uint64_t workspace_bytes, aclOpExecutor* executor,
                                   aclrtStream stream);

// What a package's CMake says about its kernels. An empty type or SoC stands for all. The results mean nothing.
int ascsim_kernel_source(const char* type, const char* soc, const char* path);
int ascsim_kernel_option(const char* type, const char* soc, const char* option);

#ifdef __cplusplus
}
#endif
