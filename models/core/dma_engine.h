// Moves an instruction's bytes between a unit and GM, as bursts of requests.
//
// A burst holds the core's link for max(bytes / bytes_per_cycle, requests x segment_cycles) of its path. At most
// dma.requests_in_flight requests are unanswered, so a slow memory also bounds the rate. A memory may answer late
// (models/memory/late_answer.h), and the engine then goes on sending, also for the next instructions.
#pragma once

#include <list>

#include "models/core/operand_port.h"
#include "models/spec/fifo.h"

namespace ascsim::core {

class DmaEngine {
public:
    using Config = ChipSpec::Dma;
    // Told of each burst as it comes over the link. Returns the cycles for which its receiver holds the link up.
    using Receiver = std::function<Cycle(const Operation&, std::uint64_t bytes, double arrival, double duration)>;

    DmaEngine(const Config& config, const Paths& paths, OperandPort& port, Receiver receiver = nullptr)
        : config_(config), paths_(paths), port_(port), receiver_(std::move(receiver)) {}

    // Reads GM, lets the port compute, and writes GM. L2 serves bursts in the order of their calls, so the engine sends
    // each only when its time is near. Until then it pauses and gives nothing, and has to be resumed in time.
    std::optional<Timing> run(Operation operation);
    Cycle resumes_at() const { return whole_cycles(*paused_until_); }
    std::optional<Timing> resume();

private:
    struct SentBurst {
        double answered;
        std::uint64_t requests;
    };

    // A region that is sent in parts, along its outermost axis or else by segments.
    struct Cut {
        isa::Region region;
        std::uint64_t steps;
        std::uint64_t together;
        std::uint64_t done;
        bool finer;  // each part is still too large for one burst
    };

    // It waits for a late answer: its own, or that of a burst before it.
    struct OpenBurst {
        isa::Ticket* ticket;
        std::shared_ptr<memory::Answer> answer;
        std::uint64_t address;
        std::uint64_t requests;
        double on_link;
        Cycle sent;
        Cycle served;
    };

    void cut(const isa::Region& region);
    bool send_part();
    bool send(const isa::Region& region);
    double wait_for_room(std::uint64_t requests, double ready);
    void keep_open(OpenBurst burst, Cycle return_cycles);
    void close_answered();

    const Config config_;
    const Paths paths_;
    OperandPort& port_;
    const Receiver receiver_;
    Fifo<SentBurst> bursts_;
    std::uint64_t requests_in_flight_ = 0;
    double link_free_at_ = 0;
    // Where the engine is in its operation.
    std::optional<Operation> operation_;
    std::optional<double> paused_until_;
    bool writing_ = false;
    std::size_t next_access_ = 0;
    std::vector<Cut> cuts_;           // the innermost last
    std::list<OpenBurst> open_;       // sent after all of `bursts_`
    double closed_link_free_at_ = 0;  // link_free_at_ is only a lower bound while bursts are open
    sc_core::sc_event closed_;
};

}  // namespace ascsim::core
