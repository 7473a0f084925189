// Rule `cache` for NDDMA, which reads GM through a cache of its own that only NdDmaDci empties.
#pragma once

#include <deque>
#include <map>

#include "models/isa/observer.h"

namespace ascsim::check {

class NdCache {
public:
    explicit NdCache(isa::FaultLog& faults) : faults_(faults) {}

    void block_began(std::uint32_t core, std::uint64_t launch);
    void dropped(std::uint32_t core);
    void issued(const isa::Ticket& ticket);
    void finished(const isa::Ticket& ticket);

private:
    struct Overwrite {
        isa::Interval bytes;  // the first run that the write shares with the read
        isa::Issuer writer;
    };
    struct Held {
        isa::Region bytes;
        std::vector<Overwrite> overwrites;
    };
    struct Cache {
        std::deque<Held> held;                       // the latest reads
        bool dropped = false;                        // since the last copy was issued
        std::deque<std::uint64_t> first_after_drop;  // serials of unfinished copies
    };

    void read(const isa::Ticket& ticket, const isa::Region& bytes, Cache& cache);
    void write(const isa::Ticket& ticket, const isa::Region& bytes);

    isa::FaultLog& faults_;
    std::map<std::uint32_t, Cache> cores_;  // those that have used NDDMA in their launch
    std::map<std::uint32_t, std::uint64_t> launches_;
};

}  // namespace ascsim::check
