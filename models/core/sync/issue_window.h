// What a scalar unit has issued and its queues have not finished. The unit sleeps here when it has to wait for them.
//
// A full queue stalls the unit. Its thread goes on for a while all the same, since a switch of threads for each
// instruction would cost the host more. What it issues meanwhile is held here, with the cycles that lie between, and
// gets its time stamp when the stall has ended.
#pragma once

#include "models/core/command.h"
#include "models/isa/sync_record.h"
#include "models/memory/clock.h"
#include "models/spec/fifo.h"

namespace ascsim::core {

// A data instruction's command, or else a sync record. Either way the record has the issuer, the pipe and the time.
struct QueueEntry {
    Command* command = nullptr;
    isa::SyncRecord sync;
};

class IssueWindow {
public:
    class Sender {
    public:
        // Offers the entry to its queue in that cycle, and returns whether there is room.
        virtual bool request(QueueEntry& entry, Cycle cycle) = 0;

    protected:
        ~Sender() = default;
    };

    IssueWindow(const memory::Clock& clock, unsigned rank, Sender& sender)
        : clock_(clock), rank_(rank), sender_(sender) {}

    // For the scalar unit.
    void enter(Cycle requested) {
        ++unfinished_;
        horizon_ = requested;
    }
    void stall(double time) { time_ = time; }
    // Returns whether there is room for another.
    bool hold(const QueueEntry& entry, double cycles_before) {
        held_.append() = {entry, cycles_before};
        return held_.size() < kMostHeld;
    }
    // Comes when the last that was held has entered its queue. That is the unit's time.
    const sc_core::sc_event& resumed() const { return resumed_; }
    double time() const { return time_; }
    bool empty() const { return unfinished_ == 0; }
    const sc_core::sc_event& drained() {
        draining_ = true;
        return resumed_;
    }

    // For the queues. Nothing that is still to be requested comes before the horizon.
    Cycle horizon() const { return horizon_; }
    void leave() {
        if (--unfinished_ == 0 && draining_) {
            draining_ = false;
            resumed_.notify();
        }
    }
    // The entry that had no room has some now. What is held follows when the queue is done, and calls `go_on`.
    void accept(Cycle cycle);
    void go_on() {
        if (can_go_on_) {
            request_held();
        }
    }

private:
    static constexpr std::size_t kMostHeld = 16;

    struct Held {
        QueueEntry entry;
        double cycles_before = 0;
    };

    Cycle cycle() const { return static_cast<Cycle>(static_cast<std::int64_t>(time_)); }
    void request_held();
    void resume();

    std::uint32_t unfinished_ = 0;
    bool draining_ = false;
    bool can_go_on_ = false;
    Cycle horizon_ = 0;
    double time_ = 0;
    Fifo<Held> held_;
    const memory::Clock& clock_;
    const unsigned rank_;
    Sender& sender_;
    sc_core::sc_event resumed_;
};

}  // namespace ascsim::core
