// GEMM, GEMV and convolution, alone or in groups. The weights are stored tile by tile, in the order of L0B.
#pragma once

#include "cube.h"

namespace ascsim::workloads {

template <typename T, typename Out>
class ProductCore {
public:
    __aicore__ ProductCore(GM_ADDR in, GM_ADDR weights, GM_ADDR out, const ProductTiling& tiling)
        : in_(global<T>(in)),
          weights_(global<T>(weights)),
          out_(global<Out>(out)),
          t_(tiling),
          s_(tiling.shape),
          out_height_(s_.out_height()),
          out_width_(s_.out_width()),
          across_(pieces(out_width_, t_.span)),
          per_image_(across_ * pieces(out_height_, t_.lines)),
          n_tiles_(pieces(s_.filters, t_.tile.n)),
          per_group_(uint64_t{s_.images} * per_image_ * n_tiles_),
          cube_(tiling.slots) {}

    // The next piece is fetched before this one is multiplied, so that a full queue of MTE1 does not hold MTE2 back.
    __aicore__ void run() {
        Piece next = first_piece(GetBlockIdx());
        fetch(next);
        for (bool more = true; more;) {
            const Piece piece = next;
            next.channel += t_.tile.chunk;
            if (next.channel >= s_.channels) {
                more = piece.tile + GetBlockNum() < s_.groups * per_group_;
                next = first_piece(piece.tile + GetBlockNum());
            }
            if (more) {
                fetch(next);
            }
            multiply(piece);
        }
        cube_.finish();
    }

private:
    static constexpr uint32_t kC0 = CubePipeline<T>::kC0;

    // A chunk of the channels of one tile.
    struct Piece {
        uint64_t tile, in, weights, out;
        uint32_t m, n, height, width;  // the last two of the pixels in L1
        uint32_t channel;
    };

    __aicore__ Piece first_piece(uint64_t tile) const {
        const uint64_t group = tile / per_group_, within = tile % per_group_;
        const uint32_t band_start = within / (uint64_t{t_.band} * n_tiles_) * t_.band;
        const uint32_t band = least(t_.band, s_.images * per_image_ - band_start);
        const uint64_t in_band = within - uint64_t{band_start} * n_tiles_;
        const uint32_t m_tile = band_start + in_band % band, filter = in_band / band * t_.tile.n;
        const uint64_t image = m_tile / per_image_;
        const uint32_t y = m_tile % per_image_ / across_ * t_.lines, x = m_tile % across_ * t_.span;
        const uint32_t lines = least(t_.lines, out_height_ - y), span = least(t_.span, out_width_ - x);
        Piece piece{tile};
        piece.in = group * s_.in_group + ((image * s_.height + y * s_.stride) * s_.width + x * s_.stride) * s_.in_pitch;
        piece.weights = (group * whole(s_.filters, kSide) + filter) * t_.depth;
        piece.out = group * s_.out_group + ((image * out_height_ + y) * out_width_ + x) * s_.out_pitch + filter;
        piece.m = lines * span;
        piece.n = least(t_.tile.n, s_.filters - filter);
        // A filter of 1 x 1 fetches only the pixels that it meets.
        piece.height = s_.taps() == 1 ? lines : (lines - 1) * s_.stride + s_.filter_height;
        piece.width = s_.taps() == 1 ? span : across_ == 1 ? s_.width : (span - 1) * s_.stride + s_.filter_width;
        return piece;
    }

    __aicore__ uint32_t stored_channels(const Piece& piece) const {
        return t_.few_channels != 0 ? kFewChannels : whole(least(t_.tile.chunk, s_.channels - piece.channel), kC0);
    }

    __aicore__ void fetch(const Piece& piece) {
        const uint32_t columns = whole(piece.n, kSide), pixels = piece.height * piece.width;
        const uint32_t count = columns * whole(stored_channels(piece) * s_.taps(), kC0);
        const uint32_t channels = least(t_.tile.chunk, s_.channels - piece.channel);
        const GlobalTensor<T> from = in_[piece.in + piece.channel];
        cube_.fetch(t_.tile.right_offset + count, [&](const LocalTensor<T>& slot) {
            const uint64_t step = s_.taps() == 1 ? s_.stride : 1;
            if (t_.few_channels != 0) {
                DataCopy(slot, from, whole(pixels * kFewChannels, kC0));
            } else if (step == 1 && piece.width == s_.width) {
                fetch_rows(slot, from, pixels, channels, s_.in_pitch, pixels);
            } else {
                for (uint32_t line = 0; line < piece.height; ++line) {
                    fetch_rows(slot[line * piece.width * kC0], from[line * step * s_.width * s_.in_pitch], piece.width,
                               channels, step * s_.in_pitch, pixels);
                }
            }
            DataCopy(slot[t_.tile.right_offset],
                     weights_[piece.weights + uint64_t{piece.channel} * s_.taps() * columns], count);
        });
    }

    __aicore__ void multiply(const Piece& piece) {
        const uint32_t channels = stored_channels(piece);
        LoadData3DParamsV2<T> windows = feature_map<T>(piece.height, piece.width, channels);
        windows.filterH = s_.filter_height;
        windows.filterW = s_.filter_width;
        windows.strideH = windows.strideW = s_.taps() == 1 ? 1 : s_.stride;
        cube_.multiply(t_.tile, piece.m, piece.n, channels * s_.taps(), piece.channel == 0, windows);
        if (piece.channel + t_.tile.chunk >= s_.channels) {
            cube_.write(out_[piece.out], piece.m, piece.n, s_.out_pitch, t_.scale_bits);
        }
    }

    const GlobalTensor<T> in_, weights_;
    const GlobalTensor<Out> out_;
    const ProductTiling& t_;
    const ProductShape& s_;
    const uint32_t out_height_, out_width_, across_, per_image_, n_tiles_;
    const uint64_t per_group_;
    CubePipeline<T> cube_;
};

template <typename T, typename Out>
__global__ __cube__ void Product(GM_ADDR in, GM_ADDR weights, GM_ADDR out, ProductTiling tiling) {
    InitSocState();
    ProductCore<T, Out>(in, weights, out, tiling).run();
    PipeBarrier<PIPE_ALL>();
}

}  // namespace ascsim::workloads
