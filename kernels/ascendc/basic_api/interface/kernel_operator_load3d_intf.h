// LoadData for convolutions, and the registers that it reads.
#pragma once

#include "kernel_tensor.h"
#include "models/isa/families/load3d.h"
#pragma ascsim on_demand LoadData* SetLoadData* SetFmatrix FmatrixMode IsResetLoad3dConfig IS_RESER_LOAD3D* PAD_SIZE
#pragma ascsim on_demand Load3DSet*

namespace AscendC {

inline constexpr std::uint8_t PAD_SIZE = 4;

enum class FmatrixMode : std::uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

struct IsResetLoad3dConfig {
    bool isSetFMatrix = true;
    bool isSetPadding = true;
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG{true, true};

template <typename T>
struct LoadData3DParamsV1 {
    LoadData3DParamsV1() = default;
    constexpr LoadData3DParamsV1(const std::uint8_t pad_list[4], std::uint16_t l1_h, std::uint16_t l1_w,
                                 std::uint16_t c1_index, std::uint8_t fetch_filter_w, std::uint8_t fetch_filter_h,
                                 std::int16_t left_top_w, std::int16_t left_top_h, std::uint8_t stride_w,
                                 std::uint8_t stride_h, std::uint8_t filter_w, std::uint8_t filter_h,
                                 std::uint8_t dilation_filter_w, std::uint8_t dilation_filter_h,
                                 std::uint8_t jump_stride, std::uint8_t repeat_mode, std::uint8_t repeat_time,
                                 std::uint8_t c_size, T pad_value)
        : padList{pad_list[0], pad_list[1], pad_list[2], pad_list[3]},
          l1H(l1_h),
          l1W(l1_w),
          c1Index(c1_index),
          fetchFilterW(fetch_filter_w),
          fetchFilterH(fetch_filter_h),
          leftTopW(left_top_w),
          leftTopH(left_top_h),
          strideW(stride_w),
          strideH(stride_h),
          filterW(filter_w),
          filterH(filter_h),
          dilationFilterW(dilation_filter_w),
          dilationFilterH(dilation_filter_h),
          jumpStride(jump_stride),
          repeatMode(repeat_mode),
          repeatTime(repeat_time),
          cSize(c_size),
          padValue(pad_value) {}

    std::uint8_t padList[4] = {};
    std::uint16_t l1H = 0;
    std::uint16_t l1W = 0;
    std::uint16_t c1Index = 0;
    std::uint8_t fetchFilterW = 0;
    std::uint8_t fetchFilterH = 0;
    std::int16_t leftTopW = 0;
    std::int16_t leftTopH = 0;
    std::uint8_t strideW = 0;
    std::uint8_t strideH = 0;
    std::uint8_t filterW = 0;
    std::uint8_t filterH = 0;
    std::uint8_t dilationFilterW = 0;
    std::uint8_t dilationFilterH = 0;
    std::uint8_t jumpStride = 0;
    std::uint8_t repeatMode = 0;
    std::uint8_t repeatTime = 0;
    std::uint8_t cSize = 0;
    T padValue = {};
};

template <typename T>
struct LoadData3DParamsV2 {
    LoadData3DParamsV2() = default;
    constexpr LoadData3DParamsV2(const std::uint8_t pad_list[4], std::uint16_t l1_h, std::uint16_t l1_w,
                                 std::uint16_t channel_size, std::uint16_t k_extension, std::uint16_t m_extension,
                                 std::uint16_t k_start_pt, std::uint16_t m_start_pt, std::uint8_t stride_w,
                                 std::uint8_t stride_h, std::uint8_t filter_w, std::uint8_t filter_h,
                                 std::uint8_t dilation_filter_w, std::uint8_t dilation_filter_h, bool en_transpose,
                                 bool en_small_k, T pad_value, bool filter_size_w = false, bool filter_size_h = false,
                                 bool f_matrix_ctrl = false)
        : padList{pad_list[0], pad_list[1], pad_list[2], pad_list[3]},
          l1H(l1_h),
          l1W(l1_w),
          channelSize(channel_size),
          kExtension(k_extension),
          mExtension(m_extension),
          kStartPt(k_start_pt),
          mStartPt(m_start_pt),
          strideW(stride_w),
          strideH(stride_h),
          filterW(filter_w),
          filterH(filter_h),
          dilationFilterW(dilation_filter_w),
          dilationFilterH(dilation_filter_h),
          enTranspose(en_transpose),
          enSmallK(en_small_k),
          padValue(pad_value),
          filterSizeW(filter_size_w),
          filterSizeH(filter_size_h),
          fMatrixCtrl(f_matrix_ctrl) {}

    std::uint8_t padList[4] = {};
    std::uint16_t l1H = 0;
    std::uint16_t l1W = 0;
    std::uint16_t channelSize = 0;
    std::uint16_t kExtension = 0;
    std::uint16_t mExtension = 0;
    std::uint16_t kStartPt = 0;
    std::uint16_t mStartPt = 0;
    std::uint8_t strideW = 1;
    std::uint8_t strideH = 1;
    std::uint8_t filterW = 1;
    std::uint8_t filterH = 1;
    std::uint8_t dilationFilterW = 1;
    std::uint8_t dilationFilterH = 1;
    bool enTranspose = false;
    bool enSmallK = false;
    T padValue = {};
    bool filterSizeW = false;
    bool filterSizeH = false;
    bool fMatrixCtrl = false;
};

struct LoadData3DParamsV2Pro {
    LoadData3DParamsV2Pro() = default;
    constexpr LoadData3DParamsV2Pro(std::uint16_t channel_size, bool en_transpose, bool en_small_k, bool filter_size_w,
                                    bool filter_size_h, bool f_matrix_ctrl, std::uint64_t ext_config,
                                    std::uint64_t filter_config)
        : channelSize(channel_size),
          enTranspose(en_transpose),
          enSmallK(en_small_k),
          filterSizeW(filter_size_w),
          filterSizeH(filter_size_h),
          fMatrixCtrl(f_matrix_ctrl),
          extConfig(ext_config),
          filterConfig(filter_config) {}

    std::uint16_t channelSize = 0;
    bool enTranspose = false;
    bool enSmallK = false;
    bool filterSizeW = false;
    bool filterSizeH = false;
    bool fMatrixCtrl = false;
    std::uint64_t extConfig = 0;
    std::uint64_t filterConfig = 0x10101010101;
};

struct LoadDataRepeatParam {
    LoadDataRepeatParam() = default;
    constexpr LoadDataRepeatParam(std::uint16_t repeat_stride, std::uint8_t repeat_time, std::uint8_t repeat_mode,
                                  std::uint16_t dst_stride = 0)
        : repeatStride(repeat_stride), repeatTime(repeat_time), repeatMode(repeat_mode), dstStride(dst_stride) {}

    std::uint16_t repeatStride = 0;
    std::uint8_t repeatTime = 1;
    std::uint8_t repeatMode = 0;
    std::uint16_t dstStride = 0;
};
using LoadDataRepeatParamWithStride = LoadDataRepeatParam;

void SetFmatrix(std::uint16_t height, std::uint16_t width, const std::uint8_t pad_list[4], const FmatrixMode& mode);
void SetLoadDataBoundary(std::uint32_t boundary);
void SetLoadDataRepeat(const LoadDataRepeatParam& params);
void SetLoadDataRepeatWithStride(const LoadDataRepeatParamWithStride& params);

}  // namespace AscendC

namespace ascsim::api {

void set_load_padding(std::uint64_t bits);
// These take the feature map and the padding from the registers.
void load3d(const isa::Operand& to, const isa::Operand& from, const AscendC::LoadData3DParamsV1<char>& params);
void load3d(isa::Opcode opcode, const isa::Operand& to, const isa::Operand& from,
            const AscendC::LoadData3DParamsV2Pro& params);
void set_feature_map(std::uint16_t height, std::uint16_t width, const std::uint8_t* pad_list, bool right);

template <typename T>
AscendC::LoadData3DParamsV2Pro packed(const AscendC::LoadData3DParamsV2<T>& p) {
    const auto at = [](std::uint64_t value, unsigned bit) { return value << bit; };
    AscendC::LoadData3DParamsV2Pro result;
    result.channelSize = p.channelSize;
    result.enTranspose = p.enTranspose;
    result.enSmallK = p.enSmallK;
    result.filterSizeW = p.filterSizeW;
    result.filterSizeH = p.filterSizeH;
    result.fMatrixCtrl = p.fMatrixCtrl;
    result.extConfig = at(p.mStartPt, 48) | at(p.kStartPt, 32) | at(p.mExtension, 16) | p.kExtension;
    result.filterConfig = at(p.dilationFilterH, 40) | at(p.dilationFilterW, 32) | at(p.filterH, 24) |
                          at(p.filterW, 16) | at(p.strideH, 8) | p.strideW;
    return result;
}

template <typename Params>
void set_load3d_registers(const AscendC::IsResetLoad3dConfig& config, const Params& p, bool right) {
    if (config.isSetFMatrix) {
        set_feature_map(p.l1H, p.l1W, p.padList, right);
    }
    if (config.isSetPadding) {
        set_load_padding(bits_in(p.padValue));
    }
}

}  // namespace ascsim::api

namespace AscendC {

template <typename T>
void SetLoadDataPaddingValue(T value) {
    ascsim::api::set_load_padding(ascsim::api::bits_in(value));
}

// The vendor's own library sets the registers through these, and so do kernels that follow it.
inline void Load3DSetFMatrixCal(std::uint16_t height, std::uint16_t width, const std::uint8_t pad_list[4]) {
    ascsim::api::set_feature_map(height, width, pad_list, false);
}
inline void Load3DSetFMatrixBCal(std::uint16_t height, std::uint16_t width, const std::uint8_t pad_list[4]) {
    ascsim::api::set_feature_map(height, width, pad_list, true);
}
template <typename T>
void Load3DSetPaddingCal(T value) {
    ascsim::api::set_load_padding(ascsim::api::bits_in(value));
}

template <typename T, const IsResetLoad3dConfig& kConfig = IS_RESER_LOAD3D_DEFAULT_CONFIG, typename U = PrimT<T>>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV1<U>& p) {
    ascsim::api::set_load3d_registers(kConfig, p, false);
    ascsim::api::load3d(dst.operand(), src.operand(),
                        {p.padList, p.l1H, p.l1W, p.c1Index, p.fetchFilterW, p.fetchFilterH, p.leftTopW, p.leftTopH,
                         p.strideW, p.strideH, p.filterW, p.filterH, p.dilationFilterW, p.dilationFilterH, p.jumpStride,
                         p.repeatMode, p.repeatTime, p.cSize, 0});
}
template <typename T, const IsResetLoad3dConfig& kConfig = IS_RESER_LOAD3D_DEFAULT_CONFIG, typename U = PrimT<T>>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& params) {
    ascsim::api::set_load3d_registers(kConfig, params, params.fMatrixCtrl);
    ascsim::api::load3d(ascsim::isa::kLoad3dV2, dst.operand(), src.operand(), ascsim::api::packed(params));
}
// A braced list of eight values stays a LoadData2DParamsV2.
template <typename T, typename Params, typename = std::enable_if_t<std::is_same_v<Params, LoadData3DParamsV2Pro>>>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Params& params) {
    ascsim::api::load3d(ascsim::isa::kLoad3dV2, dst.operand(), src.operand(), params);
}
template <typename T, const IsResetLoad3dConfig& kConfig = IS_RESER_LOAD3D_DEFAULT_CONFIG, typename U = PrimT<T>>
void LoadDataWithStride(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& params) {
    ascsim::api::set_load3d_registers(kConfig, params, params.fMatrixCtrl);
    ascsim::api::load3d(ascsim::isa::kLoad3dStrided, dst.operand(), src.operand(), ascsim::api::packed(params));
}

}  // namespace AscendC
