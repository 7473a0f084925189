// Attributes, lists and the buffer of tiling data.
#pragma once

#include "op_framework/graph_types.h"

namespace gert {

// The elements follow the object.
class ContinuousVector {
public:
    template <typename T>
    static std::unique_ptr<std::uint8_t[]> Create(std::size_t capacity, std::size_t& total_bytes) {
        total_bytes = sizeof(ContinuousVector) + capacity * sizeof(T);
        auto bytes = std::make_unique<std::uint8_t[]>(total_bytes);
        (new (bytes.get()) ContinuousVector)->Init(capacity);
        return bytes;
    }
    template <typename T>
    static std::unique_ptr<std::uint8_t[]> Create(std::size_t capacity) {
        std::size_t total_bytes = 0;
        return Create<T>(capacity, total_bytes);
    }

    void Init(std::size_t capacity) {
        capacity_ = capacity;
        size_ = 0;
    }
    std::size_t GetSize() const { return size_; }
    std::size_t GetCapacity() const { return capacity_; }
    ge::graphStatus SetSize(std::size_t size) {
        size_ = size <= capacity_ ? size : size_;
        return size <= capacity_ ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
    }
    const void* GetData() const { return this + 1; }
    void* MutableData() { return this + 1; }

private:
    std::size_t capacity_ = 0;
    std::size_t size_ = 0;
};

template <typename T>
class TypedContinuousVector : public ContinuousVector {
public:
    const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
    T* MutableData() { return static_cast<T*>(ContinuousVector::MutableData()); }
};

class ContinuousVectorVector {
public:
    template <typename T>
    ContinuousVector* Add(std::size_t size) {
        lists_.push_back(ContinuousVector::Create<T>(size));
        auto* list = reinterpret_cast<ContinuousVector*>(lists_.back().get());
        list->SetSize(size);
        return list;
    }
    std::size_t GetSize() const { return lists_.size(); }
    const ContinuousVector* Get(std::size_t index) const {
        return index < lists_.size() ? reinterpret_cast<const ContinuousVector*>(lists_[index].get()) : nullptr;
    }

private:
    std::vector<std::unique_ptr<std::uint8_t[]>> lists_;
};

// In the order of the OpDef.
class RuntimeAttrs {
public:
    std::size_t GetAttrNum() const { return values.size(); }
    template <typename T>
    const T* GetAttrPointer(std::size_t index) const {
        return static_cast<const T*>(at(index));
    }
    const bool* GetBool(std::size_t index) const { return GetAttrPointer<bool>(index); }
    const std::int64_t* GetInt(std::size_t index) const { return GetAttrPointer<std::int64_t>(index); }
    const float* GetFloat(std::size_t index) const { return GetAttrPointer<float>(index); }
    const char* GetStr(std::size_t index) const { return GetAttrPointer<char>(index); }
    const TypedContinuousVector<std::int64_t>* GetListInt(std::size_t index) const {
        return GetAttrPointer<TypedContinuousVector<std::int64_t>>(index);
    }
    const TypedContinuousVector<float>* GetListFloat(std::size_t index) const {
        return GetAttrPointer<TypedContinuousVector<float>>(index);
    }
    const ContinuousVectorVector* GetListListInt(std::size_t index) const {
        return GetAttrPointer<ContinuousVectorVector>(index);
    }

    std::vector<std::shared_ptr<void>> values;

private:
    const void* at(std::size_t index) const;
};

class TilingData {
public:
    // The object, with its bytes after it.
    static std::unique_ptr<std::uint8_t[]> CreateCap(std::size_t capacity);

    void Init(std::size_t capacity, void* data) { *this = {capacity, data}; }
    std::size_t GetCapacity() const { return capacity_; }
    std::size_t GetDataSize() const { return size_; }
    void SetDataSize(std::size_t size) { size_ = size; }
    void* GetData() { return data_; }
    const void* GetData() const { return data_; }
    // Room for this many more bytes, or null.
    void* Expand(std::size_t bytes);
    template <typename T>
    ge::graphStatus Append(const T* values, std::size_t count) {
        void* room = count <= capacity_ ? Expand(count * sizeof(T)) : nullptr;
        if (room != nullptr) {
            std::memcpy(room, values, count * sizeof(T));
        }
        return room != nullptr ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
    }
    template <typename T>
    ge::graphStatus Append(const T& value) {
        return Append(&value, 1);
    }

private:
    TilingData(std::size_t capacity, void* data) : capacity_(capacity), data_(data) {}

    std::size_t capacity_;
    std::size_t size_ = 0;
    void* data_;
};

template <typename T>
TilingData& operator<<(TilingData& data, const T& value) {
    data.Append(value);
    return data;
}

}  // namespace gert
