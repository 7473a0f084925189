// The compiler's intrinsics that load the cube's two operands.
#pragma once

#include "kernel_cube_api.h"
#include "kernel_intrinsics_operands.h"

#pragma ascsim on_demand load_cbuf_to_* load_gm_to_ca() load_gm_to_cb() load_gm_to_cbuf() \
    img2colv2_cbuf_to_* create_ca_matrix create_cb_matrix
#pragma ascsim on_demand create_cbuf_matrix addr_cal_mode_t inc

namespace __cce_scalar {  // NOLINT(bugprone-reserved-identifier)
enum addr_cal_mode_t : std::uint8_t { inc, dec };
}
using __cce_scalar::addr_cal_mode_t;
using __cce_scalar::inc;

namespace ascsim::api {

// One list of arguments has two meanings. Architecture 3510 has LoadData2DParamsV2's: the start along M and K, the
// steps along them, both strides and ifTranspose. The others have the first fractal, the repeats, the source's stride,
// the destination's gap, sid, ifTranspose and the direction.
inline void raw_load(const isa::Operand& to, const isa::Operand& from, const std::int32_t (&v)[7]) {
    if (port::instruction_set().loads_by_m_and_k) {
        load(to, from, AscendC::LoadData2DParamsV2(v[0], v[1], v[2], v[3], v[4], v[5], v[6] != 0, 0));
    } else {
        load(to, from, AscendC::LoadData2DParams(v[0], v[1], v[2], v[4], v[3], v[5] != 0, v[6]));
    }
}

// The 4-bit loads also take pointers to void.
template <typename T>
using Nibbles = std::conditional_t<std::is_void_v<T>, int4b_t, T>;

}  // namespace ascsim::api

// The scales' address is that of their matrix, divided by 16.
#define ASCSIM_RAW_LOADS(name, To)                                                                                     \
    template <typename T, typename... Fields>                                                                          \
    std::enable_if_t<sizeof...(Fields) == 7> name(T* dst, const T* src, Fields... fields) {                            \
        ascsim::api::raw_load(ascsim::api::raw_place(dst, ascsim::Space::To),                                          \
                              ascsim::api::raw_place(src, ascsim::Space::L1), {static_cast<std::int32_t>(fields)...}); \
    }                                                                                                                  \
    template <typename T, typename... Fields>                                                                          \
    void name##_s4(T* dst, const T* src, Fields... fields) {                                                           \
        using Element = ascsim::api::Nibbles<T>;                                                                       \
        name(static_cast<Element*>(dst), static_cast<const Element*>(src), fields...);                                 \
    }                                                                                                                  \
    inline void name##_mx(std::uint64_t dst, const void* src, std::uint16_t first_x, std::uint16_t first_y,            \
                          std::uint8_t x, std::uint8_t y, std::uint16_t source_stride,                                 \
                          std::uint16_t destination_stride) {                                                          \
        ascsim::api::load(ascsim::api::raw_operand(reinterpret_cast<const void*>(dst * 16), ascsim::Space::To),        \
                          ascsim::api::raw_place(static_cast<const fp8_e8m0_t*>(src), ascsim::Space::L1),              \
                          AscendC::LoadData2DMxParams(first_x, first_y, x, y, source_stride, destination_stride));     \
    }                                                                                                                  \
    template <typename T>                                                                                              \
    void name##_transpose(T* dst, const T* src, std::uint16_t first, std::uint8_t repeats,                             \
                          std::uint16_t source_stride, std::uint16_t destination_gap, bool direction,                  \
                          std::uint16_t fractal_gap) {                                                                 \
        using ascsim::api::raw_tensor;                                                                                 \
        AscendC::LoadDataWithTranspose(raw_tensor(dst, ascsim::Space::To), raw_tensor(src, ascsim::Space::L1),         \
                                       AscendC::LoadData2dTransposeParams(first, repeats, source_stride,               \
                                                                          destination_gap, fractal_gap, direction));   \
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
ASCSIM_RAW_GLOBAL_LOAD(load_gm_to_cbuf, L1)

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

// `config` has three fields of 15 bits, 16 apart: the repeats, the blocks of each, and the gap after each.
// A value that is an integer gives the bits of each 32-bit word; any other is a half.
#define ASCSIM_RAW_FILL(name, To)                                                                         \
    template <typename T, typename Value>                                                                 \
    void name(T* dst, std::uint64_t config, Value value) {                                                \
        using Word = std::conditional_t<std::is_integral_v<Value>, std::uint32_t, half>;                  \
        ascsim::api::fill_blocks(ascsim::api::raw_place(reinterpret_cast<Word*>(dst), ascsim::Space::To), \
                                 config & 0x7fffU, config >> 16U & 0x7fffU, config >> 32U & 0x7fffU,      \
                                 ascsim::api::bits_in(static_cast<Word>(value)));                         \
    }
ASCSIM_RAW_FILL(create_cbuf_matrix, L1)
ASCSIM_RAW_FILL(create_ca_matrix, L0A)
ASCSIM_RAW_FILL(create_cb_matrix, L0B)
