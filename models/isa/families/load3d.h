// LoadData for convolutions: a window of the image-to-column matrix of an NC1HWC0 feature map.
#pragma once

#include "models/isa/families/load.h"

namespace ascsim {
struct ChipSpec;
}

namespace ascsim::isa {

enum Load3dOpcode : Opcode { kLoad3dV1 = first_opcode(Family::Load3d), kLoad3dV2, kLoad3dStrided };

struct Load3dParams {
    std::uint32_t pad_value = 0;
    std::uint32_t boundary = 0;  // L1 addresses wrap here; 0 for never
    std::uint32_t m_start = 0;
    std::uint32_t k_start = 0;
    std::uint32_t channels = 0;
    std::uint16_t m_extent = 0;
    std::uint16_t k_extent = 0;
    std::uint16_t height = 0;
    std::uint16_t width = 0;
    std::uint16_t filter_h = 1;
    std::uint16_t filter_w = 1;
    std::uint16_t repeat_stride = 0;       // fractals
    std::uint16_t destination_stride = 0;  // fractals between Nz columns, or between repeats in V1; 0 packs them
    std::uint8_t pad_left = 0;
    std::uint8_t pad_right = 0;
    std::uint8_t pad_top = 0;
    std::uint8_t pad_bottom = 0;
    std::uint8_t stride_h = 1;
    std::uint8_t stride_w = 1;
    std::uint8_t dilation_h = 1;
    std::uint8_t dilation_w = 1;
    std::uint8_t repeats = 1;
    std::uint8_t repeats_along_k = 0;
    std::uint8_t transpose = 0;
};

// All repeats together form one window of fractals, `rows` by `columns`.
struct Load3dShape {
    Load3dShape(const Instruction& instruction, const ChipSpec& spec);

    // Where a fractal of the window lies in the image-to-column matrix: its first row, and its 32-byte column.
    std::uint64_t first_m(std::uint64_t row) const {
        return params.m_start + (row / repeat_rows * params.repeat_stride + row % repeat_rows) * kFractalRows;
    }
    std::uint64_t k1(std::uint64_t column) const {
        return params.k_start / c0 + column / repeat_columns * params.repeat_stride + column % repeat_columns;
    }
    // The pixel of a plane that row m takes for a tap of the filter, or kInPadding.
    static constexpr std::uint64_t kInPadding = UINT64_MAX;
    std::uint64_t pixel_of(std::uint64_t m, std::uint64_t tap) const {
        const Load3dParams& p = params;
        // Left of and above the map, these wrap to large values.
        const std::uint64_t y = m / out_width * p.stride_h + tap / p.filter_w * p.dilation_h - p.pad_top;
        const std::uint64_t x = m % out_width * p.stride_w + tap % p.filter_w * p.dilation_w - p.pad_left;
        return y >= p.height || x >= p.width ? kInPadding : y * p.width + x;
    }
    // Bytes from the source's address to a plane of C0 channels. The last plane may be narrower.
    std::uint64_t plane(std::uint64_t c1) const { return c1 * params.height * params.width * 32; }

    Load3dParams params;
    unsigned bits;
    bool transposes;
    bool pointwise;  // the matrix is the feature map itself
    std::uint64_t c0, whole_planes, last_channels, taps;
    std::uint64_t out_height, out_width;
    std::uint64_t repeat_rows, repeat_columns, rows, columns;
    std::uint64_t to_rows, to_columns, to_row_stride, to_column_stride;  // the destination, in fractals
};

}  // namespace ascsim::isa
