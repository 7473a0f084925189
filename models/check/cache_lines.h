// Rule `cache`: the scalar data cache is coherent with neither DMA nor other cores.
// A line counts as cached until the kernel invalidates it, since an eviction in time would be luck.
#pragma once

#include <boost/container/small_vector.hpp>
#include <map>

#include "models/check/touch.h"

namespace ascsim::check {

class CacheLines {
public:
    CacheLines(const ChipSpec& spec, const Order& order, isa::FaultLog& faults)
        : line_bytes_(spec.scalar.cache_line_bytes), order_(order), faults_(faults), held_(spec.core_count()) {}

    void finished(const isa::Ticket& ticket);
    void block_ended(std::uint32_t core);
    // When no launch is running.
    void forget_accesses();

    // What the core knew when it wrote this store back: a reader that sees the store comes after all of that.
    // Null while the store is still in its cache.
    std::shared_ptr<const Clock> written_back_with(std::uint64_t address, const Stamp& store) const;

private:
    using Mask = std::uint64_t;  // a bit per byte, or per 64th of a longer line
    struct Stores {
        Mask bytes = 0;
        std::uint64_t first = 0;  // a serial
        isa::SourceId source = 0;
    };
    struct Copy {
        Stores dirty;
        Mask stale = 0;
        isa::SourceId overwrite = 0;  // what made it stale
        std::uint32_t core = 0;
    };
    // One flush, which may take many lines.
    struct WriteBack {
        Clock clock;
        RunId run;
        std::uint64_t launch;
        std::uint64_t serial;
    };
    struct Line {
        boost::container::small_vector<Copy, 1> copies;
        // The last write-back, which other cores' accesses must be ordered after.
        std::shared_ptr<const WriteBack> write_back;
        Stores written;
    };
    using Lines = std::map<std::uint64_t, Line>;

    Mask mask_of(std::uint64_t line, const isa::Region& region) const;
    std::uint64_t known_of(const isa::Ticket& ticket, RunId run) const;
    bool may_overtake(const isa::Ticket& ticket, const Line& line) const;
    void check_written_back(const isa::Ticket& ticket, const Lines::value_type& line, Mask bytes, bool writes);
    void cached_access(const isa::Ticket& ticket, const isa::Access& access, std::uint64_t address);
    void direct_access(const isa::Ticket& ticket, const isa::Access& access);
    void flush(std::uint32_t core, std::uint64_t address, std::uint64_t serial, std::shared_ptr<const WriteBack>& made);
    void flush_all(std::uint32_t core, std::uint64_t serial);
    void report(const isa::Ticket& ticket, std::uint64_t line, const char* problem, isa::Fault::Note other,
                const char* fix);

    const std::uint64_t line_bytes_;
    const Order& order_;
    isa::FaultLog& faults_;
    Lines lines_;
    std::vector<std::vector<std::uint64_t>> held_;  // per core; it may have flushed some since
};

}  // namespace ascsim::check
