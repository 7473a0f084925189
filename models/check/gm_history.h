// For each byte of a memory that cores share: its last write, and each actor's last read since.
#pragma once

#include <boost/container/small_vector.hpp>
#include <functional>
#include <map>

#include "models/check/idle_writes.h"
#include "models/check/touch.h"

namespace ascsim::check {

class GmHistory {
public:
    struct Entry {
        Stamp stamp;
        bool small = false;  // the whole access was no larger than a flag
        IdleWrites::Verdict effect;
        std::shared_ptr<const Clock> published;  // for a small write: what its writer knew
    };
    // The last write comes last. Those before it wrote the same bytes, or have been reported.
    using Writes = boost::container::small_vector<Entry, 1>;
    // Gets an earlier access that conflicts with the new one, the bytes, and their writes. If the new one is a write,
    // it returns whether the earlier one is to stay in the history.
    using Visit = std::function<bool(const Entry&, isa::Interval, const Writes&)>;

    void add(const Entry& entry, const isa::Region& region, const Visit& visit);
    // The same for an access that is remembered elsewhere.
    void look_up(const Stamp& stamp, isa::Interval bytes, const Visit& visit);

    // False if no write to these bytes is remembered.
    bool may_have_writes(isa::Interval bytes);

    bool in_use = false;  // for its owner

private:
    // A write that the next has continued, and that differs from it in its serial and its verdict alone.
    struct Step {
        std::uint64_t end;
        std::uint64_t serial;
        IdleWrites::Verdict effect;
    };
    struct Segment {
        std::uint64_t end;
        Writes writes;
        std::vector<Entry> others;  // reads and atomics
        // A loop that fills a buffer tile by tile leaves one segment, until another access comes to its bytes.
        std::vector<Step> steps;
    };
    using Segments = std::map<std::uint64_t, Segment>;

    bool continue_writes(isa::Interval run, const Entry& entry);
    void unfold(isa::Interval bytes);
    void spread_reads();
    static void overwrite(Segment& segment, isa::Interval bytes, const Entry& entry, const Visit& visit);
    static void meet(const Segment& segment, isa::Interval bytes, const Stamp& stamp, const Visit& visit);
    void add_run(isa::Interval run, const Entry& entry, const Visit* visit);
    Segments::iterator first_reaching(std::uint64_t address);
    Segments::iterator split_at(std::uint64_t address);

    // Most inputs are never written, so their reads are only logged, and spread over the bytes at a first write.
    TouchLog unspread_reads_;
    Segments segments_;
    std::size_t folded_ = 0;  // segments that have steps
};

}  // namespace ascsim::check
