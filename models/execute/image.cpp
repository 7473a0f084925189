// Each pixel is fetched, swapped, converted to the other colour space and then to the result's type.
#include "models/execute/image.h"

#include <algorithm>
#include <array>

#include "models/isa/families/image.h"
#include "models/numerics/formats.h"

namespace ascsim::execute {
namespace {

using isa::ImageBorder, isa::ImageFormat, isa::ImageParams;
using Pixel = std::array<int, 3>;

std::uint16_t lane(std::uint64_t word, unsigned channel) { return static_cast<std::uint16_t>(word >> (16 * channel)); }
int byte(std::uint32_t word, unsigned channel) { return static_cast<std::uint8_t>(word >> (8 * channel)); }

// The place in the window that a place in its border repeats.
std::int64_t fold(std::int64_t at, std::int64_t size, int before, int after, ImageBorder border) {
    if (border == ImageBorder::Block) {
        return at < 0 ? at + before : at >= size ? at - after : at;
    }
    if (border == ImageBorder::Mirror) {
        return at < 0 ? -1 - at : at >= size ? 2 * size - 1 - at : at;
    }
    return std::clamp<std::int64_t>(at, 0, size - 1);
}

Pixel fetch(const Context& context, const ImageParams& p, std::uint64_t y, std::uint64_t x) {
    const std::uint8_t* source = context.start_of(1) + (y * p.source_width + x) * p.source_pixel_bytes();
    const unsigned swap = p.swaps_colours != 0 ? 1 : 0;
    if (p.format == ImageFormat::Grey) {
        return {source[0]};
    }
    if (p.format == ImageFormat::Yuv420) {
        const std::uint8_t* chroma = context.start_of(2) + y / 2 * p.source_width + x / 2 * 2;
        return {source[0], chroma[swap], chroma[1 - swap]};
    }
    source += p.format == ImageFormat::Xrgb && p.skips_first != 0 ? 1 : 0;
    return swap != 0 ? Pixel{source[2], source[1], source[0]} : Pixel{source[0], source[1], source[2]};
}

Pixel convert_colours(const ImageParams& p, const Pixel& pixel) {
    const bool from_yuv = p.format == ImageFormat::Yuv420;
    const std::uint64_t rows[] = {p.matrix_row0, p.matrix_row1, p.matrix_row2};
    Pixel result{};
    for (unsigned row = 0; row < result.size(); ++row) {
        int sum = 0;
        for (unsigned i = 0; i < pixel.size(); ++i) {
            sum +=
                static_cast<std::int16_t>(lane(rows[row], i)) * (pixel[i] - (from_yuv ? byte(p.colour_biases, i) : 0));
        }
        result[row] = std::clamp((sum >> 8) + (from_yuv ? 0 : byte(p.colour_biases, row)), 0, 255);
    }
    return result;
}

std::uint64_t convert_type(const ImageParams& p, int value, unsigned channel, DataType type, bool saturate) {
    const int centred = value - byte(p.means, channel);
    if (type != DataType::Half) {
        return static_cast<std::uint8_t>(type == DataType::UInt8 ? value : std::clamp(centred, -128, 127));
    }
    const auto half = [&](std::uint64_t word) { return numerics::to_double(lane(word, channel), DataType::Half); };
    return numerics::from_double((centred - half(p.minimums)) * half(p.factors), type,
                                 p.ties_away != 0 ? Rounding::NearestAway : Rounding::NearestEven, saturate);
}

}  // namespace

void load_image(const Context& context) {
    const auto p = context.instruction.params<ImageParams>();
    const DataType type = context.instruction.operands[0].type;
    const auto lines = static_cast<std::int64_t>(p.lines());
    const unsigned colours = p.format == ImageFormat::Grey ? 1 : 3;
    std::uint64_t written = 0;
    for (std::int64_t y = -p.pad_top; y < lines + p.pad_bottom; ++y) {
        for (std::int64_t x = -p.pad_left; x < p.width + p.pad_right; ++x) {
            const bool constant = p.border == ImageBorder::Constant && (x < 0 || x >= p.width);
            Pixel pixel = fetch(context, p, p.y + fold(y, lines, p.pad_top, p.pad_bottom, p.border),
                                p.x + fold(x, p.width, p.pad_left, p.pad_right, p.border));
            pixel = p.converts_colours != 0 ? convert_colours(p, pixel) : pixel;
            for (unsigned i = 0; i < p.channels(type); ++i) {
                std::uint64_t bits = p.spare_value;
                if (constant && i < 4) {
                    bits = lane(p.border_values, i);
                } else if (i < colours) {
                    bits = convert_type(p, pixel[i], i, type, context.instruction.mode.saturate_floats);
                }
                numerics::store_element(context.start_of(0), type, written++, bits);
            }
        }
    }
}

}  // namespace ascsim::execute
