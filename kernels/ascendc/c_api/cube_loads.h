// The C API's copies out of L1, its fills, and the registers that they read.
#pragma once

#include "c_api/calls.h"

#pragma ascsim on_demand asc_copy_l12* asc_fill_l* asc_set_l13d_* asc_set_l3d_rpt_b asc_set_l12l0_padding_val

namespace ascsim::api::c {

// With `converts`, 16-bit floats become floats. Otherwise the bits stay as they are.
template <typename T, typename Extent>
void copy_bias(std::uint64_t dst, const T* src, bool converts, const Extent& extent) {
    const DataType narrow = kElement<T> == DataType::BFloat16 ? DataType::BFloat16 : DataType::Half;
    copy(locate(reinterpret_cast<void*>(offset_in(dst)), Space::BT, converts ? DataType::Float : DataType::Int32),
         l1(src, converts ? narrow : DataType::Int32), extent);
}

// An integer gives the bits of each 32-bit word, whatever the memory holds.
template <typename Value>
void fill(const void* dst, Space space, Value value, const asc_fill_value_config& shape) {
    using Element = std::conditional_t<std::is_integral_v<Value>, std::uint32_t,
                                       std::conditional_t<std::is_same_v<Value, bfloat16_t>, bfloat16_t, half>>;
    fill_blocks(locate(dst, space, type_of<Element>()), shape.repeat, shape.blk_num, shape.dst_gap,
                bits_in(static_cast<Element>(value)));
}

inline void set_map(const asc_l13d_fmatrix_config& map, bool right) {
    const std::uint8_t pads[] = {map.padding_left_size, map.padding_right_size, map.padding_top_size,
                                 map.padding_bottom_size};
    set_feature_map(map.l1_height, map.l1_width, pads, right);
}

}  // namespace ascsim::api::c

namespace ascsim::api::c_calls {

#define ASCSIM_C_GRID(name, to, transposes)                                                                   \
    ASCSIM_C_FORMS(                                                                                           \
        name, k3510, (typename T, ASCSIM_C_CUBE),                                                             \
        (T * dst, const T* src, std::uint16_t first_m, std::uint16_t first_k, std::uint8_t m, std::uint8_t k, \
         std::int16_t source_stride, std::uint16_t destination_stride),                                       \
        load(c::to(dst), c::l1(src),                                                                          \
             AscendC::LoadData2DParamsV2(first_m, first_k, m, k, source_stride, destination_stride, transposes, 0)))
// The scales' address is that of their matrix, divided by 16.
#define ASCSIM_C_LOADS(to, space)                                                                                     \
    ASCSIM_C_FORMS(asc_copy_l12##to, k2201, (typename T, ASCSIM_C_CUBE),                                              \
                   (T * dst, const T* src, ASCSIM_C_FRACTAL_STEPS), load(c::to(dst), c::l1(src), ASCSIM_C_FRACTALS))  \
    ASCSIM_C_GRID(asc_copy_l12##to, to, false)                                                                        \
    ASCSIM_C_GRID(asc_copy_l12##to##_transpose, to, true)                                                             \
    ASCSIM_C_FORMS(asc_copy_l12##to, kSplitSets, (typename T, ASCSIM_C_CUBE),                                         \
                   (T * dst, const T* src, std::uint16_t k, std::uint16_t m, std::uint16_t first_k,                   \
                    std::uint16_t first_m, std::uint8_t stride_w, std::uint8_t stride_h, std::uint8_t filter_w,       \
                    std::uint8_t filter_h, std::uint8_t dilation_w, std::uint8_t dilation_h, bool wide, bool tall,    \
                    bool transposes, bool second_map, std::uint16_t channels),                                        \
                   c::load_window(c::to(dst), c::l1(src),                                                             \
                                  {k, m, first_k, first_m, stride_w, stride_h, filter_w, filter_h, dilation_w,        \
                                   dilation_h, wide, tall, transposes, second_map, channels}))                        \
    ASCSIM_C_FORMS(asc_copy_l12##to##_mx, k3510, (ASCSIM_C_CUBE),                                                     \
                   (std::uint64_t dst, const void* src, std::uint16_t first_x, std::uint16_t first_y, std::uint8_t x, \
                    std::uint8_t y, std::uint16_t source_stride, std::uint16_t destination_stride),                   \
                   load({c::offset_in(dst) * 16, 0, 0, Space::space}, c::l1(src, DataType::Fp8E8M0),                  \
                        AscendC::LoadData2DMxParams(first_x, first_y, x, y, source_stride, destination_stride)))
ASCSIM_C_LOADS(l0a, L0A)
ASCSIM_C_LOADS(l0b, L0B)

ASCSIM_C_FORMS(asc_copy_l12l0a_trans, k2201, (typename T, ASCSIM_C_CUBE),
               (T * dst, const T* src, ASCSIM_C_FRACTAL_STEPS, bool descends, std::uint16_t fractal_gap),
               load(c::l0a(dst), c::l1(src),
                    AscendC::LoadData2dTransposeParams(first, repeats, source_stride, destination_gap, fractal_gap,
                                                       descends)))
// Architecture 3510 ends with the gaps inside a square, the destination's first. Before it, as above.
ASCSIM_C_FORMS(asc_copy_l12l0b_trans, kSplitSets, (typename T, ASCSIM_C_CUBE),
               (T * dst, const T* src, ASCSIM_C_FRACTAL_STEPS, std::uint16_t fifth, std::uint16_t sixth),
               c::kIs3510 ? load(c::l0b(dst), c::l1(src),
                                 AscendC::LoadData2dTransposeParamsV2(first, repeats, source_stride, destination_gap,
                                                                      fifth, sixth))
                          : load(c::l0b(dst), c::l1(src),
                                 AscendC::LoadData2dTransposeParams(first, repeats, source_stride, destination_gap,
                                                                    sixth, fifth != 0)))
ASCSIM_C_FORMS(asc_copy_l12l0b_sparse, k2201, (ASCSIM_C_CUBE),
               (std::int8_t* dst, const std::int8_t* src, const void* indices, std::uint16_t first,
                std::uint8_t repeats),
               load_sparse(c::l0b(dst), c::l1(src), c::l1(indices),
                           AscendC::LoadData2DParams(first, repeats, 1, 0, 0, false, 0)))

ASCSIM_C_FORMS(asc_copy_l12bt, kSplitSets, (typename T, ASCSIM_C_CUBE),
               (std::uint64_t dst, const T* src, std::uint32_t bytes), c::copy_bias(dst, src, false, bytes))
ASCSIM_C_FORM(asc_copy_l12bt, kSplitSets, (typename T, ASCSIM_C_CUBE),
              (std::uint64_t dst, const T* src, std::uint16_t converts, ASCSIM_C_GAPS),
              c::copy_bias(dst, src, checked("asc_copy_l12bt", "conv_control", converts, 1) != 0, ASCSIM_C_BLOCKS))
ASCSIM_C_FORMS(asc_copy_l12fb, kSplitSets, (ASCSIM_C_CUBE), (void* dst, const void* src, std::uint32_t bytes),
               copy(c::fb(dst, DataType::UInt64), c::l1(src, DataType::UInt64), bytes))
ASCSIM_C_FORM(asc_copy_l12fb, kSplitSets, (ASCSIM_C_CUBE), (void* dst, const void* src, ASCSIM_C_GAPS),
              c::copy_scales(c::fb(dst, DataType::UInt64), c::l1(src, DataType::UInt64), count, length, source_gap,
                             destination_gap))
ASCSIM_C_FORMS(asc_copy_l12ub, k3510, (ASCSIM_C_CUBE, ASCSIM_C_VECTOR),
               (void* dst, const void* src, bool second_vector_core, ASCSIM_C_GAPS),
               copy_to_vector_core(c::ub(dst), c::l1(src), ASCSIM_C_BLOCKS, second_vector_core ? 1 : 0))
// The reference gives neither the layout nor the unit of the gaps.
ASCSIM_C_FORMS(asc_copy_l12l0c, k2201, (ASCSIM_C_CUBE),
               (void*, const void*, std::uint16_t, std::uint16_t, std::uint16_t, std::uint16_t),
               port::not_modelled("asc_copy_l12l0c"))

#define ASCSIM_C_FILL(name, sets, space)                                         \
    ASCSIM_C_FORMS(name, sets, (typename Value, ASCSIM_C_CUBE),                  \
                   (void* dst, Value value, const asc_fill_value_config& shape), \
                   c::fill(dst, Space::space, value, shape))
ASCSIM_C_FILL(asc_fill_l1, kSplitSets, L1)
ASCSIM_C_FILL(asc_fill_l0a, k2201, L0A)
ASCSIM_C_FILL(asc_fill_l0b, k2201, L0B)

ASCSIM_C_SCALAR(void, asc_set_l13d_fmatrix, kSplitSets, (const asc_l13d_fmatrix_config& map), c::set_map(map, false))
ASCSIM_C_SCALAR(void, asc_set_l13d_fmatrix_b, kSplitSets, (const asc_l13d_fmatrix_config& map), c::set_map(map, true))
ASCSIM_C_FORM(asc_set_l13d_padding, kSplitSets, (typename T), (T value), set_load_padding(bits_in(value)))
ASCSIM_C_SCALAR(void, asc_set_l13d_size, k2201, (std::uint32_t boundary), AscendC::SetLoadDataBoundary(boundary))
ASCSIM_C_SCALAR(void, asc_set_l13d_rpt, kSplitSets, (const asc_load3d_v2_config& repeat),
                c::write(c::Word::kLeftRepeat, repeat.config))
// These two hold for the loads whose f_matrix_ctrl is true.
ASCSIM_C_SCALAR(void, asc_set_l3d_rpt_b, k3510, (std::uint64_t repeat), c::write(c::Word::kRightRepeat, repeat))
ASCSIM_C_SCALAR(void, asc_set_l12l0_padding_val, k3510, (std::uint64_t bits),
                bits >> 32U == 0 ? c::write(c::Word::kRightPadding, bits)
                                 : port::not_modelled("asc_set_l12l0_padding_val with a value for each channel"))

}  // namespace ascsim::api::c_calls
