// The C API's calls among registers that keep their type. Each is the Reg API's under another name.
#pragma once

#include "c_api/registers.h"

#pragma ascsim on_demand vector_bool vector_int* vector_uint* vector_half vector_bfloat16_t vector_float vector_fp*
#pragma ascsim on_demand vector_hifloat8_t

namespace ascsim::api::c_calls {

#define ASCSIM_C_REGISTER_UNARY(name, ...)                                                  \
    ASCSIM_C_ON_REGISTERS(typename U) name(U& dst, const U& src, const vector_bool& mask) { \
        Reg::__VA_ARGS__(dst, src, mask);                                                   \
    }
ASCSIM_C_REGISTER_UNARY(asc_abs, Abs)
ASCSIM_C_REGISTER_UNARY(asc_neg, Neg)
ASCSIM_C_REGISTER_UNARY(asc_relu, Relu)
ASCSIM_C_REGISTER_UNARY(asc_exp, Exp)
ASCSIM_C_REGISTER_UNARY(asc_ln, Ln)
ASCSIM_C_REGISTER_UNARY(asc_sqrt, Sqrt)
ASCSIM_C_REGISTER_UNARY(asc_not, Not)
ASCSIM_C_REGISTER_UNARY(asc_copy, Move)
ASCSIM_C_REGISTER_UNARY(asc_duplicate, Duplicate)
ASCSIM_C_REGISTER_UNARY(asc_squeeze, Squeeze)
ASCSIM_C_REGISTER_UNARY(asc_squeeze_with_status, Squeeze<U, Reg::GatherMaskMode::STORE_REG>)
ASCSIM_C_REGISTER_UNARY(asc_squeeze_v2, Squeeze<U, Reg::GatherMaskMode::STORE_REG>)
ASCSIM_C_REGISTER_UNARY(asc_rint, Truncate<U, AscendC::RoundMode::CAST_RINT>)
ASCSIM_C_REGISTER_UNARY(asc_round, Truncate<U, AscendC::RoundMode::CAST_ROUND>)
ASCSIM_C_REGISTER_UNARY(asc_floor, Truncate<U, AscendC::RoundMode::CAST_FLOOR>)
ASCSIM_C_REGISTER_UNARY(asc_ceil, Truncate<U, AscendC::RoundMode::CAST_CEIL>)
ASCSIM_C_REGISTER_UNARY(asc_trunc, Truncate<U, AscendC::RoundMode::CAST_TRUNC>)
ASCSIM_C_REGISTER_UNARY(asc_pair_reduce_sum, PairReduceElem)
ASCSIM_C_REGISTER_UNARY(asc_reduce_max, Reduce<AscendC::ReduceType::MAX>)
ASCSIM_C_REGISTER_UNARY(asc_reduce_min, Reduce<AscendC::ReduceType::MIN>)
ASCSIM_C_REGISTER_UNARY(asc_reduce_max_datablock, ReduceDataBlock<AscendC::ReduceType::MAX>)
ASCSIM_C_REGISTER_UNARY(asc_reduce_min_datablock, ReduceDataBlock<AscendC::ReduceType::MIN>)

// The result may be wider than the source.
#define ASCSIM_C_REGISTER_WIDENING(name, ...)                                                           \
    ASCSIM_C_ON_REGISTERS(typename U, typename V) name(U& dst, const V& src, const vector_bool& mask) { \
        Reg::__VA_ARGS__(dst, src, mask);                                                               \
    }
#define ASCSIM_C_HISTOGRAMS(name, type)                                                                                \
    ASCSIM_C_REGISTER_WIDENING(name##_bin0, Histograms<V, U, Reg::HistogramsBinType::BIN0, Reg::HistogramsType::type>) \
    ASCSIM_C_REGISTER_WIDENING(name##_bin1, Histograms<V, U, Reg::HistogramsBinType::BIN1, Reg::HistogramsType::type>)
ASCSIM_C_REGISTER_WIDENING(asc_reduce_sum, Reduce)
ASCSIM_C_REGISTER_WIDENING(asc_reduce_sum_datablock, ReduceDataBlock)
ASCSIM_C_HISTOGRAMS(asc_frequency_histogram, FREQUENCY)
ASCSIM_C_HISTOGRAMS(asc_cumulative_histogram, ACCUMULATE)

#define ASCSIM_C_REGISTER_BINARY(name, Call)                                                          \
    ASCSIM_C_ON_REGISTERS(typename U) name(U& dst, const U& a, const U& b, const vector_bool& mask) { \
        Reg::Call(dst, a, b, mask);                                                                   \
    }
ASCSIM_C_REGISTER_BINARY(asc_add, Add)
ASCSIM_C_REGISTER_BINARY(asc_sub, Sub)
ASCSIM_C_REGISTER_BINARY(asc_mul, Mul)
ASCSIM_C_REGISTER_BINARY(asc_div, Div)
ASCSIM_C_REGISTER_BINARY(asc_max, Max)
ASCSIM_C_REGISTER_BINARY(asc_min, Min)
ASCSIM_C_REGISTER_BINARY(asc_prelu, Prelu)
ASCSIM_C_REGISTER_BINARY(asc_abs_sub, AbsSub)
ASCSIM_C_REGISTER_BINARY(asc_madd, MulDstAdd)

#define ASCSIM_C_LOGIC(name, Call)                                                                                  \
    ASCSIM_C_REGISTER_BINARY(name, Call)                                                                            \
    ASCSIM_C_ON_MASKS name(vector_bool& dst, const vector_bool& a, const vector_bool& b, const vector_bool& mask) { \
        Reg::Call(dst, a, b, mask);                                                                                 \
    }
ASCSIM_C_LOGIC(asc_and, And)
ASCSIM_C_LOGIC(asc_or, Or)
ASCSIM_C_LOGIC(asc_xor, Xor)
ASCSIM_C_LOGIC(asc_select, Select)
ASCSIM_C_ON_MASKS asc_not(vector_bool& dst, const vector_bool& src, const vector_bool& mask) {
    Reg::Not(dst, src, mask);
}
ASCSIM_C_ON_MASKS asc_copy(vector_bool& dst, const vector_bool& src, const vector_bool& mask) {
    Reg::Move(dst, src, mask);
}
ASCSIM_C_ON_MASKS asc_copy(vector_bool& dst, const vector_bool& src) { Reg::Move(dst, src); }
ASCSIM_C_ON_REGISTERS(typename U) asc_copy(vector_bool& dst, const U& src, std::int16_t part) {
    constexpr int kBytes = sizeof(typename U::ActualT);
    static_assert(kBytes == 2 || kBytes == 4,
                  "[unsupported] asc_copy makes a mask of 16- or 32-bit lanes; cast the register");
    if (part < 0 || part >= 8 * kBytes) {
        checked("asc_copy", "part", part, 8 * kBytes - 1);
    }
    micro(form_of(MicroCode::MaskFromRegister, kBitsIn<U>), dst, kNone, src, kNone, kNone, kNone, part);
}

// The second source is a scalar, or a register of another type.
#define ASCSIM_C_REGISTER_MIXED(name, Call)                                                                       \
    ASCSIM_C_ON_REGISTERS(typename U, typename S) name(U& dst, const U& a, const S& b, const vector_bool& mask) { \
        Reg::Call(dst, a, b, mask);                                                                               \
    }
ASCSIM_C_REGISTER_MIXED(asc_add_scalar, Adds)
ASCSIM_C_REGISTER_MIXED(asc_mul_scalar, Muls)
ASCSIM_C_REGISTER_MIXED(asc_max_scalar, Maxs)
ASCSIM_C_REGISTER_MIXED(asc_min_scalar, Mins)
ASCSIM_C_REGISTER_MIXED(asc_leakyrelu, LeakyRelu)
ASCSIM_C_REGISTER_MIXED(asc_axpy, Axpy)
ASCSIM_C_REGISTER_MIXED(asc_shiftleft, ShiftLeft)
ASCSIM_C_REGISTER_MIXED(asc_shiftright, ShiftRight)
ASCSIM_C_REGISTER_MIXED(asc_shiftleft_scalar, ShiftLefts)
ASCSIM_C_REGISTER_MIXED(asc_shiftright_scalar, ShiftRights)

#define ASCSIM_C_CARRIES(name, Call)                                                         \
    ASCSIM_C_ON_REGISTERS(typename U)                                                        \
    name(vector_bool& carry, U& dst, const U& a, const U& b, const vector_bool& mask) {      \
        Reg::Call(carry, dst, a, b, mask);                                                   \
    }                                                                                        \
    ASCSIM_C_ON_REGISTERS(typename U)                                                        \
    name##c(vector_bool& carry, U& dst, const U& a, const U& b, const vector_bool& carry_in, \
            const vector_bool& mask) {                                                       \
        Reg::Call##C(carry, dst, a, b, carry_in, mask);                                      \
    }
ASCSIM_C_CARRIES(asc_add, Add)
ASCSIM_C_CARRIES(asc_sub, Sub)
ASCSIM_C_ON_REGISTERS(typename U) asc_mull(U& low, U& high, const U& a, const U& b, const vector_bool& mask) {
    Reg::Mull(low, high, a, b, mask);
}

#define ASCSIM_C_REGISTER_COMPARISON(name, mode)                                                                \
    ASCSIM_C_ON_REGISTERS(typename U) name(vector_bool& dst, const U& a, const U& b, const vector_bool& mask) { \
        Reg::Compare<U, AscendC::CMPMODE::mode>(dst, a, b, mask);                                               \
    }                                                                                                           \
    ASCSIM_C_ON_REGISTERS(typename U, typename S)                                                               \
    name##_scalar(vector_bool& dst, const U& src, S value, const vector_bool& mask) {                           \
        Reg::Compares<U, AscendC::CMPMODE::mode>(dst, src, value, mask);                                        \
    }
ASCSIM_C_REGISTER_COMPARISON(asc_eq, EQ)
ASCSIM_C_REGISTER_COMPARISON(asc_ne, NE)
ASCSIM_C_REGISTER_COMPARISON(asc_lt, LT)
ASCSIM_C_REGISTER_COMPARISON(asc_le, LE)
ASCSIM_C_REGISTER_COMPARISON(asc_gt, GT)
ASCSIM_C_REGISTER_COMPARISON(asc_ge, GE)

ASCSIM_C_ON_REGISTERS(typename U, typename S) asc_duplicate_scalar(U& dst, S value) { Reg::Duplicate(dst, value); }
ASCSIM_C_ON_REGISTERS(typename U, typename S) asc_duplicate_scalar(U& dst, S value, const vector_bool& mask) {
    Reg::Duplicate(dst, value, mask);
}
ASCSIM_C_ON_REGISTERS(typename U, typename S) asc_arange(U& dst, S first) { Reg::Arange(dst, first); }
ASCSIM_C_ON_REGISTERS(typename U, typename S) asc_arange_descend(U& dst, S last) {
    Reg::Arange<U, Reg::IndexOrder::DECREASE_ORDER>(dst, last);
}
ASCSIM_C_ON_REGISTERS(typename U) asc_unsqueeze(U& dst, const vector_bool& mask) { Reg::Unsqueeze(dst, mask); }
ASCSIM_C_ON_REGISTERS(typename U, typename Index) asc_gather(U& dst, const U& src, const Index& index) {
    Reg::Gather(dst, src, index);
}

#define ASCSIM_C_MASK_SHUFFLE(name, Call, bits)                                                     \
    ASCSIM_C_ON_MASKS name##_b##bits(vector_bool& first, vector_bool& second, const vector_bool& a, \
                                     const vector_bool& b) {                                        \
        Reg::Call<std::uint##bits##_t>(first, second, a, b);                                        \
    }
#define ASCSIM_C_SHUFFLES(name, Call)                                                     \
    ASCSIM_C_ON_REGISTERS(typename U) name(U& first, U& second, const U& a, const U& b) { \
        Reg::Call(first, second, a, b);                                                   \
    }                                                                                     \
    ASCSIM_C_MASK_SHUFFLE(name, Call, 8)                                                  \
    ASCSIM_C_MASK_SHUFFLE(name, Call, 16)                                                 \
    ASCSIM_C_MASK_SHUFFLE(name, Call, 32)
ASCSIM_C_SHUFFLES(asc_intlv, Interleave)
ASCSIM_C_SHUFFLES(asc_deintlv, DeInterleave)

#define ASCSIM_C_HALVES(name, Call, part)                                      \
    ASCSIM_C_ON_REGISTERS(typename U, typename V) name(U& dst, const V& src) { \
        Reg::Call<U, V, Reg::HighLowPart::part>(dst, src);                     \
    }                                                                          \
    ASCSIM_C_ON_MASKS name(vector_bool& dst, const vector_bool& src) { Reg::Call<Reg::HighLowPart::part>(dst, src); }
ASCSIM_C_HALVES(asc_pack_to_low, Pack, LOWEST)
ASCSIM_C_HALVES(asc_pack_to_high, Pack, HIGHEST)
ASCSIM_C_HALVES(asc_pack, Pack, LOWEST)
ASCSIM_C_HALVES(asc_pack_v2, Pack, HIGHEST)
ASCSIM_C_HALVES(asc_unpack_lower, UnPack, LOWEST)
ASCSIM_C_HALVES(asc_unpack_upper, UnPack, HIGHEST)

// The first name works on the even halves of each pair, and the second on the odd ones.
#define ASCSIM_C_FUSED_CASTS(suffix, part)                                         \
    ASCSIM_C_ON_REGISTERS(typename U, typename V)                                  \
    asc_exp_sub##suffix(U& dst, const V& a, const V& b, const vector_bool& mask) { \
        Reg::ExpSub<U, V, Reg::RegLayout::part>(dst, a, b, mask);                  \
    }                                                                              \
    ASCSIM_C_ON_REGISTERS(typename U, typename V)                                  \
    asc_muls##suffix(U& dst, const V& src, float value, const vector_bool& mask) { \
        Reg::MulsCast<U, V, float, Reg::RegLayout::part>(dst, src, value, mask);   \
    }
ASCSIM_C_FUSED_CASTS(, ZERO)
ASCSIM_C_FUSED_CASTS(_v2, ONE)

}  // namespace ascsim::api::c_calls
