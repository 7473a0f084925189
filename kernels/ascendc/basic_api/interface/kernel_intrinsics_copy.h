// The compiler's intrinsics for copies.
#pragma once

#include "kernel_copy_api.h"
#include "kernel_intrinsics_operands.h"

#pragma ascsim on_demand copy_gm_to_* copy_ubuf_to_* copy_cbuf_to_gm copy_cbuf_to_ubuf pad_t PAD_NONE

enum pad_t : std::uint8_t { PAD_NONE };

#define ASCSIM_RAW_COPY(name, To, From)                                                                           \
    inline void name(void* dst, const void* src, std::uint8_t /*sid*/, std::uint16_t count, std::uint16_t length, \
                     std::uint16_t source_gap, std::uint16_t destination_gap, pad_t /*padding*/ = PAD_NONE) {     \
        ascsim::api::copy(ascsim::api::raw_operand(dst, ascsim::Space::To),                                       \
                          ascsim::api::raw_operand(src, ascsim::Space::From),                                     \
                          AscendC::DataCopyParams(count, length, source_gap, destination_gap));                   \
    }
ASCSIM_RAW_COPY(copy_gm_to_ubuf, UB, GM)
ASCSIM_RAW_COPY(copy_ubuf_to_gm, GM, UB)
ASCSIM_RAW_COPY(copy_ubuf_to_ubuf, UB, UB)
ASCSIM_RAW_COPY(copy_gm_to_cbuf, L1, GM)
ASCSIM_RAW_COPY(copy_cbuf_to_gm, GM, L1)
ASCSIM_RAW_COPY(copy_ubuf_to_cbuf, L1, UB)
ASCSIM_RAW_COPY(copy_cbuf_to_ubuf, UB, L1)

#define ASCSIM_RAW_PADDED_COPY(name, To, From, Element)                                                                \
    inline void name(void* dst, const void* src, std::uint8_t /*sid*/, std::uint16_t count, std::uint32_t bytes,       \
                     std::uint8_t left, std::uint8_t right, std::uint32_t source_gap, std::uint32_t destination_gap) { \
        ascsim::isa::Operand to = ascsim::api::raw_operand(dst, ascsim::Space::To);                                    \
        to.type = ascsim::DataType::Element;                                                                           \
        ascsim::api::copy_padded(to, ascsim::api::raw_operand(src, ascsim::Space::From),                               \
                                 {count, bytes, source_gap, destination_gap, 0}, {false, left, right, 0});             \
    }
ASCSIM_RAW_PADDED_COPY(copy_gm_to_ubuf_align_b8, UB, GM, UInt8)
ASCSIM_RAW_PADDED_COPY(copy_gm_to_ubuf_align_b16, UB, GM, UInt16)
ASCSIM_RAW_PADDED_COPY(copy_gm_to_ubuf_align_b32, UB, GM, UInt32)
ASCSIM_RAW_PADDED_COPY(copy_ubuf_to_gm_align_b8, GM, UB, UInt8)
ASCSIM_RAW_PADDED_COPY(copy_ubuf_to_gm_align_b16, GM, UB, UInt16)
ASCSIM_RAW_PADDED_COPY(copy_ubuf_to_gm_align_b32, GM, UB, UInt32)

#define ASCSIM_RAW_ND2NZ(name)                                                                                     \
    template <typename T>                                                                                          \
    void name(T* dst, const T* src, std::uint8_t /*sid*/, std::uint16_t matrices, std::uint16_t rows,              \
              std::uint16_t columns, std::uint16_t source_matrix_stride, std::uint16_t source_row_stride,          \
              std::uint16_t column_stride, std::uint16_t row_stride, std::uint16_t matrix_stride) {                \
        ascsim::api::copy(ascsim::api::raw_tensor(dst, ascsim::Space::L1).operand(), ascsim::api::raw_global(src), \
                          AscendC::Nd2NzParams(matrices, rows, columns, source_matrix_stride, source_row_stride,   \
                                               column_stride, row_stride, matrix_stride));                         \
    }
ASCSIM_RAW_ND2NZ(copy_gm_to_cbuf_multi_nd2nz_b8)
ASCSIM_RAW_ND2NZ(copy_gm_to_cbuf_multi_nd2nz_b16)
ASCSIM_RAW_ND2NZ(copy_gm_to_cbuf_multi_nd2nz_b32s)
