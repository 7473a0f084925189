// The arguments of an operator's aclnn call.
#pragma once

#include <stdbool.h>
#include <stdlib.h>

#include "acl/acl_base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t aclnnStatus;
typedef struct aclOpExecutor aclOpExecutor;
typedef struct aclTensor aclTensor;
typedef struct aclScalar aclScalar;
typedef struct aclIntArray aclIntArray;
typedef struct aclFloatArray aclFloatArray;
typedef struct aclBoolArray aclBoolArray;
typedef struct aclTensorList aclTensorList;
typedef struct aclScalarList aclScalarList;

static const aclnnStatus OK = 0;

// `offset` and `strides` count elements. Without strides the tensor is contiguous.
aclTensor* aclCreateTensor(const int64_t* view_dims, uint64_t view_rank, aclDataType type, const int64_t* strides,
                           int64_t offset, aclFormat format, const int64_t* storage_dims, uint64_t storage_rank,
                           void* data);
aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* view_dims, uint64_t view_rank, aclDataType type,
                          const int64_t* strides, int64_t offset, aclFormat format, const int64_t* storage_dims,
                          uint64_t storage_rank, void* data);
aclScalar* aclCreateScalar(void* value, aclDataType type);
aclIntArray* aclCreateIntArray(const int64_t* values, uint64_t size);
aclFloatArray* aclCreateFloatArray(const float* values, uint64_t size);
aclBoolArray* aclCreateBoolArray(const bool* values, uint64_t size);
// A list owns its members: destroying it destroys them.
aclTensorList* aclCreateTensorList(const aclTensor* const* tensors, uint64_t size);
aclScalarList* aclCreateScalarList(const aclScalar* const* scalars, uint64_t size);

aclnnStatus aclDestroyTensor(const aclTensor* tensor);
aclnnStatus aclDestroyScalar(const aclScalar* scalar);
aclnnStatus aclDestroyIntArray(const aclIntArray* array);
aclnnStatus aclDestroyFloatArray(const aclFloatArray* array);
aclnnStatus aclDestroyBoolArray(const aclBoolArray* array);
aclnnStatus aclDestroyTensorList(const aclTensorList* list);
aclnnStatus aclDestroyScalarList(const aclScalarList* list);

// The caller frees these three results with delete[].
aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** dims, uint64_t* rank);
aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** dims, uint64_t* rank);
aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** strides, uint64_t* rank);
aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset);
aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format);
aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* type);
aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** data);
aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* data);
aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* size);
aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* size);
aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* size);
aclnnStatus aclGetTensorListSize(const aclTensorList* list, uint64_t* size);
aclnnStatus aclGetScalarListSize(const aclScalarList* list, uint64_t* size);

// An executor serves one launch, unless it is made repeatable. Its tensors may then move between launches.
aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor);
aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor);
aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* data);
aclnnStatus aclSetDynamicTensorAddr(aclOpExecutor* executor, size_t index, size_t member, aclTensorList* list,
                                    void* data);
#define aclSetInputTensorAddr aclSetTensorAddr
#define aclSetOutputTensorAddr aclSetTensorAddr
#define aclSetDynamicInputTensorAddr aclSetDynamicTensorAddr
#define aclSetDynamicOutputTensorAddr aclSetDynamicTensorAddr
#define AclSetTensorAddr aclSetTensorAddr
#define AclSetInputTensorAddr aclSetTensorAddr
#define AclSetOutputTensorAddr aclSetTensorAddr
#define AclSetDynamicTensorAddr aclSetDynamicTensorAddr
#define AclSetDynamicInputTensorAddr aclSetDynamicTensorAddr
#define AclSetDynamicOutputTensorAddr aclSetDynamicTensorAddr

#ifdef __cplusplus
}
#endif
