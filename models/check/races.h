// Rule `race`: two accesses to the same bytes, one of them a write, that no synchronisation orders.
#pragma once

#include <map>
#include <set>

#include "models/check/gm_history.h"

namespace ascsim::check {

class Races {
public:
    Races(const ChipSpec& spec, Order& order, isa::FaultLog& faults);

    void allocated(isa::Interval bytes) { gm_[bytes.end] = {}; }
    void freed(isa::Interval bytes) { gm_.erase(bytes.end); }
    void block_began(std::uint32_t core);
    void finished(const isa::Ticket& ticket);
    // Returns whether the launch had a race.
    bool launch_ended();

private:
    // One pipe's accesses to one local memory, in program order.
    struct Lane {
        RunId run;
        std::uint8_t lane;
        TouchLog logs[2];  // reads, writes
    };
    using LocalMemory = std::vector<Lane>;
    struct Conflict {
        Stamp earlier;
        Stamp later;  // in simulated time
        Space space;
        isa::Interval bytes;
        bool refills;  // the later one writes what its run has written before
    };

    // Two copies of one pipe into the same local bytes do harm only if those bytes are then read.
    struct WriteConflict {
        Conflict conflict;
        const LocalMemory* memory;
        std::uint64_t count;
    };

    Touch touch_of(const isa::Ticket& ticket, const isa::Access& access) const;
    LocalMemory* local_memory(const isa::Ticket& ticket, const isa::Access& access);
    GmHistory* shared_memory(std::uint32_t core, const isa::Access& access);
    bool is_exempt(const Stamp& earlier, const Stamp& later) const;
    void check_local(const isa::Ticket& ticket, const LocalMemory& memory, const Touch& touch, Space space);
    void defer(const Conflict& conflict, const LocalMemory& memory);
    void record_local(LocalMemory& memory, const Touch& touch);
    void visit_shared(const isa::Ticket& ticket, GmHistory& history, const Touch& touch, Space space);
    isa::Fault explain(const Conflict& conflict) const;
    void report(const Conflict& conflict);

    const ChipSpec& spec_;
    Order& order_;
    isa::FaultLog& faults_;
    std::vector<std::array<LocalMemory, kSpaces>> local_;
    std::vector<std::array<int, kSpaces>> owners_;
    std::map<std::uint64_t, GmHistory> gm_{{UINT64_MAX, {}}};  // by the end of each allocation
    std::map<int, GmHistory> mailboxes_;                       // the SSBuffers, by owner
    // Races on a few bytes between cores wait for the end of the launch: the reader may turn out to be polling.
    std::map<std::pair<isa::SourceId, isa::SourceId>, std::pair<Conflict, std::uint64_t>> suspects_;
    std::vector<WriteConflict> write_conflicts_;
    std::set<isa::SourceId> polling_lines_;
    std::set<isa::SourceId> refreshing_lines_;  // scalar loads that follow a cache invalidation
    std::vector<std::uint64_t> last_small_read_;
    std::vector<bool> just_invalidated_;
    bool found_any_ = false;
};

}  // namespace ascsim::check
