// The objects behind aclnn's handles.
#pragma once

#include <functional>
#include <set>

#include "aclnn/aclnn_base.h"
#include "kernels/acl/operators/elements.h"

struct aclTensor {
    ascsim::operators::Dimensions shape;
    ascsim::operators::Dimensions strides;
    ascsim::operators::Dimensions storage_shape;
    std::int64_t offset = 0;
    aclDataType type = ACL_DT_UNDEFINED;
    aclFormat format = ACL_FORMAT_ND;
    void* data = nullptr;
};

struct aclScalar {
    aclDataType type;
    ascsim::operators::Bytes bytes;
};

struct aclIntArray {
    std::vector<std::int64_t> values;
};
struct aclFloatArray {
    std::vector<float> values;
};
struct aclBoolArray {
    std::vector<bool> values;
};
struct aclTensorList {
    std::vector<const aclTensor*> values;
};
struct aclScalarList {
    std::vector<const aclScalar*> values;
};

namespace ascsim::operators {

// A failed call of aclnn, with the status that it returns.
struct Refusal {
    aclnnStatus status;
    std::string message;
};

// Runs the body under the runtime's lock, and turns what it throws into a message and a status.
aclnnStatus guarded(const std::string& call, const std::function<void()>& body);

// The objects of one kind that have not been destroyed.
template <typename T>
std::set<const T*>& living() {
    static auto* objects = new std::set<const T*>;
    return *objects;
}

template <typename T>
T* create(T object) {
    T* handle = new T(std::move(object));
    living<T>().insert(handle);
    return handle;
}

template <typename T>
T& object_of(T* handle, const std::string& name) {
    if (living<std::remove_const_t<T>>().count(handle) == 0) {
        throw handle == nullptr ? Refusal{ACLNN_ERR_PARAM_NULLPTR, name + " is null"}
                                : Refusal{ACLNN_ERR_PARAM_INVALID,
                                          name + " is of another kind, was never created, or is already destroyed"};
    }
    return *handle;
}

template <typename T>
void destroy(const T* handle, const std::string& name) {
    if (handle != nullptr) {
        object_of(handle, name);
        living<T>().erase(handle);
        delete handle;
    }
}

template <typename T>
T& result_at(T* pointer) {
    if (pointer == nullptr) {
        throw Refusal{ACLNN_ERR_PARAM_NULLPTR, "a result pointer is null"};
    }
    return *pointer;
}

Dimensions contiguous_strides(const Dimensions& shape);

}  // namespace ascsim::operators
