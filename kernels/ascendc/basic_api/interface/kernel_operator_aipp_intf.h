// Pictures, pre-processed on their way in from GM.
#pragma once

#include "kernel_tensor.h"
#pragma ascsim on_demand Aipp* SetAippFunctions LoadImageToLocal*

namespace AscendC {

enum class AippInputFormat : std::uint8_t { YUV420SP_U8 = 0, XRGB8888_U8 = 1, RGB888_U8 = 4, YUV400_U8 = 9 };

template <typename T>
struct AippPaddingParams {
    std::uint32_t paddingMode = 0;
    T paddingValueCh0{}, paddingValueCh1{}, paddingValueCh2{}, paddingValueCh3{};
};

struct AippSwapParams {
    bool isSwapRB = false, isSwapUV = false, isSwapAX = false;
};

struct AippSingleLineParams {
    bool isSingleLineCopy = false;
};

struct AippDataTypeConvParams {
    std::uint8_t dtcMeanCh0 = 0, dtcMeanCh1 = 0, dtcMeanCh2 = 0;
    half dtcMinCh0 = 0, dtcMinCh1 = 0, dtcMinCh2 = 0;
    half dtcVarCh0 = 1, dtcVarCh1 = 1, dtcVarCh2 = 1;
    std::uint32_t dtcRoundMode = 0;
};

template <typename T>
struct AippChannelPaddingParams {
    std::uint32_t cPaddingMode = 0;
    T cPaddingValue{};
};

struct AippColorSpaceConvParams {
    bool isEnableCsc = false;
    std::int16_t cscMatrixR0C0 = 0, cscMatrixR0C1 = 0, cscMatrixR0C2 = 0;
    std::int16_t cscMatrixR1C0 = 0, cscMatrixR1C1 = 0, cscMatrixR1C2 = 0;
    std::int16_t cscMatrixR2C0 = 0, cscMatrixR2C1 = 0, cscMatrixR2C2 = 0;
    std::uint8_t cscBiasIn0 = 0, cscBiasIn1 = 0, cscBiasIn2 = 0;
    std::uint8_t cscBiasOut0 = 0, cscBiasOut1 = 0, cscBiasOut2 = 0;
};

template <typename T>
struct AippParams {
    AippPaddingParams<T> paddingParams;
    AippSwapParams swapParams;
    AippSingleLineParams singleLineParams;
    AippDataTypeConvParams dtcParams;
    AippChannelPaddingParams<T> cPaddingParams;
    AippColorSpaceConvParams cscParams;
};

struct LoadImageToLocalParams {
    LoadImageToLocalParams() = default;
    constexpr LoadImageToLocalParams(std::uint16_t width, std::uint16_t height, std::uint16_t x, std::uint16_t y,
                                     std::uint16_t source_width, std::uint8_t top, std::uint8_t bottom,
                                     std::uint16_t left, std::uint16_t right)
        : horizSize(width),
          vertSize(height),
          horizStartPos(x),
          vertStartPos(y),
          srcHorizSize(source_width),
          topPadSize(top),
          botPadSize(bottom),
          leftPadSize(left),
          rightPadSize(right) {}

    std::uint16_t horizSize = 0;
    std::uint16_t vertSize = 0;
    std::uint16_t horizStartPos = 0;
    std::uint16_t vertStartPos = 0;
    std::uint16_t srcHorizSize = 0;
    std::uint8_t topPadSize = 0;
    std::uint8_t botPadSize = 0;
    std::uint16_t leftPadSize = 0;
    std::uint16_t rightPadSize = 0;
    std::uint8_t sid = 0;
};

}  // namespace AscendC

namespace ascsim::api {

// `config` holds the bits of values of the type `result`.
void set_image(const isa::Operand& picture, const isa::Operand& chroma, AscendC::AippInputFormat format,
               DataType result, const AscendC::AippParams<std::uint64_t>& config);
void load_image(const isa::Operand& to, const AscendC::LoadImageToLocalParams& params);

template <typename T>
AscendC::AippParams<std::uint64_t> as_bits(const AscendC::AippParams<T>& c) {
    const AscendC::AippPaddingParams<T>& border = c.paddingParams;
    return {{border.paddingMode, bits_in(border.paddingValueCh0), bits_in(border.paddingValueCh1),
             bits_in(border.paddingValueCh2), bits_in(border.paddingValueCh3)},
            c.swapParams,
            c.singleLineParams,
            c.dtcParams,
            {c.cPaddingParams.cPaddingMode, bits_in(c.cPaddingParams.cPaddingValue)},
            c.cscParams};
}

}  // namespace ascsim::api

namespace AscendC {

template <typename T, typename U>
void SetAippFunctions(const GlobalTensor<T>& picture, AippInputFormat format, AippParams<U> config) {
    ascsim::api::set_image(picture.operand(), {}, format, ascsim::api::type_of<U>(), ascsim::api::as_bits(config));
}

template <typename T, typename U>
void SetAippFunctions(const GlobalTensor<T>& luma, const GlobalTensor<T>& chroma, AippInputFormat format,
                      AippParams<U> config) {
    ascsim::api::set_image(luma.operand(), chroma.operand(), format, ascsim::api::type_of<U>(),
                           ascsim::api::as_bits(config));
}

template <typename T>
void LoadImageToLocal(const LocalTensor<T>& dst, const LoadImageToLocalParams& params) {
    ascsim::api::load_image(dst.operand(), params);
}

}  // namespace AscendC
