// Gives every cycle of every pipe exactly one state. All outputs build on this, so their times agree.
#pragma once

#include <array>
#include <vector>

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

// The spans of a pipe come in order, and leave no gap.
struct Span {
    std::uint32_t core = 0;
    Pipe pipe = Pipe::S;
    State state = State::Idle;
    Cycle begin = 0;
    Cycle end = 0;
    isa::SourceId source = 0;             // scalar code belongs to the line of the call that follows it
    const isa::Ticket* ticket = nullptr;  // the instruction that runs or waits, if there is one
    // A span of State::Work is busy time. These parts of it are State::BankConflict and State::Memory.
    Cycle bank = 0;
    Cycle memory = 0;

    Cycle cycles() const { return end - begin; }
};

// Whether the instruction is a transfer to or from GM.
inline bool reaches_gm(const isa::Work& work) { return work.from == Space::GM || work.to == Space::GM; }

// The time of an access to GM that the memory system is not to blame for.
Cycle own_cycles(const isa::Ticket& ticket, const ChipSpec& spec);

// Where launches overlap, it follows the cores from the beginning of the first to the end of the last.
// A subclass that overrides an event calls this class's too.
class PipeStates : public isa::Observer {
public:
    explicit PipeStates(const ChipSpec& spec);

    void launch_began(const isa::Launch& launch) override;
    void launch_ended(const isa::Launch& launch) override;
    void block_began(std::uint32_t core, const isa::Block& block, Cycle now) override;
    void block_ended(std::uint32_t core, Cycle now) override;
    void issued(const isa::Ticket& ticket) override;
    void blocked(const isa::Ticket& ticket) override;
    void started(const isa::Ticket& ticket) override;
    void finished(const isa::Ticket& ticket) override;

protected:
    virtual void span(const Span& span) = 0;

    // Emits what is known of the time before `now`, and returns the cycle before which no span is still to come.
    Cycle settle(Cycle now);
    // After launch_ended. It is later than the launch's own end if a fault stopped a scalar unit that ran ahead.
    Cycle launch_end() const { return launch_end_; }
    bool any_launch() const { return launches_ != 0; }
    bool has_pipe(std::uint32_t core, Pipe pipe) const { return cores_[core].pipes[index_of(pipe)].present; }
    bool in_block(std::uint32_t core) const { return cores_[core].in_block; }

    const ChipSpec& spec_;

private:
    struct PipeCursor {
        Cycle until = 0;
        const isa::Ticket* head = nullptr;  // blocked
        std::uint32_t queued = 0;
        std::uint32_t running = 0;
        bool present = false;
    };
    struct CoreCursor {
        std::array<PipeCursor, kPipes> pipes;
        Cycle last_finish = 0;
        std::uint32_t unfinished = 0;
        isa::SourceId last_source = 0;
        Pipe full = Pipe::None;  // the queue that the scalar unit waits for
        bool in_block = false;
    };

    void extend(std::uint32_t core, Pipe pipe, State state, Cycle end, isa::SourceId source = 0,
                const isa::Ticket* ticket = nullptr);
    void wait_until(const isa::Ticket& ticket, Cycle end);
    void settle(std::uint32_t core, Pipe pipe, Cycle now, bool guess);

    std::vector<CoreCursor> cores_;
    Cycle launch_end_ = 0;
    unsigned launches_ = 0;  // that are running
};

}  // namespace ascsim::analysis
