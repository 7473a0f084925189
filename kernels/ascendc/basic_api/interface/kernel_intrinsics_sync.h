// The compiler's intrinsics for sync between cores and for mutexes, and the calls that wrapped them before CANN 8.
#pragma once

#include "kernel_operator_block_sync_intf.h"

#pragma ascsim on_demand ffts_cross_core_sync wait_flag_dev set_ffts_base_addr SetSyncBaseAddr set_intra_block
#pragma ascsim on_demand wait_intra_block get_buf() rls_buf() NotifyEvent WaitEvent GetffstMsg

// Bits 4 and 5 of `config` are the mode, and bits 8 to 11 the flag.
inline void ffts_cross_core_sync(pipe_t pipe, std::uint64_t config) {
    ascsim::api::issue_sync(ascsim::isa::kCrossCoreSet, ascsim::api::pipe_of(pipe), config >> 8U & 15U,
                            config >> 4U & 3U);
}
inline void wait_flag_dev(pipe_t pipe, std::int64_t flag) {
    ascsim::api::issue_sync(ascsim::isa::kCrossCoreWait, ascsim::api::pipe_of(pipe), static_cast<std::int32_t>(flag));
}
inline void wait_flag_dev(std::int64_t flag) { wait_flag_dev(PIPE_S, flag); }
// The model's cross-core flags need no address.
inline void set_ffts_base_addr(std::uint64_t /*address*/) { ascsim::port::spend(ascsim::port::Cost::RegisterWrite); }

// Mode 4, between a cube core and one of its vector cores.
inline void set_intra_block(pipe_t pipe, std::uint8_t flag) {
    ascsim::api::issue_sync(ascsim::isa::kCrossCoreSet, ascsim::api::pipe_of(pipe), flag, 4);
}
inline void wait_intra_block(pipe_t pipe, std::uint8_t flag) {
    ascsim::api::issue_sync(ascsim::isa::kCrossCoreWait, ascsim::api::pipe_of(pipe), flag, 4);
}

#define ASCSIM_RAW_MUTEX(name, opcode)                                                \
    inline void name(pipe_t pipe, std::uint8_t id, bool passes) {                     \
        if (passes) {                                                                 \
            ascsim::port::not_modelled(#name " in the mode that does not block");     \
        }                                                                             \
        ascsim::api::issue_sync(ascsim::isa::opcode, ascsim::api::pipe_of(pipe), id); \
    }
ASCSIM_RAW_MUTEX(get_buf, kLock)
ASCSIM_RAW_MUTEX(rls_buf, kUnlock)

namespace AscendC {

inline void SetSyncBaseAddr(std::uint64_t address) { set_ffts_base_addr(address); }

constexpr std::uint16_t GetffstMsg(std::uint16_t mode, std::uint16_t flag) {
    return 1U | (mode & 3U) << 4U | (flag & 15U) << 8U;
}

// Mode 2, between a cube core and both of its vector cores.
template <pipe_t kPipe>
void NotifyEvent(std::uint16_t flag) {
    CrossCoreSetFlag<2, kPipe>(flag);
}
template <std::uint8_t kMode = 0, pipe_t kPipe = PIPE_S>
void WaitEvent(std::uint16_t flag) {
    CrossCoreWaitFlag<kMode, kPipe>(flag);
}

}  // namespace AscendC
