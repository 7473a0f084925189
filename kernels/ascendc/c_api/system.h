// The C API's system values, the control register and the caches.
#pragma once

#include "c_api/calls.h"

// A macro, since the compiler takes an address that a function of the API returns to name its memory already.
#define asc_get_phy_buf_addr(offset) (static_cast<std::uint64_t>(offset))

#pragma ascsim on_demand asc_init asc_get_* asc_set_ctrl asc_set_ffts_base_addr asc_dc* asc_ub_dcci_single
#pragma ascsim on_demand asc_datacache_preload asc_icache_preload

namespace ascsim::api::c_calls {

ASCSIM_C_SCALAR(void, asc_init, kSplitSets, (), AscendC::InitSocState())
ASCSIM_C_SCALAR(std::int64_t, asc_get_block_idx, kSplitSets, (), get_block_idx())
ASCSIM_C_SCALAR(std::int64_t, asc_get_block_num, kSplitSets, (), get_block_num())
ASCSIM_C_SCALAR(std::int64_t, asc_get_sub_block_id, kSplitSets, (), get_subblockid())
ASCSIM_C_SCALAR(std::int64_t, asc_get_sub_block_num, kSplitSets, (), get_subblockdim())
ASCSIM_C_SCALAR(std::int64_t, asc_get_core_id, kSplitSets, (), get_coreid())
ASCSIM_C_SCALAR(std::int64_t, asc_get_system_cycle, kSplitSets, (), get_sys_cnt())
ASCSIM_C_SCALAR(std::int64_t, asc_get_program_counter, kSplitSets, (), AscendC::GetProgramCounter())
ASCSIM_C_SCALAR(void, asc_get_arch_ver, kSplitSets, (std::uint32_t& version), AscendC::GetArchVersion(version))
ASCSIM_C_SCALAR(std::int64_t, asc_get_ctrl, kSplitSets, (), c::control())
ASCSIM_C_SCALAR(void, asc_set_ctrl, kSplitSets, (std::uint64_t bits), c::set_control(bits))
ASCSIM_C_SCALAR(void, asc_set_ffts_base_addr, k2201, (std::uint64_t address), c::write(c::Word::kSyncBase, address))
ASCSIM_C_SCALAR(std::int64_t, asc_get_ffts_base_addr, k2201, (), c::read(c::Word::kSyncBase))
constexpr std::int64_t asc_get_vf_len() { return AscendC::GetVecLen(); }

// The model keeps no exception flags, and has neither an MMU nor a stack in simulated memory.
inline std::int64_t asc_get_status() { port::not_modelled("asc_get_status"); }
inline std::uint64_t asc_get_overflow_status() { port::not_modelled("asc_get_overflow_status"); }
inline std::int64_t asc_get_smmu_tag_version() { port::not_modelled("asc_get_smmu_tag_version"); }
inline std::int64_t asc_get_phy_stack_base() { port::not_modelled("asc_get_phy_stack_base"); }
inline std::int64_t asc_get_sys_virtual_base() { port::not_modelled("asc_get_sys_virtual_base"); }

ASCSIM_C_SCALAR(void, asc_dcci_single, kSplitSets, (const volatile void* line), dcci(line, SINGLE_CACHE_LINE))
ASCSIM_C_SCALAR(void, asc_dcci_entire_all, kSplitSets, (), dcci(nullptr, ENTIRE_DATA_CACHE))
ASCSIM_C_SCALAR(void, asc_dcci_entire_out, kSplitSets, (), dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_OUT))
ASCSIM_C_SCALAR(void, asc_dcci_entire_atomic, kSplitSets, (), dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_ATOMIC))
ASCSIM_C_SCALAR(void, asc_dci, k3510, (), control_cache(isa::kCacheDropAll, {}))
// Scalar accesses to UB are not cached, so there is nothing to write back.
ASCSIM_C_SCALAR(void, asc_dcci_entire_ub, k2201, (), port::spend(port::Cost::RegisterWrite))
ASCSIM_C_SCALAR(void, asc_ub_dcci_single, kSplitSets, (const volatile void*), port::spend(port::Cost::RegisterWrite))
ASCSIM_C_SCALAR(void, asc_datacache_preload, kSplitSets, (const std::uint64_t* address, std::int64_t bytes),
                dc_preload(address, bytes))
ASCSIM_C_SCALAR(void, asc_icache_preload, kSplitSets, (const void*, std::int64_t length),
                AscendC::ICachePreLoad(length))
ASCSIM_C_SCALAR(std::int64_t, asc_get_icache_preload_status, kSplitSets, (), AscendC::GetICachePreloadStatus())

}  // namespace ascsim::api::c_calls
