// Pads the rows of a matrix to whole blocks, and takes such padding out.
#pragma once

#include "lib/data_common/permute.h"
#include "lib/data_common/rows.h"
#include "tiling/pad/pad_tilingdata.h"

#pragma ascsim on_demand Pad PadParams UnPad UnPadParams

namespace AscendC {

struct PadParams {
    std::uint16_t leftPad = 0;
    std::uint16_t rightPad = 0;
    std::int32_t padValue = 0;
};

struct UnPadParams {
    std::uint16_t leftPad = 0;
    std::uint16_t rightPad = 0;
};

template <typename T>
void Pad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& params,
         const LocalTensor<std::uint8_t>& scratch, const PadTiling& shape) {
    namespace data = ascsim::vector_data;
    const std::uint32_t rows = shape.srcHeight;
    const std::uint32_t pitch = data::pad_to(shape.srcWidth, data::kPerBlock<T>);
    const bool aligned = pitch == shape.srcWidth;
    const std::uint32_t end = aligned ? shape.srcOriWidth : params.leftPad + shape.srcWidth;
    data::require(!aligned || params.leftPad == 0, "Pad", "has a leftPad for rows that are whole blocks",
                  "pad such rows on the right only");
    data::require(end + params.rightPad <= pitch && params.rightPad <= data::kPerBlock<T>, "Pad",
                  "pads beyond the last block of a row", "use a smaller leftPad or rightPad");
    data::check_limits("Pad", {{"srcHeight * srcWidth", rows * shape.srcWidth, data::kPerBlock<T>}});
    data::check_call("Pad", data::kOverlapAllowed,
                     {data::as_result("dst", dst, rows * pitch), data::as_source("src", src, rows * shape.srcWidth),
                      data::as_temporary(scratch)});
    if (aligned) {
        data::copy_rows<T>({dst, pitch}, {src, pitch}, rows, pitch);
    } else {
        data::StridedView(rows * shape.srcWidth, -params.leftPad)
            .axis(rows, shape.srcWidth)
            .axis(pitch, 1)
            .gather("Pad", dst, src, scratch);
    }
    data::vector_fence();
    data::fill_columns<T>({dst, pitch}, rows, 0, params.leftPad, static_cast<T>(params.padValue));
    data::fill_columns<T>({dst, pitch}, rows, end, params.rightPad, static_cast<T>(params.padValue));
}

template <typename T>
void Pad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& params, const PadTiling& shape) {
    Pad(dst, src, params, ascsim::vector_data::stack_bytes(), shape);
}

template <typename T>
void UnPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const UnPadParams& params,
           const LocalTensor<std::uint8_t>& scratch, const UnPadTiling& shape) {
    namespace data = ascsim::vector_data;
    data::require(shape.srcWidth % data::kPerBlock<T> == 0 && params.rightPad <= shape.srcWidth, "UnPad",
                  "has rows that are not whole blocks, or shorter than rightPad",
                  "give UnPadTilingFunc the padded shape");
    const std::uint32_t width = shape.srcWidth - params.rightPad;
    data::check_call("UnPad", data::kOverlapAllowed,
                     {data::as_result("dst", dst, shape.srcHeight * width),
                      data::as_source("src", src, shape.srcHeight * shape.srcWidth), data::as_temporary(scratch)});
    if constexpr (ASCSIM_ARCH >= 2201) {
        constexpr std::uint8_t kEveryElement = 7;
        std::uint64_t kept = 0;
        GatherMask(dst, src, kEveryElement, true, width,
                   GatherMaskParams(1, shape.srcHeight, shape.srcWidth / data::kPerBlock<T>, 0), kept);
    } else {
        data::StridedView(shape.srcHeight * shape.srcWidth)
            .axis(shape.srcHeight, shape.srcWidth)
            .axis(width, 1)
            .gather("UnPad", dst, src, scratch);
    }
}

template <typename T>
void UnPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const UnPadParams& params, const UnPadTiling& shape) {
    UnPad(dst, src, params, ascsim::vector_data::stack_bytes(), shape);
}

}  // namespace AscendC
