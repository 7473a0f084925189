// The compiler's own intrinsics that kernels call directly: here those for queries, flags, atomics and the cache.
#pragma once

#include "kernel_intrinsics_cast.h"
#include "kernel_intrinsics_compare.h"
#include "kernel_intrinsics_compound.h"
#include "kernel_intrinsics_copy.h"
#include "kernel_intrinsics_cube.h"
#include "kernel_intrinsics_load.h"
#include "kernel_intrinsics_rearrange.h"
#include "kernel_intrinsics_reduce.h"
#include "kernel_intrinsics_reg.h"
#include "kernel_intrinsics_scalar.h"
#include "kernel_intrinsics_setup.h"
#include "kernel_intrinsics_sort.h"
#include "kernel_intrinsics_sync.h"
#include "kernel_intrinsics_vector.h"
#include "kernel_operator_atomic_intf.h"
#include "kernel_operator_cache_intf.h"
#include "kernel_operator_sys_var_intf.h"

#define __builtin_cce_dcci dcci

// Outside the part below, since ascsim's own headers use these two words.
inline void set_flag(pipe_t from, pipe_t to, std::int32_t id) {
    // Only SetFlag turns such a pair into a barrier.
    if (from == to) {
        ascsim::port::report(ascsim::isa::Rule::Event, "use pipe_barrier for order within a pipe",
                             "set_flag is given one pipe twice, and a core has no such flag");
    }
    ascsim::port::set_flag(ascsim::api::pipe_of(from), ascsim::api::pipe_of(to), id);
}
inline void wait_flag(pipe_t from, pipe_t to, std::int32_t id) {
    ascsim::port::wait_flag(ascsim::api::pipe_of(from), ascsim::api::pipe_of(to), id);
}

#pragma ascsim on_demand get_block_idx get_block_num get_subblockid get_subblockdim get_coreid get_sys_cnt pipe_barrier
#pragma ascsim on_demand set_atomic_* dcci dsb dc_preload ld_dev() st_dev() trap()

inline std::int64_t get_block_idx() { return block_idx; }
inline std::int64_t get_block_num() { return block_num; }
inline std::int64_t get_subblockid() { return AscendC::GetSubBlockIdx(); }
inline std::int64_t get_subblockdim() { return AscendC::GetSubBlockNum(); }
inline std::int64_t get_coreid() { return ascsim::port::block().core; }
inline std::int64_t get_sys_cnt() { return AscendC::GetSystemCycle(); }

inline void pipe_barrier(pipe_t pipe) {
    pipe == PIPE_ALL ? AscendC::PipeBarrier<PIPE_ALL>()
                     : ascsim::api::issue_sync(ascsim::isa::kPipeBarrier, ascsim::api::pipe_of(pipe));
}

inline void set_atomic_none() { ascsim::port::mode().atomic = ascsim::isa::AtomicOp::None; }
#define ASCSIM_ATOMIC(name, op, type) \
    inline void name() { ascsim::api::set_atomic(#name, op, type); }
#define ASCSIM_ATOMIC_OP(name, op) ASCSIM_ATOMIC(name, ascsim::isa::AtomicOp::op, ascsim::api::atomic_type())
#define ASCSIM_ATOMIC_TYPE(name, type) ASCSIM_ATOMIC(name, ascsim::api::atomic_op(), ascsim::DataType::type)
namespace ascsim::api {
// The two halves may be set in either order. A type alone turns adding on.
inline DataType atomic_type() {
    return port::mode().atomic_type == DataType::None ? DataType::Float : port::mode().atomic_type;
}
inline isa::AtomicOp atomic_op() {
    return port::mode().atomic == isa::AtomicOp::None ? isa::AtomicOp::Add : port::mode().atomic;
}
}  // namespace ascsim::api
ASCSIM_ATOMIC_OP(set_atomic_add, Add)
ASCSIM_ATOMIC_OP(set_atomic_max, Max)
ASCSIM_ATOMIC_OP(set_atomic_min, Min)
ASCSIM_ATOMIC_TYPE(set_atomic_f32, Float)
ASCSIM_ATOMIC_TYPE(set_atomic_f16, Half)
ASCSIM_ATOMIC_TYPE(set_atomic_bf16, BFloat16)
ASCSIM_ATOMIC_TYPE(set_atomic_s32, Int32)
ASCSIM_ATOMIC_TYPE(set_atomic_s16, Int16)
ASCSIM_ATOMIC_TYPE(set_atomic_s8, Int8)

enum cache_line_t : std::uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t : std::uint8_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum mem_dsb_t : std::uint8_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };

inline void dcci(const volatile void* address, std::uint64_t entire, std::uint64_t memory = CACHELINE_ALL) {
    if (memory != CACHELINE_UB) {
        ascsim::api::control_cache(entire != 0 ? ascsim::isa::kCacheFlushAll : ascsim::isa::kCacheFlushLine,
                                   ascsim::port::operand_at(address, ascsim::DataType::UInt8));
    }
}
inline void dsb(mem_dsb_t /*memory*/) { AscendC::DataSyncBarrier<AscendC::MemDsbT::ALL>(); }
inline void dc_preload(const volatile void* address, std::int64_t byte_offset) {
    ascsim::api::control_cache(
        ascsim::isa::kCachePreload,
        ascsim::port::operand_at(static_cast<const volatile char*>(address) + byte_offset, ascsim::DataType::UInt64));
}

// These go around the data cache.
template <typename T>
std::remove_cv_t<T> ld_dev(T* address, std::int16_t byte_offset) {
    return AscendC::ReadGmByPassDCache(reinterpret_cast<T*>(reinterpret_cast<std::uintptr_t>(address) + byte_offset));
}
template <typename T>
void st_dev(ascsim::api::ScalarOf<T> value, T* address, std::int16_t byte_offset) {
    AscendC::WriteGmByPassDCache(reinterpret_cast<T*>(reinterpret_cast<std::uintptr_t>(address) + byte_offset), value);
}

[[noreturn]] inline void trap() { AscendC::Trap(); }
