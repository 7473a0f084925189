// The compiler's intrinsics that load the cube's two operands.
#pragma once

#include "kernel_cube_api.h"
#include "kernel_intrinsics_operands.h"

#pragma ascsim on_demand load_cbuf_to_* load_gm_to_ca() load_gm_to_cb() img2colv2_cbuf_to_* set_padding addr_cal_mode_t

namespace __cce_scalar {  // NOLINT(bugprone-reserved-identifier)
enum addr_cal_mode_t : std::uint8_t { inc, dec };
}
using __cce_scalar::addr_cal_mode_t;
using __cce_scalar::inc;

#define ASCSIM_RAW_LOADS(name, To)                                                                                   \
    template <typename T>                                                                                            \
    void name(T* dst, const T* src, std::uint16_t first, std::uint8_t repeats, std::uint16_t source_stride,          \
              std::uint16_t destination_gap, std::uint8_t sid, bool transposes, std::uint8_t direction) {            \
        using ascsim::api::raw_tensor;                                                                               \
        AscendC::LoadData(                                                                                           \
            raw_tensor(dst, ascsim::Space::To), raw_tensor(src, ascsim::Space::L1),                                  \
            AscendC::LoadData2DParams(first, repeats, source_stride, sid, destination_gap, transposes, direction));  \
    }                                                                                                                \
    template <typename T>                                                                                            \
    void name##_transpose(T* dst, const T* src, std::uint16_t first, std::uint8_t repeats,                           \
                          std::uint16_t source_stride, std::uint16_t destination_gap, bool direction,                \
                          std::uint16_t fractal_gap) {                                                               \
        using ascsim::api::raw_tensor;                                                                               \
        AscendC::LoadDataWithTranspose(raw_tensor(dst, ascsim::Space::To), raw_tensor(src, ascsim::Space::L1),       \
                                       AscendC::LoadData2dTransposeParams(first, repeats, source_stride,             \
                                                                          destination_gap, fractal_gap, direction)); \
    }
ASCSIM_RAW_LOADS(load_cbuf_to_ca, L0A)
ASCSIM_RAW_LOADS(load_cbuf_to_cb, L0B)

#define ASCSIM_RAW_GLOBAL_LOAD(name, To)                                                                       \
    template <typename T>                                                                                      \
    void name(T* dst, const T* src, std::uint16_t first, std::uint8_t repeats, std::uint16_t source_stride,    \
              std::uint16_t destination_gap, std::uint8_t sid, std::uint8_t direction) {                       \
        ascsim::api::load(                                                                                     \
            ascsim::api::raw_place(dst, ascsim::Space::To), ascsim::api::raw_global(src),                      \
            AscendC::LoadData2DParams(first, repeats, source_stride, sid, destination_gap, false, direction)); \
    }
ASCSIM_RAW_GLOBAL_LOAD(load_gm_to_ca, L0A)
ASCSIM_RAW_GLOBAL_LOAD(load_gm_to_cb, L0B)

// The feature map and the padding come from their registers. `wide` and `tall` add 256 to the filter's sizes.
#define ASCSIM_RAW_WINDOWS(name, To)                                                                                \
    template <typename T>                                                                                           \
    void name(T* dst, const T* src, std::uint16_t k, std::uint16_t m, std::uint16_t first_k, std::uint16_t first_m, \
              std::uint8_t stride_w, std::uint8_t stride_h, std::uint8_t filter_w, std::uint8_t filter_h,           \
              std::uint8_t dilation_w, std::uint8_t dilation_h, bool wide, bool tall, bool transposes,              \
              bool second_map, std::uint16_t channels) {                                                            \
        const std::uint8_t unused[AscendC::PAD_SIZE] = {};                                                          \
        const AscendC::LoadData3DParamsV2<char> params(unused, 0, 0, channels, k, m, first_k, first_m, stride_w,    \
                                                       stride_h, filter_w, filter_h, dilation_w, dilation_h,        \
                                                       transposes, false, 0, wide, tall, second_map);               \
        ascsim::api::load3d(ascsim::isa::kLoad3dV2, ascsim::api::raw_place(dst, ascsim::Space::To),                 \
                            ascsim::api::raw_place(src, ascsim::Space::L1), ascsim::api::packed(params));           \
    }
ASCSIM_RAW_WINDOWS(img2colv2_cbuf_to_ca, L0A)
ASCSIM_RAW_WINDOWS(img2colv2_cbuf_to_cb, L0B)

inline void set_padding(std::uint64_t bits) { ascsim::api::set_load_padding(bits); }
