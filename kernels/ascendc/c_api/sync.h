// The C API's flags, barriers and mutexes.
#pragma once

#include "c_api/calls.h"

#pragma ascsim on_demand asc_sync* asc_lock asc_unlock

namespace ascsim::api::c {

// The scalar unit waits for the pipe, and so everything after it does.
inline void await(pipe_t pipe, int id) {
    set_flag(pipe, PIPE_S, id);
    wait_flag(pipe, PIPE_S, id);
}

inline void arrive(std::uint8_t mode, pipe_t pipe, std::int64_t flag) {
    issue_sync(isa::kCrossCoreSet, pipe_of(pipe), static_cast<std::int32_t>(flag), mode);
}

}  // namespace ascsim::api::c

namespace ascsim::api::c_calls {

ASCSIM_C_SCALAR(void, asc_sync, kSplitSets, (), c::drain())
ASCSIM_C_SCALAR(void, asc_sync_vec, kSplitSets, (), c::drain())
ASCSIM_C_SCALAR(void, asc_sync_mte2, kSplitSets, (int id), c::await(PIPE_MTE2, id))
ASCSIM_C_SCALAR(void, asc_sync_mte3, kSplitSets, (int id), c::await(PIPE_MTE3, id))
ASCSIM_C_SCALAR(void, asc_sync_pipe, kSplitSets, (pipe_t pipe), pipe_barrier(pipe))
ASCSIM_C_SCALAR(void, asc_sync_notify, kSplitSets, (pipe_t from, pipe_t to, std::int32_t id), set_flag(from, to, id))
ASCSIM_C_SCALAR(void, asc_sync_wait, kSplitSets, (pipe_t from, pipe_t to, std::int32_t id), wait_flag(from, to, id))
ASCSIM_C_SCALAR(void, asc_sync_data_barrier, kSplitSets, (mem_dsb_t memory), dsb(memory))

// Before architecture 3510, only the scalar unit can wait for another core.
#define ASCSIM_C_CROSS_CORE(scope, mode)                                                           \
    ASCSIM_C_SCALAR(void, asc_sync_##scope##_arrive, kSplitSets, (pipe_t pipe, std::int32_t flag), \
                    c::arrive(mode, pipe, flag))                                                   \
    ASCSIM_C_SCALAR(void, asc_sync_##scope##_wait, kSplitSets, (pipe_t pipe, std::int32_t flag),   \
                    wait_flag_dev(c::kIs3510 ? pipe : PIPE_S, flag))
ASCSIM_C_CROSS_CORE(inter, 0)
ASCSIM_C_CROSS_CORE(subblock, 1)
ASCSIM_C_CROSS_CORE(block, 2)
ASCSIM_C_SCALAR(void, asc_sync_intra_arrive, k3510, (pipe_t pipe, std::uint8_t flag), set_intra_block(pipe, flag))
ASCSIM_C_SCALAR(void, asc_sync_intra_wait, k3510, (pipe_t pipe, std::uint8_t flag), wait_intra_block(pipe, flag))

#define ASCSIM_C_MUTEX(name, opcode)                                                                              \
    ASCSIM_C_SCALAR(void, name, k3510, (pipe_t pipe, std::uint8_t id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK), \
                    mode == ASC_LOCK_BLOCK ? issue_sync(isa::opcode, pipe_of(pipe), id)                           \
                                           : port::not_modelled(#name " with ASC_LOCK_NON_BLOCK"))
ASCSIM_C_MUTEX(asc_lock, kLock)
ASCSIM_C_MUTEX(asc_unlock, kUnlock)

}  // namespace ascsim::api::c_calls
