// The shape that a tensor may carry.
#pragma once

#include <cstdint>

namespace AscendC {

enum class DataFormat : std::uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };

constexpr std::int32_t K_MAX_DIM = 8;

struct ShapeInfo {
    ShapeInfo() = default;
    ShapeInfo(std::uint8_t rank, const std::uint32_t* sizes, std::uint8_t original_rank,
              const std::uint32_t* original_sizes, DataFormat format);
    ShapeInfo(std::uint8_t rank, const std::uint32_t* sizes, DataFormat format = DataFormat::ND)
        : ShapeInfo(rank, sizes, rank, sizes, format) {}

    std::uint8_t shapeDim = 0;
    std::uint8_t originalShapeDim = 0;
    std::uint32_t shape[K_MAX_DIM] = {};
    std::uint32_t originalShape[K_MAX_DIM] = {};
    DataFormat dataFormat = DataFormat::ND;
};

int GetShapeSize(const ShapeInfo& shape);

}  // namespace AscendC
