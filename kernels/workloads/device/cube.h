// A cube core's pipeline, from GM through L1, L0A and L0B to L0C and back. Every stage has two slots.
#pragma once

#include "common.h"

namespace ascsim::workloads {

inline constexpr IsResetLoad3dConfig kKeepRegisters{false, false};

// Row-major in GM to Nz in L1, where columns of fractals lie `plane` rows apart.
template <typename T>
__aicore__ inline void fetch_rows(const LocalTensor<T>& to, const GlobalTensor<T>& from, uint32_t rows,
                                  uint32_t columns, uint64_t pitch, uint32_t plane) {
    constexpr uint32_t kWidestPitch = 65535;
    if (pitch <= kWidestPitch) {
        DataCopy(to, from, Nd2NzParams(1, rows, columns, 0, pitch, plane, 1, 0));
        return;
    }
    for (uint32_t row = 0; row < rows; ++row) {
        DataCopy(to[row * kBlockBytes / sizeof(T)], from[row * pitch],
                 Nd2NzParams(1, 1, columns, 0, columns, plane, 1, 0));
    }
}

// Describes the pixels in L1 to the 3D loads that follow.
template <typename T>
__aicore__ inline LoadData3DParamsV2<T> feature_map(uint32_t height, uint32_t width, uint32_t channels,
                                                    bool right = false) {
    LoadData3DParamsV2<T> params;
    SetFmatrix(height, width, params.padList, right ? FmatrixMode::FMATRIX_RIGHT : FmatrixMode::FMATRIX_LEFT);
    params.channelSize = channels;
    params.fMatrixCtrl = right;
    return params;
}

template <typename T>
class CubePipeline {
public:
    using Sum = std::conditional_t<sizeof(T) == 1, int32_t, float>;
    static constexpr uint32_t kC0 = kBlockBytes / sizeof(T);

    __aicore__ explicit CubePipeline(const CubeSlots& slots) : slots_(slots) {
        for (uint32_t i = 0; i < 2; ++i) {
            l0a_[i] = LocalTensor<T>(TPosition::A2, i * slots.l0a_bytes, slots.l0a_bytes / sizeof(T));
            l0b_[i] = LocalTensor<T>(TPosition::B2, i * slots.l0b_bytes, slots.l0b_bytes / sizeof(T));
        }
        SetLoadDataPaddingValue<uint16_t>(0);
        set_free<HardEvent::MTE1_MTE2>(2);
        set_free<HardEvent::M_MTE1>(2);
        set_free<HardEvent::FIX_M>(2);
    }

    __aicore__ void finish() {
        wait_free<HardEvent::MTE1_MTE2>(2);
        wait_free<HardEvent::M_MTE1>(2);
        wait_free<HardEvent::FIX_M>(2);
    }

    // `copy` fills the next slot of L1, which takes `elements`. Fetching may run one slot ahead of multiplying.
    template <typename Copy>
    __aicore__ void fetch(uint32_t elements, const Copy& copy) {
        WaitFlag<HardEvent::MTE1_MTE2>(filling_);
        copy(LocalTensor<T>(TPosition::A1, filling_ * slots_.l1_bytes, elements));
        SetFlag<HardEvent::MTE2_MTE1>(filling_);
        filling_ ^= 1;
    }

    // Adds the product of the oldest slot to the result. The right operand lies there as L0B wants it, fractal by
    // fractal, unless `right` describes it as rows of the depth.
    __aicore__ void multiply(const CubeTile& tile, uint32_t m, uint32_t n, uint32_t depth, bool first,
                             LoadData3DParamsV2<T> left, LoadData3DParamsV2<T>* right = nullptr) {
        const uint32_t rows = whole(m, kSide), columns = whole(n, kSide);
        const uint32_t start = emptying_ * slots_.l1_bytes;
        const LocalTensor<T> a1(TPosition::A1, start, tile.right_offset);
        const LocalTensor<T> b1(TPosition::B1, start + tile.right_offset * sizeof(T), columns * whole(depth, kC0));
        const LocalTensor<Sum> sums(TPosition::CO1, result_ * slots_.l0c_bytes, rows * columns);
        const bool needs_barrier = rows * columns < slots_.ordered_fractals * kSide * kSide;
        // One row would select the cube's GEMV mode, which wants another layout in L0A.
        MmadParams product(m == 1 ? 2 : m, n, 0, 0, false, first);
        left.mExtension = m;
        if (first) {
            WaitFlag<HardEvent::FIX_M>(result_);
        }
        WaitFlag<HardEvent::MTE2_MTE1>(emptying_);
        for (uint32_t done = 0; done < depth; done += tile.k, step_ ^= 1) {
            const uint32_t k = least(tile.k, depth - done), padded = whole(k, kC0);
            const LocalTensor<T>&a2 = l0a_[step_], &b2 = l0b_[step_];
            WaitFlag<HardEvent::M_MTE1>(step_);
            left.kStartPt = done;
            left.kExtension = k;
            LoadData<T, kKeepRegisters>(a2, a1, left);
            if (right == nullptr) {
                const uint32_t fractals = columns / kSide * (padded / kC0);
                LoadData(b2, b1[done * columns], LoadData2DParams(0, fractals, 1, 0, 0, false, 0));
            } else {
                right->mStartPt = done;
                right->mExtension = k;
                right->kExtension = n;
                LoadData<T, kKeepRegisters>(b2, b1, *right);
            }
            order<HardEvent::MTE1_M>(step_);
            product.k = k;
            Mmad(sums, a2, b2, product);
            product.cmatrixInitVal = false;
            if (needs_barrier) {
                PipeBarrier<PIPE_M>();
            }
            SetFlag<HardEvent::M_MTE1>(step_);
        }
        SetFlag<HardEvent::MTE1_MTE2>(emptying_);
        emptying_ ^= 1;
    }

    template <typename Out>
    __aicore__ void write(const GlobalTensor<Out>& to, uint32_t m, uint32_t n, uint32_t pitch,
                          uint32_t scale_bits = 0) {
        constexpr QuantMode_t kMode = sizeof(T) == 1               ? (sizeof(Out) == 1 ? REQ8 : DEQF16)
                                      : sizeof(Out) == sizeof(Sum) ? NoQuant
                                      : std::is_same_v<Out, half>  ? F322F16
                                                                   : F322BF16;
        constexpr uint64_t kSigned = sizeof(Out) == 1 ? uint64_t{1} << 46U : 0;
        const uint32_t rows = whole(m, kSide);
        const LocalTensor<Sum> sums(TPosition::CO1, result_ * slots_.l0c_bytes, rows * whole(n, kSide));
        order<HardEvent::M_FIX>(result_);
        Fixpipe(to, sums, FixpipeParamsV220(n, m, rows, pitch, false, kMode, scale_bits | kSigned));
        SetFlag<HardEvent::FIX_M>(result_);
        result_ ^= slots_.l0c_bytes != 0 ? 1 : 0;
    }

private:
    const CubeSlots slots_;
    LocalTensor<T> l0a_[2], l0b_[2];
    int32_t filling_ = 0, emptying_ = 0, step_ = 0, result_ = 0;
};

}  // namespace ascsim::workloads
