// Runs the tasks of each stream one after another, and the streams side by side.
//
// A launch takes what the block scheduler needs for it. A copy takes launch.startup_cycles, then its bytes' time on
// one of three links, each of which serves one copy at a time. Records and waits take no time of their own.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "models/chip/block_scheduler.h"

namespace ascsim::chip {

class StreamScheduler : public sc_core::sc_module {
public:
    // One recording of an event. A stream may wait for it before it is queued.
    struct Record {
        isa::StreamId stream = 0;
        isa::TaskId task = 0;
        std::optional<Cycle> reached;
    };
    enum class Link : std::uint8_t { ToDevice, ToHost, WithinGm };
    struct Copy {
        const char* call = "";
        Link link = Link::ToDevice;
        std::uint64_t bytes = 0;
        std::uint64_t link_bytes = 0;  // within GM, what is read and what is written
        std::function<void(const isa::Task&)> move;
    };

    SC_HAS_PROCESS(StreamScheduler);
    StreamScheduler(const sc_core::sc_module_name& name, core::Environment& environment, BlockScheduler& blocks);

    // `source` is the host's line.
    isa::TaskId launch(isa::StreamId stream, isa::SourceId source, Kernel kernel);
    isa::TaskId copy(isa::StreamId stream, isa::SourceId source, Copy copy);
    void record(isa::StreamId stream, isa::SourceId source, std::shared_ptr<Record> record);
    void wait_for(isa::StreamId stream, isa::SourceId source, std::shared_ptr<Record> record);
    // Runs `action` when every task that is queued now has ended.
    void after_queued(std::function<void()> action);

    bool idle() const { return heads_.empty(); }
    bool ended(isa::StreamId stream, isa::TaskId task) const;
    // The last task of each stream, unless the host has waited for it.
    const std::map<isa::StreamId, isa::TaskId>& unawaited() const { return unawaited_; }
    // The host does nothing more before this task has ended.
    void await(isa::StreamId stream, isa::TaskId task);
    // The tasks at which streams stand, oldest first.
    std::vector<isa::Task> heads() const;

    std::function<void()> on_progress;  // a task has begun or ended

private:
    struct Entry {
        isa::Task task;
        Kernel kernel;
        Copy copy;
        std::shared_ptr<Record> record;
        bool begun = false;
        Cycle due = UINT64_MAX;
    };

    Entry& enqueue(isa::Task task);
    void advance();
    void begin(Entry& entry);
    bool try_to_end(Entry& entry);

    core::Environment& environment_;
    BlockScheduler& blocks_;
    std::map<isa::StreamId, std::deque<Entry>> queues_;  // none is empty
    std::map<isa::TaskId, isa::StreamId> heads_;
    std::map<isa::StreamId, isa::TaskId> unawaited_;
    std::deque<std::pair<isa::TaskId, std::function<void()>>> deferred_;
    std::array<Cycle, 3> link_free_{};
    isa::TaskId queued_ = 0;
    sc_core::sc_event wake_;
};

}  // namespace ascsim::chip
