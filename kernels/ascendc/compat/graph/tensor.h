// The shapes and data types that host tiling functions take.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "tiling/type_lists.h"

namespace ge {

using graphStatus = std::uint32_t;
constexpr graphStatus GRAPH_SUCCESS = 0;
constexpr graphStatus GRAPH_FAILED = 0xffffffff;

enum DataType : std::uint8_t { ASCSIM_GRAPH_TYPES(ASCSIM_GRAPH_TYPE) };
enum Format : std::uint8_t { ASCSIM_GRAPH_FORMATS(ASCSIM_GRAPH_FORMAT) };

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
        case DT_COMPLEX128:
            return 16;
        case DT_INT8:
        case DT_UINT8:
        case DT_BOOL:
        case DT_HIFLOAT8:
        case DT_FLOAT8_E5M2:
        case DT_FLOAT8_E4M3FN:
        case DT_FLOAT8_E8M0:
            return 1;
        default:
            return -1;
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
