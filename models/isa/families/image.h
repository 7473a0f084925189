// LoadImageToLocal: a window of a picture, pre-processed (AIPP) on its way in. Operand 2 is the plane of U and V.
#pragma once

#include "models/isa/families/nd_copy.h"

namespace ascsim::isa {

enum class ImageFormat : std::uint8_t { Yuv420, Xrgb, Rgb, Grey };
enum class ImageBorder : std::uint8_t { Constant, Edge, Block, Mirror };

// A word of 64 bits holds 16 bits per channel, and one of 32 bits a byte per channel, from the low end.
struct ImageParams {
    std::uint64_t matrix_row0 = 0;  // colour conversion, in 256ths
    std::uint64_t matrix_row1 = 0;
    std::uint64_t matrix_row2 = 0;
    std::uint64_t minimums = 0;  // halves
    std::uint64_t factors = 0;   // halves
    std::uint64_t border_values = 0;
    std::uint32_t means = 0;
    std::uint32_t colour_biases = 0;  // taken from YUV before the conversion, or added to YUV after it
    std::uint16_t spare_value = 0;    // for the channels that the picture lacks
    std::uint16_t width = 0;
    std::uint16_t height = 0;
    std::uint16_t x = 0;
    std::uint16_t y = 0;
    std::uint16_t source_width = 0;
    std::uint8_t pad_left = 0;
    std::uint8_t pad_right = 0;
    std::uint8_t pad_top = 0;
    std::uint8_t pad_bottom = 0;
    ImageFormat format = ImageFormat::Yuv420;
    ImageBorder border = ImageBorder::Constant;
    std::uint8_t swaps_colours = 0;  // R and B, or U and V
    std::uint8_t skips_first = 0;    // XRGB: X is the first byte, not the last
    std::uint8_t converts_colours = 0;
    std::uint8_t four_channels = 0;  // otherwise a pixel fills 32 bytes
    std::uint8_t single_line = 0;
    std::uint8_t ties_away = 0;

    std::uint64_t lines() const { return single_line != 0 ? 1 : height; }
    std::uint64_t source_pixel_bytes() const {
        return format == ImageFormat::Xrgb ? 4 : format == ImageFormat::Rgb ? 3 : 1;
    }
    std::uint64_t channels(DataType type) const { return four_channels != 0 ? 4 : 32 / bytes_of(type); }
};

}  // namespace ascsim::isa
