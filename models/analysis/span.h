// The states that a pipe can be in, and the time that it spends in one.
#pragma once

#include "models/isa/observer.h"

namespace ascsim::analysis {

// The numbers appear in VCD files: append, never renumber.
enum class State : std::uint8_t {
    Idle,     // the core has no block
    Starved,  // the scalar unit has issued nothing for the pipe
    Work,
    BankConflict,
    Memory,  // a GM access takes longer than its bytes need on the core's own link
    UnitFlag,
    Barrier,
    Mutex,
    CrossCore,
    QueueFull,
    Drain,  // the kernel has returned, and other pipes are not done
    Flag,   // one state per pipe that sets the flag
};
constexpr std::size_t kStates = index_of(State::Flag) + kPipes;

constexpr State flag_from(Pipe pipe) { return static_cast<State>(index_of(State::Flag) + index_of(pipe)); }
constexpr bool is_stall(State state) { return state >= State::UnitFlag; }
const char* key_of(State state);  // "bank_conflict", "flag_MTE2"

constexpr State reason_of(const isa::SyncRecord& wait) {
    return wait.opcode == isa::kWaitFlag        ? flag_from(wait.params.pipe)
           : wait.opcode == isa::kLock          ? State::Mutex
           : wait.opcode == isa::kCrossCoreWait ? State::CrossCore
                                                : State::Barrier;
}

// The spans of a pipe come in order, and leave no gap.
struct Span {
    std::uint32_t core = 0;
    Pipe pipe = Pipe::S;
    State state = State::Idle;
    Cycle begin = 0;
    Cycle end = 0;
    isa::SourceId source = 0;               // scalar code belongs to the line of the call that follows it
    const isa::Ticket* ticket = nullptr;    // the instruction that runs, if there is one
    const isa::SyncRecord* wait = nullptr;  // or the one that waits
    // A span of State::Work is busy time. These parts of it are State::BankConflict and State::Memory.
    Cycle bank = 0;
    Cycle memory = 0;

    Cycle cycles() const { return end - begin; }
};

// Whether the instruction is a transfer to or from GM.
inline bool reaches_gm(const isa::Work& work) { return work.from == Space::GM || work.to == Space::GM; }

// The time of an access to GM that the memory system is not to blame for.
Cycle own_cycles(const isa::Ticket& ticket, const ChipSpec& spec);

}  // namespace ascsim::analysis
