// The C API inside vector functions: its register types, and the calls that make masks and addresses.
#pragma once

#include "c_api/calls.h"

// A call whose operand U is a vector register, and one on masks alone.
#define ASCSIM_C_ON_REGISTERS(...) \
    template <__VA_ARGS__>         \
    ASCSIM_REG_CALL IfTensor<U>
#define ASCSIM_C_ON_MASKS      \
    template <typename = void> \
    ASCSIM_REG_CALL void

#pragma ascsim on_demand vector_int* vector_uint* vector_half vector_bfloat16_t vector_float vector_fp*
#pragma ascsim on_demand vector_hifloat8_t vector_load_unalign vector_store_unalign addr_reg iter_reg asc_create_*
#pragma ascsim on_demand asc_update_* asc_mem_bar asc_get_mask_spr_* asc_get_squeeze_status asc_get_ar_spr asc_clear_ar_spr

#define ASCSIM_C_REGISTER(T) using vector_##T = AscendC::Reg::RegTensor<T>;
ASCSIM_C_REGISTER(int4x2_t)
ASCSIM_C_REGISTER(int8_t)
ASCSIM_C_REGISTER(uint8_t)
ASCSIM_C_REGISTER(int16_t)
ASCSIM_C_REGISTER(uint16_t)
ASCSIM_C_REGISTER(int32_t)
ASCSIM_C_REGISTER(uint32_t)
ASCSIM_C_REGISTER(int64_t)
ASCSIM_C_REGISTER(uint64_t)
ASCSIM_C_REGISTER(fp4x2_e2m1_t)
ASCSIM_C_REGISTER(fp4x2_e1m2_t)
ASCSIM_C_REGISTER(fp8_e4m3fn_t)
ASCSIM_C_REGISTER(fp8_e5m2_t)
ASCSIM_C_REGISTER(fp8_e8m0_t)
ASCSIM_C_REGISTER(hifloat8_t)
ASCSIM_C_REGISTER(half)
ASCSIM_C_REGISTER(bfloat16_t)
ASCSIM_C_REGISTER(float)
using vector_load_unalign = AscendC::Reg::UnalignReg;
using vector_store_unalign = AscendC::Reg::UnalignReg;
using addr_reg = AscendC::Reg::AddrReg;
using iter_reg = addr_reg;

// The barriers among scalar accesses, which LocalMemBar lacks.
#define ASCSIM_C_BARRIER(name, earlier, later) \
    inline constexpr ascsim::api::BarrierMode<AscendC::Reg::MemType::earlier, AscendC::Reg::MemType::later> name {}
ASCSIM_C_BARRIER(SS_ALL, SCALAR_ALL, SCALAR_ALL);
ASCSIM_C_BARRIER(ST_LD, SCALAR_STORE, SCALAR_LOAD);
ASCSIM_C_BARRIER(LD_ST, SCALAR_LOAD, SCALAR_STORE);
ASCSIM_C_BARRIER(ST_ST, SCALAR_STORE, SCALAR_STORE);

namespace ascsim::api::c {

// The variables of the `for` loops round a call, the innermost first. The translator passes them.
struct Turns {
    unsigned loops;
    std::uint32_t of[4];
};

// The strides count elements, and the last one belongs to the innermost loop.
template <std::size_t kCount>
ASCSIM_REG_CALL addr_reg address_in(const Turns& turns, std::uint32_t element, const std::uint32_t (&strides)[kCount]) {
    static_assert(kCount <= 4, "[parameter] an addr_reg follows at most four loops; fold one into the pointer");
    addr_reg address{0, strides[kCount - 1] * element};
#pragma unroll
    for (unsigned loop = 0; loop < kCount; ++loop) {
        const std::uint32_t stride = strides[kCount - 1 - loop];
        if (loop >= turns.loops && stride != 0) {
            port::fail(isa::Rule::Unsupported, "call it inside a `for` loop of the same function for each stride",
                       "an addr_reg has %zu strides, but %u loops to follow", kCount, turns.loops);
        }
        address.offset_bytes += turns.of[loop] * stride * element;
    }
    return address;
}

}  // namespace ascsim::api::c

namespace ascsim::api::c_calls {

namespace Reg = AscendC::Reg;

#define ASCSIM_C_ADDRESS(name, bits)                                                     \
    template <typename... Strides>                                                       \
    ASCSIM_REG_CALL addr_reg name(const c::Turns& turns, Strides... strides) {           \
        return c::address_in(turns, bits / 8, {static_cast<std::uint32_t>(strides)...}); \
    }
#define ASCSIM_C_LANES(bits)                                                             \
    template <Reg::MaskPattern kPattern>                                                 \
    ASCSIM_REG_CALL vector_bool asc_create_mask_b##bits(RegMode<kPattern> /*pattern*/) { \
        return Reg::CreateMask<std::uint##bits##_t, kPattern>();                         \
    }                                                                                    \
    ASCSIM_REG_CALL vector_bool asc_update_mask_b##bits(std::uint32_t& left) {           \
        return Reg::UpdateMask<std::uint##bits##_t>(left);                               \
    }                                                                                    \
    ASCSIM_C_ADDRESS(asc_update_addr_reg_b##bits, bits)                                  \
    ASCSIM_C_ADDRESS(asc_create_iter_reg_b##bits, bits)
ASCSIM_C_LANES(8)
ASCSIM_C_LANES(16)
ASCSIM_C_LANES(32)
ASCSIM_REG_CALL vector_bool asc_get_mask_spr_b16() { return Reg::MoveMask<std::uint16_t>(); }
ASCSIM_REG_CALL vector_bool asc_get_mask_spr_b32() { return Reg::MoveMask<std::uint32_t>(); }

template <Reg::MemType kEarlier, Reg::MemType kLater>
ASCSIM_REG_CALL void asc_mem_bar(BarrierMode<kEarlier, kLater> /*mode*/) {
    issue_micro(
        form_of(MicroCode::Barrier, DataType::UInt8, classes_of(kEarlier), 0, DataType::None, classes_of(kLater)), {});
}

// The register in which asc_squeeze_with_status adds up its bytes.
ASCSIM_REG_CALL void asc_clear_ar_spr() { Reg::ClearSpr<AscendC::SpecialPurposeReg::AR>(); }
inline std::int64_t asc_get_squeeze_status() { return AscendC::GetSpr<AscendC::SpecialPurposeReg::AR>(); }
inline std::int64_t asc_get_ar_spr() { return asc_get_squeeze_status(); }

}  // namespace ascsim::api::c_calls
