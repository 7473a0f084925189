// LoadData and Mmad.
#pragma once

#include "kernel_tensor.h"

namespace AscendC {

struct LoadData2DParams {
    LoadData2DParams() = default;
    constexpr LoadData2DParams(std::uint16_t start, std::uint8_t repeats, std::uint16_t source_stride,
                               std::uint8_t stream, std::uint16_t gap, bool transpose, std::uint8_t mode)
        : startIndex(start),
          repeatTimes(repeats),
          srcStride(source_stride),
          sid(stream),
          dstGap(gap),
          ifTranspose(transpose),
          addrMode(mode) {}

    std::uint16_t startIndex = 0;
    std::uint8_t repeatTimes = 0;
    std::uint16_t srcStride = 0;
    std::uint8_t sid = 0;
    std::uint16_t dstGap = 0;
    bool ifTranspose = false;
    std::uint8_t addrMode = 0;
};

struct LoadData2DParamsV2 {
    LoadData2DParamsV2() = default;
    constexpr LoadData2DParamsV2(std::uint32_t m_start, std::uint32_t k_start, std::uint16_t m_step,
                                 std::uint16_t k_step, std::int32_t source_stride, std::uint16_t destination_stride,
                                 bool transpose, std::uint8_t stream)
        : mStartPosition(m_start),
          kStartPosition(k_start),
          mStep(m_step),
          kStep(k_step),
          srcStride(source_stride),
          dstStride(destination_stride),
          ifTranspose(transpose),
          sid(stream) {}

    std::uint32_t mStartPosition = 0;
    std::uint32_t kStartPosition = 0;
    std::uint16_t mStep = 0;
    std::uint16_t kStep = 0;
    std::int32_t srcStride = 0;
    std::uint16_t dstStride = 0;
    bool ifTranspose = false;
    std::uint8_t sid = 0;
};

struct MmadParams {
    MmadParams() = default;
    constexpr MmadParams(std::uint16_t rows, std::uint16_t columns, std::uint16_t depth, std::uint8_t unit_flag,
                         bool from_bias, bool zeroed)
        : m(rows), n(columns), k(depth), unitFlag(unit_flag), cmatrixSource(from_bias), cmatrixInitVal(zeroed) {}

    std::uint16_t m = 0;
    std::uint16_t n = 0;
    std::uint16_t k = 0;
    bool isBias = false;
    std::uint8_t unitFlag = 0;
    bool cmatrixSource = false;
    bool cmatrixInitVal = true;
    bool kDirectionAlign = false;
    bool disableGemv = false;
};

}  // namespace AscendC

namespace ascsim::api {

void load(const isa::Operand& to, const isa::Operand& from, const AscendC::LoadData2DParams& params);
void load(const isa::Operand& to, const isa::Operand& from, const AscendC::LoadData2DParamsV2& params);
void mmad(const isa::Operand& c, const isa::Operand& a, const isa::Operand& b, const isa::Operand& bias,
          const AscendC::MmadParams& params);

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

template <typename T, typename U, typename S>
void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<S>& b, const MmadParams& params) {
    ascsim::api::mmad(dst.operand(), a.operand(), b.operand(), {}, params);
}
template <typename T, typename U, typename S, typename V>
void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<S>& b, const LocalTensor<V>& bias,
          const MmadParams& params) {
    ascsim::api::mmad(dst.operand(), a.operand(), b.operand(), bias.operand(), params);
}

}  // namespace AscendC
