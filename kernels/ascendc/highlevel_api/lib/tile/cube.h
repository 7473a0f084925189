// What asctile's generated code calls on the cube core. A matrix in L1 or L0C is Nz: columns of fractals, each of
// `height` rows. A vector in L1 is dense, which is the same thing with a height of 1.
#pragma once

#include "lib/tile/window.h"

namespace ascsim::tile {

constexpr std::uint32_t kSide = 16;

constexpr std::uint32_t Fractals(std::uint32_t elements, std::uint32_t side = kSide) {
    return (elements + side - 1) / side;
}

// A window of a matrix in L1 or L0C.
struct Part {
    std::uint32_t height;
    std::uint32_t row, column;
    std::uint32_t rows, columns;
};

template <typename T>
void ClearL1(const LocalTensor<T>& dst) {
    AscendC::Fill(dst.template ReinterpretCast<half>(),
                  AscendC::InitConstValueParams<half>(1, dst.GetLength() / 32, 0, half{0}));
}

// What the tensor's edge clips is zero, so that a partial tile adds nothing to a product.
template <typename T, int kRank>
void LoadNz(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Span (&spans)[kRank], std::uint32_t height) {
    const Span& rows = spans[kRank - 2];
    const Span& columns = spans[kRank - 1];
    if (IsClipped(spans)) {
        ClearL1(dst);
        AscendC::PipeBarrier<PIPE_MTE2>();
    }
    ForEachMatrix<kRank>(spans, 0, 0, [&](std::int64_t /*to*/, std::int64_t from) {
        if (columns.extent <= UINT16_MAX) {
            AscendC::DataCopy(dst, src[from],
                              AscendC::Nd2NzParams(1, rows.real, columns.real, 0, columns.extent, height, 1, 0));
            return;
        }
        for (std::int64_t row = 0; row < rows.real; ++row) {
            AscendC::DataCopy(dst[row * 32 / sizeof(T)], src[from + row * columns.extent],
                              AscendC::Nd2NzParams(1, 1, columns.real, 0, columns.real, height, 1, 0));
        }
    });
}

enum class Side : std::uint8_t { Left, Right };

// L1 to L0A or L0B. Both want K along the 32 bytes of a fractal's row; kTurn says that in L1 it runs down the rows.
template <Side kTo, bool kTurn, typename T>
void LoadOperand(const LocalTensor<T>& dst, const LocalTensor<T>& matrix, const Part& part) {
    constexpr std::uint32_t kWidth = 32 / sizeof(T);
    const LocalTensor<T> src = matrix[part.column * part.height + part.row * kWidth];
    const std::uint32_t down = Fractals(part.rows);
    const std::uint32_t across = kTurn ? Fractals(part.columns) * (kSide / kWidth) : Fractals(part.columns, kWidth);
    const std::uint32_t pitch = part.height / kSide;
#if ASCSIM_ARCH == 3510
    AscendC::LoadData(
        dst, src,
        AscendC::LoadData2DParamsV2(0, 0, down, across, pitch, kTurn ? Fractals(part.columns) : down, kTurn, 0));
#else
    constexpr std::uint32_t kFractal = kSide * kWidth;
    if constexpr (kTurn && sizeof(T) == 4) {
        // Only the convolution load turns 32-bit elements that lie in Nz. Towards L0B it always does.
        AscendC::LoadData3DParamsV2<T> image;
        image.l1H = 1;
        image.l1W = part.height;
        image.channelSize = across * kWidth;
        image.kExtension = across * kWidth;
        image.mExtension = down * kSide;
        image.enTranspose = kTo == Side::Left;
        AscendC::LoadData(dst, src, image);
    } else if constexpr ((kTo == Side::Left) != kTurn) {
        for (std::uint32_t row = 0; row < down; ++row) {
            AscendC::LoadData(dst[row * across * kFractal], src[row * kFractal],
                              AscendC::LoadData2DParams(0, across, pitch, 0, 0, kTurn, 0));
        }
    } else {
        for (std::uint32_t column = 0; column < across; ++column) {
            AscendC::LoadData(dst[column * down * kFractal], src[column * pitch * kFractal],
                              AscendC::LoadData2DParams(0, down, 1, 0, 0, kTurn, 0));
        }
    }
#endif
}

template <typename T>
void LoadBias(const LocalTensor<float>& dst, const LocalTensor<T>& src, std::uint32_t count) {
    const std::uint32_t units = Fractals(count * sizeof(T), 64) * (ASCSIM_ARCH == 3510 ? 2 : 1);
    AscendC::DataCopy(dst, src, AscendC::DataCopyParams(1, units, 0, 0));
}

struct Product {
    std::uint16_t m, n, k;
    bool accumulates;
    bool left_turned = false;  // turning 32-bit elements pads K to 16
};

template <typename T>
void Multiply(const LocalTensor<float>& c, const LocalTensor<T>& a, const LocalTensor<T>& b, const Product& product,
              const LocalTensor<float>* bias = nullptr) {
    // With m = 1 the unit would take A for a plain vector.
    AscendC::MmadParams params(product.m == 1 ? 2 : product.m, product.n, product.k, 0, false, !product.accumulates);
    params.kDirectionAlign = product.left_turned;
    if (bias != nullptr && !product.accumulates) {
        params.cmatrixInitVal = false;
        AscendC::Mmad(c, a, b, *bias, params);
    } else {
        AscendC::Mmad(c, a, b, params);
    }
}

// For an accumulator that is read before any product reached it. Only a product writes L0C, so this one multiplies
// zeros; it takes the start of L0A and L0B, where nothing may be live.
inline void StartAccumulator(const LocalTensor<float>& c, std::uint16_t m, std::uint16_t n,
                             const LocalTensor<half>& zeros, const LocalTensor<float>* bias = nullptr) {
    const LocalTensor<half> a(AscendC::TPosition::A2, 0, Fractals(m) * kSide * kSide);
    const LocalTensor<half> b(AscendC::TPosition::B2, 0, Fractals(n) * kSide * kSide);
    AscendC::PipeBarrier<PIPE_ALL>();
    ClearL1(zeros);
    AscendC::PipeBarrier<PIPE_ALL>();
    for (std::uint32_t i = 0; i < Fractals(m) + Fractals(n); ++i) {
        const LocalTensor<half> to = i < Fractals(m) ? a[i * kSide * kSide] : b[(i - Fractals(m)) * kSide * kSide];
        LoadOperand<Side::Left, false>(to, zeros, {kSide, 0, 0, kSide, kSide});
    }
    AscendC::PipeBarrier<PIPE_ALL>();
    Multiply(c, a, b, {m, n, kSide, false}, bias);
    AscendC::PipeBarrier<PIPE_ALL>();
}

template <typename T>
constexpr QuantMode_t kNarrowing = std::is_same_v<T, half>         ? F322F16
                                   : std::is_same_v<T, bfloat16_t> ? F322BF16
                                                                   : NoQuant;

// `stride` is in elements.
template <AscendC::CO2Layout kLayout, typename T>
auto FixpipeParams(const Part& part, std::uint32_t stride, bool relu) {
#if ASCSIM_ARCH == 3510
    AscendC::FixpipeParamsArch3510<kLayout> params;
    params.dstStride = stride;
#else
    AscendC::FixpipeParamsV220 params;
    params.dstStride = kLayout == AscendC::CO2Layout::NZ ? stride * sizeof(T) / 32 : stride;
#endif
    params.nSize = part.columns;
    params.mSize = part.rows;
    params.srcStride = part.height;
    params.quantPre = kNarrowing<T>;
    params.reluEn = relu;
    return params;
}

inline LocalTensor<float> CornerOf(const LocalTensor<float>& sums, const Part& part) {
    return sums[part.column * part.height + part.row * kSide];
}

template <typename T, int kRank>
void StoreSums(const GlobalTensor<T>& dst, const LocalTensor<float>& sums, const Span (&spans)[kRank], bool relu) {
    const Span& rows = spans[kRank - 2];
    const Span& columns = spans[kRank - 1];
    ForEachMatrix<kRank>(spans, 0, 0, [&](std::int64_t /*from*/, std::int64_t to) {
        const Part part{Fractals(rows.size) * kSide, 0, 0, static_cast<std::uint32_t>(rows.real),
                        static_cast<std::uint32_t>(columns.real)};
        AscendC::Fixpipe<T, float, AscendC::CFG_ROW_MAJOR>(
            dst[to], sums, FixpipeParams<AscendC::CO2Layout::ROW_MAJOR, T>(part, columns.extent, relu));
    });
}

template <typename T>
void SumsToL1(const LocalTensor<T>& dst, const LocalTensor<float>& sums, Part part, bool relu) {
    part.columns = Fractals(part.columns) * kSide;
    AscendC::Fixpipe<T, float, AscendC::CFG_NZ>(
        dst, CornerOf(sums, part),
        FixpipeParams<AscendC::CO2Layout::NZ, T>(part, Fractals(part.rows) * kSide * kSide, relu));
}

#if ASCSIM_ARCH == 3510
enum class To : std::uint8_t { Vec0, Vec1, HalvesByM, HalvesByN };

inline constexpr AscendC::FixpipeConfig kRowMajorInUb{AscendC::CO2Layout::ROW_MAJOR, true};

template <typename T>
void SumsToUb(const LocalTensor<T>& dst, const LocalTensor<float>& sums, const Part& part, To to, bool relu) {
    auto params = FixpipeParams<AscendC::CO2Layout::ROW_MAJOR, T>(
        part, to == To::HalvesByN ? part.columns / 2 : part.columns, relu);
    params.dualDstCtl = to == To::HalvesByM ? 1 : to == To::HalvesByN ? 2 : 0;
    params.subBlockId = to == To::Vec1;
    AscendC::Fixpipe<T, float, kRowMajorInUb>(dst, CornerOf(sums, part), params);
}
#endif

// Orders all that the cores of a group have done so far before all that they do next.
inline void SyncGroup(std::uint16_t flag) {
    AscendC::PipeBarrier<PIPE_ALL>();
    if ASCEND_IS_AIC {
        AscendC::CrossCoreWaitFlag<2, PIPE_S>(flag);
        AscendC::CrossCoreSetFlag<2, PIPE_FIX>(flag);
    } else {
        AscendC::CrossCoreSetFlag<2, PIPE_MTE3>(flag);
        AscendC::CrossCoreWaitFlag<2, PIPE_S>(flag);
    }
}

}  // namespace ascsim::tile
