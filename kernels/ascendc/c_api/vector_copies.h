// The C API's copies into and out of UB, and the registers that they read.
#pragma once

#include "c_api/calls.h"

#pragma ascsim on_demand asc_copy_gm2ub* asc_copy_ub2* asc_ndim_* asc_set_ndim_* asc_set_gm2ub_* asc_set_ub2gm_*
#pragma ascsim on_demand asc_set_copy_pad_val

namespace ascsim::api::c_calls {

#define ASCSIM_C_BYTES(name, sets, to, from)                                                         \
    ASCSIM_C_FORMS(name, sets, (ASCSIM_C_VECTOR), (void* dst, const void* src, std::uint32_t bytes), \
                   copy(c::to(dst), c::from(src), bytes))
ASCSIM_C_BYTES(asc_copy_gm2ub, kSplitSets, ub, gm)
ASCSIM_C_BYTES(asc_copy_ub2gm, kSplitSets, gm, ub)
ASCSIM_C_BYTES(asc_copy_ub2ub, kSplitSets, ub, ub)
ASCSIM_C_BYTES(asc_copy_ub2l1, k3510, l1, ub)

ASCSIM_C_FORM(asc_copy_ub2ub, kSplitSets, (ASCSIM_C_VECTOR), (void* dst, const void* src, ASCSIM_C_GAPS),
              copy(c::ub(dst), c::ub(src), ASCSIM_C_BLOCKS))
ASCSIM_C_FORM(asc_copy_ub2l1, k3510, (ASCSIM_C_VECTOR), (void* dst, const void* src, ASCSIM_C_GAPS),
              copy(c::l1(dst), c::ub(src), ASCSIM_C_BLOCKS))

// Architecture 3510 counts bytes, and the last two are strides, GM's first. Before it they are gaps, the source's
// first.
ASCSIM_C_FORM(asc_copy_gm2ub, kSplitSets, (ASCSIM_C_VECTOR),
              (void* dst, const void* src, std::uint16_t count, std::uint16_t length, std::uint16_t first,
               std::uint16_t second),
              c::kIs3510 ? c::copy_bursts(c::ub(dst), c::gm(src), {count, length, first, second})
                         : copy(c::ub(dst), c::gm(src), AscendC::DataCopyParams(count, length, first, second)))
ASCSIM_C_FORM(asc_copy_ub2gm, kSplitSets, (ASCSIM_C_VECTOR),
              (void* dst, const void* src, std::uint16_t count, std::uint16_t length, std::uint16_t first,
               std::uint16_t second),
              c::kIs3510 ? c::copy_bursts(c::gm(dst), c::ub(src), {count, length, second, first})
                         : copy(c::gm(dst), c::ub(src), AscendC::DataCopyParams(count, length, first, second)))

// The copies of any length. Before architecture 3510 the gap in GM counts bytes, and that in UB blocks.
#define ASCSIM_C_UNALIGNED(name, to, from)                                                                        \
    ASCSIM_C_FORMS(name, kSplitSets, (typename T, ASCSIM_C_VECTOR), (T * dst, const T* src, std::uint32_t bytes), \
                   copy_padded(c::to(dst), c::from(src), {1, bytes, 0, 0, 0}))                                    \
    ASCSIM_C_FORM(name, k2201, (typename T, ASCSIM_C_VECTOR),                                                     \
                  (T * dst, const T* src, std::uint16_t count, std::uint32_t bytes, std::uint8_t left,            \
                   std::uint8_t right, std::uint32_t source_gap, std::uint32_t destination_gap),                  \
                  copy_padded(c::to(dst), c::from(src), {count, bytes, source_gap, destination_gap, 0},           \
                              {false, left, right, 0}))
ASCSIM_C_UNALIGNED(asc_copy_gm2ub_align, ub, gm)
ASCSIM_C_UNALIGNED(asc_copy_ub2gm_align, gm, ub)

// Each takes its L2 mode as an enumerator or as a number.
#define ASCSIM_C_CACHED_COPIES(LoadMode, StoreMode)                                                                 \
    ASCSIM_C_FORM(                                                                                                  \
        asc_copy_gm2ub_align, k3510, (typename T, ASCSIM_C_VECTOR),                                                 \
        (T * dst, const T* src, std::uint16_t count, std::uint32_t bytes, std::uint8_t left, std::uint8_t right,    \
         bool pads_with_value, LoadMode mode, std::uint64_t source_stride, std::uint32_t destination_stride),       \
        c::copy_bursts(c::ub(dst), c::cached(c::gm(src), static_cast<std::uint8_t>(mode)),                          \
                       {count, bytes, source_stride, destination_stride, left, right, pads_with_value}))            \
    ASCSIM_C_FORM(asc_copy_ub2gm_align, k3510, (typename T, ASCSIM_C_VECTOR),                                       \
                  (T * dst, const T* src, std::uint16_t count, std::uint32_t bytes, StoreMode mode,                 \
                   std::uint64_t destination_stride, std::uint32_t source_stride),                                  \
                  c::copy_bursts(c::cached(c::gm(dst), static_cast<std::uint8_t>(mode)), c::ub(src),                \
                                 {count, bytes, source_stride, destination_stride}))                                \
    ASCSIM_C_FORM(                                                                                                  \
        asc_ndim_copy_gm2ub, k3510, (typename T, ASCSIM_C_VECTOR),                                                  \
        (T * dst, const T* src, std::uint32_t size0, std::uint32_t size1, std::uint32_t size2, std::uint32_t size3, \
         std::uint32_t size4, std::uint8_t left, std::uint8_t right, bool pads_with_value, LoadMode mode),          \
        c::copy_dimensions(c::ub(dst), c::cached(c::gm(src), static_cast<std::uint8_t>(mode)),                      \
                           {size0, size1, size2, size3, size4}, left, right, pads_with_value))
ASCSIM_C_CACHED_COPIES(asc_load_l2_cache_mode, asc_store_l2_cache_mode)
ASCSIM_C_CACHED_COPIES(std::uint8_t, std::uint8_t)

ASCSIM_C_FORM(asc_set_copy_pad_val, kSplitSets, (typename T), (T value), set_pad_value(bits_in(value)))
ASCSIM_C_SCALAR(void, asc_set_gm2ub_pad, k3510, (std::uint32_t bits), set_pad_value(bits))
ASCSIM_C_LOOPS(gm2ub, kIntoUb)
ASCSIM_C_LOOPS(ub2gm, kOutOfUb)

#define ASCSIM_C_DIMENSION(n)                                                                                      \
    ASCSIM_C_SCALAR(void, asc_set_ndim_loop##n##_stride, k3510, (std::uint64_t destination, std::uint64_t source), \
                    c::set_dimension_strides(n, destination, source))
ASCSIM_C_DIMENSION(0)
ASCSIM_C_DIMENSION(1)
ASCSIM_C_DIMENSION(2)
ASCSIM_C_DIMENSION(3)
ASCSIM_C_DIMENSION(4)
ASCSIM_C_SCALAR(void, asc_set_ndim_pad_count, k3510, (const asc_ndim_pad_count_config& counts),
                c::set_dimension_padding(counts.config))
ASCSIM_C_FORM(asc_set_ndim_pad_value, k3510, (typename T), (T value), c::set_dimension_value(bits_in(value)))
ASCSIM_C_SCALAR(void, asc_ndim_copy_dci, k3510, (), AscendC::NdDmaDci())

}  // namespace ascsim::api::c_calls
