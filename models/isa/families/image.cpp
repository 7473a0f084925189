#include "models/isa/families/image.h"

#include "models/isa/definition.h"

namespace ascsim::isa {
namespace {

using namespace types;
using P = ImageParams;

const Layout kLayout{"image",
                     {ASCSIM_FIELD(P, matrix_row0), ASCSIM_FIELD(P, matrix_row1),      ASCSIM_FIELD(P, matrix_row2),
                      ASCSIM_FIELD(P, minimums),    ASCSIM_FIELD(P, factors),          ASCSIM_FIELD(P, border_values),
                      ASCSIM_FIELD(P, means),       ASCSIM_FIELD(P, colour_biases),    ASCSIM_FIELD(P, spare_value),
                      ASCSIM_FIELD(P, width),       ASCSIM_FIELD(P, height),           ASCSIM_FIELD(P, x),
                      ASCSIM_FIELD(P, y),           ASCSIM_FIELD(P, source_width),     ASCSIM_FIELD(P, pad_left),
                      ASCSIM_FIELD(P, pad_right),   ASCSIM_FIELD(P, pad_top),          ASCSIM_FIELD(P, pad_bottom),
                      ASCSIM_FIELD(P, format),      ASCSIM_FIELD(P, border),           ASCSIM_FIELD(P, swaps_colours),
                      ASCSIM_FIELD(P, skips_first), ASCSIM_FIELD(P, converts_colours), ASCSIM_FIELD(P, four_channels),
                      ASCSIM_FIELD(P, single_line), ASCSIM_FIELD(P, ties_away)}};

bool check_window(const P& p, Description& d) {
    const auto even = [&](const char* name, unsigned value) {
        if (value % 2 != 0) {
            d.refuse(Rule::Parameter, std::string("has ") + name + " = " + std::to_string(value),
                     std::string("make ") + name + " even for this format");
        }
        return value % 2 == 0;
    };
    return d.require_range("the format", static_cast<int>(p.format), 0, 3) &&
           d.require_range("srcHorizSize", p.source_width, 2, 4095) && d.require_range("horizSize", p.width, 2, 4095) &&
           (p.single_line != 0 || d.require_range("vertSize", p.height, 2, 4095)) &&
           d.require_range("horizStartPos + horizSize", p.x + p.width, 2, p.source_width) &&
           d.require_range("vertStartPos", p.y, 0, 4095) && even("horizStartPos", p.x) &&
           (p.format != ImageFormat::Yuv420 || (even("vertStartPos", p.y) && even("srcHorizSize", p.source_width)));
}

bool check_border(const P& p, Description& d) {
    constexpr std::int64_t kWidest = 32;
    // Blocks are cut from the window, and constants only go beside it.
    const bool blocks = p.border >= ImageBorder::Block;
    const std::int64_t across = blocks ? std::min<std::int64_t>(p.width, kWidest) : kWidest;
    const std::int64_t down = blocks ? std::min(static_cast<std::int64_t>(p.lines()), kWidest)
                              : p.border == ImageBorder::Constant ? 0
                                                                  : kWidest;
    return d.require_range("paddingMode", static_cast<int>(p.border), 0, 3) &&
           d.require_range("leftPadSize", p.pad_left, 0, across) &&
           d.require_range("rightPadSize", p.pad_right, 0, across) &&
           d.require_range("topPadSize", p.pad_top, 0, down) && d.require_range("botPadSize", p.pad_bottom, 0, down);
}

void describe_image(const Instruction& in, const ChipSpec& spec, Description& d) {
    const auto p = in.params<P>();
    const bool yuv = p.format == ImageFormat::Yuv420;
    // The newest instruction set leaves the work to the vector core.
    if (!d.require_space(in, 0, {instruction_set(spec).converts_images_in_ub ? Space::UB : Space::L1}) ||
        !d.require_space(in, 1, {Space::GM}) || (yuv && !d.require_space(in, 2, {Space::GM})) || !check_window(p, d) ||
        !check_border(p, d)) {
        return;
    }
    if (p.format == ImageFormat::Grey && p.converts_colours != 0) {
        d.refuse(Rule::Parameter, "converts the colours of a YUV400 picture", "set isEnableCsc to false");
        return;
    }
    const std::uint64_t pixel = p.source_pixel_bytes();
    const std::uint64_t pitch = p.source_width * pixel;
    d.alignment[1] = yuv ? 2 : p.format == ImageFormat::Xrgb ? 4 : 1;
    d.read(in, 1, {p.y * pitch + p.x * pixel, p.width * pixel, {{p.lines(), pitch}}});
    if (yuv) {
        d.alignment[2] = 2;
        d.read(in, 2, {p.y / 2 * pitch + p.x, round_up(p.width, 2), {{ceil_div(p.lines(), 2), pitch}}});
    }
    const DataType type = in.operands[0].type;
    const std::uint64_t pixels = (p.lines() + p.pad_top + p.pad_bottom) * (p.width + p.pad_left + p.pad_right);
    d.transfer(in, bytes_of(type, pixels * p.channels(type)));
    d.write(in, 0, {0, d.work.bytes});
}

constexpr TypeSet kResults = kS8 | kU8 | kF16;

const Registration kRegistration{{
    {kLoadImage,
     "LoadImageToLocal",
     Engine::Transfer,
     {0, kResults, kResults, kS8 | kF16, kResults},
     &kLayout,
     describe_image},
}};

}  // namespace
}  // namespace ascsim::isa
