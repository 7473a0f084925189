// Tells the lines that wait for a value in memory from those that merely read it again.
#pragma once

#include <set>

#include "models/isa/observer.h"

namespace ascsim::check {

// No larger access counts as a flag in memory.
constexpr std::uint64_t kFlagBytes = 64;

class Polls {
public:
    explicit Polls(std::uint32_t cores) : cores_(cores) {}

    void block_began(std::uint32_t core) { cores_[core] = {}; }
    void issued(const isa::Ticket& ticket);

    // The line has read one place twice, able to see a change, and with no other work between.
    bool spins(isa::SourceId line) const { return spinning_.count(line) != 0; }
    // It is a scalar load that has come after a cache invalidation.
    bool refreshes(isa::SourceId line) const { return refreshing_.count(line) != 0; }

private:
    struct Read {
        std::uint64_t address;
        isa::SourceId line;
        std::uint64_t invalidations;
        std::uint64_t commands;
    };
    // Since the core last did work that no waiting loop does.
    struct CoreState {
        std::vector<Read> reads;
        std::uint64_t invalidations = 0;
        std::uint64_t commands = 0;  // for other pipes, which only a loop that polls with copies needs
        bool invalidated = false;    // since the last of those
    };

    void read(const isa::Ticket& ticket, const isa::Access& access);

    std::vector<CoreState> cores_;
    std::set<isa::SourceId> spinning_;
    std::set<isa::SourceId> refreshing_;
};

}  // namespace ascsim::check
