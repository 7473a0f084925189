// SetAippFunctions and LoadImageToLocal.
#include "models/isa/families/image.h"

#include "kernel_operator_aipp_intf.h"
#include "kernels/ascendc/runtime/cube_registers.h"
#include "kernels/ascendc/runtime/hand_over.h"

namespace ascsim::api {
namespace {

using AscendC::AippInputFormat;
using isa::ImageFormat;

struct ImageRegisters {
    isa::Operand picture, chroma;
    DataType result;
    isa::ImageParams params;
};

template <typename Word, typename... Values>
Word lanes_of(Values... values) {
    constexpr unsigned kBits = 2 * sizeof(Word);
    Word word = 0;
    unsigned at = 0;
    ((word |= static_cast<Word>(bits_in(values) & ((1U << kBits) - 1)) << (kBits * at++)), ...);
    return word;
}

ImageFormat format_of(AippInputFormat format) {
    switch (format) {
        case AippInputFormat::YUV420SP_U8:
            return ImageFormat::Yuv420;
        case AippInputFormat::XRGB8888_U8:
            return ImageFormat::Xrgb;
        case AippInputFormat::RGB888_U8:
            return ImageFormat::Rgb;
        case AippInputFormat::YUV400_U8:
            return ImageFormat::Grey;
    }
    port::fail(isa::Rule::Parameter, "use a value of AippInputFormat", "SetAippFunctions has the format %d",
               static_cast<int>(format));
}

void set_colours(isa::ImageParams& p, const AscendC::AippColorSpaceConvParams& c) {
    p.converts_colours = c.isEnableCsc ? 1 : 0;
    p.matrix_row0 = lanes_of<std::uint64_t>(c.cscMatrixR0C0, c.cscMatrixR0C1, c.cscMatrixR0C2);
    p.matrix_row1 = lanes_of<std::uint64_t>(c.cscMatrixR1C0, c.cscMatrixR1C1, c.cscMatrixR1C2);
    p.matrix_row2 = lanes_of<std::uint64_t>(c.cscMatrixR2C0, c.cscMatrixR2C1, c.cscMatrixR2C2);
    p.colour_biases = p.format == ImageFormat::Yuv420
                          ? lanes_of<std::uint32_t>(c.cscBiasIn0, c.cscBiasIn1, c.cscBiasIn2)
                          : lanes_of<std::uint32_t>(c.cscBiasOut0, c.cscBiasOut1, c.cscBiasOut2);
}

// Only one instruction set chooses the rounding, and it has no minimums.
void set_conversion(isa::ImageParams& p, const AscendC::AippDataTypeConvParams& c) {
    p.means = lanes_of<std::uint32_t>(c.dtcMeanCh0, c.dtcMeanCh1, c.dtcMeanCh2);
    p.minimums = lanes_of<std::uint64_t>(c.dtcMinCh0, c.dtcMinCh1, c.dtcMinCh2);
    p.factors = lanes_of<std::uint64_t>(c.dtcVarCh0, c.dtcVarCh1, c.dtcVarCh2);
    const bool chooses = !port::instruction_set().images_have_minimums;
    p.ties_away = chooses && c.dtcRoundMode == 0 ? 1 : 0;
    if (chooses && p.minimums != 0) {
        port::fail(isa::Rule::Unsupported, "leave dtcMinCh0 to dtcMinCh2 at 0, and add them to the means",
                   "SetAippFunctions has minimums, which architecture %u lacks", port::arch());
    }
}

}  // namespace

void set_image(const isa::Operand& picture, const isa::Operand& chroma, AippInputFormat format, DataType result,
               const AscendC::AippParams<std::uint64_t>& config) {
    write_cube_register("SetAippFunctions");
    const auto& border = config.paddingParams;
    if (border.paddingMode > 3 || config.cPaddingParams.cPaddingMode > 1 || config.dtcParams.dtcRoundMode > 1) {
        port::fail(isa::Rule::Parameter, "keep paddingMode within 0..3, and the other two at 0 or 1",
                   "SetAippFunctions has paddingMode = %u, cPaddingMode = %u and dtcRoundMode = %u", border.paddingMode,
                   config.cPaddingParams.cPaddingMode, config.dtcParams.dtcRoundMode);
    }
    isa::ImageParams p;
    p.format = format_of(format);
    const bool yuv = p.format == ImageFormat::Yuv420;
    if (yuv && !chroma.present()) {
        port::fail(isa::Rule::Parameter, "pass the plane of U and V as the second tensor",
                   "SetAippFunctions is given one plane of a YUV420SP picture");
    }
    p.border = static_cast<isa::ImageBorder>(border.paddingMode);
    p.border_values = lanes_of<std::uint64_t>(border.paddingValueCh0, border.paddingValueCh1, border.paddingValueCh2,
                                              border.paddingValueCh3);
    p.swaps_colours = (yuv ? config.swapParams.isSwapUV : config.swapParams.isSwapRB) ? 1 : 0;
    p.skips_first = config.swapParams.isSwapAX ? 1 : 0;
    p.single_line = config.singleLineParams.isSingleLineCopy ? 1 : 0;
    p.four_channels = static_cast<std::uint8_t>(config.cPaddingParams.cPaddingMode);
    p.spare_value = static_cast<std::uint16_t>(config.cPaddingParams.cPaddingValue);
    set_colours(p, config.cscParams);
    set_conversion(p, config.dtcParams);
    state<ImageRegisters>() = {picture, yuv ? chroma : isa::Operand{}, result, p};
}

void load_image(const isa::Operand& to, const AscendC::LoadImageToLocalParams& v) {
    const ImageRegisters& r = state<ImageRegisters>();
    if (r.result != to.type) {
        port::fail(isa::Rule::Parameter, "call SetAippFunctions first, with AippParams of the destination's type",
                   "LoadImageToLocal writes %s, but no picture is set up for that type", name_of(to.type));
    }
    const auto pad = [](std::uint16_t pixels) { return static_cast<std::uint8_t>(std::min<int>(pixels, UINT8_MAX)); };
    isa::ImageParams p = r.params;
    p.width = v.horizSize;
    p.height = v.vertSize;
    p.x = v.horizStartPos;
    p.y = v.vertStartPos;
    p.source_width = v.srcHorizSize;
    p.pad_left = pad(v.leftPadSize);
    p.pad_right = pad(v.rightPadSize);
    p.pad_top = v.topPadSize;
    p.pad_bottom = v.botPadSize;
    // In UB the call is vector code on silicon, so kernels may count its result as the vector pipe's.
    const bool in_software = to.space == Space::UB;
    if (in_software) {
        hand_over(Pipe::V, Pipe::MTE2);
    }
    port::issue(isa::make_instruction(isa::kLoadImage, p, to, r.picture, r.chroma));
    if (in_software) {
        hand_over(Pipe::MTE2, Pipe::V);
    }
}

}  // namespace ascsim::api
