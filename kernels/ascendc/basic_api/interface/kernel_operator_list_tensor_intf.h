// A list of tensors in GM: the offset of its pointers, then each tensor's rank, index and shape, then the pointers.
#pragma once

#include "kernel_tensor.h"

#pragma ascsim on_demand ListTensorDesc TensorDesc

namespace AscendC {

template <typename T>
class TensorDesc {
public:
    void SetShapeAddr(std::uint64_t* shape) { shape_ = shape; }
    std::uint64_t GetDim() const { return rank_; }
    std::uint64_t GetIndex() const { return index_; }
    std::uint64_t GetShape(std::uint32_t dimension) const {
        if (dimension >= rank_) {
            ascsim::port::fail(ascsim::isa::Rule::Bounds, "ask for a dimension below GetDim()",
                               "GetShape asks for dimension %u of a tensor that has %u", dimension, rank_);
        }
        return shape_[dimension];
    }
    T* GetDataPtr() const { return data_; }
    GlobalTensor<T> GetDataObj() const {
        GlobalTensor<T> tensor;
        tensor.SetGlobalBuffer(data_);
        return tensor;
    }

private:
    friend class ListTensorDesc;

    std::uint32_t rank_ = 0;
    std::uint32_t index_ = 0;
    std::uint64_t* shape_ = nullptr;
    T* data_ = nullptr;
};

class ListTensorDesc {
public:
    ListTensorDesc() = default;
    ListTensorDesc(void* data, std::uint32_t length = kUnknown, std::uint32_t count = kUnknown) {
        Init(data, length, count);
    }

    void Init(void* data, std::uint32_t length = kUnknown, std::uint32_t count = kUnknown);
    std::uint32_t GetSize() const { return count_; }
    template <typename T>
    T* GetDataPtr(std::uint32_t index) const {
        return static_cast<T*>(pointer_at(index));
    }
    template <typename T>
    void GetDesc(TensorDesc<T>& desc, std::uint32_t index) const {
        desc.data_ = GetDataPtr<T>(index);
        desc.index_ = index;
        desc.rank_ = read_shape(index, desc.shape_);
    }

private:
    static constexpr std::uint32_t kUnknown = 0xffffffff;

    std::uint64_t word(std::uint64_t index) const;
    void* pointer_at(std::uint32_t index) const;
    std::uint32_t read_shape(std::uint32_t index, std::uint64_t* shape) const;

    const std::uint64_t* words_ = nullptr;
    std::uint64_t first_pointer_ = 0;
    std::uint64_t entry_words_ = 0;
    std::uint32_t count_ = 0;
};

}  // namespace AscendC
