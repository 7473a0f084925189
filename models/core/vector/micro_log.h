// What a vector function has done, kept until it is known which lanes of each load were used. A load takes a whole
// register, often beyond its tensor; bytes that no enabled lane ever uses are neither a race nor a hazard. Plain C++.
#pragma once

#include <functional>
#include <vector>

#include "models/isa/micro_trace.h"

namespace ascsim::core {

class MicroLog {
public:
    explicit MicroLog(std::uint64_t ub_bytes);

    // `extent` is how many leading bytes of its first source the micro-operation used. The caller fills in the timing.
    isa::MicroTiming& add(const isa::MicroRecord& record, isa::MicroRuns runs, std::uint32_t extent,
                          const isa::ByteMask& mask, isa::MicroMisuse misuse) {
        records_.push_back(record);
        for (const isa::MicroRun& run : runs) {
            runs_.push_back(run);
        }
        isa::MicroStep& step = steps_.emplace_back();
        step.mask = mask;
        step.runs = static_cast<std::uint16_t>(runs.count);
        step.extent = static_cast<std::uint16_t>(extent);
        step.misuse = misuse;
        return step.timing;
    }
    std::size_t size() const { return records_.size(); }
    // Marks the last unaligned store of each register for which `holds_bytes` is true.
    void mark_unflushed(const std::function<bool(isa::RegisterId)>& holds_bytes);

    // Cuts each load down to the lanes that were used, and adds the entries to the footprint. They stay until `clear`.
    isa::MicroTrace close();
    isa::MicroTrace trace() const { return {records_, steps_, runs_}; }
    void clear();
    // Appends the function's footprint and starts a new one. Bytes that it wrote first do not count as read.
    void take_footprint(std::vector<isa::Access>& accesses);

private:
    struct Page {
        isa::ByteMask read;
        isa::ByteMask written;
    };

    void trim_loads();

    std::vector<isa::MicroRecord> records_;
    std::vector<isa::MicroStep> steps_;
    std::vector<isa::MicroRun> runs_;
    std::vector<std::uint16_t> needed_;
    std::vector<Page> pages_;
    std::vector<std::uint64_t> touched_;  // a bit per page
};

}  // namespace ascsim::core
