// Flags, barriers, mutexes and cross-core flags.
#pragma once

#include "kernel_prelude.h"
#include "models/isa/families/sync.h"

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX = 10 };
enum event_t : std::int32_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

namespace AscendC {

// In octal: the source pipe, then the destination pipe.
enum class HardEvent : std::uint8_t {
    S_V = 001,
    S_M = 002,
    S_MTE1 = 003,
    S_MTE2 = 004,
    S_MTE3 = 005,
    S_FIX = 006,
    V_S = 010,
    V_V = 011,
    V_M = 012,
    V_MTE1 = 013,
    V_MTE2 = 014,
    V_MTE3 = 015,
    V_FIX = 016,
    M_S = 020,
    M_V = 021,
    M_MTE1 = 023,
    M_MTE2 = 024,
    M_MTE3 = 025,
    M_FIX = 026,
    MTE1_S = 030,
    MTE1_V = 031,
    MTE1_M = 032,
    MTE1_MTE2 = 034,
    MTE1_MTE3 = 035,
    MTE1_FIX = 036,
    MTE2_S = 040,
    MTE2_V = 041,
    MTE2_M = 042,
    MTE2_MTE1 = 043,
    MTE2_MTE3 = 045,
    MTE2_FIX = 046,
    MTE3_S = 050,
    MTE3_V = 051,
    MTE3_M = 052,
    MTE3_MTE1 = 053,
    MTE3_MTE2 = 054,
    MTE3_FIX = 056,
    FIX_S = 060,
    FIX_V = 061,
    FIX_M = 062,
    FIX_MTE1 = 063,
    FIX_MTE2 = 064,
    FIX_MTE3 = 065,
    FIX_FIX = 066,
    MAX = 077
};
using TEventID = std::int8_t;
using MutexID = std::uint8_t;

}  // namespace AscendC

namespace ascsim::api {

constexpr Pipe pipe_of(pipe_t pipe) {
    return pipe == PIPE_FIX ? Pipe::FIX : pipe == PIPE_ALL ? Pipe::None : static_cast<Pipe>(pipe);
}
constexpr Pipe source_of(AscendC::HardEvent event) { return static_cast<Pipe>(static_cast<unsigned>(event) >> 3U); }
constexpr Pipe destination_of(AscendC::HardEvent event) { return static_cast<Pipe>(static_cast<unsigned>(event) & 7U); }

void issue_sync(isa::Opcode opcode, Pipe pipe, std::int32_t id = 0, std::uint8_t mode = 0);
// The block's mutex IDs. Taking gives -1 when none is left.
int take_mutex();
void return_mutex(int id);

}  // namespace ascsim::api

namespace AscendC {

template <HardEvent kEvent>
void SetFlag(std::int32_t id) {
    ascsim::port::set_flag(ascsim::api::source_of(kEvent), ascsim::api::destination_of(kEvent), id);
}

template <HardEvent kEvent>
void WaitFlag(std::int32_t id) {
    ascsim::port::wait_flag(ascsim::api::source_of(kEvent), ascsim::api::destination_of(kEvent), id);
}

template <pipe_t kPipe>
void PipeBarrier() {
    ascsim::api::issue_sync(kPipe == PIPE_ALL ? ascsim::isa::kBarrierAll : ascsim::isa::kPipeBarrier,
                            kPipe == PIPE_ALL ? ascsim::Pipe::S : ascsim::api::pipe_of(kPipe));
}

// Orders the compiler's memory accesses, and nothing on the chip.
inline void Barrier() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }

template <std::uint8_t kMode, pipe_t kPipe>
void CrossCoreSetFlag(std::uint16_t id) {
    ascsim::api::issue_sync(ascsim::isa::kCrossCoreSet, ascsim::api::pipe_of(kPipe), id, kMode);
}

template <std::uint8_t kMode = 0, pipe_t kPipe = PIPE_S>
void CrossCoreWaitFlag(std::uint16_t id) {
    ascsim::api::issue_sync(ascsim::isa::kCrossCoreWait, ascsim::api::pipe_of(kPipe), id, kMode);
}

struct Mutex {
    template <pipe_t kPipe>
    static void Lock(MutexID id) {
        ascsim::api::issue_sync(ascsim::isa::kLock, ascsim::api::pipe_of(kPipe), id);
    }
    template <pipe_t kPipe>
    static void Unlock(MutexID id) {
        ascsim::api::issue_sync(ascsim::isa::kUnlock, ascsim::api::pipe_of(kPipe), id);
    }
};

MutexID AllocMutexID();
inline void ReleaseMutexID(MutexID id) { ascsim::api::return_mutex(id); }

}  // namespace AscendC
