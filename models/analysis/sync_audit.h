// Finds out which flags and barriers the kernel's data needs, in program order.
//
// Each pair of conflicting accesses is credited to the weakest synchronisation that orders it. The lines that get
// no credit can all go together. Footprints are taken as hulls, so any doubt counts as a need.
#pragma once

#include <array>
#include <vector>

#include "models/isa/sync_record.h"
#include "models/isa/ticket.h"

namespace ascsim::analysis {

// A line that holds a WaitFlag or a barrier.
struct SyncVerdict {
    isa::SourceId source = 0;
    isa::SourceId set_source = 0;  // of the flag's SetFlag
    isa::Opcode opcode = 0;
    Pipe from = Pipe::S;
    Pipe to = Pipe::S;
    std::uint64_t pairs = 0;  // bit from * kPipes + to: it orders accesses of these pipes
    bool exempt = false;      // it lies inside a library call, or what it orders is unknown
    bool followed = false;    // by work that it can hold back
    bool waited = false;

    bool suspect() const;
};

class SyncAudit {
public:
    explicit SyncAudit(const ChipSpec& spec) : spec_(spec), cores_(spec.core_count()) {}

    void launch_began();
    void block_began(std::uint32_t core);
    // The audit ends once a fair sample has shown no suspect, so a sound kernel pays almost nothing for it.
    template <typename Record>
    void issued(const Record& record) {
        if (active_ && goes_on()) {
            visit(cores_[record.issuer.core], record);
        }
    }
    void waited(isa::SourceId source) {
        if (source < verdicts_.size()) {
            verdicts_[source].waited = true;
        }
    }
    // Each holds for every instruction of the launch.
    std::vector<SyncVerdict> suspects() const;

private:
    using Count = std::uint64_t;
    using Clock = std::array<Count, kPipes>;  // how many data instructions of each pipe are known to be done
    struct Edge {
        Clock clock{};
        isa::SourceId source = 0;
        Pipe via = Pipe::None;  // the pipe that signalled; None for a barrier
        bool all = false;
        Count epoch = 0;  // data instructions of its own pipe before it
        Count position = 0;
        Count set_position = 0;
    };
    struct Token {
        std::uint32_t key = 0;
        Edge edge;
    };
    struct Use {
        isa::Interval bytes;
        Count count = 0;
        Pipe pipe = Pipe::S;
        bool writes = false;
        bool ordered = false;  // later uses by its pipe follow it without a barrier
    };
    struct PipeState {
        Clock known{};
        Clock credited{};
        Count foreign = 0;  // its last step that took data from another core
        std::vector<Edge> waits;
        std::vector<Edge> barriers;
        std::vector<isa::SourceId> unfollowed;
    };
    struct CoreState {
        Clock issued{};
        std::array<PipeState, kPipes> pipes;
        std::array<std::vector<Use>, kSpaces> uses;
        std::vector<Token> tokens;
    };

    bool goes_on();
    [[gnu::noinline]] void visit(CoreState& core, const isa::SyncRecord& sync);
    [[gnu::noinline]] void visit(CoreState& core, const isa::Ticket& ticket);
    void signal(CoreState& core, const isa::SyncRecord& sync, std::uint32_t key);
    void wait(CoreState& core, const isa::SyncRecord& sync, std::uint32_t key);
    void learn(CoreState& core, Pipe pipe, Edge edge) const;
    SyncVerdict& verdict_of(CoreState& core, const isa::SyncRecord& sync);
    static void touch(CoreState& core, Space space, const Use& use, bool dense, Clock& needs);
    void require(CoreState& core, Pipe pipe, const Clock& needs);
    void credit(CoreState& core, Pipe pipe, Pipe from, Count count, Count before);

    const ChipSpec& spec_;
    std::vector<CoreState> cores_;
    std::vector<SyncVerdict> verdicts_;  // by source
    Count position_ = 0;
    bool active_ = false;
};

}  // namespace ascsim::analysis
