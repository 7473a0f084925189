// The C API's scalar arithmetic.
#pragma once

#include "c_api/calls.h"

#pragma ascsim on_demand asc_clz asc_ffs asc_ffz asc_popc asc_zero_bits_cnt asc_sflbits asc_set_nthbit asc_clear_nthbit
#pragma ascsim on_demand asc_float2int32_* asc_store_dev

namespace ascsim::api::c_calls {

ASCSIM_C_SCALAR(std::int64_t, asc_clz, kSplitSets, (std::uint64_t bits), clz(bits))
ASCSIM_C_SCALAR(std::int64_t, asc_ffs, kSplitSets, (std::uint64_t bits), sff1(bits))
ASCSIM_C_SCALAR(std::int64_t, asc_ffz, kSplitSets, (std::uint64_t bits), sff0(bits))
ASCSIM_C_SCALAR(std::int64_t, asc_popc, kSplitSets, (std::uint64_t bits), bcnt1(bits))
ASCSIM_C_SCALAR(std::int64_t, asc_zero_bits_cnt, kSplitSets, (std::uint64_t bits), bcnt0(bits))
ASCSIM_C_SCALAR(std::int64_t, asc_sflbits, kSplitSets, (std::int64_t bits), sflbits(bits))
ASCSIM_C_SCALAR(std::uint64_t, asc_set_nthbit, kSplitSets, (std::uint64_t bits, std::int64_t n), sbitset1(bits, n))
ASCSIM_C_SCALAR(std::uint64_t, asc_clear_nthbit, kSplitSets, (std::uint64_t bits, std::int64_t n), sbitset0(bits, n))

ASCSIM_C_SCALAR(std::int32_t, asc_float2int32_rn, k3510, (float value), conv_f322s32r(value))
ASCSIM_C_SCALAR(std::int32_t, asc_float2int32_rna, k3510, (float value), conv_f322s32a(value))
ASCSIM_C_SCALAR(std::int32_t, asc_float2int32_rd, k3510, (float value), conv_f322s32f(value))
ASCSIM_C_SCALAR(std::int32_t, asc_float2int32_ru, k3510, (float value), conv_f322s32c(value))

ASCSIM_C_FORM(asc_store_dev, k3510, (typename T), (T * address, ScalarOf<T> value),
              AscendC::WriteGmByPassDCache(address, value))

}  // namespace ascsim::api::c_calls
