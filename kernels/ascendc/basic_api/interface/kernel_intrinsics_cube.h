// The compiler's intrinsics for the cube's products and their results.
#pragma once

#include "kernel_copy_api.h"
#include "kernel_cube_api.h"
#include "kernel_intrinsics_operands.h"
#include "kernel_vector_issue.h"

#pragma ascsim on_demand mad() mad_s4 mad_mx copy_matrix_cc_to_* copy_cbuf_to_bt() copy_cbuf_to_fbuf()

namespace ascsim::api {

// `option` is disableGemv on architecture 3510, and kDirectionAlign before it.
template <typename C, typename A, typename B>
void raw_mmad(isa::Opcode opcode, C* c, const A* a, const B* b, AscendC::MmadParams params, bool option) {
    (port::instruction_set().gemv_is_optional ? params.disableGemv : params.kDirectionAlign) = option;
    mmad(opcode, raw_place(c, Space::L0C), raw_place(a, Space::L0A), raw_place(b, Space::L0B), {}, params);
}

}  // namespace ascsim::api

template <typename C, typename A, typename B>
void mad(C* c, const A* a, const B* b, std::uint16_t m, std::uint16_t k, std::uint16_t n, std::uint8_t unit_flag,
         bool option, bool starts_from_bias, bool starts_from_zero) {
    ascsim::api::raw_mmad(ascsim::isa::kMmad, c, a, b, {m, n, k, unit_flag, starts_from_bias, starts_from_zero},
                          option);
}

inline void mad_s4(std::int32_t* c, const void* a, const void* b, std::uint16_t m, std::uint16_t k, std::uint16_t n,
                   std::uint8_t unit_flag, bool option, bool starts_from_bias, bool starts_from_zero) {
    mad(c, static_cast<const int4b_t*>(a), static_cast<const int4b_t*>(b), m, k, n, unit_flag, option, starts_from_bias,
        starts_from_zero);
}

template <typename A, typename B>
void mad_mx(float* c, const A* a, const B* b, std::uint16_t m, std::uint16_t k, std::uint16_t n, std::uint8_t unit_flag,
            bool disables_gemv, bool starts_from_bias, bool starts_from_zero) {
    ascsim::api::raw_mmad(ascsim::isa::kMmadMx, c, a, b, {m, n, k, unit_flag, starts_from_bias, starts_from_zero},
                          disables_gemv);
}

// `bias` is an offset in BiasTable, or a pointer into it that was cast to a number.
template <typename C, typename A, typename B>
void mad(C* c, const A* a, const B* b, std::uint64_t bias, std::uint16_t m, std::uint16_t k, std::uint16_t n,
         std::uint8_t feature_offset, std::uint8_t mask_offset, std::uint8_t unit_flag, bool aligns_k,
         bool offsets_weights, bool starts_from_bias, bool starts_from_zero) {
    if (feature_offset != 0 || mask_offset != 0 || offsets_weights) {
        ascsim::port::not_modelled("mad with featOffset, smaskOffset or isWeightOffset");
    }
    AscendC::MmadParams params(m, n, k, unit_flag, starts_from_bias, starts_from_zero);
    params.kDirectionAlign = aligns_k;
    const ascsim::isa::Operand row = ascsim::api::raw_place(reinterpret_cast<const C*>(bias), ascsim::Space::BT);
    ascsim::api::mmad(ascsim::isa::kMmad, ascsim::api::raw_place(c, ascsim::Space::L0C),
                      ascsim::api::raw_place(a, ascsim::Space::L0A), ascsim::api::raw_place(b, ascsim::Space::L0B),
                      starts_from_bias && !starts_from_zero ? row : ascsim::isa::Operand{}, params);
}

template <typename C, typename A, typename B>
void mad(C* c, const A* a, const B* b, std::uint16_t m, std::uint16_t k, std::uint16_t n, std::uint8_t feature_offset,
         std::uint8_t mask_offset, std::uint8_t unit_flag, bool aligns_k, bool offsets_weights, bool starts_from_bias,
         bool starts_from_zero) {
    mad(c, a, b, 0, m, k, n, feature_offset, mask_offset, unit_flag, aligns_k, offsets_weights, starts_from_bias,
        starts_from_zero);
}

// With `converts`, halves become floats. Otherwise the bits stay as they are.
inline void copy_cbuf_to_bt(std::uint64_t dst, const void* src, std::uint16_t converts, std::uint16_t count,
                            std::uint16_t length, std::uint16_t source_gap, std::uint16_t destination_gap) {
    const bool widens = ascsim::api::checked("copy_cbuf_to_bt", "convControl", converts, 1) != 0;
    ascsim::isa::Operand from = ascsim::api::raw_operand(src, ascsim::Space::L1);
    from.type = widens ? ascsim::DataType::Half : ascsim::DataType::Int32;
    ascsim::isa::Operand to = ascsim::api::raw_operand(reinterpret_cast<const void*>(dst), ascsim::Space::BT);
    to.type = widens ? ascsim::DataType::Float : ascsim::DataType::Int32;
    ascsim::api::copy(to, from, AscendC::DataCopyParams(count, length, source_gap, destination_gap));
}

// As in DataCopy, the strides run from the start of one burst to the start of the next.
inline void copy_cbuf_to_fbuf(void* dst, const void* src, std::uint16_t count, std::uint16_t length,
                              std::uint16_t source_stride, std::uint16_t destination_stride) {
    ascsim::api::copy(ascsim::api::raw_place(static_cast<std::uint64_t*>(dst), ascsim::Space::FB),
                      ascsim::api::raw_place(static_cast<const std::uint64_t*>(src), ascsim::Space::L1),
                      AscendC::DataCopyParams(count, length, source_stride, destination_stride));
}

#define ASCSIM_RAW_RESULT(name, destination)                                                                           \
    template <typename T, typename U>                                                                                  \
    void name(T* dst, const U* src, std::uint8_t /*sid*/, std::uint16_t n, std::uint16_t m,                            \
              std::uint32_t destination_stride, std::uint16_t source_stride, std::uint8_t unit_flag,                   \
              std::uint64_t quantisation, std::uint8_t relu, bool splits_channels, bool to_rows) {                     \
        AscendC::DataCopyCO12DstParams params(n, m, destination_stride, source_stride,                                 \
                                              static_cast<QuantMode_t>(quantisation), relu, splits_channels, to_rows); \
        params.unitFlag = unit_flag;                                                                                   \
        ascsim::api::fixpipe(destination, ascsim::api::raw_tensor(src, ascsim::Space::L0C).operand(), params);         \
    }
ASCSIM_RAW_RESULT(copy_matrix_cc_to_gm, ascsim::api::raw_global(dst))
ASCSIM_RAW_RESULT(copy_matrix_cc_to_cbuf, ascsim::api::raw_tensor(dst, ascsim::Space::L1).operand())
