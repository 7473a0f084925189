// Fixpipe.
#pragma once

#include "kernel_tensor.h"

enum QuantMode_t { NoQuant, F322F16, F322BF16 };

namespace AscendC {

using ::QuantMode_t;

enum class CO2Layout : std::uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };

struct FixpipeConfig {
    CO2Layout format;
    bool isToUB = false;
};
inline constexpr FixpipeConfig CFG_NZ{CO2Layout::NZ};
inline constexpr FixpipeConfig CFG_ROW_MAJOR{CO2Layout::ROW_MAJOR};

struct FixpipeParamsV220 {
    FixpipeParamsV220() = default;
    constexpr FixpipeParamsV220(std::uint16_t n, std::uint16_t m, std::uint16_t source_stride,
                                std::uint32_t destination_stride, bool relu, QuantMode_t quant = NoQuant,
                                std::uint64_t scale = 0, std::uint16_t matrices = 1,
                                std::uint16_t source_matrix_stride = 0, std::uint16_t destination_matrix_stride = 0,
                                std::uint8_t unit_flag = 0)
        : nSize(n),
          mSize(m),
          srcStride(source_stride),
          dstStride(destination_stride),
          quantPre(quant),
          deqScalar(scale),
          ndNum(matrices),
          srcNdStride(source_matrix_stride),
          dstNdStride(destination_matrix_stride),
          reluEn(relu),
          unitFlag(unit_flag) {}

    std::uint16_t nSize = 0;
    std::uint16_t mSize = 0;
    std::uint16_t srcStride = 0;
    std::uint32_t dstStride = 0;
    QuantMode_t quantPre = NoQuant;
    std::uint64_t deqScalar = 0;
    std::uint16_t ndNum = 1;
    std::uint16_t srcNdStride = 0;
    std::uint16_t dstNdStride = 0;
    bool reluEn = false;
    std::uint8_t unitFlag = 0;
};
using FixpipeParamsM300 = FixpipeParamsV220;

}  // namespace AscendC

namespace ascsim::api {

void fixpipe(const isa::Operand& to, const isa::Operand& from, AscendC::CO2Layout layout,
             const AscendC::FixpipeParamsV220& params);

}  // namespace ascsim::api

namespace AscendC {

template <typename T, typename U, const FixpipeConfig& kConfig = CFG_ROW_MAJOR>
void Fixpipe(const GlobalTensor<T>& dst, const LocalTensor<U>& src, const FixpipeParamsV220& params) {
    ascsim::api::fixpipe(dst.operand(), src.operand(), kConfig.format, params);
}
template <typename T, typename U, const FixpipeConfig& kConfig = CFG_ROW_MAJOR>
void Fixpipe(const LocalTensor<T>& dst, const LocalTensor<U>& src, const FixpipeParamsV220& params) {
    ascsim::api::fixpipe(dst.operand(), src.operand(), kConfig.format, params);
}

}  // namespace AscendC
