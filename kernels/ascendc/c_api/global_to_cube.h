// The C API's copies between GM and the cube's memories, and the registers that they read.
#pragma once

#include "c_api/calls.h"

#pragma ascsim on_demand asc_copy_gm2l* asc_copy_l12gm* asc_set_gm2l1_* asc_load_image_to_cbuf*

namespace ascsim::api::c {

// A pointer to any other type means the copy in blocks, which has as many arguments.
template <typename T>
using IfFractalType = std::enable_if_t<!std::is_void_v<T> && !std::is_same_v<T, std::int16_t> &&
                                       !std::is_same_v<T, std::uint16_t> && kElement<T> != DataType::None &&
                                       kElement<T> != DataType::Int64 && kElement<T> != DataType::UInt64>;

// Architecture 2201 states gaps. Widened channels leave no gap in GM, and narrowed ones none in L1.
inline void copy_channels_with_gaps(void* dst, const void* src, std::uint8_t mode, const AscendC::DataCopyParams& p) {
    copy_channels(l1(dst), gm(src), mode, p.blockCount, p.blockLen, p.blockLen + p.srcGap, p.blockLen + p.dstGap);
}

}  // namespace ascsim::api::c

namespace ascsim::api::c_calls {

ASCSIM_C_FORMS(asc_copy_gm2l1, k2201, (ASCSIM_C_CUBE), (void* dst, const void* src, std::uint32_t bytes),
               copy(c::l1(dst), c::gm(src), bytes))
ASCSIM_C_FORM(asc_copy_gm2l1, k2201, (ASCSIM_C_CUBE), (void* dst, const void* src, ASCSIM_C_GAPS),
              copy(c::l1(dst), c::gm(src), ASCSIM_C_BLOCKS))
ASCSIM_C_FORMS(asc_copy_l12gm, k2201, (ASCSIM_C_CUBE), (void* dst, const void* src, ASCSIM_C_GAPS),
               copy(c::gm(dst), c::l1(src), ASCSIM_C_BLOCKS))

#define ASCSIM_C_CHANNELS(mode)                                                                                  \
    ASCSIM_C_FORMS(asc_copy_gm2l1_pad##mode, k2201, (ASCSIM_C_CUBE),                                             \
                   (void* dst, const void* src, std::uint32_t bytes),                                            \
                   c::copy_channel_bytes(c::l1(dst), c::gm(src), mode, bytes))                                   \
    ASCSIM_C_FORM(asc_copy_gm2l1_pad##mode, k2201, (ASCSIM_C_CUBE), (void* dst, const void* src, ASCSIM_C_GAPS), \
                  c::copy_channels_with_gaps(dst, src, mode, ASCSIM_C_BLOCKS))
ASCSIM_C_CHANNELS(1)
ASCSIM_C_CHANNELS(2)
ASCSIM_C_CHANNELS(3)
ASCSIM_C_CHANNELS(4)
ASCSIM_C_CHANNELS(5)
ASCSIM_C_CHANNELS(6)
ASCSIM_C_CHANNELS(7)
ASCSIM_C_CHANNELS(8)
ASCSIM_C_FORMS(asc_copy_gm2l1, k3510, (ASCSIM_C_CUBE),
               (void* dst, const void* src, std::uint32_t count, std::uint32_t blocks, std::uint8_t mode,
                std::uint64_t source_stride, std::uint32_t destination_stride),
               c::copy_channels(c::l1(dst), c::gm(src), mode, count, blocks, source_stride, destination_stride))

#define ASCSIM_C_GLOBAL_FRACTALS(to)                                                                     \
    ASCSIM_C_FORMS(asc_copy_gm2##to, k2201, (typename T, typename = c::IfFractalType<T>, ASCSIM_C_CUBE), \
                   (T * dst, const T* src, ASCSIM_C_FRACTAL_STEPS), load(c::to(dst), c::gm(src), ASCSIM_C_FRACTALS))
ASCSIM_C_GLOBAL_FRACTALS(l1)
ASCSIM_C_GLOBAL_FRACTALS(l0a)
ASCSIM_C_GLOBAL_FRACTALS(l0b)

// No call sets the source's stride, so its columns of fractals touch.
ASCSIM_C_FORMS(asc_copy_gm2l1, k3510, (typename T, ASCSIM_C_CUBE),
               (T * dst, const T* src, std::uint32_t first_m, std::uint32_t first_k, std::uint16_t destination_stride,
                std::uint16_t m, std::uint16_t k, std::uint8_t decompression, std::uint8_t l2_mode),
               decompression != 0
                   ? port::not_modelled("asc_copy_gm2l1 with a decomp_mode")
                   : load(c::l1(dst), c::cached(c::gm(src), l2_mode),
                          AscendC::LoadData2DParamsV2(first_m, first_k, m, k, m, destination_stride, false, 0)))

ASCSIM_C_FORMS(asc_copy_gm2l1_align, k3510, (typename T, ASCSIM_C_CUBE),
               (T * dst, const T* src, std::uint32_t count, std::uint32_t bytes, std::uint8_t left, std::uint8_t right,
                bool pads_with_value, std::uint8_t l2_mode, std::uint64_t source_stride,
                std::uint32_t destination_stride),
               c::copy_bursts(c::l1(dst), c::cached(c::gm(src), l2_mode),
                              {count, bytes, source_stride, destination_stride, left, right, pads_with_value}))
ASCSIM_C_SCALAR(void, asc_set_gm2l1_pad, k3510, (std::uint32_t bits), c::write(c::Word::kL1Padding, bits))
ASCSIM_C_LOOPS(gm2l1, kIntoL1)

ASCSIM_C_FORMS(asc_copy_gm2l1_nd2nz, k2201, (typename T, ASCSIM_C_CUBE),
               (T * dst, const T* src, std::uint16_t matrices, std::uint16_t rows, std::uint16_t columns,
                std::uint16_t source_matrix_stride, std::uint16_t source_row_stride, std::uint16_t column_stride,
                std::uint16_t row_stride, std::uint16_t matrix_stride),
               copy(c::l1(dst), c::gm(src),
                    AscendC::Nd2NzParams(matrices, rows, columns, source_matrix_stride, source_row_stride,
                                         column_stride, row_stride, matrix_stride)))
#define ASCSIM_C_TO_NZ(name, column_major)                                                                      \
    ASCSIM_C_FORMS(name, k3510, (typename T, ASCSIM_C_CUBE),                                                    \
                   (T * dst, const T* src, std::uint64_t line_stride, std::uint8_t l2_mode, std::uint16_t rows, \
                    std::uint32_t columns, std::uint64_t matrix_stride, bool small_c0),                         \
                   c::copy_matrices(c::l1(dst), c::cached(c::gm(src), l2_mode),                                 \
                                    {column_major, rows, columns, line_stride, matrix_stride, small_c0}))
ASCSIM_C_TO_NZ(asc_copy_gm2l1_nd2nz, false)
ASCSIM_C_TO_NZ(asc_copy_gm2l1_dn2nz, true)
ASCSIM_C_SCALAR(void, asc_set_gm2l1_nz_para, k3510, (std::uint64_t layout), c::write(c::Word::kNzLayout, layout))

// SetAippFunctions names the picture.
ASCSIM_C_FORMS(asc_load_image_to_cbuf, k2201, (typename T, ASCSIM_C_CUBE),
               (T * dst, std::uint16_t width, std::uint16_t height, std::uint16_t x, std::uint16_t y,
                std::uint16_t source_width, std::uint8_t top, std::uint8_t bottom, std::uint16_t left,
                std::uint16_t right),
               load_image(c::l1(dst),
                          AscendC::LoadImageToLocalParams(width, height, x, y, source_width, top, bottom, left, right)))

}  // namespace ascsim::api::c_calls
