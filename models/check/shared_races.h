// Finds the races in the memories that cores share, GM and the SSBuffers, and the order that flags in them give.
#pragma once

#include "models/check/cache_lines.h"
#include "models/check/conflicts.h"
#include "models/check/gm_history.h"
#include "models/check/scalar_history.h"

namespace ascsim::check {

constexpr bool is_shared(Space space) { return space == Space::GM || space == Space::SSBuffer; }

class SharedRaces {
public:
    SharedRaces(const ChipSpec& spec, Order& order, const CacheLines& cache_lines, Conflicts& conflicts)
        : spec_(spec), order_(order), cache_lines_(cache_lines), conflicts_(conflicts) {}

    void allocated(isa::Interval bytes) { gm_[bytes.end] = {}; }
    void freed(isa::Interval bytes) { gm_.erase(bytes.end); }
    void block_began(std::uint32_t core) { mailboxes_.erase(static_cast<int>(core)); }
    // `memories` are given if the access is a write that is about to happen. Such a write `may_be_idle` if it is a copy
    // of one move to bytes that have been written.
    void check(const isa::Ticket& ticket, const isa::Access& access, const isa::Memories* memories, bool may_be_idle);
    // When no launch is running.
    void forget_accesses();

private:
    // The access that is being checked.
    struct Current {
        const isa::Ticket& ticket;
        Space space;
        const isa::Memories* memories;
        GmHistory::Entry entry;
    };

    GmHistory& history_of(std::uint32_t core, const isa::Access& access);
    bool is_unordered(const Current& current, const Stamp& earlier) const;
    bool meet(const Current& current, const GmHistory::Entry& earlier, isa::Interval bytes,
              const GmHistory::Writes& writes);
    void meet_scalar_accesses(const Current& current, const isa::Region& region);

    const ChipSpec& spec_;
    Order& order_;
    const CacheLines& cache_lines_;
    Conflicts& conflicts_;
    std::map<std::uint64_t, GmHistory> gm_{{UINT64_MAX, {}}};  // by the end of each allocation
    std::vector<std::uint64_t> touched_;                       // the keys of those that have a history
    std::map<int, GmHistory> mailboxes_;                       // the SSBuffers, by owner
    IdleWrites idle_writes_;
    ScalarHistory loads_;
    ScalarHistory stores_;
};

}  // namespace ascsim::check
