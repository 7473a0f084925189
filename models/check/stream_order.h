// Rule `race` between tasks of different streams, and between a task and the host: two uses of the same bytes, one of
// them a write, that no event and no wait of the host orders. It blames the call that the host made later.
#pragma once

#include <memory>
#include <set>

#include "models/isa/observer.h"

namespace ascsim::check {

class StreamOrder : public isa::Observer {
public:
    StreamOrder(const ChipSpec& spec, isa::FaultLog& faults);
    ~StreamOrder() override;
    StreamOrder(const StreamOrder&) = delete;
    StreamOrder& operator=(const StreamOrder&) = delete;

    // Whether the host's waits so far put it after the end of this task.
    bool host_follows(isa::StreamId stream, isa::TaskId task) const;

    void task_queued(const isa::Task& task) override;
    void task_began(const isa::Task& task) override;
    void task_ended(const isa::Task& task) override;
    void host_awaited(isa::StreamId stream, isa::TaskId task) override;
    void host_accessed(const isa::HostAccess& access) override;
    void launch_began(const isa::Launch& launch) override;
    void launch_ended(const isa::Launch& launch) override;
    void block_began(std::uint32_t core, const isa::Block& block, Cycle now) override;
    void finished(const isa::Ticket& ticket) override;

private:
    // For each stream, the last of its tasks that is known to have ended.
    using Clock = std::map<isa::StreamId, isa::TaskId>;
    struct Use;
    struct History;
    struct Stream {
        Clock clock;     // of its current task, or after its last
        isa::Task task;  // that one
        isa::TaskId last_queued = 0;
        isa::TaskId last_ended = 0;
        isa::TaskId awaited = 0;  // by the host
        std::unique_ptr<History> history;
    };
    struct CoreState {
        Stream* stream = nullptr;  // null unless its launch can race
        bool just_invalidated = false;
    };

    bool can_race(const Stream& stream) const;
    void host_learns(const Clock& clock);
    void forget_if_settled();
    void use_bytes(Stream& user, const Use& use, bool in_gm, const isa::Region& region);
    void meet(Stream& user, const Use& use, const Stream& other, const Use& known, bool in_gm, isa::Interval bytes);
    void report(const Use& earlier, const Use& later, bool in_gm, isa::Interval bytes);

    isa::FaultLog& faults_;
    // Those with tasks since the host last followed everything. The host's blocking calls count as one more.
    std::map<isa::StreamId, Stream> streams_;
    Clock host_;
    std::map<isa::TaskId, Clock> host_since_;  // what the host knew when it queued each task on
    std::map<isa::TaskId, Clock> records_;
    std::map<std::uint64_t, Stream*> launches_;  // those that can race, by number
    std::vector<CoreState> cores_;
    std::set<std::string> names_;  // of tasks, for uses that outlast them
    isa::TaskId queued_ = 0;
    isa::TaskId settled_ = 0;
    std::uint64_t unfinished_ = 0;
};

}  // namespace ascsim::check
