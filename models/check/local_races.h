// Finds the races in local memories: two accesses to the same bytes, one of them a write, that nothing orders.
#pragma once

#include "models/check/conflicts.h"

namespace ascsim::check {

class LocalRaces {
public:
    LocalRaces(const ChipSpec& spec, const Order& order, Conflicts& conflicts, isa::FaultLog& faults);

    void block_began(std::uint32_t core);
    void issued(const isa::Ticket& ticket) { unfinished_[ticket.issuer.core].push_back(&ticket); }
    void finished(const isa::Ticket& ticket);
    // `memory` is where the space lies on the host if the access is a write that is about to happen, and else 0.
    void check(const isa::Ticket& ticket, const isa::Access& access, const isa::Memories* memories);
    // After all of the instruction's accesses have been checked.
    void record(const isa::Ticket& ticket, const isa::Access& access);
    void launch_ended(std::uint64_t launch);

private:
    // One pipe's accesses to one local memory, in program order.
    struct Lane {
        RunId run;
        std::uint8_t lane;
        TouchLog logs[2];  // reads, writes
    };
    using LocalMemory = std::vector<Lane>;

    // Two copies of one pipe into the same local bytes do harm only if those bytes are then read.
    struct WriteConflict {
        Conflict conflict;
        const LocalMemory* memory;
        std::uint64_t count;
    };

    LocalMemory* local_memory(const isa::Ticket& ticket, const isa::Access& access);
    [[gnu::noinline]] void raise_deferred(const LocalMemory& memory, const isa::Region& read);
    void defer(const Conflict& conflict, const LocalMemory& memory);
    std::optional<Stamp> waiting_between(const Conflict& conflict) const;
    void meet(const isa::Ticket& ticket, const isa::Access& access, const LocalMemory& memory,
              std::pair<const Touch*, const Touch*> unordered, const isa::Memories* memories);
    void found(const isa::Ticket& ticket, const LocalMemory& memory, const Touch& earlier, const Touch& later,
               Space space, const isa::Memories* memories);

    const ChipSpec& spec_;
    const Order& order_;
    Conflicts& conflicts_;
    isa::FaultLog& faults_;
    std::vector<std::array<LocalMemory, kSpaces>> local_;
    std::vector<std::array<int, kSpaces>> owners_;
    std::vector<WriteConflict> write_conflicts_;
    std::vector<std::vector<const isa::Ticket*>> unfinished_;  // for each core, in program order
};

}  // namespace ascsim::check
