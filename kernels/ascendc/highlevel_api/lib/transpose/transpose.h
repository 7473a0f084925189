// Transposes, and the changes of layout that attention needs between heads and rows.
#pragma once

#include "lib/data_common/permute.h"
#include "lib/data_common/rows.h"
#include "lib/transpose/tiles.h"
#include "tiling/transpose/transpose_tilingdata.h"

#pragma ascsim on_demand ConfusionTranspose ConfusionTransposeTiling

namespace ascsim::vector_data {

using AscendC::TransposeType;

// Moves a [B, N, S, H/N] tensor that lies in NZ form, a strip of 16 columns and S rows at a time.
template <typename T>
class HeadMover {
public:
    HeadMover(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Bytes& memory, const std::uint32_t* shape)
        : dst_(dst),
          src_(src),
          memory_(memory),
          batches_(shape[0]),
          heads_(shape[1]),
          rows_(shape[2]),
          width_(shape[3]) {}

    void run(TransposeType type) const {
        const std::uint32_t strips = divide_up(width_, kTile);
        const std::uint32_t head = strips * kTile;                 // a head's padded width
        const std::uint32_t all = pad_to(heads_ * width_, kTile);  // that of all heads together
        const std::uint32_t strip = pad_to(rows_, kTile) * kTile;  // the elements of a strip
        const auto place = [&](std::uint32_t column) { return column / kTile * strip + column % kTile; };
        for (std::uint32_t b = 0; b < batches_; ++b) {
            const auto apart = [&](std::uint32_t n, std::uint32_t h) {
                return (b * heads_ + n) * strips * strip + place(h);
            };
            const auto joined = [&](std::uint32_t column) { return b * all / kTile * strip + place(column); };
            if (type == TransposeType::TRANSPOSE_NZ2ND_012_WITHOUT_N ||
                type == TransposeType::TRANSPOSE_NZ2NZ_012_WITHOUT_N) {
                const bool to_nd = type == TransposeType::TRANSPOSE_NZ2ND_012_WITHOUT_N;
                for (std::uint32_t first = 0; first < all; first += kTile) {
                    move(to_nd ? b * rows_ * all + first : joined(first), to_nd ? all : kTile,
                         smaller(kTile, heads_ * width_ - first),
                         [&](std::uint32_t i) { return apart((first + i) / width_, (first + i) % width_); });
                }
                continue;
            }
            for (std::uint32_t n = 0; n < heads_; ++n) {
                for (std::uint32_t first = 0; first < head; first += kTile) {
                    const std::uint32_t count = smaller(kTile, width_ - first);
                    const std::uint32_t padded_heads = pad_to(heads_, kTile);
                    const auto from_head = [&](std::uint32_t i) { return apart(n, first + i); };
                    const auto from_all = [&](std::uint32_t i) { return joined(n * width_ + first + i); };
                    if (type == TransposeType::TRANSPOSE_NZ2ND_0213) {
                        move((b * rows_ * heads_ + n) * head + first, heads_ * head, count, from_head);
                    } else if (type == TransposeType::TRANSPOSE_NZ2NZ_0213) {
                        move((b * rows_ * head + first) * padded_heads + n * kTile, head * padded_heads, count,
                             from_head);
                    } else if (type == TransposeType::TRANSPOSE_NZ2NZ_012_WITH_N) {
                        move(apart(n, first), kTile, count, from_all);
                    } else {
                        move((b * heads_ + n) * rows_ * head + first, head, count, from_all);
                    }
                }
            }
        }
    }

private:
    // Column i of the strip at `to` is the source's column that starts at origin(i).
    template <typename Origin>
    void move(std::uint32_t to, std::uint32_t pitch, std::uint32_t count, Origin origin) const {
        if (origin(0) % kTile == 0 && origin(count - 1) == origin(0) + count - 1) {
            copy_rows<T>({dst_[to], pitch}, {src_[origin(0)], kTile}, rows_, kTile);
            return;
        }
        const auto offsets = Scratch("Transpose", memory_, kTile * sizeof(std::uint32_t)).take<std::uint32_t>(kTile);
        api::order_without_auto_sync(Pipe::V, Pipe::S);
        for (std::uint32_t i = 0; i < kTile; ++i) {
            offsets.SetValue(i, origin(smaller(i, count - 1)) * sizeof(T));
        }
        api::order_without_auto_sync(Pipe::S, Pipe::V);
        for (std::uint32_t row = 0; row < rows_; ++row) {
            AscendC::Gather(dst_[to + row * pitch], src_, offsets, row * kTile * sizeof(T), kTile);
        }
    }

    LocalTensor<T> dst_;
    LocalTensor<T> src_;
    Bytes memory_;
    std::uint32_t batches_;
    std::uint32_t heads_;
    std::uint32_t rows_;
    std::uint32_t width_;
};

template <typename T>
void transpose_matrices(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::uint32_t count, std::uint32_t rows,
                        std::uint32_t columns, const Bytes& memory) {
    if (sizeof(T) == 1 || rows % kTile != 0 || columns % kPerBlock<T> != 0) {
        StridedView(count * rows * columns)
            .axis(count, rows * columns)
            .axis(columns, 1)
            .axis(rows, columns)
            .gather("Transpose", dst, src, memory);
        return;
    }
    constexpr std::uint32_t kParts = larger(1, kTile / kPerBlock<T>);  // blocks that sixteen results take
    for (std::uint32_t base = 0; base < count * rows * columns; base += rows * columns) {
        for (std::uint32_t row = 0; row < rows; row += kTile) {
            transpose_tiles<T>(
                [&](std::uint32_t i) { return dst[base + i / kParts * rows + row + i % kParts * kPerBlock<T>]; },
                [&](std::uint32_t i) { return src[base + (row + i) * columns]; }, columns / kPerBlock<T>, rows, 1);
        }
    }
}

template <typename T>
void transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Bytes& memory, TransposeType type,
               const std::uint32_t* shape) {
    const std::uint32_t n = shape[1];
    const std::uint32_t h = shape[2];
    const std::uint32_t w = shape[3];
    StridedView view(n * h * w);
    if (type >= TransposeType::TRANSPOSE_ND2ND_021) {
        port::require("Transpose of this transposeType");
    }
    // The layouts of heads are padded, so this is the least that they use.
    const std::uint32_t count = n * h * w;
    check_call("Transpose", type >= TransposeType::TRANSPOSE_ND2ND_021 ? kOperandsApart : kOverlapAllowed,
               {as_result("dst", dst, count), as_source("src", src, count), as_temporary(memory)});
    if (type == TransposeType::TRANSPOSE_ND2ND_ONLY || type == TransposeType::TRANSPOSE_ND2ND_021) {
        transpose_matrices(dst, src, n, h, w, memory);
    } else if (type == TransposeType::TRANSPOSE_ND2ND_102 && w % kPerBlock<T> == 0) {
        for (std::uint32_t i = 0; i < n; ++i) {
            copy_rows<T>({dst[i * w], n * w}, {src[i * h * w], w}, h, w);
        }
    } else if (type == TransposeType::TRANSPOSE_ND2ND_102) {
        view.axis(h, w).axis(n, h * w).axis(w, 1).gather("Transpose", dst, src, memory);
    } else if (type == TransposeType::TRANSPOSE_ND2ND_210) {
        view.axis(w, 1).axis(h, w).axis(n, h * w).gather("Transpose", dst, src, memory);
    } else if (type == TransposeType::TRANSPOSE_ND2NZ_WITH_INTLV) {
        view.axis(w / 2, 2).axis(h, w).axis(2, 1).gather("Transpose", dst, src, memory);
    } else {
        require(sizeof(T) != 1 && type >= TransposeType::TRANSPOSE_NZ2ND_0213 &&
                    type <= TransposeType::TRANSPOSE_NZ2NZ_012_WITHOUT_N,
                "Transpose", "with a tiling does not have this transposeType for this element type",
                "use one of the documented scenes");
        HeadMover<T>(dst, src, memory, shape).run(type);
    }
}

}  // namespace ascsim::vector_data

namespace AscendC {

#define ASCSIM_TILED_TRANSPOSE(Name)                                                                               \
    template <typename T>                                                                                          \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<std::uint8_t>& scratch,      \
              TransposeType type, const ConfusionTransposeTiling& tiling) {                                        \
        using Bits = ascsim::vector_data::BitsOf<T>;                                                               \
        ascsim::vector_data::transpose(dst.template ReinterpretCast<Bits>(), src.template ReinterpretCast<Bits>(), \
                                       scratch, type, tiling.shape);                                               \
    }                                                                                                              \
    template <typename T>                                                                                          \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, TransposeType type,                            \
              const ConfusionTransposeTiling& tiling) {                                                            \
        Name(dst, src, ascsim::vector_data::stack_bytes(), type, tiling);                                          \
    }
ASCSIM_TILED_TRANSPOSE(Transpose)
ASCSIM_TILED_TRANSPOSE(ConfusionTranspose)
#undef ASCSIM_TILED_TRANSPOSE

}  // namespace AscendC
