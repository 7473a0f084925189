// Fixpipe, DataCopy out of L0C, and the registers that the latter reads.
#pragma once

#include "kernel_tensor.h"
#pragma ascsim on_demand Fixpipe* SetFixpipe* SetFixPipe* DataCopyCO12DstParams QuantMode_t CO2Layout
#pragma ascsim on_demand CFG_NZ CFG_ROW_MAJOR CFG_COLUMN_MAJOR Nz2NdParams Nz2DnParams ReluMode ClipReluMode

// After the two casts, each mode with one scale is followed by its form with a scale per column.
enum QuantMode_t {
    NoQuant,
    F322F16,
    F322BF16,
    DEQF16,
    VDEQF16,
    QF322B8_PRE,
    VQF322B8_PRE,
    REQ8,
    VREQ8,
    QF322FP8_PRE,
    VQF322FP8_PRE,
    QF322HIF8_PRE,
    VQF322HIF8_PRE,
    QF322HIF8_PRE_HYBRID,
    VQF322HIF8_PRE_HYBRID,
    QS322BF16_PRE,
    VQS322BF16_PRE,
    QF322F16_PRE,
    VQF322F16_PRE,
    QF322BF16_PRE,
    VQF322BF16_PRE,
    QF322F32_PRE,
    VQF322F32_PRE,
};

namespace AscendC {

using ::QuantMode_t;

enum class CO2Layout : std::uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };
enum class ReluMode : std::uint8_t { NO_RELU, NORMAL_RELU, SCALAR_RELU, VECTOR_RELU };
enum class ClipReluMode : std::uint8_t { NOCLIP_RELU, CLIP_RELU };

struct FixpipeConfig {
    constexpr FixpipeConfig(CO2Layout layout, bool to_ub = false) : format(layout), isToUB(to_ub) {}

    CO2Layout format;
    bool isToUB = false;
};
inline constexpr FixpipeConfig CFG_NZ{CO2Layout::NZ};
inline constexpr FixpipeConfig CFG_ROW_MAJOR{CO2Layout::ROW_MAJOR};
inline constexpr FixpipeConfig CFG_COLUMN_MAJOR{CO2Layout::COLUMN_MAJOR};

struct FixpipeParamsV220 {
    FixpipeParamsV220() = default;
    constexpr FixpipeParamsV220(std::uint16_t n_size, std::uint16_t m_size, std::uint16_t src_stride,
                                std::uint32_t dst_stride, bool relu_en, QuantMode_t quant_pre = NoQuant,
                                std::uint64_t deq_scalar = 0, std::uint16_t nd_num = 1, std::uint16_t src_nd_stride = 0,
                                std::uint16_t dst_nd_stride = 0, std::uint8_t unit_flag = 0, bool channel_split = false)
        : nSize(n_size),
          mSize(m_size),
          srcStride(src_stride),
          dstStride(dst_stride),
          quantPre(quant_pre),
          deqScalar(deq_scalar),
          ndNum(nd_num),
          srcNdStride(src_nd_stride),
          dstNdStride(dst_nd_stride),
          reluEn(relu_en),
          unitFlag(unit_flag),
          isChannelSplit(channel_split) {}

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
    union {
        bool isChannelSplit = false;
        bool channelSplit;
    };
};
using FixpipeParamsM300 = FixpipeParamsV220;
using FixpipeParamsM310 = FixpipeParamsV220;

struct Nz2NdParams {
    Nz2NdParams() = default;
    constexpr Nz2NdParams(std::uint16_t count, std::uint16_t source_stride = 0, std::uint32_t destination_stride = 0)
        : ndNum(count), srcNdStride(source_stride), dstNdStride(destination_stride) {}

    std::uint16_t ndNum = 1;
    std::uint16_t srcNdStride = 0;
    std::uint32_t dstNdStride = 0;
};

struct Nz2DnParams {
    Nz2DnParams() = default;
    constexpr Nz2DnParams(std::uint16_t count, std::uint16_t source_stride = 0, std::uint32_t destination_stride = 0,
                          std::uint16_t row_stride = 0)
        : dnNum(count),
          srcNzMatrixStride(source_stride),
          dstDnMatrixStride(destination_stride),
          srcNzC0Stride(row_stride) {}

    std::uint16_t dnNum = 1;
    std::uint16_t srcNzMatrixStride = 0;
    std::uint32_t dstDnMatrixStride = 0;
    std::uint16_t srcNzC0Stride = 0;
};

template <CO2Layout kFormat>
struct TransformParams {
    using PARAMS = std::conditional_t<kFormat == CO2Layout::NZ, std::uint8_t,
                                      std::conditional_t<kFormat == CO2Layout::ROW_MAJOR, Nz2NdParams, Nz2DnParams>>;
};

struct DataCopyCO12DstParams {
    DataCopyCO12DstParams() = default;
    constexpr DataCopyCO12DstParams(std::uint16_t n_size, std::uint16_t m_size, std::uint32_t dst_stride,
                                    std::uint16_t src_stride, QuantMode_t quant_pre, std::uint8_t relu_pre,
                                    bool channel_split, bool nz2nd_en)
        : nSize(n_size),
          mSize(m_size),
          dstStride(dst_stride),
          srcStride(src_stride),
          quantPre(quant_pre),
          reluPre(relu_pre),
          channelSplit(channel_split),
          nz2ndEn(nz2nd_en) {}

    std::uint8_t sid = 0;
    std::uint16_t nSize = 0;
    std::uint16_t mSize = 0;
    std::uint32_t dstStride = 0;
    std::uint16_t srcStride = 0;
    std::uint8_t unitFlag = 0;
    std::uint8_t clipReluPre = 0;
    std::uint8_t eltWiseOp = 0;
    QuantMode_t quantPre = NoQuant;
    std::uint8_t reluPre = 0;
    bool channelSplit = false;
    bool nz2ndEn = false;
};

}  // namespace AscendC

namespace ascsim::api {

// The part of FixpipeParamsArch3510 that every layout has.
struct FixpipeFields {
    std::uint16_t nSize = 0;
    std::uint16_t mSize = 0;
    std::uint16_t srcStride = 0;
    std::uint32_t dstStride = 0;
    QuantMode_t quantPre = NoQuant;
    std::uint64_t deqScalar = 0;
    bool reluEn = false;
    std::uint8_t unitFlag = 0;
    union {
        std::uint8_t dualDstCtl = 0;
        std::uint8_t dualDstCtrl;
    };
    bool subBlockId = false;
    bool isChannelSplit = false;
    AscendC::ReluMode preReluMode = AscendC::ReluMode::NO_RELU;
    AscendC::ClipReluMode preClipReluMode = AscendC::ClipReluMode::NOCLIP_RELU;
    std::uint64_t reluScalar = 0;
    std::uint64_t vectorRelu = 0;
};

void fixpipe(const isa::Operand& to, const isa::Operand& from, const isa::Operand& scales,
             AscendC::FixpipeConfig config, const AscendC::FixpipeParamsV220& params);
void fixpipe(const isa::Operand& to, const isa::Operand& from, const isa::Operand& scales,
             AscendC::FixpipeConfig config, const FixpipeFields& params, const AscendC::Nz2DnParams& matrices);
void fixpipe(const isa::Operand& to, const isa::Operand& from, const AscendC::DataCopyCO12DstParams& params);
void set_fixpipe_scales(const isa::Operand& scales, bool reset_unit_flags);
void set_fixpipe_operand(const isa::Operand& operand, std::uint16_t stride);

constexpr AscendC::Nz2DnParams matrices_of(std::uint8_t /*nz*/) { return {}; }
constexpr AscendC::Nz2DnParams matrices_of(const AscendC::Nz2NdParams& p) {
    return {p.ndNum, p.srcNdStride, p.dstNdStride};
}
constexpr AscendC::Nz2DnParams matrices_of(const AscendC::Nz2DnParams& p) { return p; }

}  // namespace ascsim::api

namespace AscendC {

template <CO2Layout kFormat = CO2Layout::ROW_MAJOR>
struct FixpipeParamsArch3510 : ascsim::api::FixpipeFields {
    FixpipeParamsArch3510() = default;
    FixpipeParamsArch3510(std::uint16_t n, std::uint16_t m, std::uint16_t source_stride,
                          std::uint32_t destination_stride)
        : FixpipeFields{n, m, source_stride, destination_stride} {}

    typename TransformParams<kFormat>::PARAMS params{};
};
template <CO2Layout kFormat = CO2Layout::ROW_MAJOR>
using FixpipeParamsC310 = FixpipeParamsArch3510<kFormat>;

#define ASCSIM_FIXPIPE_FORMS(To)                                                                                \
    template <typename T, typename U, const FixpipeConfig& kConfig = CFG_ROW_MAJOR>                             \
    void Fixpipe(const To<T>& dst, const LocalTensor<U>& src, const FixpipeParamsV220& p) {                     \
        ascsim::api::fixpipe(dst.operand(), src.operand(), {}, kConfig, p);                                     \
    }                                                                                                           \
    template <typename T, typename U, const FixpipeConfig& kConfig = CFG_ROW_MAJOR, typename S = std::uint64_t> \
    void Fixpipe(const To<T>& dst, const LocalTensor<U>& src, const LocalTensor<S>& scales,                     \
                 const FixpipeParamsV220& p) {                                                                  \
        ascsim::api::fixpipe(dst.operand(), src.operand(), scales.operand(), kConfig, p);                       \
    }                                                                                                           \
    template <typename T, typename U, const FixpipeConfig& kConfig = CFG_ROW_MAJOR>                             \
    void Fixpipe(const To<T>& dst, const LocalTensor<U>& src, const FixpipeParamsArch3510<kConfig.format>& p) { \
        ascsim::api::fixpipe(dst.operand(), src.operand(), {}, kConfig, p, ascsim::api::matrices_of(p.params)); \
    }                                                                                                           \
    template <typename T, typename U, const FixpipeConfig& kConfig = CFG_ROW_MAJOR>                             \
    void Fixpipe(const To<T>& dst, const LocalTensor<U>& src, const LocalTensor<std::uint64_t>& scales,         \
                 const FixpipeParamsArch3510<kConfig.format>& p) {                                              \
        ascsim::api::fixpipe(dst.operand(), src.operand(), scales.operand(), kConfig, p,                        \
                             ascsim::api::matrices_of(p.params));                                               \
    }                                                                                                           \
    template <typename T, typename U>                                                                           \
    void DataCopy(const To<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& p) {                \
        ascsim::api::fixpipe(dst.operand(), src.operand(), p);                                                  \
    }
ASCSIM_FIXPIPE_FORMS(GlobalTensor)
ASCSIM_FIXPIPE_FORMS(LocalTensor)
#undef ASCSIM_FIXPIPE_FORMS

void SetFixpipeNz2ndFlag(std::uint16_t matrices, std::uint16_t source_stride, std::uint32_t destination_stride);
void SetFixpipePreQuantFlag(std::uint64_t scale);
void SetFixPipeClipRelu(std::uint64_t largest);

template <typename T>
void SetFixPipeConfig(const LocalTensor<T>& /*reserved*/, const LocalTensor<T>& scales, bool reset_unit_flags = false) {
    ascsim::api::set_fixpipe_scales(scales.operand(), reset_unit_flags);
}
template <typename T, bool kSetRelu = false>
void SetFixPipeConfig(const LocalTensor<T>& scales, bool reset_unit_flags = false) {
    static_assert(!kSetRelu, "[unsupported] the FixPipe takes no ReLU tensor; leave setRelu false");
    ascsim::api::set_fixpipe_scales(scales.operand(), reset_unit_flags);
}
template <typename T>
void SetFixPipeAddr(const LocalTensor<T>& operand, std::uint16_t stride) {
    ascsim::api::set_fixpipe_operand(operand.operand(), stride);
}

}  // namespace AscendC
