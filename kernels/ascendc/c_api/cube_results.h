// The C API's copies out of L0C, and the registers that they read.
#pragma once

#include "c_api/calls.h"

#pragma ascsim on_demand asc_copy_l0c2* asc_set_l0c* asc_get_l0c2gm_* QuantMode_post

// The second conversion of a result. Only NoConv is modelled.
enum QuantMode_post {
    NoConv,
    QS162B8_POST,
    VQS162B8_POST,
    QF162B8_POST,
    VQF162B8_POST,
    QS162S4_POST,
    VQS162S4_POST,
    QF162S4_POST,
    VQF162S4_POST,
    QS162S16_POST,
    VQS162S16_POST,
    QF162S16_POST,
    VQF162S16_POST,
};

namespace ascsim::api::c {

// A result without a type has 4 bits.
template <typename T>
constexpr DataType kResult = std::is_void_v<T> ? DataType::Int4 : kElement<T>;

// The scales' address in the FixPipe buffer counts 128 bytes.
inline void set_result_tables(std::uint64_t relu, std::uint64_t scales, bool unit_flag) {
    set_fixpipe_scales({offset_in(scales) * 128, 0, 0, Space::FB, DataType::UInt64}, unit_flag);
    keep(Word::kReluPlace, offset_in(relu));
    keep(Word::kScalePlace, offset_in(scales));
    keep(Word::kUnitFlag, unit_flag ? 1 : 0);
}

}  // namespace ascsim::api::c

namespace ascsim::api::c_calls {

#define ASCSIM_C_RESULT_TYPES typename T, typename U, ASCSIM_C_CUBE
#define ASCSIM_C_RESULT_SHAPE                                                                 \
    T *dst, const U *src, std::uint16_t n, std::uint16_t m, std::uint32_t destination_stride, \
        std::uint16_t source_stride
#define ASCSIM_C_CONVERSION \
    std::uint8_t unit_flag, std::uint64_t quantisation, std::uint8_t relu, bool splits_channels, bool to_rows
#define ASCSIM_C_RESULT_FIELDS \
    n, m, destination_stride, source_stride, unit_flag, quantisation, relu, splits_channels, to_rows
// What architecture 3510 adds, and whether any of it is in use.
#define ASCSIM_C_LATER_STAGES                                                                             \
    std::uint8_t clips, ASCSIM_C_CONVERSION, std::uint64_t second_quantisation, std::uint8_t second_relu, \
        bool second_clip, std::uint8_t combines, bool combines_dequantised, bool pads_c0
#define ASCSIM_C_USES_LATER_STAGES                                                                      \
    (clips != 0 || second_quantisation != NoConv || second_relu != 0 || second_clip || combines != 0 || \
     combines_dequantised || pads_c0)

#define ASCSIM_C_RESULTS(to)                                                                                        \
    ASCSIM_C_FORMS(asc_copy_l0c2##to, k2201, (ASCSIM_C_RESULT_TYPES), (ASCSIM_C_RESULT_SHAPE, ASCSIM_C_CONVERSION), \
                   c::store_result(c::to(dst, c::kResult<T>), c::l0c(src), {ASCSIM_C_RESULT_FIELDS}))               \
    ASCSIM_C_FORMS(                                                                                                 \
        asc_copy_l0c2##to, k3510, (ASCSIM_C_RESULT_TYPES),                                                          \
        (ASCSIM_C_RESULT_SHAPE, std::uint8_t l2_mode, ASCSIM_C_LATER_STAGES, bool broadcasts, bool to_columns),     \
        c::store_result(c::cached(c::to(dst, c::kResult<T>), l2_mode), c::l0c(src),                                 \
                        {ASCSIM_C_RESULT_FIELDS, to_columns, ASCSIM_C_USES_LATER_STAGES || broadcasts}))
ASCSIM_C_RESULTS(gm)
ASCSIM_C_RESULTS(l1)
ASCSIM_C_FORMS(asc_copy_l0c2l1, k3510, (ASCSIM_C_RESULT_TYPES), (ASCSIM_C_RESULT_SHAPE, ASCSIM_C_LATER_STAGES),
               c::store_result(c::l1(dst, c::kResult<T>), c::l0c(src),
                               {ASCSIM_C_RESULT_FIELDS, false, ASCSIM_C_USES_LATER_STAGES}))
ASCSIM_C_FORMS(asc_copy_l0c2ub, k3510, (ASCSIM_C_RESULT_TYPES, ASCSIM_C_VECTOR),
               (ASCSIM_C_RESULT_SHAPE, std::uint8_t two_destinations, bool second_vector_core, ASCSIM_C_LATER_STAGES,
                bool broadcasts, bool to_columns),
               c::store_result(c::ub(dst, c::kResult<T>), c::l0c(src),
                               {ASCSIM_C_RESULT_FIELDS, to_columns, ASCSIM_C_USES_LATER_STAGES || broadcasts,
                                two_destinations, second_vector_core}))

ASCSIM_C_SCALAR(void, asc_set_l0c_copy_params, k2201,
                (std::uint16_t matrices, std::uint16_t source_stride, std::uint16_t destination_stride),
                AscendC::SetFixpipeNz2ndFlag(matrices, source_stride, destination_stride))
ASCSIM_C_SCALAR(void, asc_set_l0c2gm_nz2nd, k3510,
                (std::uint16_t matrices, std::uint16_t source_stride, std::uint32_t destination_stride),
                AscendC::SetFixpipeNz2ndFlag(matrices, source_stride, destination_stride))
ASCSIM_C_SCALAR(void, asc_set_l0c2gm_channel_para, k3510, (std::uint64_t bits),
                c::write(c::Word::kChannelStride, bits >> 48U))
ASCSIM_C_SCALAR(void, asc_set_l0c_copy_prequant, kSplitSets, (std::uint64_t scale),
                AscendC::SetFixpipePreQuantFlag(scale))
ASCSIM_C_SCALAR(void, asc_set_l0c2gm_config, kSplitSets, (std::uint64_t relu, std::uint64_t scales, bool unit_flag),
                c::set_result_tables(relu, scales, unit_flag))
ASCSIM_C_SCALAR(std::uint64_t, asc_get_l0c2gm_relu, k2201, (), c::read(c::Word::kReluPlace))
ASCSIM_C_SCALAR(std::uint64_t, asc_get_l0c2gm_prequant, k2201, (), c::read(c::Word::kScalePlace))
ASCSIM_C_SCALAR(std::uint64_t, asc_get_l0c2gm_unitflag, k2201, (), c::read(c::Word::kUnitFlag))

// The reference does not say which values of relu_pre choose a leaky ReLU, nor what the second conversion computes.
inline void asc_set_l0c2gm_lrelu_alpha(float /*slope*/) { port::not_modelled("asc_set_l0c2gm_lrelu_alpha"); }
inline void asc_set_l0c2gm_relu_alpha(std::uint64_t /*slopes*/) { port::not_modelled("asc_set_l0c2gm_relu_alpha"); }
inline void asc_set_l0c2gm_quant_post(std::uint64_t /*scale*/) { port::not_modelled("asc_set_l0c2gm_quant_post"); }

}  // namespace ascsim::api::c_calls
