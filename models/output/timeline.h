// --timeline: Chrome's trace JSON, for Perfetto. A process is a core, and a thread is a pipe. The first process holds
// the tasks, with a thread for each stream.
#pragma once

#include <set>
#include <unordered_map>

#include "models/analysis/mark_times.h"
#include "models/output/output_file.h"
#include "models/output/selection.h"

namespace ascsim::output {

class Timeline final : public analysis::PipeStates<Timeline> {
public:
    Timeline(const ChipSpec& spec, const std::filesystem::path& file, Selection selection);  // throws UsageError
    void finish();                                                                           // throws UsageError

    void task_ended(const isa::Task& task) override;
    void launch_ended(const isa::Launch& launch) override;
    void block_began(std::uint32_t core, const isa::Block& block, Cycle now) override;
    void requested(const isa::Issuer& issuer, Pipe pipe, Cycle cycle) override;
    void finished(const isa::Ticket& ticket) override;
    void sync_passed(const isa::SyncRecord& sync, const isa::Passage& passage) override;
    void sync_released(const isa::SyncRecord& signal, const isa::Release& release) override;
    void warp_step(const isa::Ticket& function, const isa::WarpEvent& event) override;
    void marked(const isa::Issuer& issuer, const isa::Mark& mark, Cycle now) override;

private:
    friend PipeStates;

    struct Moment {
        std::uint32_t core = 0;
        Pipe pipe = Pipe::S;
        Cycle cycle = 0;
    };

    void span(const analysis::Span& span);
    void open_event(const char* phase, std::string_view name, const char* category, const Moment& moment);
    bool finish_sync(const isa::SyncRecord& sync, Cycle cycle);
    void write_slice(const analysis::Span& span, std::string_view name, const char* category);
    bool open_task(const char* category, const std::string& name, isa::StreamId stream, isa::Interval cycles);
    void write_mark(const analysis::TimedMark& timed);
    void write_place(isa::SourceId source);
    void write_label(const char* what, std::uint64_t process, std::uint64_t thread, const std::string& name);
    void write_time(std::uint64_t nanoseconds);
    std::uint64_t nanoseconds(Cycle cycle) const;

    const Selection selection_;
    OutputFile file_;
    std::vector<bool> labelled_;
    std::set<isa::StreamId> labelled_streams_;
    std::set<std::uint64_t> labelled_warps_;
    std::vector<std::string> places_{"\"\""};  // by source, as JSON
    std::vector<std::vector<Moment>> sets_;    // by sync point
    std::uint64_t arrows_ = 0;
    analysis::MarkTimes marks_;
    std::unordered_map<std::uint64_t, analysis::TimedMark> range_ends_;  // of ranges whose other end is still to come
};

}  // namespace ascsim::output
