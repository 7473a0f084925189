// Rule `cache`: the scalar data cache is coherent with neither DMA nor other cores.
// A line counts as cached until the kernel invalidates it, since an eviction in time would be luck.
#pragma once

#include <bitset>
#include <map>
#include <set>

#include "models/check/order.h"

namespace ascsim::check {

class CacheLines {
public:
    CacheLines(const ChipSpec& spec, const Order& order, isa::FaultLog& faults)
        : line_bytes_(spec.scalar.cache_line_bytes), order_(order), faults_(faults), held_(spec.core_count()) {}

    void finished(const isa::Ticket& ticket);
    void block_ended(std::uint32_t core);
    void launch_ended();

private:
    using Mask = std::bitset<512>;
    struct Copy {
        std::uint32_t core = 0;
        Mask dirty;
        Mask stale;
        isa::SourceId store = 0;
        isa::SourceId overwrite = 0;  // what made it stale
    };
    struct Line {
        std::vector<Copy> copies;
        // The last write-back, which another core's store must be ordered after.
        RunId writer = Clock::kNoRun;
        std::uint64_t written_back = 0;
        isa::SourceId store = 0;
    };

    Mask mask_of(std::uint64_t line, const isa::Region& region) const;
    void cached_access(const isa::Ticket& ticket, const isa::Access& access, std::uint64_t address);
    void direct_access(const isa::Ticket& ticket, const isa::Access& access);
    void flush(std::uint32_t core, std::uint64_t address, std::uint64_t serial);
    void flush_all(std::uint32_t core, std::uint64_t serial);
    void report(const isa::Ticket& ticket, std::uint64_t line, const char* problem, isa::Fault::Note other,
                const char* fix);

    const std::uint64_t line_bytes_;
    const Order& order_;
    isa::FaultLog& faults_;
    std::map<std::uint64_t, Line> lines_;
    std::vector<std::set<std::uint64_t>> held_;
};

}  // namespace ascsim::check
