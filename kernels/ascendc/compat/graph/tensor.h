// The shapes and data types that host tiling functions take.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace ge {

using graphStatus = std::uint32_t;
constexpr graphStatus GRAPH_SUCCESS = 0;
constexpr graphStatus GRAPH_FAILED = 0xffffffff;

enum DataType : std::uint8_t {
    DT_FLOAT = 0,
    DT_FLOAT16 = 1,
    DT_INT8 = 2,
    DT_INT32 = 3,
    DT_UINT8 = 4,
    DT_INT16 = 6,
    DT_UINT16 = 7,
    DT_UINT32 = 8,
    DT_INT64 = 9,
    DT_UINT64 = 10,
    DT_DOUBLE = 11,
    DT_BOOL = 12,
    DT_COMPLEX64 = 16,
    DT_BF16 = 27,
    DT_UNDEFINED = 28,
    DT_INT4 = 29,
    DT_COMPLEX32 = 33,
    DT_HIFLOAT8 = 34,
    DT_FLOAT8_E5M2 = 35,
    DT_FLOAT8_E4M3FN = 36,
    DT_FLOAT8_E8M0 = 37,
    DT_FLOAT4_E2M1 = 40,
    DT_FLOAT4_E1M2 = 41,
    DT_MAX
};

enum Format : std::uint8_t {
    FORMAT_NCHW = 0,
    FORMAT_NHWC = 1,
    FORMAT_ND = 2,
    FORMAT_NC1HWC0 = 3,
    FORMAT_FRACTAL_Z = 4,
    FORMAT_FRACTAL_NZ = 29,
    FORMAT_NCDHW = 30,
    FORMAT_NDC1HWC0 = 32,
    FORMAT_FRACTAL_Z_3D = 33
};

// In bytes. A type under a byte gives 1000 plus its bits, and an unknown one -1.
constexpr int GetSizeByDataType(DataType type) {
    switch (type) {
        case DT_INT4:
        case DT_FLOAT4_E2M1:
        case DT_FLOAT4_E1M2:
            return 1004;
        case DT_FLOAT16:
        case DT_BF16:
        case DT_INT16:
        case DT_UINT16:
            return 2;
        case DT_FLOAT:
        case DT_INT32:
        case DT_UINT32:
        case DT_COMPLEX32:
            return 4;
        case DT_INT64:
        case DT_UINT64:
        case DT_DOUBLE:
        case DT_COMPLEX64:
            return 8;
        case DT_UNDEFINED:
        case DT_MAX:
            return -1;
        default:
            return 1;
    }
}

class Shape {
public:
    Shape() = default;
    explicit Shape(std::vector<std::int64_t> sizes) : sizes_(std::move(sizes)) {}

    std::size_t GetDimNum() const { return sizes_.size(); }
    std::int64_t GetDim(std::size_t index) const { return index < sizes_.size() ? sizes_[index] : 0; }
    const std::vector<std::int64_t>& GetDims() const { return sizes_; }
    graphStatus SetDim(std::size_t index, std::int64_t size) {
        if (index >= sizes_.size()) {
            return GRAPH_FAILED;
        }
        sizes_[index] = size;
        return GRAPH_SUCCESS;
    }
    // 0 without dimensions, and -1 if one is unknown.
    std::int64_t GetShapeSize() const {
        std::int64_t product = sizes_.empty() ? 0 : 1;
        for (const std::int64_t size : sizes_) {
            if (size < 0) {
                return -1;
            }
            product *= size;
        }
        return product;
    }

private:
    std::vector<std::int64_t> sizes_;
};

}  // namespace ge

namespace AscendC {

using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;

}  // namespace AscendC
