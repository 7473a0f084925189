// Flags, barriers, mutexes and cross-core flags.
#pragma once

#include "models/isa/instruction.h"

namespace ascsim::isa {

enum SyncOpcode : Opcode {
    kSetFlag = first_opcode(Family::Sync),
    kWaitFlag,
    kPipeBarrier,
    kBarrierAll,
    kCrossCoreSet,
    kCrossCoreWait,
    kLock,
    kUnlock
};

struct SyncParams {
    std::int32_t id = 0;
    Pipe pipe = Pipe::S;  // for a flag, its source
    Pipe to = Pipe::S;
    std::uint8_t mode = 0;  // cross-core flags
};

constexpr bool is_sync(Opcode opcode) { return opcode <= kUnlock; }
constexpr bool is_cross_core(Opcode opcode) { return opcode == kCrossCoreSet || opcode == kCrossCoreWait; }
// Whether the instruction signals once its pipe's earlier work is done, and holds nothing back.
constexpr bool is_signal(Opcode opcode) { return opcode == kSetFlag || opcode == kCrossCoreSet || opcode == kUnlock; }

}  // namespace ascsim::isa
