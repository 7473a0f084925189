// The compiler's intrinsics for the mask register and for element-wise arithmetic.
#pragma once

#include "kernel_intrinsics_repeats.h"
#include "models/isa/families/compound.h"
#include "models/isa/families/elementwise.h"

#pragma ascsim on_demand set_mask_norm set_mask_count set_vector_mask vector_dup
#pragma ascsim on_demand vadd vsub vmul vdiv vmax vmin vand vor vmla vmadd vadds vmuls vmaxs vmins vlrelu vaxpy
#pragma ascsim on_demand vexp vln vabs vrelu vsqrt vrsqrt vrec vnot vshl() vshr()

inline void set_mask_norm() { AscendC::SetMaskNorm(); }
inline void set_mask_count() { AscendC::SetMaskCount(); }
inline void set_vector_mask(std::uint64_t high, std::uint64_t low) { AscendC::SetVectorMask<half>(high, low); }

#define ASCSIM_RAW_SCALAR(name, opcode)                                                        \
    template <typename T>                                                                      \
    void name(T* dst, const T* src, ascsim::api::ScalarOf<T> scalar, ASCSIM_RAW_STRIDES) {     \
        ascsim::api::issue_vector({ascsim::isa::opcode,                                        \
                                   {ascsim::api::raw_place(dst), ascsim::api::raw_place(src)}, \
                                   ascsim::api::bits_in(scalar)},                              \
                                  ASCSIM_RAW_REPEATS(name));                                   \
    }
#define ASCSIM_RAW_UNARY(name, opcode)                                                                               \
    template <typename T>                                                                                            \
    void name(T* dst, const T* src, ASCSIM_RAW_STRIDES) {                                                            \
        ascsim::api::issue_vector({ascsim::isa::opcode, {ascsim::api::raw_place(dst), ascsim::api::raw_place(src)}}, \
                                  ASCSIM_RAW_REPEATS(name));                                                         \
    }
ASCSIM_RAW_BINARY(vadd, kAdd)
ASCSIM_RAW_BINARY(vsub, kSub)
ASCSIM_RAW_BINARY(vmul, kMul)
ASCSIM_RAW_BINARY(vdiv, kDiv)
ASCSIM_RAW_BINARY(vmax, kMax)
ASCSIM_RAW_BINARY(vmin, kMin)
ASCSIM_RAW_BINARY(vand, kAnd)
ASCSIM_RAW_BINARY(vor, kOr)
ASCSIM_RAW_BINARY(vmadd, kFusedMulAdd)
ASCSIM_RAW_BINARY(vmla, kMulAddDst)
ASCSIM_RAW_SCALAR(vadds, kAdds)
ASCSIM_RAW_SCALAR(vmuls, kMuls)
ASCSIM_RAW_SCALAR(vmaxs, kMaxs)
ASCSIM_RAW_SCALAR(vmins, kMins)
ASCSIM_RAW_SCALAR(vlrelu, kLeakyRelu)
ASCSIM_RAW_SCALAR(vaxpy, kAxpy)
ASCSIM_RAW_UNARY(vexp, kExp)
ASCSIM_RAW_UNARY(vln, kLn)
ASCSIM_RAW_UNARY(vabs, kAbs)
ASCSIM_RAW_UNARY(vrelu, kRelu)
ASCSIM_RAW_UNARY(vsqrt, kSqrt)
ASCSIM_RAW_UNARY(vrsqrt, kRsqrt)
ASCSIM_RAW_UNARY(vrec, kReciprocal)
ASCSIM_RAW_UNARY(vnot, kNot)

template <typename T>
void vector_dup(T* dst, ascsim::api::ScalarOf<T> scalar, ASCSIM_RAW_STRIDES) {
    ascsim::api::issue_vector({ascsim::isa::kDuplicate, {ascsim::api::raw_place(dst)}, ascsim::api::bits_in(scalar)},
                              ASCSIM_RAW_REPEATS(vector_dup));
}

template <typename T>
void vshl(T* dst, const T* src, std::uint32_t distance, ASCSIM_RAW_STRIDES) {
    ascsim::api::issue_vector({ascsim::isa::kShiftLeft,
                               {ascsim::api::raw_place(dst), ascsim::api::raw_place(src)},
                               ascsim::api::checked("vshl", "shlDistance", distance, 8 * sizeof(T))},
                              ASCSIM_RAW_REPEATS(vshl));
}

// Unsigned elements are never rounded.
template <typename T>
void vshr(T* dst, const T* src, std::int64_t distance, ASCSIM_RAW_STRIDES, bool rounds) {
    ascsim::api::VectorCall call{ascsim::isa::kShiftRight, {ascsim::api::raw_place(dst), ascsim::api::raw_place(src)}};
    call.scalar = ascsim::api::checked("vshr", "shrDistance", distance, 8 * sizeof(T));
    call.variant = rounds && std::is_signed_v<T> ? ascsim::isa::kRoundShift : 0;
    ascsim::api::issue_vector(call, ASCSIM_RAW_REPEATS(vshr));
}
