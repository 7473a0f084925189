// The compiler's intrinsics for scalar arithmetic.
#pragma once

#include "kernel_operator_cache_intf.h"
#include "kernel_operator_scalar_intf.h"
#include "kernel_vector_issue.h"

#pragma ascsim on_demand clz() bcnt0() bcnt1() sff0() sff1() sflbits() sbitset0() sbitset1() icache_preload
#pragma ascsim on_demand get_repeat_ceiling get_imm get_para_base conv_f322*

inline std::int64_t clz(std::uint64_t value) { return AscendC::CountLeadingZero(value); }
inline std::int64_t bcnt0(std::uint64_t value) { return AscendC::GetBitCount<0>(value); }
inline std::int64_t bcnt1(std::uint64_t value) { return AscendC::GetBitCount<1>(value); }
inline std::int64_t sff0(std::uint64_t value) { return AscendC::GetSFFValue<0>(value); }
inline std::int64_t sff1(std::uint64_t value) { return AscendC::GetSFFValue<1>(value); }
inline std::int64_t sflbits(std::int64_t value) { return AscendC::CountBitsCntSameAsSignBit(value); }
inline std::uint64_t sbitset0(std::uint64_t value, std::int64_t bit) { return value & ~(1ULL << (bit & 63)); }
inline std::uint64_t sbitset1(std::uint64_t value, std::int64_t bit) { return value | 1ULL << (bit & 63); }

inline std::int32_t get_repeat_ceiling(std::int32_t count, std::int32_t lanes) {
    return lanes == 0 ? 0 : (count + lanes - 1) / lanes;
}
// Hides a constant from the vendor's optimiser, so that 0 can be cast to a pointer into UB.
inline std::uint64_t get_imm(std::uint64_t value) { return value; }

#define ASCSIM_SCALAR_CAST(name, To, kMode) \
    inline To conv_f322##name(float value) { return AscendC::Cast<float, To, AscendC::RoundMode::kMode>(value); }
ASCSIM_SCALAR_CAST(s32r, std::int32_t, CAST_RINT)
ASCSIM_SCALAR_CAST(s32a, std::int32_t, CAST_ROUND)
ASCSIM_SCALAR_CAST(s32f, std::int32_t, CAST_FLOOR)
ASCSIM_SCALAR_CAST(s32c, std::int32_t, CAST_CEIL)
ASCSIM_SCALAR_CAST(f16o, half, CAST_ODD)
#undef ASCSIM_SCALAR_CAST

// The block in which a launch passes a kernel's arguments. Here they are ordinary C++ arguments.
inline std::uint64_t get_para_base() { ascsim::port::not_modelled("get_para_base"); }

inline void icache_preload(std::int64_t length) { AscendC::ICachePreLoad(length); }
