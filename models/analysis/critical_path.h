// The chain of causes that ends with the launch's last cycle.
//
// Each event extends the path of whatever let it happen, so the paths form a tree. Now and then the branches that
// nothing can extend any more are dropped and the rest are summed by line, so memory does not grow with the run.
#pragma once

#include "models/analysis/figures.h"
#include "models/spec/fifo.h"

namespace ascsim::analysis {

// Takes an observer's events.
class CriticalPath {
public:
    explicit CriticalPath(const ChipSpec& spec) : spec_(spec), cores_(spec.core_count()) {}

    void launch_began(const isa::Launch& launch);
    void block_began(std::uint32_t core, Cycle now);
    void block_ended(std::uint32_t core, Cycle now);
    void requested(const isa::Issuer& issuer, Pipe pipe, Cycle cycle);
    void started(const isa::Ticket& ticket);
    void finished(const isa::Ticket& ticket);
    void sync_passed(const isa::SyncRecord& sync, const isa::Passage& passage);
    void sync_released(const isa::SyncRecord& signal, isa::SyncPoint point);
    std::vector<PathStep> launch_ended(Cycle end);

private:
    using Key = std::uint32_t;  // source, pipe and kind
    struct Node {
        std::uint32_t parent = 0;
        Key key = 0;
        Cycle cycles = 0;
        Cycle held = 0;
    };
    // The end of a path. It is copied by member, since one wide load of two fresh stores stalls the host's CPU.
    struct Tip {
        Tip() = default;
        Tip(std::uint32_t at, Cycle when) : node(at), time(when) {}
        Tip(const Tip& other) : Tip(other.node, other.time) {}
        Tip& operator=(Tip other) {
            node = other.node;
            time = other.time;
            return *this;
        }

        std::uint32_t node = 0;
        Cycle time = 0;
    };
    struct PipeTips {
        Fifo<Tip> queued;   // where each was issued
        Fifo<Tip> running;  // where each data instruction, and each set, started
        Tip start;          // of the last one that started
        Key start_key = 0;
        const isa::Ticket* in_unit = nullptr;  // that one, until it finishes
        Tip finish;
        Tip handover;  // the start of the last finished instruction that used unit flags
        Key handover_key = 0;
    };
    struct CoreTips {
        std::array<PipeTips, kPipes> pipes;
        Tip scalar;
        Tip finish;  // the latest of any pipe, or the end of the block
        Pipe full = Pipe::None;
    };

    Tip extend(const Tip& from, Cycle to, Key key, Cycle held = 0);
    void grow();
    Tip reach_head(PipeTips& pipe, Cycle cycle);
    static void leave_queue(CoreTips& core, Pipe pipe, const Tip& tip, Key key, const isa::Ticket* ticket);
    static void finish(CoreTips& core, Pipe pipe, const Tip& tip);
    Tip follow_handover(const isa::Ticket& ticket, const Tip& start);
    Tip pass_unit_flags(const isa::Ticket& ticket, const Tip& start);
    template <typename Visit>
    void for_each_tip(Visit visit);
    void compact();

    const ChipSpec& spec_;
    std::vector<CoreTips> cores_;
    std::vector<Tip> sets_;  // by sync point
    bool mixed_ = false;

    std::vector<Node> nodes_;  // parents come first; node 0 is the launch's beginning
    std::uint32_t size_ = 0;   // how many of them are in use
    std::uint32_t room_ = 0;
    std::size_t compact_at_ = 0;
    // Kept between compactions, to save allocating.
    std::vector<Node> kept_;
    std::vector<std::uint8_t> users_;
    std::vector<std::uint32_t> moved_;
    std::vector<std::uint32_t> node_of_key_;
};

}  // namespace ascsim::analysis
