// Finds out what a pipe waits for when a flag or a mutex stalls it: data, its only buffer, or one that it does not
// need yet. The first stalls of each line are its sample.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "models/analysis/figures.h"

namespace ascsim::analysis {

// Takes an observer's events.
class WaitAudit {
public:
    explicit WaitAudit(const ChipSpec& spec) : cores_(spec.core_count()), watched_(spec.core_count()) {}

    void launch_began();
    void sync_released(const isa::SyncRecord& signal, isa::SyncPoint point);
    void stalled(const isa::SyncRecord& sync, isa::SyncPoint acquired);
    void started(const isa::Ticket& ticket);
    const std::vector<WaitFigures>& waits() const { return waits_; }

private:
    // The instructions that follow a stall on the pipe that copies the buffer.
    struct Turn {
        std::uint64_t number = 0;
        std::size_t wait = 0;
        std::uint32_t remaining = 0;  // instructions to watch
        std::uint8_t operand = 0;     // the buffer
    };
    struct CoreState {
        std::array<Turn, kPipes> turns;
        isa::Interval written;  // by the last copy to GM
    };
    struct Visit {
        std::uint64_t turn = 0;
        std::uint64_t address = 0;
    };

    void watch(const isa::Ticket& ticket, Turn& turn);

    std::vector<CoreState> cores_;
    std::vector<std::uint8_t> watched_;  // by core: a bit for each pipe whose turn has instructions remaining
    std::vector<Pipe> signallers_;       // by sync point
    std::vector<WaitFigures> waits_;
    std::vector<std::size_t> numbers_;  // by source and pipe: 1 + the index into waits_, or 0
    std::map<std::pair<std::uint32_t, isa::SourceId>, Visit> visits_;  // by core and line
    std::uint64_t turns_ = 0;
};

}  // namespace ascsim::analysis
