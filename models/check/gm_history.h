// For each byte of a memory that cores share: its last write, and each actor's last read since.
#pragma once

#include <functional>
#include <map>

#include "models/check/touch.h"

namespace ascsim::check {

class GmHistory {
public:
    struct Entry {
        Stamp stamp;
        bool small = false;                      // the whole access was no larger than a flag
        std::shared_ptr<const Clock> published;  // for a small write: what its writer knew
    };
    // Gets an earlier access that conflicts with the new one, the bytes, and whether the new one's run wrote them last.
    using Visit = std::function<void(const Entry&, isa::Interval, bool)>;

    static constexpr std::uint64_t kFlagBytes = 64;

    void add(const Touch& touch, std::shared_ptr<const Clock> published, const Visit& visit);
    void clear() { *this = {}; }

private:
    struct Segment {
        std::uint64_t end;
        Entry write;                // with no pipe if there has been none
        std::vector<Entry> others;  // reads and atomics
    };
    using Segments = std::map<std::uint64_t, Segment>;

    void add_run(isa::Interval run, const Entry& entry, const Visit* visit);
    Segments::iterator split_at(std::uint64_t address);

    // Most inputs are never written, so their reads are only logged, and spread over the bytes at a first write.
    TouchLog unspread_reads_;
    Segments segments_;
};

}  // namespace ascsim::check
