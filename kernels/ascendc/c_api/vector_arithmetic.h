// The C API's element-wise arithmetic on UB, and its mask register.
#pragma once

#include "c_api/vector_forms.h"

#pragma ascsim on_demand asc_abs* asc_add* asc_and* asc_axpy* asc_div* asc_duplicate* asc_exp* asc_fma* asc_leakyrelu*
#pragma ascsim on_demand asc_log* asc_max* asc_min* asc_mul* asc_not* asc_or* asc_rcp* asc_relu* asc_rsqrt* asc_shift*
#pragma ascsim on_demand asc_sqrt* asc_sub* asc_set_mask_* asc_set_vector_mask

namespace ascsim::api::c {

template <typename T>
std::uint64_t distance(const char* call, std::int64_t bits) {
    return checked(call, "distance", bits, 8 * sizeof(T));
}

}  // namespace ascsim::api::c

namespace ascsim::api::c_calls {

// Vector functions read the mask register too.
ASCSIM_C_SCALAR(void, asc_set_mask_count, kSplitSets, (), set_counter_mode(true))
ASCSIM_C_SCALAR(void, asc_set_mask_norm, kSplitSets, (), set_counter_mode(false))
ASCSIM_C_SCALAR(void, asc_set_vector_mask, kSplitSets, (std::uint64_t high, std::uint64_t low), set_mask(high, low))

#define ASCSIM_C_UNARY(name, opcode) \
    ASCSIM_C_ONE_SOURCE(name, (typename T), (T * dst, const T* src), (isa::opcode, {c::ub(dst), c::ub(src)}))
ASCSIM_C_UNARY(asc_abs, kAbs)
ASCSIM_C_UNARY(asc_exp, kExp)
ASCSIM_C_UNARY(asc_log, kLn)
ASCSIM_C_UNARY(asc_not, kNot)
ASCSIM_C_UNARY(asc_rcp, kReciprocal)
ASCSIM_C_UNARY(asc_relu, kRelu)
ASCSIM_C_UNARY(asc_rsqrt, kRsqrt)
ASCSIM_C_UNARY(asc_sqrt, kSqrt)

#define ASCSIM_C_BINARY(name, opcode)                                           \
    ASCSIM_C_TWO_SOURCES(name, (typename T), (T * dst, const T* a, const T* b), \
                         (isa::opcode, {c::ub(dst), c::ub(a), c::ub(b)}))
ASCSIM_C_BINARY(asc_add, kAdd)
ASCSIM_C_BINARY(asc_sub, kSub)
ASCSIM_C_BINARY(asc_mul, kMul)
ASCSIM_C_BINARY(asc_div, kDiv)
ASCSIM_C_BINARY(asc_max, kMax)
ASCSIM_C_BINARY(asc_min, kMin)
ASCSIM_C_BINARY(asc_and, kAnd)
ASCSIM_C_BINARY(asc_or, kOr)
ASCSIM_C_BINARY(asc_mul_add, kFusedMulAdd)
ASCSIM_C_BINARY(asc_mul_add_relu, kMulAddRelu)

// The result may have another type than the sources, and then `converting` is the instruction.
#define ASCSIM_C_MIXED(name, opcode, converting)                                                          \
    ASCSIM_C_TWO_SOURCES(name, (typename T, typename U), (T * dst, const U* a, const U* b),               \
                         (std::is_same_v<T, U> ? isa::Opcode{isa::opcode} : isa::Opcode{isa::converting}, \
                          {c::ub(dst), c::ub(a), c::ub(b)}))
ASCSIM_C_MIXED(asc_add_relu, kAddRelu, kAddReluCast)
ASCSIM_C_MIXED(asc_sub_relu, kSubRelu, kSubReluCast)
ASCSIM_C_MIXED(asc_fma, kMulAddDst, kMulAddDst)

#define ASCSIM_C_NARROW_PRODUCT(name, To)                                                   \
    ASCSIM_C_TWO_SOURCES(name, (typename = void), (To * dst, const half* a, const half* b), \
                         (isa::kMulCast, {c::ub(dst), c::ub(a), c::ub(b)}))
ASCSIM_C_NARROW_PRODUCT(asc_mul_cast_half2int8, std::int8_t)
ASCSIM_C_NARROW_PRODUCT(asc_mul_cast_half2uint8, std::uint8_t)

#define ASCSIM_C_WITH_SCALAR(name, opcode, scalar)                                      \
    ASCSIM_C_ONE_SOURCE(name, (typename T), (T * dst, const T* src, ScalarOf<T> value), \
                        (isa::opcode, {c::ub(dst), c::ub(src)}, bits_in(scalar)))
ASCSIM_C_WITH_SCALAR(asc_add_scalar, kAdds, value)
ASCSIM_C_WITH_SCALAR(asc_sub_scalar, kAdds, c::negated(value))
ASCSIM_C_WITH_SCALAR(asc_mul_scalar, kMuls, value)
ASCSIM_C_WITH_SCALAR(asc_max_scalar, kMaxs, value)
ASCSIM_C_WITH_SCALAR(asc_min_scalar, kMins, value)
ASCSIM_C_WITH_SCALAR(asc_leakyrelu, kLeakyRelu, value)
ASCSIM_C_ONE_SOURCE(asc_axpy, (typename T, typename U), (T * dst, const U* src, ScalarOf<U> value),
                    (isa::kAxpy, {c::ub(dst), c::ub(src)}, bits_in(value)))

#define ASCSIM_C_SHIFT(name, opcode, variant)                                           \
    ASCSIM_C_ONE_SOURCE(name, (typename T), (T * dst, const T* src, std::int64_t bits), \
                        (isa::opcode, {c::ub(dst), c::ub(src)}, c::distance<T>(#name, bits), variant))
ASCSIM_C_SHIFT(asc_shiftleft, kShiftLeft, 0)
ASCSIM_C_SHIFT(asc_shiftright, kShiftRight, 0)
ASCSIM_C_SHIFT(asc_shiftright_round, kShiftRight, std::is_signed_v<T> ? isa::kRoundShift : 0)

ASCSIM_C_THREE_FORMS(asc_duplicate, (typename T), (T * dst, ScalarOf<T> value),
                     (issue_vector({isa::kDuplicate, {c::ub(dst)}, bits_in(value)}, count)),
                     (std::uint8_t repeats, std::uint16_t dst_block, std::uint16_t dst_repeat),
                     (issue_vector({isa::kDuplicate, {c::ub(dst)}, bits_in(value)}, nullptr, repeats,
                                   raw_strides("asc_duplicate", dst_block, 0, dst_repeat, 0))))

}  // namespace ascsim::api::c_calls
