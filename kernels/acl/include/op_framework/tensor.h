// Shapes and tensors, as inference and tiling see them.
#pragma once

#include "op_framework/graph_types.h"

namespace gert {

struct Shape {
    static constexpr std::size_t kMaxDimNum = 25;
    static constexpr std::int64_t kInvalidDimValue = std::numeric_limits<std::int64_t>::min();

    Shape() = default;
    Shape(const std::initializer_list<std::int64_t>& sizes) {
        for (const std::int64_t size : sizes) {
            AppendDim(size);
        }
    }

    std::size_t GetDimNum() const { return rank_; }
    void SetDimNum(std::size_t rank) { rank_ = rank; }
    bool IsScalar() const { return rank_ == 0; }
    void SetScalar() { rank_ = 0; }
    std::int64_t GetDim(std::size_t index) const { return index < kMaxDimNum ? sizes_[index] : kInvalidDimValue; }
    // As with the vendor's, the rank grows to `index` and not beyond it.
    void SetDim(std::size_t index, std::int64_t size) {
        if (index < kMaxDimNum) {
            sizes_[index] = size;
            rank_ = std::max(rank_, index);
        }
    }
    Shape& AppendDim(std::int64_t size) {
        if (rank_ < kMaxDimNum) {
            sizes_[rank_++] = size;
        }
        return *this;
    }
    const std::int64_t& operator[](std::size_t index) const { return sizes_[index]; }
    std::int64_t& operator[](std::size_t index) { return sizes_[index]; }
    std::int64_t GetShapeSize() const;

    bool operator==(const Shape& other) const;
    bool operator!=(const Shape& other) const { return !(*this == other); }

private:
    std::size_t rank_ = 0;
    std::int64_t sizes_[kMaxDimNum]{};
};

struct Stride : Shape {
    using Shape::Shape;
    std::int64_t GetStride(std::size_t index) const { return GetDim(index); }
};

struct StorageShape {
    StorageShape() = default;
    StorageShape(const std::initializer_list<std::int64_t>& origin, const std::initializer_list<std::int64_t>& storage)
        : origin_(origin), storage_(storage) {}

    const Shape& GetShape() const { return origin_; }
    const Shape& GetOriginShape() const { return origin_; }
    const Shape& GetStorageShape() const { return storage_; }
    Shape& MutableShape() { return origin_; }
    Shape& MutableOriginShape() { return origin_; }
    Shape& MutableStorageShape() { return storage_; }
    bool operator==(const StorageShape& other) const { return origin_ == other.origin_ && storage_ == other.storage_; }
    bool operator!=(const StorageShape& other) const { return !(*this == other); }

private:
    Shape origin_;
    Shape storage_;
};

struct ExpandDimsType {};

struct StorageFormat {
    StorageFormat() = default;
    StorageFormat(ge::Format origin, ge::Format storage, const ExpandDimsType& /*expansion*/)
        : origin_(origin), storage_(storage) {}

    ge::Format GetOriginFormat() const { return origin_; }
    ge::Format GetStorageFormat() const { return storage_; }
    void SetOriginFormat(ge::Format format) { origin_ = format; }
    void SetStorageFormat(ge::Format format) { storage_ = format; }
    bool operator==(const StorageFormat& other) const { return origin_ == other.origin_ && storage_ == other.storage_; }
    bool operator!=(const StorageFormat& other) const { return !(*this == other); }

private:
    ge::Format origin_ = ge::FORMAT_ND;
    ge::Format storage_ = ge::FORMAT_ND;
};

class CompileTimeTensorDesc {
public:
    ge::DataType GetDataType() const { return type_; }
    const StorageFormat& GetFormat() const { return format_; }
    StorageFormat& MutableFormat() { return format_; }
    ge::Format GetOriginFormat() const { return format_.GetOriginFormat(); }
    ge::Format GetStorageFormat() const { return format_.GetStorageFormat(); }
    void SetDataType(ge::DataType type) { type_ = type; }
    void SetOriginFormat(ge::Format format) { format_.SetOriginFormat(format); }
    void SetStorageFormat(ge::Format format) { format_.SetStorageFormat(format); }

private:
    ge::DataType type_ = ge::DT_UNDEFINED;
    StorageFormat format_;
};

enum TensorPlacement : std::int32_t { kOnDeviceHbm, kOnHost, kFollowing, kOnDeviceP2p, kTensorPlacementEnd };

struct TensorPlacementUtils {
    static bool IsOnHost(TensorPlacement place) { return place == kOnHost || place == kFollowing; }
    static bool IsOnDevice(TensorPlacement place) { return place == kOnDeviceHbm || place == kOnDeviceP2p; }
};

using TensorAddress = void*;

// It has data only if the operator declares that it depends on the values.
class Tensor : public CompileTimeTensorDesc {
public:
    Tensor() = default;
    Tensor(const StorageShape& shape, const StorageFormat& format, ge::DataType type)
        : Tensor(shape, format, kOnDeviceHbm, type, nullptr) {}
    Tensor(const StorageShape& shape, const StorageFormat& format, TensorPlacement place, ge::DataType type,
           TensorAddress data)
        : shape_(shape), place_(place), data_(data) {
        SetDataType(type);
        MutableFormat() = format;
    }

    const StorageShape& GetShape() const { return shape_; }
    StorageShape& GetShape() { return shape_; }
    const Shape& GetOriginShape() const { return shape_.GetOriginShape(); }
    const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
    Shape& MutableOriginShape() { return shape_.MutableOriginShape(); }
    Shape& MutableStorageShape() { return shape_.MutableStorageShape(); }
    std::int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
    std::size_t GetSize() const { return static_cast<std::size_t>(ge::GetSizeInBytes(GetShapeSize(), GetDataType())); }
    TensorPlacement GetPlacement() const { return place_; }
    const void* GetAddr() const { return data_; }
    void* GetAddr() { return data_; }
    template <typename T>
    const T* GetData() const {
        return static_cast<const T*>(data_);
    }
    template <typename T>
    T* GetData() {
        return static_cast<T*>(data_);
    }

private:
    StorageShape shape_;
    TensorPlacement place_ = kOnDeviceHbm;
    void* data_ = nullptr;
};

template <typename T>
class Range {
public:
    Range() = default;
    Range(T* least, T* most) : least_(least), most_(most) {}
    explicit Range(T* only) : Range(only, only) {}

    const T* GetMin() const { return least_; }
    const T* GetMax() const { return most_; }
    T* GetMin() { return least_; }
    T* GetMax() { return most_; }
    void SetMin(T* least) { least_ = least; }
    void SetMax(T* most) { most_ = most; }

private:
    T* least_ = nullptr;
    T* most_ = nullptr;
};
using TensorRange = Range<Tensor>;

}  // namespace gert
