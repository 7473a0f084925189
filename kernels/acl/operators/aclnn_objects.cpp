#include "kernels/acl/operators/aclnn_objects.h"

#include "graph/tensor.h"
#include "kernels/acl/errors.h"
#include "models/spec/text.h"

namespace ascsim::operators {
namespace {

constexpr std::uint64_t kMaxListLength = 1U << 28U;

template <typename T>
std::vector<T> list_of(const T* values, std::uint64_t size) {
    if ((values == nullptr && size != 0) || size > kMaxListLength) {
        throw Refusal{ACLNN_ERR_PARAM_NULLPTR, "a list of " + std::to_string(size) + " values is null or too long"};
    }
    return std::vector<T>(values, values + size);
}

// Null if it fails.
template <typename T, typename Make>
T* made(const char* call, const Make& make) {
    T* handle = nullptr;
    guarded(call, [&] { handle = create<T>(make()); });
    return handle;
}

template <typename List>
aclnnStatus destroy_with_members(const char* call, const List* list) {
    return guarded(call, [&] {
        for (const auto* member : list != nullptr ? object_of(list, "the list").values : decltype(list->values){}) {
            using Member = std::remove_const_t<std::remove_pointer_t<decltype(member)>>;
            // A list may hold one member twice.
            destroy(living<Member>().count(member) != 0 ? member : nullptr, "a member");
        }
        destroy(list, "the list");
    });
}

aclnnStatus give_copy(const char* call, const aclTensor* tensor, Dimensions aclTensor::* field, std::int64_t** values,
                      std::uint64_t* size) {
    return guarded(call, [&] {
        const Dimensions& list = object_of(tensor, "the tensor").*field;
        result_at(size) = list.size();
        std::int64_t*& copy = result_at(values);
        copy = new std::int64_t[list.size()];
        std::copy(list.begin(), list.end(), copy);
    });
}

template <typename T>
aclnnStatus give_field(const char* call, const aclTensor* tensor, T aclTensor::* field, T* result) {
    return guarded(call, [&] { result_at(result) = object_of(tensor, "the tensor").*field; });
}

template <typename List>
aclnnStatus give_size(const char* call, const List* list, std::uint64_t* size) {
    return guarded(call, [&] { result_at(size) = object_of(list, "the list").values.size(); });
}

aclTensor tensor_of(const std::int64_t* view_dims, std::uint64_t view_rank, aclDataType type,
                    const std::int64_t* strides, std::int64_t offset, aclFormat format,
                    const std::int64_t* storage_dims, std::uint64_t storage_rank, void* data) {
    const Dimensions shape = list_of(view_dims, view_rank);
    elements_of(shape);
    return {shape,
            strides != nullptr ? list_of(strides, view_rank) : contiguous_strides(shape),
            storage_dims != nullptr ? list_of(storage_dims, storage_rank) : shape,
            offset,
            type,
            format,
            data};
}

}  // namespace

Dimensions contiguous_strides(const Dimensions& shape) {
    Dimensions strides(shape.size(), 1);
    for (std::size_t i = shape.size(); i > 1; --i) {
        strides[i - 2] = strides[i - 1] * shape[i - 1];
    }
    return strides;
}

aclnnStatus guarded(const std::string& call, const std::function<void()>& body) {
    const auto held = acl::lock();
    try {
        body();
        return ACLNN_SUCCESS;
    } catch (const Refusal& refusal) {
        return acl::fail(refusal.status, call + ": " + refusal.message);
    } catch (const TilingFailure& error) {
        return acl::fail(ACLNN_ERR_INNER_TILING_ERROR, call + ": " + error.what());
    } catch (const UsageError& error) {
        return acl::fail(ACLNN_ERR_PARAM_INVALID, call + ": " + error.what());
    } catch (const BuildFailure& failure) {
        // With the vendor's toolkit there would be no program to go on.
        std::fprintf(stderr, "ascsim: error: %s: the operator does not compile\n", call.c_str());
        std::exit(failure.status);
    }
}

}  // namespace ascsim::operators

using namespace ascsim::operators;

aclnnStatus aclnnInit(const char* /*config_path*/) {
    return guarded(__func__, [] { ascsim::process::simulation(); });
}

aclnnStatus aclnnFinalize() { return ACLNN_SUCCESS; }

aclTensor* aclCreateTensor(const int64_t* view_dims, uint64_t view_rank, aclDataType type, const int64_t* strides,
                           int64_t offset, aclFormat format, const int64_t* storage_dims, uint64_t storage_rank,
                           void* data) {
    return made<aclTensor>(__func__, [&] {
        return tensor_of(view_dims, view_rank, type, strides, offset, format, storage_dims, storage_rank, data);
    });
}

aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* view_dims, uint64_t view_rank, aclDataType type,
                          const int64_t* strides, int64_t offset, aclFormat format, const int64_t* storage_dims,
                          uint64_t storage_rank, void* data) {
    return guarded(__func__, [&] {
        object_of(tensor, "the tensor") =
            tensor_of(view_dims, view_rank, type, strides, offset, format, storage_dims, storage_rank, data);
    });
}

aclScalar* aclCreateScalar(void* value, aclDataType type) {
    return made<aclScalar>(__func__, [&] {
        return aclScalar{
            type, list_of(static_cast<const std::uint8_t*>(value), bytes_of(static_cast<ge::DataType>(type), {}))};
    });
}

#define ASCSIM_LIST(Kind, Element)                                                          \
    acl##Kind* aclCreate##Kind(Element const* values, uint64_t size) {                      \
        return made<acl##Kind>(__func__, [&] { return acl##Kind{list_of(values, size)}; }); \
    }                                                                                       \
    aclnnStatus aclGet##Kind##Size(const acl##Kind* list, uint64_t* size) { return give_size(__func__, list, size); }
ASCSIM_LIST(IntArray, int64_t)
ASCSIM_LIST(FloatArray, float)
ASCSIM_LIST(BoolArray, bool)
ASCSIM_LIST(TensorList, const aclTensor*)
ASCSIM_LIST(ScalarList, const aclScalar*)

#define ASCSIM_DESTROY(Kind)                                                 \
    aclnnStatus aclDestroy##Kind(const acl##Kind* handle) {                  \
        return guarded(__func__, [&] { destroy(handle, "the acl" #Kind); }); \
    }
ASCSIM_DESTROY(Tensor)
ASCSIM_DESTROY(Scalar)
ASCSIM_DESTROY(IntArray)
ASCSIM_DESTROY(FloatArray)
ASCSIM_DESTROY(BoolArray)

aclnnStatus aclDestroyTensorList(const aclTensorList* list) { return destroy_with_members(__func__, list); }
aclnnStatus aclDestroyScalarList(const aclScalarList* list) { return destroy_with_members(__func__, list); }

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** dims, uint64_t* rank) {
    return give_copy(__func__, tensor, &aclTensor::shape, dims, rank);
}

aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** dims, uint64_t* rank) {
    return give_copy(__func__, tensor, &aclTensor::storage_shape, dims, rank);
}

aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** strides, uint64_t* rank) {
    return give_copy(__func__, tensor, &aclTensor::strides, strides, rank);
}

aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset) {
    return give_field(__func__, tensor, &aclTensor::offset, offset);
}

aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) {
    return give_field(__func__, tensor, &aclTensor::format, format);
}

aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* type) {
    return give_field(__func__, tensor, &aclTensor::type, type);
}

aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** data) {
    return give_field(__func__, tensor, &aclTensor::data, data);
}

aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* data) {
    return guarded(__func__, [&] { object_of(tensor, "the tensor").data = data; });
}
