// The 2D loads, Fill and Mmad.
#pragma once

#include "kernel_tensor.h"
#include "models/isa/families/mmad.h"
#pragma ascsim on_demand LoadData* Mmad* Fill InitConstValue* BroadCastVecToMM SetHF32* HF32Mode HF32TransMode SetMM*
#pragma ascsim on_demand SetOverflow

namespace AscendC {

struct LoadData2DParams {
    LoadData2DParams() = default;
    constexpr LoadData2DParams(std::uint16_t start_index, std::uint8_t repeat_times, std::uint16_t src_stride,
                               std::uint8_t sid, std::uint16_t dst_gap, bool if_transpose, std::uint8_t addr_mode)
        : startIndex(start_index),
          repeatTimes(repeat_times),
          srcStride(src_stride),
          sid(sid),
          dstGap(dst_gap),
          ifTranspose(if_transpose),
          addrMode(addr_mode) {}

    std::uint16_t startIndex = 0;
    std::uint8_t repeatTimes = 0;
    std::uint16_t srcStride = 0;
    std::uint8_t sid = 0;
    std::uint16_t dstGap = 0;
    bool ifTranspose = false;
    std::uint8_t addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

struct LoadData2DParamsV2 {
    LoadData2DParamsV2() = default;
    constexpr LoadData2DParamsV2(std::uint32_t m_start_position, std::uint32_t k_start_position, std::uint16_t m_step,
                                 std::uint16_t k_step, std::int32_t src_stride, std::uint16_t dst_stride,
                                 bool if_transpose, std::uint8_t sid)
        : mStartPosition(m_start_position),
          kStartPosition(k_start_position),
          mStep(m_step),
          kStep(k_step),
          srcStride(src_stride),
          dstStride(dst_stride),
          ifTranspose(if_transpose),
          sid(sid) {}

    std::uint32_t mStartPosition = 0;
    std::uint32_t kStartPosition = 0;
    std::uint16_t mStep = 0;
    std::uint16_t kStep = 0;
    std::int32_t srcStride = 0;
    std::uint16_t dstStride = 0;
    bool ifTranspose = false;
    std::uint8_t sid = 0;
};

struct LoadData2DMxParams {
    LoadData2DMxParams() = default;
    constexpr LoadData2DMxParams(std::uint16_t x_start_position, std::uint16_t y_start_position, std::uint8_t x_step,
                                 std::uint8_t y_step, std::uint16_t src_stride, std::uint16_t dst_stride)
        : xStartPosition(x_start_position),
          yStartPosition(y_start_position),
          xStep(x_step),
          yStep(y_step),
          srcStride(src_stride),
          dstStride(dst_stride) {}

    std::uint16_t xStartPosition = 0;
    std::uint16_t yStartPosition = 0;
    std::uint8_t xStep = 0;
    std::uint8_t yStep = 0;
    std::uint16_t srcStride = 0;
    std::uint16_t dstStride = 0;
};

struct LoadData2dTransposeParams {
    LoadData2dTransposeParams() = default;
    constexpr LoadData2dTransposeParams(std::uint16_t start_index, std::uint8_t repeat_times, std::uint16_t src_stride,
                                        std::uint16_t dst_gap, std::uint16_t dst_frac_gap, std::uint8_t addr_mode = 0)
        : startIndex(start_index),
          repeatTimes(repeat_times),
          srcStride(src_stride),
          dstGap(dst_gap),
          dstFracGap(dst_frac_gap),
          addrMode(addr_mode) {}

    std::uint16_t startIndex = 0;
    std::uint8_t repeatTimes = 0;
    std::uint16_t srcStride = 0;
    std::uint16_t dstGap = 0;
    std::uint16_t dstFracGap = 0;
    std::uint8_t addrMode = 0;
};

struct LoadData2dTransposeParamsV2 {
    LoadData2dTransposeParamsV2() = default;
    constexpr LoadData2dTransposeParamsV2(std::uint16_t start_index, std::uint8_t repeat_times,
                                          std::uint16_t src_stride, std::uint16_t dst_gap, std::uint16_t dst_frac_gap,
                                          std::uint16_t src_frac_gap, std::uint8_t addr_mode = 0)
        : startIndex(start_index),
          repeatTimes(repeat_times),
          srcStride(src_stride),
          dstGap(dst_gap),
          dstFracGap(dst_frac_gap),
          srcFracGap(src_frac_gap),
          addrMode(addr_mode) {}

    std::uint16_t startIndex = 0;
    std::uint8_t repeatTimes = 0;
    std::uint16_t srcStride = 0;
    std::uint16_t dstGap = 0;
    std::uint16_t dstFracGap = 0;
    std::uint16_t srcFracGap = 0;
    std::uint8_t addrMode = 0;
};

template <typename T>
struct InitConstValueParams {
    InitConstValueParams() = default;
    constexpr InitConstValueParams(std::uint16_t repeat_times, std::uint16_t block_num, std::uint16_t dst_gap,
                                   T init_value)
        : repeatTimes(repeat_times), blockNum(block_num), dstGap(dst_gap), initValue(init_value) {}
    constexpr InitConstValueParams(std::uint16_t repeat_times, T init_value)
        : repeatTimes(repeat_times), initValue(init_value) {}

    std::uint16_t repeatTimes = 0;
    std::uint16_t blockNum = 0;
    std::uint16_t dstGap = 0;
    T initValue = {};
};

struct MmadParams {
    MmadParams() = default;
    constexpr MmadParams(std::uint16_t m, std::uint16_t n, std::uint16_t k, std::uint8_t unit_flag, bool cmatrix_source,
                         bool cmatrix_init_val)
        : m(m), n(n), k(k), unitFlag(unit_flag), cmatrixSource(cmatrix_source), cmatrixInitVal(cmatrix_init_val) {}
    constexpr MmadParams(std::uint16_t m, std::uint16_t n, std::uint16_t k, bool is_bias, std::int32_t fm_offset,
                         bool en_ssparse, bool en_winograd_a, bool en_winograd_b)
        : m(m),
          n(n),
          k(k),
          isBias(is_bias),
          fmOffset(fm_offset),
          enSsparse(en_ssparse),
          enWinogradA(en_winograd_a),
          enWinogradB(en_winograd_b) {}

    std::uint16_t m = 0;
    std::uint16_t n = 0;
    std::uint16_t k = 0;
    bool isBias = false;
    std::int32_t fmOffset = 0;
    bool enSsparse = false;
    bool enWinogradA = false;
    bool enWinogradB = false;
    std::uint8_t unitFlag = 0;
    bool cmatrixSource = false;
    bool cmatrixInitVal = true;
    bool kDirectionAlign = false;
    bool disableGemv = false;
};

enum class HF32Mode : std::uint8_t { ENABLE, DISABLE };
enum class HF32TransMode : std::uint8_t { NEAREST_ZERO, NEAREST_EVEN };

void SetHF32Mode(bool enable);
void SetHF32TransMode(bool nearest_zero);
inline void SetHF32Mode(HF32Mode mode) { SetHF32Mode(mode == HF32Mode::ENABLE); }
inline void SetHF32TransMode(HF32TransMode mode) { SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO); }

// The order in which the cube produces fractals. It changes no result; the model always goes down the columns.
void SetMMLayoutTransform(bool row_major);
inline void SetMMRowMajor() { SetMMLayoutTransform(true); }
inline void SetMMColumnMajor() { SetMMLayoutTransform(false); }

}  // namespace AscendC

namespace ascsim::api {

void load(const isa::Operand& to, const isa::Operand& from, const AscendC::LoadData2DParams& params);
void load(const isa::Operand& to, const isa::Operand& from, const AscendC::LoadData2DParamsV2& params);
void load(const isa::Operand& to, const isa::Operand& from, const AscendC::LoadData2dTransposeParams& params);
void load(const isa::Operand& to, const isa::Operand& from, const AscendC::LoadData2dTransposeParamsV2& params);
// `to` is the matrix that the scales belong to.
void load(const isa::Operand& to, const isa::Operand& from, const AscendC::LoadData2DMxParams& params);
void load_sparse(const isa::Operand& to, const isa::Operand& from, const isa::Operand& indices,
                 const AscendC::LoadData2DParams& params);
void fill_blocks(const isa::Operand& to, std::uint16_t repeats, std::uint16_t blocks, std::uint16_t gap,
                 std::uint64_t value);
void broadcast_to_cube(const isa::Operand& to, const isa::Operand& from, std::int32_t count, std::uint8_t length,
                       std::uint8_t source_gap, std::uint8_t destination_gap);
void mmad(isa::Opcode opcode, const isa::Operand& c, const isa::Operand& a, const isa::Operand& b,
          const isa::Operand& bias, const AscendC::MmadParams& params);

// Before MmadMx, Mmad itself took the types that only come with scales.
template <typename T, typename Element = AscendC::PrimT<T>>
inline constexpr isa::Opcode kMmadOf =
    std::is_same_v<Element, AscendC::mx_fp8_e4m3_t> || std::is_same_v<Element, AscendC::mx_fp8_e5m2_t> ||
            (kBits<T> == 4 && is_float(type_of<T>()))
        ? isa::kMmadMx
        : isa::kMmad;

}  // namespace ascsim::api

namespace AscendC {

template <typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData2DParams& params) {
    ascsim::api::load(dst.operand(), src.operand(), params);
}
template <typename T>
void LoadData(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const LoadData2DParams& params) {
    ascsim::api::load(dst.operand(), src.operand(), params);
}
template <typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData2DParamsV2& params) {
    ascsim::api::load(dst.operand(), src.operand(), params);
}
template <typename T>
void LoadData(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const LoadData2DParamsV2& params) {
    ascsim::api::load(dst.operand(), src.operand(), params);
}
template <typename T, typename U>
void LoadData(const LocalTensor<U>& dst, const LocalTensor<T>& src, const LocalTensor<fp8_e8m0_t>& scales,
              const LoadData2DParamsV2& params, const LoadData2DMxParams& scale_params) {
    ascsim::api::load(dst.operand(), src.operand(), params);
    ascsim::api::load(dst.operand(), scales.operand(), scale_params);
}

template <typename T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LoadData2dTransposeParams& params) {
    ascsim::api::load(dst.operand(), src.operand(), params);
}
template <typename T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LoadData2dTransposeParamsV2& params) {
    ascsim::api::load(dst.operand(), src.operand(), params);
}

template <typename T = std::int8_t, typename U = std::uint8_t>
void LoadDataWithSparse(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& indices,
                        const LoadData2DParams& params) {
    static_assert(std::is_same_v<PrimT<U>, std::uint8_t>,
                  "[unsupported] sparse indices are uint8_t; reinterpret the tensor");
    ascsim::api::load_sparse(dst.operand(), src.operand(), indices.operand(), params);
}

template <typename T, typename U = PrimT<T>>
void Fill(const LocalTensor<T>& dst, const InitConstValueParams<U>& params) {
    static_assert(std::is_same_v<PrimT<T>, U>,
                  "[parameter] Fill's value and tensor differ in type; give both the same");
    ascsim::api::fill_blocks(dst.operand(), params.repeatTimes, params.blockNum, params.dstGap,
                             ascsim::api::bits_in(params.initValue));
}
// Its former name.
template <typename T, typename U = PrimT<T>>
void InitConstValue(const LocalTensor<T>& dst, const InitConstValueParams<U>& params) {
    Fill(dst, params);
}

template <typename T, typename U>
void BroadCastVecToMM(const LocalTensor<T>& dst, const LocalTensor<U>& src, std::int32_t count, std::uint8_t length,
                      std::uint8_t source_gap, std::uint8_t destination_gap) {
    static_assert(std::is_same_v<PrimT<T>, PrimT<U>>,
                  "[unsupported] BroadCastVecToMM does not convert; give both tensors one type");
    ascsim::api::broadcast_to_cube(dst.operand(), src.operand(), count, length, source_gap, destination_gap);
}

template <typename T, typename U, typename S>
void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<S>& b, const MmadParams& params) {
    ascsim::api::mmad(ascsim::api::kMmadOf<U>, dst.operand(), a.operand(), b.operand(), {}, params);
}
template <typename T, typename U, typename S, typename V>
void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<S>& b, const LocalTensor<V>& bias,
          const MmadParams& params) {
    ascsim::api::mmad(ascsim::api::kMmadOf<U>, dst.operand(), a.operand(), b.operand(), bias.operand(), params);
}
template <typename T, typename U, typename S>
void MmadMx(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<S>& b, const MmadParams& params) {
    ascsim::api::mmad(ascsim::isa::kMmadMx, dst.operand(), a.operand(), b.operand(), {}, params);
}
template <typename T, typename U, typename S, typename V>
void MmadMx(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<S>& b, const LocalTensor<V>& bias,
            const MmadParams& params) {
    ascsim::api::mmad(ascsim::isa::kMmadMx, dst.operand(), a.operand(), b.operand(), bias.operand(), params);
}
template <typename T = std::int32_t, typename U = std::int8_t>
void MmadWithSparse(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b,
                    const MmadParams& params) {
    ascsim::api::mmad(ascsim::isa::kMmadSparse, dst.operand(), a.operand(), b.operand(), {}, params);
}

}  // namespace AscendC
