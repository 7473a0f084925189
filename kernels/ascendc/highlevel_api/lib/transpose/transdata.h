// Converts between NCDHW and the layouts that keep sixteen channels together.
#pragma once

#include "lib/transpose/tiles.h"
#include "tiling/transpose/transpose_tilingdata.h"

#pragma ascsim on_demand TransData TransDataParams

namespace ascsim::vector_data {

struct Volumes {
    std::uint32_t count;
    std::uint32_t channels;
    std::uint32_t depth;
    std::uint32_t pixels;
};

// In `planar`, each plane is padded to whole blocks. Missing channels read a row of zeros, or write a spare row.
template <bool kToBlocked, typename T>
void convert_volumes(const LocalTensor<T>& planar, const LocalTensor<T>& blocked, bool fractal, const Volumes& shape,
                     const Bytes& memory) {
    const std::uint32_t plane = pad_to(shape.pixels, kTile);
    const std::uint32_t groups = divide_up(shape.channels, kTile);
    const std::uint32_t padded_count = fractal ? pad_to(shape.count, kTile) : shape.count;
    const std::uint32_t pixel_step = fractal ? padded_count : 1;  // blocks
    const std::uint32_t whole = shape.pixels / kTile;
    const std::uint32_t in_planes = shape.count * shape.channels * shape.depth * plane;
    const std::uint32_t in_blocks = padded_count * shape.depth * groups * shape.pixels * kTile;
    check_call("TransData", kAllApart,
               {kToBlocked ? as_result("dst", blocked, in_blocks) : as_result("dst", planar, in_planes),
                kToBlocked ? as_source("src", planar, in_planes) : as_source("src", blocked, in_blocks),
                as_temporary(memory)});
    Scratch work("TransData", memory, plane * sizeof(T) + kBlock);
    const auto spare_plane = work.take<T>(plane);
    const auto spare_block = work.take<T>(kTile);
    if (kToBlocked) {
        AscendC::Duplicate(spare_plane, T(0), plane);
        vector_fence();
    }
    const auto convert = [](auto in_planes, auto in_blocks, std::uint32_t tiles, std::uint32_t step) {
        kToBlocked ? transpose_tiles<T>(in_blocks, in_planes, tiles, step, 1)
                   : transpose_tiles<T>(in_planes, in_blocks, tiles, 1, step);
    };
    for (std::uint32_t n = 0; n < (kToBlocked ? padded_count : shape.count); ++n) {
        for (std::uint32_t part = 0; part < shape.depth * groups; ++part) {
            const std::uint32_t d = part / groups;
            const std::uint32_t first = part % groups * kTile;
            const auto channel = [&](std::uint32_t i) {
                return n < shape.count && first + i < shape.channels
                           ? planar[((n * shape.channels + first + i) * shape.depth + d) * plane]
                           : spare_plane;
            };
            const std::uint32_t origin =
                fractal ? part * shape.pixels * padded_count + n : (n * shape.depth * groups + part) * shape.pixels;
            const auto pixel = [&](std::uint32_t i) { return blocked[(origin + i * pixel_step) * kTile]; };
            convert(channel, pixel, whole, kTile * pixel_step);
            if (whole * kTile != shape.pixels) {
                convert([&](std::uint32_t i) { return channel(i)[whole * kTile]; },
                        [&](std::uint32_t i) {
                            return whole * kTile + i < shape.pixels ? pixel(whole * kTile + i)
                                   : kToBlocked                     ? spare_block
                                                                    : pixel(0);
                        },
                        1, 0);
            }
            if (kToBlocked ? whole * kTile != shape.pixels : first + kTile > shape.channels) {
                vector_fence();
            }
        }
    }
}

}  // namespace ascsim::vector_data

namespace AscendC {

template <typename T, typename U>
struct TransDataParams {
    T srcLayout;
    U dstLayout;
};

template <const TransDataConfig& kConfig, typename T, typename U, typename S>
void TransData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<std::uint8_t>& scratch,
               const TransDataParams<U, S>& params) {
    namespace data = ascsim::vector_data;
    constexpr bool kToBlocked = kConfig.srcFormat == DataFormat::NCDHW;
    constexpr DataFormat kBlocked = kToBlocked ? kConfig.dstFormat : kConfig.srcFormat;
    static_assert(
        (kToBlocked || kConfig.dstFormat == DataFormat::NCDHW) &&
            (kBlocked == DataFormat::NDC1HWC0 || kBlocked == DataFormat::FRACTAL_Z_3D),
        "[unsupported] TransData lacks this pair of formats; convert between NCDHW and NDC1HWC0 or FRACTAL_Z_3D");
    static_assert(sizeof(T) == 2, "[unsupported] TransData takes 16-bit elements; Cast them first");
    const auto volumes = [](const auto& shape) {
        const auto size = [](auto value) { return static_cast<std::uint32_t>(value); };
        return data::Volumes{size(Std::get<0>(shape)), size(Std::get<1>(shape)), size(Std::get<2>(shape)),
                             size(Std::get<3>(shape)) * size(Std::get<4>(shape))};
    };
    const auto to = data::as<std::uint16_t>(dst);
    const auto from = data::as<std::uint16_t>(src);
    data::convert_volumes<kToBlocked>(
        kToBlocked ? from : to, kToBlocked ? to : from, kBlocked == DataFormat::FRACTAL_Z_3D,
        kToBlocked ? volumes(params.srcLayout.GetShape()) : volumes(params.dstLayout.GetShape()), scratch);
}

template <const TransDataConfig& kConfig, typename T, typename U, typename S>
void TransData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const TransDataParams<U, S>& params) {
    TransData<kConfig>(dst, src, ascsim::vector_data::stack_bytes(), params);
}

}  // namespace AscendC
