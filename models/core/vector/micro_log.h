// What a vector function has done, kept until it is known which lanes of each load were used. A load takes a whole
// register, often beyond its tensor; bytes that no enabled lane ever uses are neither a race nor a hazard. Plain C++.
#pragma once

#include <functional>
#include <vector>

#include "models/core/vector/micro_pipeline.h"
#include "models/isa/micro_op_bytes.h"

namespace ascsim::core {

class MicroLog {
public:
    explicit MicroLog(std::uint64_t ub_bytes);

    // `extent` is how many leading bytes of its first source the micro-operation used. The caller fills in the timing.
    MicroTiming& add(const isa::MicroRecord& record, isa::MicroRuns runs, std::uint32_t extent,
                     const isa::ByteMask& mask, isa::MicroMisuse misuse) {
        Entry& entry = entries_.emplace_back(record, runs.count, extent, mask, misuse);
        for (const isa::MicroRun& run : runs) {
            runs_.push_back(run);
        }
        return entry.timing;
    }
    std::size_t size() const { return entries_.size(); }
    // Marks the last unaligned store of each register for which `holds_bytes` is true.
    void mark_unflushed(const std::function<bool(isa::RegisterId)>& holds_bytes);

    // Publishes the entries in program order, adds them to the footprint, and forgets them.
    void publish(const isa::Ticket& function, const isa::Observers& observers);
    // Appends the function's footprint and starts a new one. Bytes that it wrote first do not count as read.
    void take_footprint(std::vector<isa::Access>& accesses);

private:
    struct Entry {
        Entry(const isa::MicroRecord& done, std::uint32_t run_count, std::uint32_t used, const isa::ByteMask& enabled,
              isa::MicroMisuse wrong)
            : record(done),
              mask(enabled),
              runs(static_cast<std::uint16_t>(run_count)),
              extent(static_cast<std::uint16_t>(used)),
              misuse(wrong) {}

        isa::MicroRecord record;
        isa::ByteMask mask;
        MicroTiming timing;
        std::uint16_t runs;
        std::uint16_t extent;
        isa::MicroMisuse misuse;
    };
    struct Page {
        isa::ByteMask read;
        isa::ByteMask written;
    };

    void trim_loads();

    std::vector<Entry> entries_;
    std::vector<isa::MicroRun> runs_;
    std::vector<std::uint16_t> needed_;
    std::vector<Page> pages_;
    std::vector<std::uint64_t> touched_;  // a bit per page
};

}  // namespace ascsim::core
