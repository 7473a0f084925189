// From L1 to L0A and L0B. `x` is M for the left matrix and N for the right one.
#pragma once

#include "lib/matmul/job.h"
#pragma ascsim on_demand MatmulType* MatmulImpl

namespace ascsim::matmul {

// A block inside an Nz matrix in L1. The matrix's rows run along K if it is `k_major`, and then it is transposed.
struct Panel {
    std::uint32_t address;
    int rows;
    int x0, k0, x, k;
    bool k_major;
};

// Transposition works on squares of this side.
template <typename T>
constexpr int kSquare = larger(kSide, kC0<T>);

template <typename T>
constexpr int padded_x(int x, bool k_major) {
    return pad_to(x, k_major ? kSquare<T> : kSide);
}

template <typename T>
void load_in_one_call(const LocalTensor<T>& to, const Panel& p) {
    const int row0 = p.k_major ? p.k0 : p.x0;
    const int column0 = p.k_major ? p.x0 : p.k0;
    const auto from = local<T>(Space::L1, p.address + column0 / kC0<T> * p.rows * kBlock);
    const int unit = p.k_major ? kSquare<T> : kSide;
    const int rows = pad_to(p.k_major ? p.k : p.x, unit);
    const int columns = pad_to(p.k_major ? p.x : p.k, p.k_major ? unit : kC0<T>);
    if constexpr (kNewest) {
        LoadData(to, from,
                 LoadData2DParamsV2(row0 / kSide, 0, narrow(rows / kSide), narrow(columns / kC0<T>), p.rows / kSide,
                                    narrow(padded_x<T>(p.x, p.k_major) / kSide), p.k_major, 0));
    } else {
        LoadData3DParamsV2<T> params;
        params.l1H = 1;
        params.l1W = narrow(p.rows);
        params.channelSize = params.kExtension = narrow(columns);
        params.mExtension = narrow(rows);
        params.mStartPt = narrow(row0);
        params.enTranspose = p.k_major;
        LoadData(to, from, params);
    }
}

// One call for each fractal along K.
template <typename T, bool kLeft>
void load_by_columns(std::uint32_t address, const Panel& p) {
    constexpr int kParts = kSquare<T> / kSide;
    const int k1 = divide_up(p.k, kC0<T>);
    const int x1 = padded_x<T>(p.x, p.k_major) / kSide;
    const int x_step = kLeft ? k1 : 1;
    const bool whole = !kLeft && !p.k_major && p.rows == x1 * kSide && x1 * k1 < 256;
    const std::uint32_t first =
        p.address + (p.k_major ? p.x0 / kC0<T> * p.rows + p.k0 : p.k0 / kC0<T> * p.rows + p.x0) * kBlock;
    for (int i = 0; i < (whole ? 1 : k1); ++i) {
        const auto to = local<T>(kLeft ? Space::L0A : Space::L0B, address + i * (kLeft ? 1 : x1) * kFractal);
        const auto from = local<T>(Space::L1, first + i * (p.k_major ? kC0<T> : p.rows) * kBlock);
        if (kParts > 1 && p.k_major) {
            LoadDataWithTranspose(to, from,
                                  LoadData2dTransposeParams(0, x1 / kParts, narrow(p.rows / kSquare<T>),
                                                            narrow(kParts * x_step - 1), narrow(x_step - 1)));
        } else {
            LoadData(to, from,
                     LoadData2DParams(0, whole ? x1 * k1 : x1, narrow(p.k_major ? p.rows / kSide : 1), 0,
                                      narrow(x_step - 1), p.k_major, 0));
        }
    }
}

template <typename T, bool kLeft>
void load(std::uint32_t address, const Panel& p) {
    if (kNewest || (kHasFixpipe && (p.k_major ? api::kBits<T> >= 16 : kLeft))) {
        load_in_one_call(local<T>(kLeft ? Space::L0A : Space::L0B, address), p);
    } else {
        load_by_columns<T, kLeft>(address, p);
    }
}

// A single row, which GEMV reads flat.
template <typename T>
void load_vector(std::uint32_t address, const Panel& p) {
    LoadData(local<T>(Space::L0A, address), local<T>(Space::L1, p.address + api::byte_count<T>(p.k0)),
             LoadData2DParams(0, divide_up(p.k, kSide * kC0<T>), 1, 0, 0, false, 0));
}

// The indices lie like the matrix, at a quarter of its size.
inline void load_sparse(std::uint32_t address, const Panel& p, const Panel& indices) {
    const int x1 = divide_up(p.x, kSide);
    for (int i = 0; i < divide_up(p.k, kBlock); ++i) {
        const auto offset = [i](const Panel& q) { return ((q.k0 / kBlock + i) * q.rows + q.x0) * kBlock; };
        LoadDataWithSparse(local<std::int8_t>(Space::L0B, address + i * x1 * kFractal),
                           local<std::int8_t>(Space::L1, p.address + offset(p)),
                           local<std::uint8_t>(Space::L1, indices.address + offset(indices) / 4),
                           LoadData2DParams(0, x1, 1, 0, 0, false, 0));
    }
}

constexpr int kScalePair = 64;  // elements of K that one fractal of MX scales covers

// `scales.rows` counts the fractals along K. The matrix itself is loaded by the caller.
template <typename T, bool kLeft>
void load_scales(std::uint32_t address, const Panel& scales) {
    const int pairs = divide_up(scales.k, kScalePair);
    api::load(local<T>(kLeft ? Space::L0A : Space::L0B, address).operand(),
              local<fp8_e8m0_t>(Space::L1, scales.address).operand(),
              LoadData2DMxParams(narrow(scales.x0 / kSide), narrow(scales.k0 / kScalePair), divide_up(scales.x, kSide),
                                 pairs, narrow(scales.rows), narrow(pairs)));
}

}  // namespace ascsim::matmul
