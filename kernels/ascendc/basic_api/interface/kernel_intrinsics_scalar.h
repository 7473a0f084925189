// The compiler's intrinsics for scalar bit operations.
#pragma once

#include "kernel_operator_cache_intf.h"
#include "kernel_operator_scalar_intf.h"

#pragma ascsim on_demand clz() bcnt0() bcnt1() sff0() sff1() sflbits() sbitset0() sbitset1() icache_preload

inline std::int64_t clz(std::uint64_t value) { return AscendC::CountLeadingZero(value); }
inline std::int64_t bcnt0(std::uint64_t value) { return AscendC::GetBitCount<0>(value); }
inline std::int64_t bcnt1(std::uint64_t value) { return AscendC::GetBitCount<1>(value); }
inline std::int64_t sff0(std::uint64_t value) { return AscendC::GetSFFValue<0>(value); }
inline std::int64_t sff1(std::uint64_t value) { return AscendC::GetSFFValue<1>(value); }
inline std::int64_t sflbits(std::int64_t value) { return AscendC::CountBitsCntSameAsSignBit(value); }
inline std::uint64_t sbitset0(std::uint64_t value, std::int64_t bit) { return value & ~(1ULL << (bit & 63)); }
inline std::uint64_t sbitset1(std::uint64_t value, std::int64_t bit) { return value | 1ULL << (bit & 63); }

inline void icache_preload(std::int64_t length) { AscendC::ICachePreLoad(length); }
